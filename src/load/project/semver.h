#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace plait {

struct Version {
  std::array<uint64_t, 3> numbers{};
  std::string prerelease;  // "b1", "rc.2", or empty for a release.
};

std::optional<Version> parse_version(std::string_view text);
int compare_versions(const Version& a, const Version& b);

// One comparison, such as ">=1.2.0". A bare version asks for that one.
struct VersionRule {
  bool allows_lower = false;
  bool allows_equal = true;
  bool allows_higher = false;
  Version version;

  static std::optional<VersionRule> parse(std::string_view text);
  bool allows(const Version& candidate) const;
};

}  // namespace plait

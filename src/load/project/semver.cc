#include "load/project/semver.h"

#include <charconv>

#include "base/text.h"

namespace plait {
namespace {

std::optional<uint64_t> take_number(std::string_view& text) {
  uint64_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return number;
}

bool take(std::string_view& text, char expected) {
  if (!text.starts_with(expected)) return false;
  text.remove_prefix(1);
  return true;
}

// Runs of digits compare as numbers, so that b10 follows b9.
int compare_prereleases(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    const auto left = take_number(a);
    const auto right = take_number(b);
    if (left != right) return left.value_or(UINT64_MAX) < right.value_or(UINT64_MAX) ? -1 : 1;
    if (left) continue;
    if (a.front() != b.front()) return a.front() < b.front() ? -1 : 1;
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  return static_cast<int>(!a.empty()) - static_cast<int>(!b.empty());
}

}  // namespace

std::optional<Version> parse_version(std::string_view text) {
  Version version;
  for (size_t i = 0; i < version.numbers.size(); ++i) {
    const auto number = i == 0 || take(text, '.') ? take_number(text) : std::nullopt;
    if (!number) return std::nullopt;
    version.numbers[i] = *number;
  }
  take(text, '-');
  version.prerelease = text.substr(0, text.find('+'));
  if (contains(text, " ") || text.starts_with('.')) return std::nullopt;
  return version;
}

int compare_versions(const Version& a, const Version& b) {
  if (a.numbers != b.numbers) return a.numbers < b.numbers ? -1 : 1;
  if (a.prerelease.empty() != b.prerelease.empty()) return a.prerelease.empty() ? 1 : -1;
  return compare_prereleases(a.prerelease, b.prerelease);
}

std::optional<VersionRule> VersionRule::parse(std::string_view text) {
  text = trim(text);
  VersionRule rule;
  rule.allows_lower = take(text, '<');
  rule.allows_higher = !rule.allows_lower && take(text, '>');
  rule.allows_equal = take(text, '=') || !(rule.allows_lower || rule.allows_higher);
  const auto version = parse_version(trim(text));
  if (!version) return std::nullopt;
  rule.version = *version;
  return rule;
}

bool VersionRule::allows(const Version& candidate) const {
  const int order = compare_versions(candidate, version);
  if (order == 0) return allows_equal;
  return order < 0 ? allows_lower : allows_higher;
}

}  // namespace plait

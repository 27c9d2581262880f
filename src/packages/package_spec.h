#pragma once

#include "load/configuration.h"

namespace plait {

enum class PackageKind : uint8_t { kHub, kGit, kPrivate, kTarball, kLocal };

std::string_view key_of(PackageKind kind);  // "package", "git"

// One entry of a list of packages.
struct PackageSpec {
  PackageKind kind = PackageKind::kHub;
  std::string address;        // A hub name, a URL or a path.
  std::string shown_address;  // With its Jinja, and without credentials: for lock files and messages.
  Value fields;               // Rendered.
  Value written;
  std::string asked_by;  // A package's name, or empty for the project.
  Location location;

  // Entries with the same one ask for the same package.
  std::string identity() const;
  std::string text(std::string_view key) const { return fields[key].string_or(); }
  [[noreturn]] void fail(std::string_view message) const;
};

// Throws for a malformed entry. Credentials in URLs become secrets.
std::vector<PackageSpec> parse_package_specs(const PackageList& list, std::string_view asked_by = {});

// What a lock file records of the list that it was made from. It equals dbt's.
std::string fingerprint_of(const std::vector<PackageSpec>& specs);

}  // namespace plait

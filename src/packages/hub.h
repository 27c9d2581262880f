#pragma once

#include "packages/package_spec.h"

namespace plait {

struct HubRelease {
  std::string version;
  std::string newest_version;  // That could be installed, were there no rules.
  Value metadata;              // Its `name`, `packages` and `downloads`.
};

// The package hub, or the server that DBT_PACKAGE_HUB_URL names. Each package is asked for once.
class Hub {
 public:
  Hub(bool checks_dbt_version, Messages& messages)
      : checks_dbt_version_(checks_dbt_version), messages_(messages) {}

  // The newest release that every one of the requests, which are for one package, allows.
  HubRelease choose(const std::vector<PackageSpec>& requests);

 private:
  const Value& releases_of(const PackageSpec& spec);

  bool checks_dbt_version_;
  Messages& messages_;
  StringMap<Value> releases_;
};

}  // namespace plait

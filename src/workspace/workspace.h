#pragma once

#include <memory>

#include "context/services.h"

namespace plait {

// One revision of a project: its configuration and its linked manifest.
struct Snapshot {
  Configuration configuration;
  std::unique_ptr<Adapter> adapter;
  Manifest manifest;
  std::unique_ptr<Services> services;
  std::vector<Diagnostic> errors;  // With any, the manifest is partial. Warnings go to Messages.
};

// Gives the adapter that takes the place of the profile's.
using AdapterSwap = std::function<std::unique_ptr<Adapter>(const Configuration&, std::unique_ptr<Adapter>)>;

// `inline_sql`, if given, becomes a kSqlOperation node named "inline_query".
// Throws only when dbt_project.yml or profiles.yml cannot be used. `messages` must outlive the result.
std::unique_ptr<Snapshot> load_snapshot(const LoadOptions& options, Messages& messages,
                                        const std::optional<std::string>& inline_sql = std::nullopt,
                                        const AdapterSwap& swap = nullptr);

// The seed's file, as load_agate_table() gives it.
Value read_seed_of(const Configuration& configuration, const Node& seed);

}  // namespace plait

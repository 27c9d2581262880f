#pragma once

#include "adapter/warehouse.h"

// Warehouses whose projects plait loads and compiles, but to which it cannot connect. Each is one
// OfflineWarehouse here and one folder of macros/.
namespace plait {

struct OfflineWarehouse {
  std::string_view title;  // "Snowflake"
  // A YAML mapping of the profile's keys that `target` shows, with their defaults. None is a secret.
  std::string_view target_keys;
  // Applies the defaults that depend on other keys. `output` is the profile's entry, without aliases.
  void (*settle_target)(Dict& target, const Value& output) = nullptr;
  WarehouseTraits traits;
};

extern const OfflineWarehouse kBigQuery;
extern const OfflineWarehouse kDatabricks;
extern const OfflineWarehouse kRedshift;
extern const OfflineWarehouse kSnowflake;
extern const OfflineWarehouse kSpark;
extern const OfflineWarehouse kTrino;

std::span<const OfflineWarehouse* const> offline_warehouses();

std::unique_ptr<Adapter> make_offline_adapter(const OfflineWarehouse& warehouse,
                                              const AdapterSettings& settings);

// Bodies for the methods that serve a run. Each refuses, but gives dbt's stand-in while parsing.
Value only_in_a_run(const AdapterCall& call);
Value only_in_a_run_or_true(const AdapterCall& call);
Value only_in_a_run_or_zero(const AdapterCall& call);
Value only_in_a_run_or_dict(const AdapterCall& call);

}  // namespace plait

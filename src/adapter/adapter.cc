#include "adapter/adapter.h"

#include <algorithm>

#include "adapter/duckdb/adapter.h"
#include "adapter/offline/adapter.h"
#include "adapter/postgres/adapter.h"

namespace plait {

Value ProjectRules::without_aliases(const Value& settings, bool at_every_depth) const {
  if (key_aliases.empty()) return settings;
  if (at_every_depth && settings.is_list()) {
    List items;
    for (const Value& item : settings.items()) items.push_back(without_aliases(item, true));
    return Value::list(std::move(items));
  }
  const auto is_used = [&](const NamePair& alias) { return settings.entries().contains(alias.from); };
  if (!settings.is_dict() || (!at_every_depth && std::ranges::none_of(key_aliases, is_used))) return settings;
  Dict renamed;
  for (const auto& [key, value] : settings.entries()) {
    const auto alias =
        std::ranges::find(key_aliases, key.is_string() ? key.as_string() : "", &NamePair::from);
    const bool is_alias = alias != key_aliases.end();
    if (is_alias && settings.entries().contains(alias->to)) {
      throw Error(ErrorKind::kParsing,
                  cat("'", alias->from, "' and '", alias->to, "' are one setting. Keep only one of them."));
    }
    renamed.put(is_alias ? Value(alias->to) : key, at_every_depth ? without_aliases(value, true) : value);
  }
  return renamed;
}

Strings Adapter::type_names() const {
  Strings names{std::string(type())};
  if (!project_rules().parent_type.empty()) names.emplace_back(project_rules().parent_type);
  return names;
}

std::unique_ptr<Adapter> make_adapter(const AdapterSettings& settings) {
  if (settings.type == "duckdb")
    return std::make_unique<DuckAdapter>(settings, read_duck_profile(settings.output));
  if (settings.type == "postgres")
    return std::make_unique<PostgresAdapter>(settings, read_postgres_profile(settings.output));
  Strings known{"duckdb", "postgres"};
  for (const OfflineWarehouse* warehouse : offline_warehouses()) {
    if (warehouse->traits.type == settings.type) return make_offline_adapter(*warehouse, settings);
    known.emplace_back(warehouse->traits.type);
  }
  throw Error(ErrorKind::kRuntime, cat("plait has no adapter of type '", settings.type, "'; it has ",
                                       join(known, ", "), ".", did_you_mean(settings.type, known)));
}

bool loads_without_credentials(std::string_view type) {
  return std::ranges::any_of(offline_warehouses(), [&](const OfflineWarehouse* warehouse) {
    return warehouse->traits.type == type;
  });
}

}  // namespace plait

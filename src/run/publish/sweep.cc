#include "run/publish/sweep.h"

namespace plait {
namespace {

StringSet find_needed(const Site& site) {
  StringSet needed;
  for (const auto& [id, version] : site.state.versions) {
    if (version.form == Form::kTable && version.at_home) needed.insert(site.table_of(version).key);
    if (version.form != Form::kPatch) continue;
    const RowPatch& patch = version.patch;
    for (const std::string& name : {patch.keys(), patch.before(), patch.after()})
      needed.insert(site.storage->place(patch.schema, name).key);
  }
  return needed;
}

bool try_to_run(Site& site, const Strings& statements) {
  if (statements.empty()) return true;
  try {
    site.storage->transact([&] { site.storage->run(statements); });
    return true;
  } catch (const Error& error) {
    if (error.diagnostic().kind != ErrorKind::kDatabase) throw;
    site.services.messages().log(cat("Something in a hidden schema stays for now: ", error.what()), false);
    return false;
  }
}

}  // namespace

void drop_hidden_views(Site& site, const Listing& listing) {
  Strings statements;
  for (const auto& [key, found] : listing) {
    if (found.kind != "table" && site.state.schemas.contains(found.place.schema))
      statements.push_back(
          cat("drop ", found.kind, " if exists ", site.storage->sql(found.place), " cascade"));
  }
  try_to_run(site, statements);
}

size_t sweep(Site& site) {
  const Storage& storage = *site.storage;
  std::set<std::string>& schemas = site.state.schemas;
  const Listing listing = storage.list({schemas.begin(), schemas.end()});
  drop_hidden_views(site, listing);

  const StringSet needed = find_needed(site);
  StringSet in_use;
  std::vector<const Listed*> garbage;
  Strings drops;
  for (const auto& [key, found] : listing) {
    if (needed.contains(key)) {
      in_use.insert(found.place.schema);
    } else if (found.kind == "table") {
      garbage.push_back(&found);
      drops.push_back("drop table if exists " + storage.sql(found.place));
    }
  }
  size_t dropped = drops.size();
  if (!try_to_run(site, drops)) {
    for (size_t i = 0; i < drops.size(); ++i) {
      if (try_to_run(site, {drops[i]})) continue;
      in_use.insert(garbage[i]->place.schema);
      --dropped;
    }
  }
  drops.clear();
  for (const std::string& schema : schemas) {
    if (!in_use.contains(schema))
      drops.push_back(cat("drop schema if exists ", storage.schema_sql(schema), " cascade"));
  }
  if (drops.empty() || !try_to_run(site, drops)) return dropped;
  std::erase_if(schemas, [&](const std::string& schema) { return !in_use.contains(schema); });
  site.store.save(site.state);
  return dropped;
}

}  // namespace plait

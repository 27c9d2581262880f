// What a session knows of schemas and relations.
#include <map>

#include "adapter/session.h"
#include "adapter/warehouse.h"
#include "value/operations.h"

namespace plait {
namespace {

RelationData schema_relation(const Warehouse& warehouse, const std::optional<std::string>& database,
                             std::string_view schema) {
  RelationData data =
      warehouse.relation({database.value_or(warehouse.default_database()), std::string(schema)});
  data.included[RelationData::kIdentifier] = false;
  return data;
}

CachedSchema& filled_schema(Session& session, const RelationData& schema) {
  Warehouse& warehouse = session.warehouse();
  CachedSchema& cached = warehouse.cached_schema(schema);
  cached.fill_once([&] {
    const double start = steady_seconds();
    const Value relations = call_adapter(session, "list_relations_without_caching", {make_relation(schema)});
    const std::string name = warehouse.folded(schema, RelationData::kSchema);
    CachedSchema::Listing listing;
    for (const Value& relation : relations.items()) {
      const RelationData& data = relation_data(relation);
      if (warehouse.folded(data, RelationData::kSchema) != name) continue;
      listing.emplace_back(warehouse.folded(data, RelationData::kIdentifier), relation);
    }
    warehouse.listener().schema_cached({schema.database().value_or(""), schema.schema().value_or(""),
                                        listing.size(), steady_seconds() - start});
    return listing;
  });
  return cached;
}

StringSet existing_schemas(Session& session, const RelationData& schema) {
  RelationData database = schema;
  database.included[RelationData::kSchema] = false;
  StringSet names;
  for (const Value& name : iterate(call_adapter(session, "list_schemas", {database.render()}))) {
    names.insert(session.warehouse().ignores_identifier_case() ? to_lower(name.str()) : name.str());
  }
  return names;
}

}  // namespace

void Session::create_schemas(const std::vector<SchemaName>& schemas) {
  std::map<std::optional<std::string>, StringSet> existing;
  for (const auto& [database, name] : schemas) {
    const RelationData schema = schema_relation(warehouse_, database, name);
    const std::string folded = warehouse_.folded(schema, RelationData::kSchema);
    if (!existing.contains(schema.database())) existing[schema.database()] = existing_schemas(*this, schema);
    if (!existing[schema.database()].insert(folded).second) continue;
    try {
      call_adapter(*this, "create_schema", {make_relation(schema)});
    } catch (const Error&) {
      // Another run may have made it in the meantime.
      if (!existing_schemas(*this, schema).contains(folded)) throw;
    }
  }
  commit();
}

void Session::fill_cache(const std::vector<SchemaName>& schemas) {
  for (const auto& [database, name] : schemas)
    filled_schema(*this, schema_relation(warehouse_, database, name));
}

Value Session::cached_relations(const std::optional<std::string>& database, std::string_view schema) {
  List relations = filled_schema(*this, schema_relation(warehouse_, database, schema)).all();
  std::erase_if(relations,
                [&](const Value& relation) { return warehouse_.confirm_cached(*this, relation).is_none(); });
  return Value::list(std::move(relations));
}

Value Session::get_relation(const std::optional<std::string>& database, std::string_view given_schema,
                            std::string_view identifier) {
  std::string schema(given_schema);
  if (redirect_ != nullptr)
    schema = *relation_data(redirected(warehouse_.make_relation({database, schema, std::string(identifier)})))
                  .schema();
  const CachedSchema& cached = filled_schema(*this, schema_relation(warehouse_, database, schema));
  const RelationData wanted = warehouse_.relation({database, schema, std::string(identifier)});
  const std::string name = warehouse_.folded(wanted, RelationData::kIdentifier);
  const Value found = cached.find(name);
  if (found.is_none()) {
    const Value similar = cached.find_in_another_case(name);
    if (!similar.is_none()) refuse_approximate_match(wanted, relation_data(similar));
    return {};
  }
  const RelationData& data = relation_data(found);
  if (wanted.quoted[RelationData::kIdentifier] && data.quoted[RelationData::kIdentifier] &&
      data.identifier() != identifier) {
    refuse_approximate_match(wanted, data);
  }
  return warehouse_.confirm_cached(*this, found);
}

void Session::cache_added(const Value& relation) { change_cache(relation, relation); }

void Session::cache_dropped(const Value& relation) { change_cache(relation, Value()); }

void Session::change_cache(const Value& relation, const Value& entry) {
  const RelationData& data = relation_data(relation);
  if (!data.schema() || !data.identifier()) return;  // A temporary table.
  CachedSchema& cached = warehouse_.cached_schema(data);
  std::string name = warehouse_.folded(data, RelationData::kIdentifier);
  std::optional<Value> before = cached.change(name, entry);
  if (!transaction_is_open()) return;
  on_rollback_.emplace_back(
      [&cached, name = std::move(name), before = std::move(before)] { cached.change(name, before); });
}

}  // namespace plait

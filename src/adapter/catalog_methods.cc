// The adapter's methods that read or change schemas and relations. Each does so through the macro that
// dbt would call, so that a project's own version of it is used.
#include "adapter/record.h"
#include "adapter/warehouse.h"
#include "value/operations.h"

namespace plait {
namespace {

using Call = const AdapterCall&;

const Value& relation_argument(Call call, size_t index, std::string_view name) {
  const Value& relation = call.args.required(index, name);
  if (relation.object_if<Relation>() == nullptr) {
    throw Error(cat("The adapter expects a relation as '", name, "', and got ", relation.type_name(), "."));
  }
  return relation;
}

Value schema_argument(Call call) {
  RelationData schema = relation_data(relation_argument(call, 0, "relation"));
  schema.path[RelationData::kIdentifier].reset();
  schema.included[RelationData::kIdentifier] = false;
  return make_relation(std::move(schema));
}

// Callers pass names with and without their quotes.
std::optional<std::string> name_argument(Call call, size_t index, std::string_view parameter) {
  std::optional<std::string> name = optional_text(call.args.required(index, parameter));
  if (name && name->size() > 1 && name->starts_with('"') && name->ends_with('"'))
    return name->substr(1, name->size() - 2);
  return name;
}

Value get_relation(Call call) {
  const std::optional<std::string> schema = name_argument(call, 1, "schema");
  const std::optional<std::string> identifier = name_argument(call, 2, "identifier");
  if (!schema || !identifier) return {};
  return call.session->get_relation(name_argument(call, 0, "database"), *schema, *identifier);
}

Value list_relations_without_caching(Call call) {
  const Value rows = call.session->run_macro("list_relations_without_caching",
                                             {{"schema_relation", call.args.required(0, "schema_relation")}});
  List relations;
  for (const Value& row : iterate(rows)) {
    const List cells = iterate(row);
    if (cells.size() != 4)
      throw Error("list_relations_without_caching must give a database, name, schema and type.");
    const bool known =
        includes({"table", "view", "materialized_view", "function", "pointer_table"}, cells[3].str());
    relations.push_back(
        make_relation({.rules = &call.warehouse.traits().relations,
                       .path = {optional_text(cells[0]), optional_text(cells[2]), optional_text(cells[1])},
                       .type = known ? cells[3].str() : "external"}));
  }
  return Value::list(std::move(relations));
}

Value list_schemas(Call call) {
  List names;
  for (const Value& row :
       iterate(call.session->run_macro("list_schemas", {{"database", call.args.required(0, "database")}}))) {
    names.push_back(get_item(row, 0).value_or(Value()));
  }
  return Value::list(std::move(names));
}

Value check_schema_exists(Call call) {
  const Value& schema = call.args.required(1, "schema");
  const Value relation =
      call.warehouse.make_relation({optional_text(call.args.required(0, "database")), optional_text(schema)});
  const Value information_schema =
      relation.as_object().call_method("information_schema", {}).value_or(Value());
  const Value counts = call.session->run_macro(
      "check_schema_exists", {{"information_schema", information_schema}, {"schema", schema}});
  return as_table(counts).row_count() > 0 && as_table(counts).cell(0, 0).truthy();
}

Value create_schema(Call call) {
  call.session->run_macro("create_schema", {{"relation", schema_argument(call)}});
  call.session->commit();
  return {};
}

Value drop_schema(Call call) {
  const Value schema = schema_argument(call);
  call.session->run_macro("drop_schema", {{"relation", schema}});
  call.session->commit();
  call.warehouse.cached_schema(relation_data(schema)).clear();
  return {};
}

Value drop_relation(Call call) {
  const Value& relation = relation_argument(call, 0, "relation");
  if (!relation_data(relation).type)
    throw Error(cat("Tried to drop relation ", relation.str(), ", but its type is null."));
  call.session->run_macro("drop_relation", {{"relation", relation}});
  call.session->cache_dropped(relation);
  return {};
}

Value cache_renamed(Call call) {
  const Value& from = relation_argument(call, 0, "from_relation");
  const RelationData& old = relation_data(from);
  RelationData renamed = relation_data(relation_argument(call, 1, "to_relation"));
  const Value cached =
      call.warehouse.cached_schema(old).find(call.warehouse.folded(old, RelationData::kIdentifier));
  if (const auto& type = cached.is_none() ? old.type : relation_data(cached).type) renamed.type = type;
  call.session->cache_dropped(from);
  if (renamed.type) call.session->cache_added(make_relation(std::move(renamed)));
  return "";
}

Value rename_relation(Call call) {
  call.session->run_macro("rename_relation", {{"from_relation", relation_argument(call, 0, "from_relation")},
                                              {"to_relation", relation_argument(call, 1, "to_relation")}});
  cache_renamed(call);
  return {};
}

Dict columns_by_name(Call call, const Value& relation) {
  Dict columns;
  for (const Value& column : iterate(call_adapter(*call.session, "get_columns_in_relation", {relation}))) {
    columns.put(field_of(column, "name"), column);
  }
  return columns;
}

Value get_missing_columns(Call call) {
  const Dict wanted = columns_by_name(call, relation_argument(call, 0, "from_relation"));
  const Dict present = columns_by_name(call, relation_argument(call, 1, "to_relation"));
  List missing;
  for (const auto& [name, column] : wanted) {
    if (present.lookup(name) == nullptr) missing.push_back(column);
  }
  return Value::list(std::move(missing));
}

Value expand_target_column_types(Call call) {
  const Value& target = relation_argument(call, 1, "to_relation");
  const Dict goal = columns_by_name(call, relation_argument(call, 0, "from_relation"));
  const auto ask = [](const Value& column, std::string_view method, std::initializer_list<Value> arguments) {
    return column.as_object().call_method(method, {.positional = arguments}).value_or(Value());
  };
  for (const auto& [name, column] : columns_by_name(call, target)) {
    const Value* wider = goal.lookup(name);
    // A column without a length holds anything already; giving it one would narrow it.
    if (wider == nullptr || field_of(column, "char_size").is_none() ||
        !ask(column, "can_expand_to", {*wider}).truthy())
      continue;
    call.session->run_macro(
        "alter_column_type",
        {{"relation", target}, {"column_name", name}, {"new_column_type", field_of(*wider, "data_type")}});
  }
  return {};
}

Value check_snapshot_target(Call call, Strings required) {
  const Value renames = call.args.optional(1, "column_names");
  StringSet present;
  for (const auto& [name, column] : columns_by_name(call, relation_argument(call, 0, "relation")))
    present.insert(to_lower(name.str()));
  for (std::string& name : required) name = field_of(renames, name).string_or(name);
  std::erase_if(required, [&](const std::string& name) { return present.contains(to_lower(name)); });
  if (required.empty()) return {};
  throw Error(
      cat("Snapshot target is missing configured columns (missing \"", join(required, "\", \""), "\")."));
}

Value valid_snapshot_target(Call call) {
  Strings required = {"dbt_scd_id", "dbt_valid_from", "dbt_valid_to"};
  if (field_of(call.args.optional(2, "strategy"), "hard_deletes") == Value("new_record"))
    required.emplace_back("dbt_is_deleted");
  return check_snapshot_target(call, std::move(required));
}

constexpr AdapterMethod kMethods[] = {
    {"get_relation", get_relation, StandIn::kNone},
    {"already_exists",
     [](Call call) {
       return Value(
           call.session
               ->get_relation({}, call.args.required(0, "schema").str(), call.args.required(1, "name").str())
               .truthy());
     },
     StandIn::kFalse},
    {"list_relations",
     [](Call call) {
       return call.session->cached_relations(name_argument(call, 0, "database"),
                                             name_argument(call, 1, "schema").value_or(""));
     },
     StandIn::kEmptyList},
    {"list_relations_without_caching", list_relations_without_caching, StandIn::kEmptyList},
    {"list_schemas", list_schemas, StandIn::kEmptyList},
    {"check_schema_exists", check_schema_exists, StandIn::kFalse},
    {"create_schema", create_schema, StandIn::kNone},
    {"drop_schema", drop_schema, StandIn::kNone},
    {"drop_relation", drop_relation, StandIn::kNone},
    {"rename_relation", rename_relation, StandIn::kNone},
    {"truncate_relation",
     [](Call call) {
       call.session->run_macro("truncate_relation", {{"relation", call.args.required(0, "relation")}});
       return Value();
     },
     StandIn::kNone},
    {"cache_added",
     [](Call call) {
       call.session->cache_added(relation_argument(call, 0, "relation"));
       return Value("");
     },
     StandIn::kEmptyText},
    {"cache_dropped",
     [](Call call) {
       call.session->cache_dropped(relation_argument(call, 0, "relation"));
       return Value("");
     },
     StandIn::kEmptyText},
    {"cache_renamed", cache_renamed, StandIn::kEmptyText},
    {"get_columns_in_relation",
     [](Call call) {
       return call.session->run_macro(
           "get_columns_in_relation",
           {{"relation", call.session->redirected(call.args.required(0, "relation"))}});
     },
     StandIn::kEmptyList},
    {"get_columns_in_table",
     [](Call call) {
       const RelationName name{call.warehouse.default_database(), call.args.required(0, "schema").str(),
                               call.args.required(1, "identifier").str()};
       return call_adapter(*call.session, "get_columns_in_relation", {call.warehouse.make_relation(name)});
     },
     StandIn::kEmptyList},
    {"get_pseudocolumns_for_relation", [](Call) { return Value::list(); }},
    {"get_missing_columns", get_missing_columns, StandIn::kEmptyList},
    {"expand_target_column_types", expand_target_column_types, StandIn::kNone},
    {"valid_snapshot_target", valid_snapshot_target, StandIn::kNone},
    {"assert_valid_snapshot_target_given_strategy", valid_snapshot_target, StandIn::kNone},
};

}  // namespace

std::span<const AdapterMethod> catalog_methods() { return kMethods; }

}  // namespace plait

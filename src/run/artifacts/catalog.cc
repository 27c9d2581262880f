#include "run/artifacts/catalog.h"

#include <algorithm>
#include <map>

#include "adapter/relation.h"
#include "analysis/lineage.h"
#include "base/files.h"
#include "base/path.h"
#include "base/secrets.h"
#include "jinja/python/members.h"
#include "run/nodes/job.h"
#include "value/operations.h"
#include "value/set.h"

namespace plait {
namespace {

// Past this many, asking for whole schemas is cheaper than naming each relation.
constexpr size_t kMostRelationsNamed = 100;

using Nodes = std::vector<const Node*>;

std::string place_key(const Value& schema, const Value& name) {
  return to_lower(cat(schema.str(), '\n', name.str()));
}

std::map<std::string, Nodes> find_wanted(const Invocation& run) {
  std::map<std::string, Nodes> by_database;
  if (run.request.empty_catalog) return by_database;
  for (const Node& node : run.manifest.nodes) {
    if (run.request.docs_selection && !run.is_selected(node)) continue;
    if (node.type == ResourceType::kFunction) continue;
    if (node.type == ResourceType::kSource || run.builds_relation(node)) {
      by_database[to_lower(node.database.value_or(""))].push_back(&node);
    }
  }
  return by_database;
}

// A row for each column of each relation.
Rows query_columns(Invocation& run, const Nodes& nodes) {
  List relations;
  List schemas;
  for (const Node* node : nodes) {
    relations.push_back(run.services.adapter().make_relation({node->database, node->schema, node->alias}));
    schemas.emplace_back(to_lower(node->schema));
  }
  const Value information_schema =
      jinja::call_member(relations.front(), "information_schema_only", {}).value_or(Value());
  const bool names_each = nodes.size() <= kMostRelationsNamed;
  CommentedSession session(run, "generate_catalog");
  MacroStep step(run, session, names_each ? "get_catalog_relations" : "get_catalog");
  return to_rows(step.call(
      Value::dict({{"information_schema", information_schema},
                   {names_each ? "relations" : "schemas", make_set(names_each ? relations : schemas)}})));
}

Value describe_stats(const Dict& row) {
  Dict stats;
  for (const auto& [key, included] : row) {
    const Strings parts = split(key.as_string(), ':');
    if (parts.size() != 3 || parts[0] != "stats" || parts[2] != "include" || !included.truthy()) continue;
    const auto field = [&](std::string_view name) { return row[cat("stats:", parts[1], ':', name)]; };
    const Value value = field("value");
    const bool is_decimal = is_number(value) && value.is_object();
    stats.set(parts[1], Value::dict({{"id", parts[1]},
                                     {"label", field("label")},
                                     {"value", is_decimal ? Value(to_float(value)) : value},
                                     {"include", true},
                                     {"description", field("description")}}));
  }
  stats.set("has_stats",
            Value::dict({{"id", "has_stats"},
                         {"label", "Has Stats?"},
                         {"value", !stats.empty()},
                         {"include", false},
                         {"description", "Indicates whether there are statistics for this table"}}));
  return stats;
}

Value describe_table(const Dict& row) {
  return Value::dict({{"metadata", Value::dict({{"type", row["table_type"]},
                                                {"schema", row["table_schema"].str()},
                                                {"name", row["table_name"].str()},
                                                {"database", row["table_database"]},
                                                {"comment", row["table_comment"]},
                                                {"owner", row["table_owner"]}})},
                      {"columns", Value::dict()},
                      {"stats", describe_stats(row)}});
}

StringMap<Value> group_by_table(const Rows& rows) {
  StringMap<Value> tables;
  for (const List& cells : rows.values) {
    Dict row;
    for (size_t i = 0; i < cells.size(); ++i) row.set(rows.columns[i], cells[i]);
    Value& table = tables[place_key(row["table_schema"], row["table_name"])];
    if (table.is_none()) table = describe_table(row);
    const std::string name = row["column_name"].str();
    table["columns"].as_dict().set(name, Value::dict({{"type", row["column_type"]},
                                                      {"index", to_int(row["column_index"])},
                                                      {"name", name},
                                                      {"comment", row["column_comment"]}}));
  }
  return tables;
}

void add_database(Invocation& run, const Nodes& nodes, const Value& catalog) {
  const StringMap<Value> tables = group_by_table(query_columns(run, nodes));
  for (const Node* node : nodes) {
    const auto found = tables.find(place_key(node->schema, node->alias));
    if (found == tables.end()) continue;
    Dict table = found->second.entries();
    table.set("unique_id", node->unique_id);
    catalog[node->type == ResourceType::kSource ? "sources" : "nodes"].as_dict().set(node->unique_id,
                                                                                     std::move(table));
  }
}

// A column that nobody has described gets, as its comment, the description of the one that it copies.
void inherit_descriptions(const Invocation& run, const Value& tables) {
  const auto has_description = [](const Node& node) {
    return std::ranges::any_of(node.columns.entries(), [](const Dict::Entry& column) {
      return column.value["description"].truthy();
    });
  };
  if (std::ranges::none_of(run.manifest.nodes, has_description)) return;
  std::vector<NodeId> ids;
  for (const auto& entry : tables.entries()) ids.push_back(run.manifest.find(entry.key.as_string())->id);
  const ProjectAnalysis analysis =
      analyze_project(run.configuration, run.manifest, ids, {.may_connect = false});
  for (const NodeId id : ids) {
    const Node& node = run.manifest.nodes[id];
    for (const auto& [name, column] : tables[node.unique_id]["columns"].entries()) {
      if (column["comment"].truthy() || !own_description(node, name.as_string()).empty()) continue;
      const std::string inherited = inherited_description(run.manifest, analysis, id, name.as_string());
      if (!inherited.empty()) column.as_dict().set("comment", inherited);
    }
  }
}

// Descriptions link to these files, from a page that is served out of the target folder.
void copy_assets(const Invocation& run) {
  const Project& project = run.configuration.root();
  for (const std::string& written : project.settings["asset-paths"].strings()) {
    const std::string folder = relative_path(normal_path(join_path(project.root, written)), project.root);
    if (folder == "." || folder.starts_with("..")) continue;  // Its copy would be no subfolder of target/.
    for (const std::string& name : list_files_below(join_path(project.root, folder))) {
      const std::string path = join_path(folder, name);
      write_file(run.target.path_of(path), read_file(join_path(project.root, path)));
    }
  }
}

}  // namespace

Value write_catalog(Invocation& run) {
  copy_assets(run);
  ValueBuilder metadata;
  metadata.begin_dict();
  describe_artifact_metadata(run.configuration, "catalog/v1", metadata);
  metadata.end_dict();
  Value catalog =
      Value::dict({{"metadata", metadata.finish()}, {"nodes", Value::dict()}, {"sources", Value::dict()}});
  Strings errors;
  for (const auto& [database, nodes] : find_wanted(run)) {
    try {
      add_database(run, nodes, catalog);
    } catch (const Error& error) {
      if (error.diagnostic().kind == ErrorKind::kInterrupted) throw;
      errors.push_back(mask_secrets(error.what()));
    }
  }
  inherit_descriptions(run, catalog["nodes"]);
  catalog.as_dict().set("errors", errors.empty() ? Value() : Value(errors));

  std::string text;
  JsonWriter(text).value(run.target.masked(catalog));
  const std::string path = run.target.path_of("catalog.json");
  replace_file(path, text);
  run.observer.artifact_written(path);
  return catalog;
}

}  // namespace plait

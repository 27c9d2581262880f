#include "load/properties/sources.h"

#include <algorithm>

#include "load/properties/generic_tests.h"
#include "load/yaml/render.h"
#include "manifest/manifest_json.h"

namespace plait {
namespace {

Value apply_override(const Value& source, const Value& override) {
  Dict result = merged(source, override).entries();
  result.take("overrides");
  List tables;
  for (const Value& table : source["tables"].items()) {
    const std::span<const Value> changes = override["tables"].items();
    const auto change =
        std::ranges::find(changes, table["name"], [](const Value& other) { return other["name"]; });
    tables.push_back(change == changes.end() ? table : merged(table, *change));
  }
  result.set("tables", Value::list(std::move(tables)));
  return result;
}

// Each field that `over` sets replaces that of `base`.
Value overlay(const Value& base, const Value& over) {
  Dict result = base.entries();
  for (const auto& [key, value] : over.entries()) {
    if (!value.is_none()) result.put(key, value);
  }
  return result;
}

bool is_set(const Value& duration) { return !duration["count"].is_none() && !duration["period"].is_none(); }

bool has_threshold(const Value& freshness) {
  return is_set(freshness["warn_after"]) || is_set(freshness["error_after"]);
}

// A null switches off what an outer level set, for one threshold or for both.
Value merge_freshness(const Value& outer, const Value& inner) {
  if (inner.is_none()) return {};
  if (outer.is_none()) return has_threshold(inner) ? inner : Value();
  Value result = overlay(outer, inner);
  for (const std::string_view key : {"warn_after", "error_after"}) {
    result.as_dict().set(key, inner[key].is_none() || is_set(inner[key]) ? inner[key] : outer[key]);
  }
  return result;
}

Value freshness_of(const Value& source, const Value& table, const YamlPlace& place) {
  static const Shape& kFreshness = Shape::named("freshness");
  const auto in_config = [&](const Value& owner) {
    const Value* written = owner["config"].entries().find("freshness");
    if (written == nullptr) return kFreshness.defaults();
    return written->is_none() ? Value() : kFreshness.conform(*written, place / "config" / "freshness");
  };
  Value freshness = source["freshness"];
  for (const Value& inner : {in_config(source), table["freshness"], in_config(table)}) {
    freshness = merge_freshness(freshness, inner);
  }
  return freshness;
}

const Value& setting_of(const Value& owner, std::string_view key) {
  return owner[key].truthy() ? owner[key] : owner["config"][key];
}

void set_loaded_at(Dict& config, const Value& source, const Value& table, bool table_names_field,
                   const YamlPlace& place) {
  for (const Value* owner : {&source, &table}) {
    if (setting_of(*owner, "loaded_at_field").truthy() && setting_of(*owner, "loaded_at_query").truthy()) {
      place.fail("Set either loaded_at_field or loaded_at_query, not both.");
    }
  }
  const bool has_field = table_names_field || setting_of(table, "loaded_at_field").truthy();
  const bool has_query = setting_of(table, "loaded_at_query").truthy();
  config.set("loaded_at_field", setting_of(has_field ? table : source, "loaded_at_field"));
  config.set("loaded_at_query", setting_of(has_field || has_query ? table : source, "loaded_at_query"));
}

Value combined_config(const Value& source, const Value& table, bool table_names_field,
                      const YamlPlace& place) {
  Dict config = merged(source["config"], table["config"]).entries();
  const Value freshness = freshness_of(source, table, place);
  if (freshness.is_none() || has_threshold(freshness)) {
    config.set("freshness", freshness);
  } else {
    config.take("freshness");
  }
  set_loaded_at(config, source, table, table_names_field, place);
  Dict meta;
  Strings tags;
  for (const Value* owner : {&source, &source["config"], &table, &table["config"]}) {
    meta.update((*owner)["meta"].entries());
    for (const std::string& tag : (*owner)["tags"].strings()) add_once(tags, tag);
  }
  std::ranges::sort(tags);
  config.set("meta", std::move(meta));
  config.set("tags", tags);
  return config;
}

Value external_of(const Value& table, const YamlPlace& place) {
  const Value& external = table["external"];
  if (!external["partitions"].is_list()) return external;
  List partitions;
  for (const Value& partition : external["partitions"].items()) {
    const YamlPlace at = place / "external" / "partitions" / partitions.size();
    partitions.push_back(partition.is_dict() ? Shape::named("external_partition").conform(partition, at)
                                             : partition);
  }
  return merged(external, Value::dict({{"partitions", Value::list(std::move(partitions))}}));
}

Value source_details(Loading& loading, const SourceEntry& source, const Value& table, const Node& node,
                     const YamlPlace& place) {
  const Value& shared = source.properties;
  const Value& written = source.entry->written;
  const std::string_view about = shared["description"].as_string();
  return Value::dict({
      {"source_name", shared["name"]},
      {"source_description",
       node.enabled() ? render_description(loading, about, node.package_name, source.entry->place())
                      : std::string(about)},
      {"loader", shared["loader"]},
      {"quoting", overlay(shared["quoting"], table["quoting"])},
      {"loaded_at_field", node.config["loaded_at_field"]},
      {"loaded_at_query", node.config["loaded_at_query"]},
      {"freshness", node.config["freshness"]},
      {"external", external_of(table, place)},
      {"meta", node.config["meta"]},
      {"source_meta", merged(shared["meta"], shared["config"]["meta"])},
      {"unrendered_database", written["database"].is_none() ? Value() : Value(written["database"].str())},
      {"unrendered_schema", written["schema"].is_none() ? Value() : Value(written["schema"].str())},
      {"doc_blocks", Value::list()},
  });
}

Draft make_source_table(Loading& loading, const SourceEntry& source, const Value& table, bool names_field,
                        const YamlPlace& place) {
  const Value& shared = source.properties;
  const std::string source_name = shared["name"].str();
  Draft draft = source.entry->declare(loading, ResourceType::kSource, source_name);
  Node& node = draft.node;
  node.name = table["name"].str();
  node.fqn.push_back(node.name);
  append(node.unique_id, ".", node.name);
  node.path = node.original_file_path;
  if (shared["database"].truthy()) node.database = shared["database"].str();
  node.schema = shared["schema"].truthy() ? shared["schema"].str() : source_name;
  node.alias = table["identifier"].truthy() ? table["identifier"].str() : node.name;
  settle_declared_config(loading, node, combined_config(shared, table, names_field, place), place);
  node.tags = node.config["tags"].strings();
  node.details = source_details(loading, source, table, node, place);
  describe(loading, node, table["description"], place);
  const Value record = node_to_value(loading.manifest, node, nullptr, NodeShape::kManifest);
  node.relation_name =
      loading.adapter
          .make_source_relation({node.database, node.schema, node.alias, node.details["quoting"]}, record)
          .str();
  return draft;
}

}  // namespace

std::vector<SourceEntry> read_sources(Loading& loading, const std::vector<const Entry*>& entries) {
  std::vector<SourceEntry> sources;
  std::vector<SourceEntry> overrides;
  const ProjectRules& rules = loading.adapter.project_rules();
  for (const Entry* entry : entries) {
    const auto read = [&] {
      const Value properties = rules.without_aliases(entry->rendered, true);
      (properties["overrides"].is_none() ? sources : overrides).push_back({entry, nullptr, properties});
    };
    loading.attempt(read, [&] { return entry->place().location(); });
  }
  for (const SourceEntry& replacement : overrides) {
    const Entry* override = replacement.entry;
    const Value& changes = replacement.properties;
    bool is_used = false;
    for (SourceEntry& source : sources) {
      if (source.entry->project().name != changes["overrides"].str() ||
          source.properties["name"] != changes["name"])
        continue;
      if (source.override != nullptr)
        loading.fail("This source is overridden twice.", override->place().location());
      source = {source.entry, override, apply_override(source.properties, changes)};
      is_used = true;
    }
    if (!is_used)
      loading.warn("UnusedTables", "This overrides a source that does not exist.",
                   override->place().location());
  }
  for (SourceEntry& source : sources) {
    const Value written = std::exchange(source.properties, Value());
    loading.attempt(
        [&] { source.properties = Shape::named("source").conform(written, source.entry->place()); },
        [] { return Location(); });
  }
  return sources;
}

void add_source_table(Loading& loading, const SourceEntry& source, size_t index, std::vector<Draft>& made) {
  static const Shape& kTable = Shape::named("source_table");
  const YamlPlace place = source.entry->place() / "tables" / index;
  const Value& written = source.properties["tables"].items()[index];
  const Value table = kTable.conform(written, place);
  loading.warn_of_slips(kTable, written, place);
  Draft draft =
      make_source_table(loading, source, table, written.entries().contains("loaded_at_field"), place);
  const std::vector<ColumnEntry> columns = columns_of(table, place);
  set_columns(loading, draft.node, columns);

  const std::string source_name = source.properties["name"].str();
  const std::string name = draft.node.name;
  TestSubject subject{*source.entry, cat(source_name, "_", name),
                      cat("source('", source_name, "', '", name, "')"), cat("sources.", source_name)};
  subject.source = {source_name, name};
  subject.quote_columns = draft.node.details["quoting"]["column"].truthy();
  for (const Value* owner : {&source.properties, &table}) {
    for (const std::string& tag : (*owner)["tags"].strings()) add_once(subject.tags, tag);
  }
  made.push_back(std::move(draft));
  add_table_tests(loading, subject, table, place, made);
  add_column_tests(loading, subject, columns, made);
}

}  // namespace plait

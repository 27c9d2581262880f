#include "manifest/selection/node_changes.h"

#include <algorithm>

#include "value/object.h"

namespace plait {
namespace {

using Type = ResourceType;
using Keys = std::initializer_list<std::string_view>;

bool same_fields(const Value& a, const Value& b, Keys keys) {
  return std::ranges::all_of(keys, [&](std::string_view key) { return same_data(a[key], b[key]); });
}

Strings sorted_parents(const Value& node) {
  Strings ids = node["depends_on"]["nodes"].strings();
  std::ranges::sort(ids);
  return ids;
}

bool same_exports(const Value& node, const Value& old) {
  return std::ranges::equal(
      node["exports"].items(), old["exports"].items(), [](const Value& a, const Value& b) {
        return a["name"] == b["name"] &&
               same_fields(a["unrendered_config"], b["unrendered_config"], {"export_as", "schema", "alias"});
      });
}

bool same_overloads(const Value& node, const Value& old) {
  return std::ranges::equal(node["overloads"].items(), old["overloads"].items(),
                            [](const Value& a, const Value& b) {
                              return same_fields(a, b, {"defined_in", "arguments", "returns", "raw_body"});
                            });
}

// The text that stands for an expression in a config() call depends on who wrote the manifest, so there
// the code decides.
bool same_setting(const Value& node, const Value& old, std::string_view key) {
  const Value& written = node["unrendered_config"][key];
  if (same_data(written, old["unrendered_config"][key])) return true;
  return node["config_call_dict"].entries().contains(key) && node["raw_code"] == old["raw_code"] &&
         (written.is_string() || same_data(node["config"][key], old["config"][key]));
}

// Where a relation is, and how a node is labelled, are not part of its configuration.
bool is_compared_config(Type type, std::string_view key) {
  if (type == Type::kMetric) return key != "group";
  if (type == Type::kSource || type == Type::kExposure) return true;
  return key != "alias" && key != "schema" && key != "database" && key != "tags" && key != "group";
}

}  // namespace

bool same_data(const Value& a, const Value& b) {
  if (a.is_object()) return same_data(a.as_object().to_data().value_or(a.str()), b);
  if (b.is_object()) return same_data(b, a);
  if (a.is_sequence() && b.is_sequence()) return std::ranges::equal(a.items(), b.items(), same_data);
  if (!a.is_dict() || !b.is_dict()) return a == b;
  // JSON has only strings for keys.
  const auto find = [](const Value& dict, const Value& key) -> const Value& {
    const std::string text = key.is_bool() ? to_lower(key.str()) : key.str();
    const Value* found = dict.entries().lookup(key);
    return found != nullptr ? *found : dict[text];
  };
  size_t unmatched = 0;
  for (const auto& [key, value] : a.entries()) {
    if (!same_data(value, find(b, key))) return false;
    unmatched += value.is_none() ? 0 : 1;
  }
  return std::ranges::count_if(b.entries(), [](const auto& entry) { return !entry.value.is_none(); }) ==
         static_cast<ptrdiff_t>(unmatched);
}

bool same_body(const Value& node, const Value& old) {
  return same_fields(node, old, {node["resource_type"] == Value("seed") ? "checksum" : "raw_code"});
}

bool same_config(ResourceType type, const Value& node, const Value& old) {
  if (type == Type::kSemanticModel || type == Type::kSavedQuery) return same_fields(node, old, {"config"});
  const Value& mine = node["unrendered_config"];
  const Value& theirs = old["unrendered_config"];
  const auto agrees = [&](const Dict::Entry& entry) {
    const std::string key = entry.key.str();
    return !is_compared_config(type, key) || same_setting(node, old, key);
  };
  return std::ranges::all_of(mine.entries(), agrees) && std::ranges::all_of(theirs.entries(), agrees);
}

bool same_persisted_descriptions(const Value& node, const Value& old) {
  const Value& persisted = node["config"]["persist_docs"];
  if (persisted["relation"].truthy() && node["description"] != old["description"]) return false;
  if (!persisted["columns"].truthy()) return true;
  const Dict& columns = node["columns"].entries();
  return columns.size() == old["columns"].entries().size() &&
         std::ranges::all_of(columns, [&](const auto& entry) {
           return entry.value["description"] == old["columns"][entry.key.str()]["description"];
         });
}

bool same_relation(ResourceType type, const Value& node, const Value& old, bool as_written) {
  if (type != Type::kSource) {
    return same_setting(node, old, "database") && same_setting(node, old, "schema") &&
           same_setting(node, old, "alias");
  }
  if (as_written && old.entries().contains("unrendered_schema")) {
    return same_fields(node, old, {"unrendered_database", "unrendered_schema", "identifier"});
  }
  return same_fields(node, old, {"database", "schema", "identifier"});
}

bool same_contract(const Value& node, const Value& old) {
  const bool enforced = node["contract"]["enforced"].truthy();
  if (enforced != old["contract"]["enforced"].truthy()) return false;
  return !enforced || node["contract"]["checksum"] == old["contract"]["checksum"];
}

bool same_other_fields(ResourceType type, const Value& node, const Value& old) {
  switch (type) {
    case Type::kModel:
      return same_fields(node, old, {"fqn", "latest_version", "access", "deprecation_date"});
    case Type::kFunction:
      return same_fields(node, old, {"fqn", "arguments", "returns"}) && same_overloads(node, old);
    case Type::kSource:
      return same_fields(node, old, {"fqn", "quoting", "freshness", "loaded_at_field", "external"});
    case Type::kExposure:
      return same_fields(node, old, {"fqn", "type", "owner", "maturity", "url", "description", "label"}) &&
             sorted_parents(node) == sorted_parents(old);
    case Type::kMetric:
      return same_fields(node, old, {"type", "description", "label"});
    case Type::kSemanticModel:
      return same_fields(node, old,
                         {"model", "description", "defaults", "entities", "dimensions", "measures",
                          "primary_entity", "group"});
    case Type::kSavedQuery:
      return same_fields(node, old, {"description", "label", "group", "tags"}) &&
             same_fields(node["query_params"], old["query_params"], {"metrics", "group_by", "where"}) &&
             same_exports(node, old);
    case Type::kUnitTest:
      return same_fields(node, old, {"model", "versions", "given", "expect", "overrides"});
    default:
      return same_fields(node, old, {"fqn"});
  }
}

}  // namespace plait

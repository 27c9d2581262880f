#include "manifest/selection/contract_changes.h"

#include <algorithm>

#include "manifest/manifest_json.h"
#include "manifest/selection/node_changes.h"
#include "value/temporal.h"

namespace plait {
namespace {

bool enforces_constraints(const Value& model) {
  return includes({"table", "incremental"}, model["config"]["materialized"].str());
}

// Without its size, which may change freely.
std::string base_type(const Value& column) {
  const std::string type = column["data_type"].string_or();
  return to_lower(trim(std::string_view(type).substr(0, type.find('('))));
}

void add_lost_constraints(const Value& owner, const Value& old_owner, std::string_view place,
                          Strings& changes) {
  for (const Value& constraint : old_owner["constraints"].items()) {
    const auto is_same = [&](const Value& other) { return same_data(other, constraint); };
    if (constraint["type"] == Value("custom") || std::ranges::any_of(owner["constraints"].items(), is_same))
      continue;
    changes.push_back(cat("the constraint '", constraint["name"].string_or(constraint["type"].str()), "' on ",
                          place, " was removed"));
  }
}

Strings breaking_changes(const Value& model, const Value& old) {
  Strings changes;
  if (same_contract(model, old)) return changes;
  if (!model["contract"]["enforced"].truthy()) changes.emplace_back("the contract is no longer enforced");
  bool had_constraints = old["constraints"].truthy();
  for (const auto& [key, old_column] : old["columns"].entries()) {
    const std::string place = cat("column ", key.str());
    const Value& column = model["columns"][key.str()];
    had_constraints = had_constraints || old_column["constraints"].truthy();
    if (column.is_none()) {
      changes.push_back(place + " was removed");
      continue;
    }
    if (base_type(column) != base_type(old_column)) {
      changes.push_back(
          cat(place, " went from ", old_column["data_type"].str(), " to ", column["data_type"].str()));
    }
    if (enforces_constraints(old)) add_lost_constraints(column, old_column, place, changes);
  }
  if (!enforces_constraints(old)) return changes;
  add_lost_constraints(model, old, "the model", changes);
  if (had_constraints && !enforces_constraints(model)) {
    changes.push_back(
        cat("as a ", model["config"]["materialized"].str(), " it cannot enforce its constraints"));
  }
  return changes;
}

bool is_past_deprecation(const Value& old) {
  const std::optional<Value> date = parse_datetime(old["deprecation_date"].string_or());
  return date && instant_of(*date) < now();
}

}  // namespace

void check_contracts(const SelectionScope& scope, const Value& saved_manifest) {
  for (const auto& [unique_id, old] : saved_manifest["nodes"].entries()) {
    if (old["resource_type"] != Value("model") || !old["contract"]["enforced"].truthy()) continue;
    const Node* node = scope.manifest.find(unique_id.as_string());
    Strings changes;
    if (node != nullptr) {
      changes = breaking_changes(node_to_value(scope.manifest, *node, nullptr, NodeShape::kManifest), old);
    } else if (!is_past_deprecation(old)) {
      changes.emplace_back("the model was deleted, renamed or disabled");
    }
    if (changes.empty()) continue;
    std::string message =
        cat("Breaking change to the contract of ", unique_id.str(), ":\n  - ", join(changes, "\n  - "));
    const Location location = node != nullptr ? node->location : Location();
    if (!old["version"].is_none()) {
      throw Error(ErrorKind::kRuntime, message + "\n  Make this change in a new version of the model.",
                  location);
    }
    scope.warn(make_warning("UnversionedBreakingChange", std::move(message), location));
  }
}

}  // namespace plait

#include "load/properties/contracts.h"

#include <algorithm>

#include "base/hash.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

bool enforces_constraints(const Node& model) {
  return model.materialized() == "table" || model.materialized() == "incremental";
}

std::string constraints_repr(std::string_view class_name, const Value& constraints) {
  const auto field_repr = [](std::string_view key, const Value& value) {
    return key == "type" ? cat("<ConstraintType.", value.str(), ": ", value.repr(), ">") : value.repr();
  };
  Strings parts;
  for (const Value& constraint : constraints.items())
    parts.push_back(dataclass_repr(class_name, constraint, field_repr));
  return cat("[", join(parts, ", "), "]");
}

std::string contract_checksum(const Node& model, const Value& constraints) {
  std::vector<const Value*> columns;
  for (const auto& column : model.columns.entries()) columns.push_back(&column.value);
  std::ranges::sort(columns, {}, [](const Value* column) { return (*column)["name"].as_string(); });
  std::string state;
  for (const Value* column : columns) {
    append(state, "|", (*column)["name"].str(), (*column)["data_type"].str(),
           constraints_repr("ColumnLevelConstraint", (*column)["constraints"]));
  }
  if (enforces_constraints(model))
    append(state, model.materialized(), constraints_repr("ModelLevelConstraint", constraints));
  return sha256_hex(state);
}

void check_contract(Loading& loading, const Node& model, const List& constraints, const YamlPlace& place) {
  if (!model.columns.truthy()) place.fail("A model with an enforced contract must list its columns.");
  if (model.is_python) place.fail("A contract can be enforced only on an SQL model.");
  const auto warns = [](const Value& constraint) { return constraint["warn_unsupported"].truthy(); };
  if (!enforces_constraints(model) && std::ranges::any_of(constraints, warns)) {
    loading.warn(
        "UnsupportedConstraintMaterialization",
        cat("A model materialized as '", model.materialized(),
            "' has no constraints, so these are not applied. Set warn_unsupported: false to accept that."),
        place.location());
  }
}

}  // namespace

std::string dataclass_repr(std::string_view class_name, const Value& record,
                           const std::function<std::string(std::string_view, const Value&)>& field_repr) {
  if (record.is_none()) return "None";
  Strings fields;
  for (const auto& [key, value] : record.entries()) {
    fields.push_back(cat(key.str(), "=", field_repr ? field_repr(key.as_string(), value) : value.repr()));
  }
  return cat(class_name, "(", join(fields, ", "), ")");
}

void apply_constraints(Loading& loading, Node& model, const Value& constraints, const YamlPlace& place) {
  List all(constraints.items().begin(), constraints.items().end());
  const auto is_primary_key = [](const Value& constraint) {
    return constraint["type"].as_string() == "primary_key";
  };
  auto primary_keys = std::min<ptrdiff_t>(std::ranges::count_if(all, is_primary_key), 1);
  for (const auto& column : model.columns.entries()) {
    for (const Value& constraint : column.value["constraints"].items()) {
      all.push_back(constraint);
      primary_keys += is_primary_key(constraint) ? 1 : 0;
    }
  }
  if (primary_keys > 1) {
    place.fail("A model has one primary key. For a key of several columns, use one model-level constraint.");
  }
  for (const Value& constraint : all) {
    if (constraint["type"].as_string() != "foreign_key" || !constraint["to"].truthy()) continue;
    const size_t before = model.refs.size() + model.sources.size();
    add_dependency(loading, model, constraint["to"].as_string(), place);
    if (model.refs.size() + model.sources.size() == before) {
      place.fail(cat("A foreign key's 'to' must be a ref() or source(), not ", constraint["to"].repr(), "."));
    }
  }
  Dict& details = model.details.as_dict();
  details.set("constraints", constraints);
  if (!model.config["contract"]["enforced"].truthy()) return;
  check_contract(loading, model, all, place);
  details.set("contract", merged(details["contract"],
                                 Value::dict({{"checksum", contract_checksum(model, constraints)}})));
}

}  // namespace plait

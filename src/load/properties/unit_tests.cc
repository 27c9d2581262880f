#include "load/properties/unit_tests.h"

#include <algorithm>

#include "adapter/seed/seed.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "load/nodes/whitespace.h"
#include "load/properties/contracts.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

using enum ResourceType;

Value csv_rows(const SourceRef& file, bool empty_is_null) {
  const std::vector<Strings> records = read_csv_records(file);
  List rows;
  for (size_t i = 1; i < records.size(); ++i) {
    Dict row;
    for (size_t column = 0; column < records[0].size(); ++column) {
      const bool is_null = column >= records[i].size() || (empty_is_null && records[i][column].empty());
      row.set(records[0][column], is_null ? Value() : Value(records[i][column]));
    }
    rows.emplace_back(std::move(row));
  }
  return Value::list(std::move(rows));
}

class FixtureReader {
 public:
  FixtureReader(Loading& loading, const Entry& entry, const UnitTestInputs& inputs)
      : loading_(loading), entry_(entry), inputs_(inputs) {}

  // Replaces `rows` with what a file, CSV text or seed holds.
  void read(const Value& fixture, const YamlPlace& place) const {
    Value rows = rows_of(fixture, place);
    if (rows.is_list()) {
      // The first row decides the columns' types, so one without nulls goes there.
      List items = rows.as_list();
      const auto full = std::ranges::find_if(items, [](const Value& row) {
        return std::ranges::none_of(row.entries(), [](const auto& cell) { return cell.value.is_none(); });
      });
      if (full != items.end()) std::iter_swap(items.begin(), full);
      rows = Value::list(std::move(items));
    }
    fixture.as_dict().set("rows", std::move(rows));
  }

 private:
  Value rows_of(const Value& fixture, const YamlPlace& place) const {
    const std::string_view format = fixture["format"].as_string();
    const Value& rows = fixture["rows"];
    if (format == "dict") {
      if (rows.is_none() && fixture["fixture"].is_none() && fixture["input"].is_string())
        return seed_rows(fixture, place);
      if (!rows.is_list() || !std::ranges::all_of(rows.items(), &Value::is_dict)) {
        place.fail(
            "With format dict, 'rows' is a list of mappings. For text or a file, set format to csv or sql.");
      }
      return rows;
    }
    if (!rows.is_string() && fixture["fixture"].is_none()) {
      place.fail(cat("With format ", format, ", give 'rows' as text or name a 'fixture' file."));
    }
    if (fixture["fixture"].is_none()) {
      return format == "sql" ? rows
                             : csv_rows(make_source(entry_.source->path + " (CSV rows)", rows.str()), true);
    }
    const SourceRef file = fixture_file(fixture["fixture"].as_string(), place);
    return format == "sql" ? Value(stripped(file).text()) : csv_rows(file, true);
  }

  SourceRef fixture_file(std::string_view name, const YamlPlace& place) const {
    for (const ProjectFile* file : inputs_.fixtures) {
      if (file->project == &entry_.project() && file->name == name) return file->read();
    }
    (place / "fixture")
        .fail(cat("There is no fixture file named '", name, "' in a test folder's fixtures/."));
  }

  Value seed_rows(const Value& fixture, const YamlPlace& place) const {
    Node probe = entry_.declare(loading_, kExposure, "input").node;
    add_dependency(loading_, probe, fixture["input"].as_string(), place / "input");
    const auto namesakes = inputs_.nodes.find(probe.refs.empty() ? "" : probe.refs.front().name);
    for (const Node* node :
         namesakes == inputs_.nodes.end() ? std::vector<const Node*>() : namesakes->second) {
      if (node->type != kSeed) continue;
      const std::string path = join_path(node->details["root_path"].as_string(), node->original_file_path);
      return csv_rows(read_source(path, node->location.describe()), false);
    }
    place.fail("This input needs 'rows' or a 'fixture'. Only a seed can do without.");
  }

  Loading& loading_;
  const Entry& entry_;
  const UnitTestInputs& inputs_;
};

std::string unit_test_checksum(const Value& test) {
  const auto field_repr = [](std::string_view key, const Value& value) {
    if (key != "format") return value.repr();
    return cat("<UnitTestFormat.", value.str() == "dict" ? "Dict" : to_upper(value.str()), ": ", value.repr(),
               ">");
  };
  Strings given;
  std::string file_rows;
  for (const Value& input : test["given"].items()) {
    given.push_back(dataclass_repr("UnitTestInputFixture", input, field_repr));
    if (input["fixture"].truthy()) append(file_rows, "-", input["rows"].str());
  }
  return sha256_hex(cat(test["model"].str(), "-", dataclass_repr("UnitTestNodeVersions", test["versions"]),
                        "-[", join(given, ", "), "]-",
                        dataclass_repr("UnitTestOutputFixture", test["expect"], field_repr), "-",
                        dataclass_repr("UnitTestOverrides", test["overrides"]), file_rows));
}

// The enabled models, or versions, that it tests. Empty if the model is disabled.
std::vector<const Node*> tested_models(const Entry& entry, const Value& test, const UnitTestInputs& inputs) {
  const std::string name = split(test["model"].as_string(), ' ').front();
  const Strings included = test["versions"]["include"].strings();
  const Strings excluded = test["versions"]["exclude"].strings();
  const YamlPlace versions_place = entry.place() / "versions";
  if (!included.empty() && !excluded.empty())
    versions_place.fail("A unit test includes versions or excludes them, not both.");

  bool exists = false;
  bool is_enabled = false;
  std::vector<const Node*> models;
  const auto namesakes = inputs.nodes.find(name);
  for (const Node* node : namesakes == inputs.nodes.end() ? models : namesakes->second) {
    if (node->type != kModel || node->package_name != entry.project().name) continue;
    exists = true;
    is_enabled = is_enabled || node->enabled();
    const std::string version = node->details["version"].string_or();
    const bool is_wanted = included.empty() ? !includes(excluded, version) : includes(included, version);
    if (node->enabled() && is_wanted) models.push_back(node);
  }
  if (!exists) (entry.place() / "model").fail(cat("Unable to find model '", name, "' for this unit test."));
  if (is_enabled && models.empty())
    versions_place.fail(cat("The model '", name, "' has none of these versions."));
  return models;
}

void check_incremental_override(const Loading& loading, const Value& test, const Node& model,
                                const YamlPlace& place) {
  const MacroNode* macro = loading.manifest.macros.find("dbt", "is_incremental");
  if (macro == nullptr || std::ranges::find(model.macros, macro->id) == model.macros.end()) return;
  const Value& chosen = test["overrides"]["macros"]["is_incremental"];
  if (!chosen.is_bool()) {
    place.fail(cat("Boolean override for 'is_incremental' must be provided for unit test '",
                   test["name"].str(), "' in model '", model.name, "'. Set it under overrides.macros."));
  }
  const auto is_this = [](const Value& input) { return input["input"].as_string() == "this"; };
  if (chosen.truthy() && std::ranges::none_of(test["given"].items(), is_this)) {
    place.fail("With is_incremental true, a unit test needs the table's present rows, as `input: this`.");
  }
}

}  // namespace

void add_unit_test(Loading& loading, const Entry& entry, const UnitTestInputs& inputs,
                   std::vector<Draft>& made) {
  const YamlPlace place = entry.place();
  const Value test = Shape::named("unit_test").conform(entry.rendered, place);
  const FixtureReader fixtures(loading, entry, inputs);
  const std::span<const Value> given = test["given"].items();
  for (size_t i = 0; i < given.size(); ++i) fixtures.read(given[i], place / "given" / i);
  fixtures.read(test["expect"], place / "expect");

  Draft draft = entry.declare(loading, kUnitTest, test["name"].as_string());
  Node& node = draft.node;
  const std::string model_name = test["model"].str();
  node.unique_id = cat("unit_test.", node.package_name, ".", model_name, ".", node.name);
  node.fqn = entry.test_fqn(model_name);
  node.fqn.push_back(node.name);
  node.schema.clear();
  settle_declared_config(loading, node, test["config"], place);
  node.tags = node.config["tags"].strings();
  node.description = test["description"].str();
  node.checksum = unit_test_checksum(test);
  node.details = Value::dict({{"version", Value()}});
  for (const std::string_view key : {"model", "given", "expect", "overrides", "versions"})
    node.details.as_dict().set(key, test[key]);

  const std::vector<const Node*> models = tested_models(entry, test, inputs);
  if (models.empty() || !node.enabled()) {
    node.config = merged(node.config, Value::dict({{"enabled", false}}));
    made.push_back(std::move(draft));
    return;
  }
  for (const Node* model : models) {
    check_incremental_override(loading, test, *model, place);
    Node& copy = made.emplace_back(draft).node;
    const Value& version = model->details["version"];
    copy.schema = model->schema;
    copy.refs.push_back({model->name, model->package_name, version});
    copy.details = merged(copy.details, Value::dict({{"version", version}}));
    if (!version.is_none()) append(copy.unique_id, "_v", version.str());
  }
}

}  // namespace plait

#include "load/properties/patches.h"

#include "base/path.h"
#include "jinja/python/members.h"
#include "load/nodes/whitespace.h"
#include "load/properties/contracts.h"
#include "load/properties/generic_tests.h"
#include "load/properties/semantic_layer.h"
#include "load/yaml/render.h"
#include "value/temporal.h"

namespace plait {
namespace {

using enum ResourceType;

// What an entry says of one node, with a version's own settings laid over the model's.
struct NodeProperties {
  Value version;  // In the shape model_version, or None.
  YamlPlace place;
  std::vector<ColumnEntry> columns;
  ConfigProperties config;
};

std::vector<ColumnEntry> version_columns(const Value& model, const YamlPlace& model_place,
                                         const Value& version, const YamlPlace& version_place) {
  std::vector<ColumnEntry> own;
  Value filter = Value::dict({{"include", "*"}});
  for (ColumnEntry& column : columns_of(version, version_place)) {
    if (column.written["include"].is_none()) {
      own.push_back(std::move(column));
    } else {
      filter = column.written;
    }
  }
  const Value& included = filter["include"];
  const bool takes_all =
      included.is_string() && (included.as_string() == "*" || included.as_string() == "all");
  std::vector<ColumnEntry> columns;
  for (ColumnEntry& column : columns_of(model, model_place)) {
    const std::string name = column.written["name"].str();
    if ((takes_all || includes(included.strings(), name)) && !includes(filter["exclude"].strings(), name)) {
      columns.push_back(std::move(column));
    }
  }
  columns.insert(columns.end(), own.begin(), own.end());
  return columns;
}

NodeProperties properties_for(const Patch& patch, std::optional<size_t> version_index) {
  const Entry& entry = *patch.entry;
  const Value& model = patch.properties;
  if (!version_index) {
    return {
        Value(), entry.place(), columns_of(model, entry.place()), {model["config"], entry.written["config"]}};
  }
  const Value& version = model["versions"].items()[*version_index];
  const YamlPlace place = entry.place() / "versions" / *version_index;
  Value config = merge_deeply(model["config"], version["config"]);
  if (version["access"].truthy()) config.as_dict().set("access", version["access"]);
  return {version,
          place,
          version_columns(model, entry.place(), version, place),
          {config, entry.written["versions"].items()[*version_index]["config"]}};
}

// A date or time without a zone is local.
Value read_deprecation_date(const Value& written, const YamlPlace& place) {
  if (written.is_none()) return {};
  const std::optional<Value> moment = parse_datetime(written.str());
  if (!moment)
    (place / "deprecation_date").fail(cat("'", written.str(), "' is not a date, such as 2030-01-31."));
  const bool has_zone = !jinja::get_member(*moment, "tzinfo").value_or(Value()).is_none();
  const Value zoned = has_zone ? *moment : jinja::call_member(*moment, "astimezone", {}).value_or(*moment);
  return jinja::call_member(zoned, "isoformat", {}).value_or(written);
}

void check_time_spine(const Node& model, const Value& spine, const YamlPlace& place) {
  if (spine.is_none()) return;
  const std::string column = spine["standard_granularity_column"].str();
  if (model.columns[column]["granularity"].is_none()) {
    (place / "time_spine")
        .fail(cat("The time spine's column '", column, "' must be listed, with a granularity."));
  }
}

void patch_model(Loading& loading, Node& model, const Value& entry, const NodeProperties& own) {
  const Value& source = own.version.is_none() ? entry : own.version;
  Dict& details = model.details.as_dict();
  details.set("deprecation_date", read_deprecation_date(source["deprecation_date"], own.place));
  if (own.version.is_none()) {
    check_time_spine(model, entry["time_spine"], own.place);
    details.set("time_spine", entry["time_spine"]);
  }
  apply_constraints(loading, model, (source["constraints"].truthy() ? source : entry)["constraints"],
                    own.place);
}

void patch_node(Loading& loading, Draft& draft, const Value& entry, const NodeProperties& own) {
  Node& node = draft.node;
  Dict& details = node.details.as_dict();
  if (!own.version.is_none()) {
    details.set("version", own.version["v"]);
    details.set("latest_version", entry["latest_version"]);
  }
  if (own.config.rendered.truthy() || !own.version.is_none()) {
    loading.warn_of_slips(config_shape(node.type), own.config.rendered, own.place / "config");
    settle_config(loading, draft, own.config, own.place / "config");
  }
  describe(loading, node, (own.version["description"].truthy() ? own.version : entry)["description"],
           own.place);
  if (node.type != kTest) set_columns(loading, node, own.columns);
  if (node.type == kModel) patch_model(loading, node, entry, own);
  if (node.type == kFunction) {
    for (const std::string_view key : {"returns", "arguments", "overloads"}) details.set(key, entry[key]);
  }
}

void add_tests(Loading& loading, const Patch& patch, const NodeProperties& own, const Node* node,
               std::vector<Draft>& made) {
  const Entry& entry = *patch.entry;
  const std::string name = patch.properties["name"].str();
  TestSubject subject{entry, name, cat("ref('", name, "')"), cat(entry.section, ".", name), {name}};
  if (!own.version.is_none()) {
    const std::string label = own.version["v"].str();
    append(subject.name, "_v", label);
    subject.expression = cat("ref('", name, "', version='", label, "')");
    subject.ref.version = own.version["v"];
  }
  subject.attached = node != nullptr && node->package_name == entry.project().name ? node : patch.displaced;
  subject.quote_columns = patch.properties["quote_columns"].truthy();
  add_column_tests(loading, subject, own.columns, made);
  const bool version_has_tests = !own.version["data_tests"].is_none() || !own.version["tests"].is_none();
  add_table_tests(loading, subject, version_has_tests ? own.version : patch.properties,
                  version_has_tests ? own.place : entry.place(), made);
}

void apply_version(Loading& loading, const Patch& patch, std::optional<size_t> version,
                   std::vector<Draft>& made) {
  const NodeProperties own = properties_for(patch, version);
  const Node* described = nullptr;
  for (const Patch::Target& target : patch.targets) {
    if (target.version != version) continue;
    patch_node(loading, *target.draft, patch.properties, own);
    if (described == nullptr) described = &target.draft->node;
  }
  const std::string_view section = patch.entry->section;
  if (section == "models" || section == "seeds" || section == "snapshots")
    add_tests(loading, patch, own, described, made);
  if (described != nullptr && described->type == kModel && !version) {
    add_model_semantics(loading, *patch.entry, patch.properties, *described, made);
  }
}

void check_macro_arguments(Loading& loading, const MacroNode& macro, const Value& arguments,
                           const YamlPlace& place) {
  Strings names;
  for (const Value& argument : arguments.items()) names.push_back(argument["name"].str());
  if (names.empty() || names == macro.parameters || !loading.configuration.behavior("validate_macro_args"))
    return;
  loading.warn("InvalidMacroAnnotation",
               cat("The macro ", macro.name, " takes (", join(macro.parameters, ", "),
                   "), but its entry lists (", join(names, ", "), ")."),
               (place / "arguments").location());
}

}  // namespace

Draft declare_snapshot(Loading& loading, const Entry& entry) {
  const std::string name = entry.written["name"].str();
  const std::string relation = entry.written["relation"].str();
  Draft draft = entry.declare(loading, kSnapshot, name);
  Node& node = draft.node;
  node.path = name + ".sql";
  node.checksum = code_checksum(entry.source->text);
  node.code = SourceSlice::whole(make_source(cat(entry.source->path, " (snapshot ", name, ")"),
                                             cat("select * from {{ ", relation, " }}")));
  const YamlPlace place = entry.place() / "relation";
  add_dependency(loading, node, relation, place);
  if (node.refs.empty() && node.sources.empty())
    place.fail("A snapshot's 'relation' must be a ref() or source().");
  if (!entry.written["config"].truthy()) settle_config(loading, draft, {}, entry.place());
  return draft;
}

void apply_patch(Loading& loading, const Patch& patch, std::vector<Draft>& made) {
  const size_t versions = patch.entry->section == "models" ? patch.properties["versions"].items().size() : 0;
  if (versions == 0) apply_version(loading, patch, std::nullopt, made);
  for (size_t i = 0; i < versions; ++i) apply_version(loading, patch, i, made);
}

void apply_macro_patch(Loading& loading, const Entry& entry) {
  const YamlPlace place = entry.place();
  const Value properties = Shape::named("macro_properties").conform(entry.rendered, place);
  const std::string& package = entry.project().name;
  const MacroNode* found = loading.manifest.macros.find(package, properties["name"].as_string());
  if (found == nullptr) {
    loading.warn("MacroNotFoundForPatch",
                 cat("There is no macro named '", properties["name"].str(), "' to describe."),
                 place.location());
    return;
  }
  MacroNode& macro = loading.manifest.macros.all[found->id];
  if (!macro.patch_path.empty())
    place.fail(cat("The macro '", macro.name, "' is described twice; also in ", macro.patch_path, "."));
  macro.patch_path = entry.patch_path();
  check_macro_arguments(loading, macro, properties["arguments"], place);

  const auto render = [&](const Value& owner) {
    owner.as_dict().set("description",
                        render_description(loading, owner["description"].as_string(), package, place));
  };
  render(properties);
  for (const Value& argument : properties["arguments"].items()) render(argument);
  const Value& config = properties["config"];
  properties.as_dict().set("config",
                           Value::dict({{"meta", merged(properties["meta"], config["meta"])},
                                        {"docs", (config["docs"].truthy() ? config : properties)["docs"]}}));
  macro.properties = properties;
}

}  // namespace plait

#include <algorithm>

#include "base/parallel.h"
#include "load/link/linker.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

using enum ResourceType;

std::string full_name(const Node& node) {
  return node.type == kSource ? cat(node.details["source_name"].str(), ".", node.name) : node.name;
}

class NodeLinker {
 public:
  NodeLinker(const Linker& linker, const StringSet& disabled_names, Node& node)
      : linker_(linker), manifest_(linker.loading.manifest), disabled_names_(disabled_names), node_(node) {}

  // Whether all that it needs is there.
  bool run() {
    const std::string& from = node_.package_name;
    for (const SourceCall& call : node_.sources) {
      const Node* found = manifest_.find_source(call.source_name, call.table_name, from);
      add(found, kSource,
          {found != nullptr ? "" : cat(call.source_name, ".", call.table_name), "", {}, call.location});
    }
    for (const RefCall& call : node_.refs) add(manifest_.find_ref(call, from), kModel, call);
    for (const RefCall& call : node_.metrics) add(manifest_.find_named(kMetric, call, from), kMetric, call);
    for (const RefCall& call : node_.functions)
      add(manifest_.find_named(kFunction, call, from), kFunction, call);
    if (node_.type == kSeed && !node_.parents.empty()) {
      linker_.loading.errors.add(make_error(
          ErrorKind::kParsing,
          "Seeds cannot depend on other nodes. Take the ref() or source() out of this one's hooks.",
          linker_.locate(node_)));
    }
    return is_complete_;
  }

 private:
  Location locate(const RefCall& call) const {
    return call.location && call.location.file == node_.location.file ? call.location : linker_.locate(node_);
  }

  void add(const Node* parent, ResourceType type, const RefCall& call) {
    if (parent == nullptr) {
      report_missing(type, call);
      return;
    }
    if (parent->type == kModel && node_.type != kSqlOperation && node_.type != kUnitTest)
      check_access(*parent, call);
    if (std::ranges::find(node_.parents, parent->id) == node_.parents.end())
      node_.parents.push_back(parent->id);
  }

  void report_missing(ResourceType type, const RefCall& call) {
    const bool is_first = std::exchange(is_complete_, false);
    const bool is_disabled = disabled_names_.contains(call.name);
    if (node_.type == kTest && (is_disabled || !is_first)) return;
    std::string message = cat("'", node_.unique_id, "' depends on a ",
                              type == kModel ? "node" : resource_type_name(type), " named '", call.name, "'");
    if (call.version.truthy()) append(message, " with version '", call.version.str(), "'");
    if (!call.package.empty()) append(message, " in package '", call.package, "'");
    append(message, is_disabled ? " which is disabled." : " which was not found.");
    if (node_.type == kTest) {
      // An entry for a model that is gone has had its own warning, with its line.
      linker_.loading.warn("NodeNotFoundOrDisabled", message + " The test is left out.",
                           node_.is_generic_test() ? node_.location : locate(call));
      return;
    }
    Strings names;
    for (const Node& other : manifest_.nodes) {
      if (type == kModel ? other.is_refable() : other.type == type) names.push_back(full_name(other));
    }
    linker_.loading.fail(is_disabled ? message : message + did_you_mean(call.name, names), locate(call));
  }

  void check_access(const Node& model, const RefCall& call) const {
    const std::string_view access = model.details["access"].as_string();
    if (access == "public") return;
    const Value& group = model.details["group"];
    std::string scope;
    if (model.package_name != node_.package_name &&
        linker_.loading.configuration.find_project(model.package_name)
            ->settings["restrict-access"]
            .truthy()) {
      scope = cat("the '", model.package_name, "' package");
    } else if (access == "private" && (group.is_none() || group != node_.details["group"])) {
      scope = cat("the '", group.string_or(), "' group");
    } else {
      return;
    }
    linker_.loading.fail(cat(node_.unique_id, " may not refer to ", model.unique_id, ", which is ", access,
                             " to ", scope, "."),
                         locate(call));
  }

  const Linker& linker_;
  const Manifest& manifest_;
  const StringSet& disabled_names_;
  Node& node_;
  bool is_complete_ = true;
};

struct KeyEvidence {
  Strings unique;
  Strings unique_but_disabled;
  Strings not_null;
};

void add_evidence(KeyEvidence& evidence, const Node& test) {
  const Value& metadata = test.details["test_metadata"];
  const std::string_view name = metadata["name"].as_string();
  const bool is_unique = name == "unique" || name == "unique_combination_of_columns";
  if (!is_unique && name != "not_null") return;
  const Value& column = metadata["kwargs"]["column_name"];
  Strings& known =
      !is_unique ? evidence.not_null : (test.enabled() ? evidence.unique : evidence.unique_but_disabled);
  for (const std::string& each :
       (column.is_string() ? column : metadata["kwargs"]["combination_of_columns"]).strings()) {
    add_once(known, each);
  }
}

Strings primary_key_of(const Node& model, const KeyEvidence& evidence) {
  const auto is_key = [](const Value& constraint) { return constraint["type"].as_string() == "primary_key"; };
  for (const Value& constraint : model.details["constraints"].items()) {
    if (is_key(constraint)) return constraint["columns"].strings();
  }
  for (const auto& [name, column] : model.columns.entries()) {
    if (std::ranges::any_of(column["constraints"].items(), is_key)) return {name.str()};
  }
  Strings both;
  for (const std::string& column : evidence.not_null) {
    if (includes(evidence.unique, column) || includes(evidence.unique_but_disabled, column))
      both.push_back(column);
  }
  if (!both.empty()) return both;
  return evidence.unique.empty() ? evidence.unique_but_disabled : evidence.unique;
}

}  // namespace

Location Linker::locate(const Node& node) const {
  return origins[node.id] != nullptr ? origins[node.id]->place().location() : node.location;
}

void link_dependencies(const Linker& linker) {
  std::vector<Node>& nodes = linker.loading.manifest.nodes;
  StringSet disabled_names;
  for (const Node& node : linker.loading.manifest.disabled) disabled_names.insert(full_name(node));
  parallel_for(nodes.size(), [&](size_t i) {
    Node& node = nodes[i];
    bool is_complete = true;
    linker.loading.attempt([&] { is_complete = NodeLinker(linker, disabled_names, node).run(); },
                           [&] { return linker.locate(node); });
    if (!is_complete && node.type == kTest)
      node.config = merged(node.config, Value::dict({{"enabled", false}}));
  });
  link_semantic_layer(linker);
  for (const Node& node : nodes) {
    for (const NodeId parent : node.parents) nodes[parent].children.push_back(node.id);
  }
}

void infer_primary_keys(Manifest& manifest) {
  std::unordered_multimap<std::string_view, const Node*> disabled_tests;
  for (const Node& test : manifest.disabled) {
    if (test.details["attached_node"].is_string())
      disabled_tests.emplace(test.details["attached_node"].as_string(), &test);
  }
  parallel_for(manifest.nodes.size(), [&](size_t i) {
    const Node& model = manifest.nodes[i];
    if (model.type != kModel || model.patch_path.empty()) return;
    KeyEvidence evidence;
    for (const NodeId child : model.children) {
      const Node& test = manifest.nodes[child];
      const Value& subject = test.type == kTest ? test.details["attached_node"] : Value();
      if (subject.is_string() && subject.as_string() == model.unique_id) add_evidence(evidence, test);
    }
    for (auto [at, end] = disabled_tests.equal_range(model.unique_id); at != end; ++at)
      add_evidence(evidence, *at->second);
    Strings key = primary_key_of(model, evidence);
    std::ranges::sort(key);
    if (!key.empty()) model.details.as_dict().set("primary_key", key);
  });
}

}  // namespace plait

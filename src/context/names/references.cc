// ref(), source(), function() and metric(). While a node is parsed they record what it depends on; when it
// runs they find it.

#include <algorithm>

#include "adapter/relation.h"
#include "context/names/names.h"
#include "context/shared_state.h"

namespace plait {
namespace {

using enum ResourceType;

std::string text_argument(const Value& value, std::string_view role, std::string_view function) {
  if (value.is_string()) return std::string(value.as_string());
  throw Error(cat("The ", role, " argument to ", function, "() must be a string, got <class '",
                  value.type_name(), "'>"));
}

Location call_location(const RenderContext& context) {
  if (context.is_in(kInParsedTest)) return context.subject().node->location;
  return context.is_in(kInParsedNode) ? jinja::current_location() : Location();
}

RefCall read_call(const RenderContext& context, const Args& args, std::string_view function) {
  if (args.positional.empty() || args.positional.size() > 2) {
    throw Error(cat(function, "() takes at most two arguments (", args.positional.size(), " given)"));
  }
  RefCall call{.name = text_argument(args.positional.back(), "name", function),
               .location = call_location(context)};
  if (args.positional.size() == 2 && !args.positional[0].is_none()) {
    call.package = text_argument(args.positional[0], "package", function);
  }
  return call;
}

Value read_version(const Args& args) {
  const Value* version = args.keyword("version");
  if (version == nullptr || !version->truthy()) version = args.keyword("v");
  if (version == nullptr) return {};
  if (version->is_none() || version->is_string() || version->is_int() || version->is_float()) return *version;
  throw Error(cat("The version argument to ref() must be a string, int, float, or None - got <class '",
                  version->type_name(), "'>"));
}

// Where the calls are recorded; null when the node is being run.
Node* recording_node(const RenderContext& context, std::string_view function) {
  if (context.is_in(kInNamingMacro))
    throw Error(cat(function, "() cannot be used while names are generated"));
  return context.subject().parsed;
}

// While parsing, every reference stands for the node's own relation.
Value stand_in(RenderContext& context) {
  static const Value kThis = Value::interned("this");
  const std::optional<Value> own = context.built_in(kThis);
  return own && !own->is_none() ? *own : built_relation(context.services(), *context.subject().node);
}

std::string full_name(const Node& node) {
  return node.type == kSource ? cat(node.details["source_name"].str(), '.', node.name) : node.name;
}

[[noreturn]] void throw_not_found(const RenderContext& context, std::string_view kind, const RefCall& call) {
  const Manifest& manifest = context.services().manifest();
  const auto is_of_kind = [&](const Node& node) {
    return kind == "node" ? node.is_refable() : resource_type_name(node.type) == kind;
  };
  const bool is_disabled = std::ranges::any_of(manifest.disabled, [&](const Node& node) {
    return is_of_kind(node) && full_name(node) == call.name &&
           (call.package.empty() || node.package_name == call.package);
  });
  Strings names;
  for (const Node& node : manifest.nodes) {
    if (is_of_kind(node) && full_name(node) != call.name) names.push_back(full_name(node));
  }
  const Node* node = context.subject().node;
  const MacroNode* macro = context.subject().macro;
  std::string message = node != nullptr ? cat(resource_type_name(node->type), " '", node->unique_id, "' (",
                                              node->original_file_path)
                                        : cat("macro '", macro->unique_id, "' (", macro->original_file_path);
  message.replace(0, 1, to_upper(message.substr(0, 1)));
  append(message, ") depends on a ", kind, " named '", call.name, "' ");
  if (!call.version.is_none()) append(message, "with version '", call.version.str(), "' ");
  if (!call.package.empty()) append(message, "in package or project '", call.package, "' ");
  throw Error(cat(message, is_disabled ? "which is disabled" : "which was not found.",
                  is_disabled ? "" : did_you_mean(call.name, names)));
}

// The loader has checked access for every declared parent, so this check covers that too.
void check_declared(const RenderContext& context, const Node& target, const RefCall& call) {
  const Node* node = context.subject().node;
  if (node == nullptr || !context.subject().options.checks_dependencies || node->type == kFunction ||
      std::ranges::find(node->parents, target.id) != node->parents.end()) {
    return;
  }
  throw Error(cat("dbt was unable to infer all dependencies for the model \"", node->name,
                  "\".\nThis typically happens when ref() is placed within a conditional block.\n\n"
                  "To fix this, add the following hint to the top of the model \"",
                  node->name, "\":\n\n-- depends_on: {{ ref(",
                  call.package.empty() ? "" : cat('\'', call.package, "', "), '\'', call.name, '\'',
                  call.version.is_none() ? "" : cat(",version='", call.version.str(), '\''), ") }}"));
}

Value resolve(const RenderContext& context, const Node& target) {
  Resolver* resolver = context.subject().options.resolver;
  if (resolver == nullptr) return relation_of(context.services(), target);
  const GraphLockPause pause;
  return resolver->relation(context.services(), target);
}

Value ref(RenderContext& context, const Args& args) {
  RefCall call = read_call(context, args, "ref");
  call.version = read_version(args);
  if (Node* node = recording_node(context, "ref")) {
    node->refs.push_back(std::move(call));
    return stand_in(context);
  }
  const Node* target = context.services().manifest().find_ref(call, context.subject().package);
  if (target == nullptr) throw_not_found(context, "node", call);
  check_declared(context, *target, call);
  return refer_to(context, *target);
}

Value source(RenderContext& context, const Args& args) {
  if (args.positional.size() != 2) {
    throw Error(cat("source() takes exactly two arguments (", args.positional.size(), " given)"));
  }
  SourceCall call{text_argument(args.positional[0], "source name (first)", "source"),
                  text_argument(args.positional[1], "table name (second)", "source"), call_location(context)};
  if (Node* node = recording_node(context, "source")) {
    node->sources.push_back(std::move(call));
    return stand_in(context);
  }
  const Node* target =
      context.services().manifest().find_source(call.source_name, call.table_name, context.subject().package);
  if (target == nullptr)
    throw_not_found(context, "source", {.name = cat(call.source_name, '.', call.table_name)});
  return resolve(context, *target);
}

const Node& find_named(const RenderContext& context, ResourceType type, const RefCall& call) {
  const Node* target = context.services().manifest().find_named(type, call, context.subject().package);
  if (target == nullptr) throw_not_found(context, resource_type_name(type), call);
  return *target;
}

Value function(RenderContext& context, const Args& args) {
  RefCall call = read_call(context, args, "function");
  Node* node = recording_node(context, "function");
  if (node == nullptr) return resolve(context, find_named(context, kFunction, call));
  node->functions.push_back(std::move(call));
  return stand_in(context);
}

Value metric(RenderContext& context, const Args& args) {
  const RefCall call = read_call(context, args, "metric");
  Node* node = recording_node(context, "metric");
  if (node == nullptr)
    return make_metric_reference(context.services().manifest(), find_named(context, kMetric, call));
  node->metrics.push_back(call);
  return call.name;
}

// Packages reach the project's settings through `ref.config`.
class ReferenceFunction final : public Object {
 public:
  explicit ReferenceFunction(ContextFunction body) : body_(body) {}

  std::string_view type_name() const override { return "Resolver"; }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override { return body_(RenderContext::current(), args); }
  std::optional<Value> attribute(std::string_view name) override {
    RenderContext& context = RenderContext::current();
    if (name == "config") return make_runtime_config(context.services());
    if (name == "model") return model_of(context);
    if (name == "current_project") return context.configuration().root().name;
    return std::nullopt;
  }

 private:
  ContextFunction body_;
};

// Sources and functions do not follow the project's `quoting`.
RelationName independent_name(const Adapter& adapter, const Node& node) {
  Value quoting = adapter.default_quoting();
  for (auto& [part, is_quoted] : quoting.as_dict()) {
    if (const Value& chosen = node.details["quoting"][part.as_string()]; !chosen.is_none())
      is_quoted = chosen;
  }
  return {node.database, node.schema, node.alias, std::move(quoting)};
}

}  // namespace

Value refer_to(RenderContext& context, const Node& target) {
  if (target.is_ephemeral()) {
    if (context.is_in(kInOperation)) {
      throw Error(cat("Operations can not ref() ephemeral nodes, but ", target.name, " is ephemeral"));
    }
    std::vector<NodeId>& ephemerals = context.ephemerals();
    if (std::ranges::find(ephemerals, target.id) == ephemerals.end()) ephemerals.push_back(target.id);
  }
  return resolve(context, target);
}

Value built_relation(const Services& services, const Node& node) {
  const Adapter& adapter = services.adapter();
  if (node.type != kSource) return adapter.make_relation({node.database, node.schema, node.alias, {}});
  const auto make = [&] {
    return adapter.make_source_relation(
        independent_name(adapter, node),
        node_to_value(services.manifest(), node, nullptr, NodeShape::kManifest));
  };
  const std::vector<Node>& nodes = services.manifest().nodes;
  const bool is_settled = node.id < nodes.size() && &nodes[node.id] == &node;
  return is_settled ? services.shared().source_relations.get(node.unique_id, make) : make();
}

Value relation_of(const Services& services, const Node& node) {
  if (node.type == kFunction) {
    RelationData function =
        relation_data(services.adapter().make_relation(independent_name(services.adapter(), node)));
    function.type = "function";
    return make_relation(std::move(function));
  }
  Value relation = built_relation(services, node);
  return node.is_ephemeral() ? make_ephemeral_relation(relation_data(relation)) : relation;
}

void add_reference_names(NameTable& table) {
  table.constant("ref", kInMacros, make_object<ReferenceFunction>(ref));
  table.constant("source", kInMacros, make_object<ReferenceFunction>(source));
  table.constant("function", kInMacros, make_object<ReferenceFunction>(function));
  table.constant("metric", kInMacros, make_object<ReferenceFunction>(metric));
}

}  // namespace plait

// The names that describe the node being rendered, and the graph around it.

#include "context/names/names.h"
#include "context/node_view.h"
#include "context/shared_state.h"

namespace plait {
namespace {

// Generic tests being parsed, and bare macros, have none of a node's own names.
const Node* own_node(const RenderContext& context) {
  return context.is_in(kInNodes) && context.subject().node->type != ResourceType::kSource
             ? context.subject().node
             : nullptr;
}

Value own_relation(RenderContext& context) {
  const RenderSubject& subject = context.subject();
  if (subject.node->type == ResourceType::kOperation) return {};
  if (subject.options.resolver == nullptr) return built_relation(context.services(), *subject.node);
  const GraphLockPause pause;
  return subject.options.resolver->own_relation(context.services(), *subject.node);
}

Value compiled_code(RenderContext& context) {
  const CompiledNode* compiled = context.subject().options.compiled;
  return compiled != nullptr && compiled->compiled ? Value(compiled->code) : Value();
}

Value hooks(const RenderContext& context, std::string_view key) {
  const Node* node = own_node(context);
  if (node == nullptr) return {};
  List all;
  for (const Value& hook : node->config[key].items()) {
    all.push_back(hook.deep_copy());
    if (hook.is_dict() && hook["index"].is_none()) all.back().as_dict().take("index");
  }
  return Value::list(std::move(all));
}

Value write(RenderContext& context, const Args& args) {
  const auto& writer = context.subject().options.write;
  if (writer) {
    writer(args.required(0, "payload").str());
  } else if (context.subject().node == nullptr) {
    throw Error("cannot \"write\" macros or sources");
  }
  return "";
}

Value load_agate_table(RenderContext& context, const Args& /*args*/) {
  const auto& load = context.subject().options.load_seed;
  if (load) return load();
  const Node* node = context.subject().node;
  throw Error(cat("can only load_agate_table for seeds (got a ",
                  node != nullptr ? resource_type_name(node->type) : "macro", ')'));
}

}  // namespace

Value model_of(RenderContext& context) {
  const MacroNode* macro = context.subject().macro;
  if (macro == nullptr) return Value(&context.model());
  return Value::dict({
      {"name", macro->name},
      {"resource_type", "macro"},
      {"package_name", macro->package_name},
      {"path", macro->original_file_path},
      {"original_file_path", macro->original_file_path},
      {"unique_id", macro->unique_id},
      {"macro_sql", macro->code.text()},
      {"description", macro->properties["description"].string_or()},
  });
}

void add_node_names(NameTable& table) {
  table.property("execute", kInMacros, [](RenderContext& context) { return Value(context.executes()); });
  table.property("model", kInMacros, model_of);
  table.property("graph", kInMacros, [](RenderContext& context) { return context.graph(); });
  table.property("this", kInNodes, own_relation);
  table.constant("defer_relation", kInNodes, {});
  table.property("database", kInMacros, [](RenderContext& context) {
    const Node* node = own_node(context);
    return node != nullptr ? Value(node->database) : context.services().shared().target["database"];
  });
  table.property("schema", kInMacros, [](RenderContext& context) {
    const Node* node = own_node(context);
    return Value(node != nullptr ? node->schema : context.services().adapter().default_schema());
  });
  table.property("compiled_code", kInNodes, compiled_code);
  table.property("sql", kInMacros, [](RenderContext& context) {
    const Node* node = own_node(context);
    return node != nullptr && !node->is_python ? compiled_code(context) : Value();
  });
  table.property("pre_hooks", kInMacros, [](RenderContext& context) { return hooks(context, "pre-hook"); });
  table.property("post_hooks", kInMacros, [](RenderContext& context) { return hooks(context, "post-hook"); });
  table.function("write", kInMacros, write);
  table.function("load_agate_table", kInMacros, load_agate_table);
}

}  // namespace plait

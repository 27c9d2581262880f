// The names through which a template sees its own context and talks to the user.

#include "context/mapping_object.h"
#include "context/names/names.h"
#include "context/shared_state.h"
#include "jinja/python/members.h"
#include "value/operations.h"

namespace plait {
namespace {

// `context`: a live view, and what is written into it goes above every other name.
class ContextMapping final : public WithMethods<ContextMapping, MappingObject> {
 public:
  static std::span<const Method<ContextMapping>> methods() {
    static constexpr Method<ContextMapping> kMethods[] = {
        {"update",
         [](ContextMapping&, const Args& args) {
           const Value entries = Value::dict();
           jinja::call_member(entries, "update", args);
           for (const auto& [name, value] : entries.entries()) RenderContext::current().set(name, value);
           return Value();
         }},
        {"__setitem__",
         [](ContextMapping&, const Args& args) {
           RenderContext::current().set(args.required(0, "key"), args.required(1, "value"));
           return Value();
         }},
        {"setdefault",
         [](ContextMapping& self, const Args& args) {
           const Value& name = args.required(0, "key");
           if (std::optional<Value> known = self.item(name)) return *known;
           RenderContext::current().set(name, args.optional(1, "default"));
           return args.optional(1, "default");
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return "ChainMap"; }
  std::string repr() const override { return "<context>"; }
  bool truthy() const override { return true; }
  std::optional<Value> to_data() const override { return std::nullopt; }
  std::optional<List> iterate() override { return RenderContext::current().names(); }
  std::optional<Value> item(const Value& key) override {
    return key.is_string() ? RenderContext::current().lookup(key) : std::nullopt;
  }
};

class Builtins final : public MappingObject {
 public:
  std::string_view type_name() const override { return "dict"; }
  std::string repr() const override { return "<builtins>"; }
  std::optional<Value> to_data() const override { return std::nullopt; }
  std::optional<List> iterate() override {
    return dbt_names().names(RenderContext::current().subject().place);
  }
  std::optional<Value> item(const Value& key) override {
    return key.is_string() ? RenderContext::current().built_in(key) : std::nullopt;
  }
};

class MacroStack final : public Object {
 public:
  std::string_view type_name() const override { return "MacroStack"; }
  std::optional<Value> attribute(std::string_view name) override {
    const RenderContext& context = RenderContext::current();
    if (name == "depth") return context.macro_stack().size();
    if (name != "call_stack") return std::nullopt;
    const std::vector<MacroNode>& macros = context.services().manifest().macros.all;
    List ids;
    for (const MacroId id : context.macro_stack()) {
      if (id < macros.size()) ids.emplace_back(macros[id].unique_id);
    }
    return Value::list(std::move(ids));
  }
};

Value render(RenderContext& context, const Args& args) {
  const Value& text = args.required(0, "string");
  if (!text.is_string()) return text.str();
  if (!needs_render(text.as_string())) return text;
  return context.render(*jinja::compile(text.as_string(), kInlineTemplate));
}

Value try_or_compiler_error(RenderContext& /*context*/, const Args& args) {
  const Value& message = args.required(0, "message_if_exception");
  const Value& function = args.required(1, "func");
  try {
    return call(function,
                {args.positional.subspan(std::min<size_t>(2, args.positional.size())), args.keywords});
  } catch (const Error& error) {
    if (error.diagnostic().kind == ErrorKind::kInterrupted) throw;
    throw Error(message.str());
  }
}

Value doc(RenderContext& context, const Args& args) {
  if (args.positional.empty() || args.positional.size() > 2) {
    throw Error(cat("doc() takes at most two arguments (", args.positional.size(), " given)"));
  }
  const YamlScope& scope = *context.subject().yaml;
  const std::string name = args.positional.back().str();
  const std::string package = args.positional.size() == 2 ? args.positional[0].string_or() : "";
  const DocBlock* block = scope.manifest->find_doc(name, package, scope.package);
  if (block == nullptr) {
    Strings names;
    for (const DocBlock& other : scope.manifest->docs) names.push_back(other.name);
    throw Error(cat("Documentation depends on doc '", name, "' ",
                    package.empty() ? "" : cat("in package '", package, "' "), "which was not found.",
                    did_you_mean(name, names)));
  }
  if (scope.docs_used != nullptr) scope.docs_used->push_back(block->unique_id);
  return block->contents;
}

}  // namespace

void add_context_names(NameTable& table) {
  table.constant("context", kEverywhere, make_object<ContextMapping>());
  table.constant("builtins", kEverywhere, make_object<Builtins>());
  table.constant("context_macro_stack", kInMacros | kInQueryComment, make_object<MacroStack>());
  table.constant("return", kEverywhere, jinja::return_function());
  table.function("render", kInMacros, render);
  table.function("try_or_compiler_error", kInMacros, try_or_compiler_error);
  table.function("doc", kInDocs, doc);
  table.function("log", kEverywhere, [](RenderContext& context, const Args& args) {
    args.allow("log", {"msg", "info"});
    context.messages().log(args.required(0, "msg").str(), args.optional(1, "info").truthy());
    return Value("");
  });
  table.function("print", kEverywhere, [](RenderContext& context, const Args& args) {
    args.allow("print", {"msg"});
    if (context.configuration().options.flags["print"] != Value(false)) {
      context.messages().print(args.required(0, "msg").str());
    }
    return Value("");
  });
}

}  // namespace plait

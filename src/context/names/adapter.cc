// `adapter` and `api`.

#include <algorithm>

#include "adapter/adapter_object.h"
#include "context/names/names.h"
#include "context/shared_state.h"

namespace plait {
namespace {

Value dispatch(RenderContext& context, const Args& args) {
  args.allow("dispatch", {"macro_name", "macro_namespace", "packages"});
  const Value& name = args.required(0, "macro_name");
  const Value macro_namespace = args.optional(1, "macro_namespace");
  const std::string_view text = name.as_string();
  if (const size_t dot = text.find('.'); dot != std::string_view::npos) {
    throw Error(cat("In adapter.dispatch, got a macro name of \"", text,
                    R"(", but "." is not a valid macro name component. Did you mean `adapter.dispatch(")",
                    text.substr(dot + 1), R"(", macro_namespace=")", text.substr(0, dot), "\")`?"));
  }
  if (!args.optional(2, "packages").is_none()) {
    throw Error(cat("The \"packages\" argument of adapter.dispatch() has been deprecated. Dispatch \"", text,
                    R"(" with the "macro_namespace" argument instead.)"));
  }
  if (!macro_namespace.is_none() && !macro_namespace.is_string()) {
    throw Error(cat("In adapter.dispatch, got a ", macro_namespace.type_name(),
                    " macro_namespace argument (\"", macro_namespace.str(),
                    "\"), but macro_namespace should be None or a string."));
  }
  const MacroTables& tables = context.services().shared().macros;
  if (const Value* macro = tables.dispatch(name, macro_namespace, context.own_macros())) {
    return context.in_effect(*macro);
  }
  // While parsing a generic test, dbt looks through every package.
  if (context.is_in(kInParsedTest) && macro_namespace.is_none()) return Value::undefined();
  throw Error(cat("In dispatch: No macro named '", text, "' found within namespace: '", macro_namespace.str(),
                  "'\n    Searched for: ", join(tables.dispatch_candidates(text, macro_namespace), ", ")));
}

// Such a value may be part of the graph, which must stay locked while it is read.
bool is_container(const Value& value) { return value.is_dict() || value.is_sequence(); }

bool has_container(const Args& args) {
  return std::ranges::any_of(args.positional, is_container) ||
         std::ranges::any_of(args.keywords, is_container, &Keyword::value);
}

// Adds what needs the project to the adapter layer's object.
class TemplateAdapter final : public Object {
 public:
  explicit TemplateAdapter(const RenderContext& context)
      : services_(context.services()),
        session_(context.executes() ? context.subject().options.session : nullptr) {}

  std::string_view type_name() const override {
    return session_ != nullptr ? "RuntimeDatabaseWrapper" : "ParseDatabaseWrapper";
  }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "config") return make_runtime_config(services_);
    if (name == "Relation") return services_.adapter().api()["Relation"];
    return inner().attribute(name);
  }
  bool has_method(std::string_view name) const override {
    return name == "dispatch" || inner().has_method(name);
  }
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    if (name == "dispatch") return dispatch(RenderContext::current(), args);
    if (session_ == nullptr || has_container(args)) return inner().call_method(name, args);
    const GraphLockPause pause;
    return inner().call_method(name, args);
  }

 private:
  // Most renders only dispatch, and never need it.
  Object& inner() const {
    if (session_ == nullptr) return services_.shared().parse_adapter.as_object();
    if (inner_.is_none()) inner_ = make_adapter_object(*session_);
    return inner_.as_object();
  }

  Services& services_;
  Session* session_;
  mutable Value inner_;
};

}  // namespace

void add_adapter_names(NameTable& table) {
  table.property("adapter", kInMacros,
                 [](RenderContext& context) { return make_object<TemplateAdapter>(context); });
  table.property("api", kInMacros,
                 [](RenderContext& context) { return context.services().adapter().api().deep_copy(); });
  table.property("column", kInMacros,
                 [](RenderContext& context) { return context.services().adapter().api()["Column"]; });
  table.property("sql_now", kInMacros, [](RenderContext& context) {
    return Value(context.services().adapter().project_rules().now_sql);
  });
  table.function("adapter_macro", kInMacros, [](RenderContext&, const Args& args) -> Value {
    throw Error(cat("The \"adapter_macro\" macro has been deprecated. Use adapter.dispatch to find \"",
                    args.required(0, "name").str(), "\", and call the result."));
  });
}

}  // namespace plait

#include "context/node_context.h"

#include "adapter/session.h"
#include "context/names/names.h"
#include "context/node_view.h"
#include "context/shared_state.h"
#include "context/sqlmesh/macro_scope.h"
#include "context/sqlmesh/render.h"
#include "context/test_arguments.h"
#include "intervals/timetable.h"
#include "value/operations.h"

namespace plait {
namespace {

RenderSubject operation_subject(Services& services, const MacroNode& macro, ContextOptions options) {
  return {.place = kInOperation,
          .services = &services,
          .package = macro.package_name,
          .macro = &macro,
          .options = std::move(options)};
}

// One entry of a unit test's `overrides.macros`: "name" or "package.name", and what it is to give.
void override_macro(RenderContext& context, std::string_view written_name, const Value& result) {
  const MacroTables& tables = context.services().shared().macros;
  const size_t dot = written_name.find('.');
  const std::string_view package = dot == std::string_view::npos ? "" : written_name.substr(0, dot);
  const Value name = written_name.substr(dot + 1);
  const Value stand_in =
      make_function(written_name, [result](const Args& /*args*/) { return result.deep_copy(); });

  const Value* macros = tables.find(package.empty() ? "dbt" : package, context.own_macros());
  if (const std::optional<Value> macro = macros != nullptr ? get_item(*macros, name) : std::nullopt) {
    context.replace_macro(*macro, stand_in);
  }
  if (!package.empty() && package != "dbt") return;
  const bool is_macro = tables.node_of(tables.find(name, context.own_macros())) != nullptr;
  if (is_macro || context.built_in(name)) context.set(name, is_macro ? stand_in : result.deep_copy());
}

Value find_callable(RenderContext& context, std::string_view package, std::string_view name) {
  const RenderContext::Entry entry(context);
  std::optional<Value> found = context.lookup(package.empty() ? name : package);
  if (found && !package.empty()) found = get_item(*found, name);
  if (found) return *found;
  throw Error(cat('\'', package, package.empty() ? "" : ".", name,
                  "' is undefined. No macro has that name: check its spelling, and run `plait deps` if it "
                  "belongs to a package."));
}

// What the test's code, `{{ test_x(**_dbt_generic_test_kwargs) }}{{ config(...) }}`, would give.
std::string call_generic_test(RenderContext& context, const Value& arguments) {
  const Node& node = *context.subject().node;
  const Value& test = node.details["test_metadata"];
  try {
    const Value macro =
        find_callable(context, test["namespace"].string_or(), cat("test_", test["name"].str()));
    return context.call(macro, {{}, as_keywords(arguments)}).str();
  } catch (Error& error) {
    if (!error.diagnostic().location) error.diagnostic().location = node.location;
    throw;
  }
}

}  // namespace

Value Resolver::own_relation(const Services& services, const Node& node) {
  return built_relation(services, node);
}

Value Resolver::relation(const Services& services, const Node& target) {
  return relation_of(services, target);
}

std::string& thread_name() {
  thread_local std::string name = "MainThread";
  return name;
}

void attach_macros(Services& services, Session& session) {
  session.set_macro_runner([&services, &session](std::string_view name, const Args& args) {
    const MacroNode* macro = find_macro(services, name);
    if (macro == nullptr) {
      throw Error(ErrorKind::kRuntime,
                  cat("Could not find a macro with the name \"", name, "\" in any package"));
    }
    RenderContext context(operation_subject(services, *macro, {.session = &session}));
    return context.call(services.shared().macros.value(macro->id), args);
  });
}

NodeContext::NodeContext(Services& services, const Node& node, ContextOptions options)
    : context_(std::make_unique<RenderContext>(RenderSubject{.place = kInRunNode,
                                                             .services = &services,
                                                             .package = node.package_name,
                                                             .node = &node,
                                                             .options = std::move(options)})) {
  attach_macros(services, *context_->subject().options.session);
  const RenderContext::Entry entry(*context_);
  for (const auto& [name, result] : context_->subject().options.overrides["macros"].entries()) {
    override_macro(*context_, name.str(), result);
  }
}

NodeContext::NodeContext(Services& services, const MacroNode& macro, ContextOptions options)
    : context_(std::make_unique<RenderContext>(operation_subject(services, macro, std::move(options)))) {
  attach_macros(services, *context_->subject().options.session);
}

NodeContext::~NodeContext() = default;

void NodeContext::set(std::string_view name, Value value) { context_->set(name, std::move(value)); }

Value NodeContext::get(std::string_view name) {
  const RenderContext::Entry entry(*context_);
  return context_->lookup(name).value_or(Value::undefined());
}

void NodeContext::set_model_field(std::string_view name, Value value) {
  context_->model().set(name, std::move(value));
}

void NodeContext::set_config(std::string_view name, Value value) {
  if (const std::optional<Value> config = context_->model().item("config"))
    config->as_dict().set(name, value);
  override_config(*context_, name, std::move(value));
}

std::string NodeContext::render_code(jinja::SourceMap* map) {
  const Node& node = *context_->subject().node;
  const std::string_view code = node.code.text();
  if (node.is_python && node.type == ResourceType::kModel) {
    return cat(code, "\n\n", render(context_->services().shared().program("{{ py_script_postfix(model) }}")));
  }
  if (is_sqlmesh_node(node)) return render_sqlmesh_query(*context_, map);
  if (node.config["time_column"].truthy() && node.config["incremental_strategy"] != "microbatch" &&
      loads_by_interval(context_->services().manifest(), node)) {
    set_time_range_names(*context_);
  }
  if (node.is_generic_test()) {
    const Value arguments = render_test_arguments(*context_);
    static const Value kArguments = Value::interned("_dbt_generic_test_kwargs");
    context_->set(kArguments, arguments);
    if (resolve_macro(context_->services(), "config", node.package_name) == nullptr) {
      return call_generic_test(*context_, arguments);
    }
  }
  if (map == nullptr && !needs_render(code)) return std::string(code);
  return render(*jinja::compile(node.code), map);
}

std::string NodeContext::render(const jinja::Program& program, jinja::SourceMap* map) {
  return context_->render(program, map);
}

std::string NodeContext::render(std::string_view text, std::string_view shown_name) {
  return needs_render(text) ? render(*jinja::compile(text, shown_name)) : std::string(text);
}

Value NodeContext::call(const MacroNode& macro, const Args& args) {
  const size_t called_before = context_->macros_called().size();
  Value result = context_->call(context_->services().shared().macros.value(macro.id), args);
  context_->macros_called().resize(called_before);
  return result;
}

Value NodeContext::call(std::string_view name, const Args& args) {
  return context_->call(find_callable(*context_, "", name), args);
}

Value NodeContext::stored_result(std::string_view name) const { return context_->results()[name]; }

const std::vector<NodeId>& NodeContext::ephemerals() const { return context_->ephemerals(); }

const std::vector<MacroId>& NodeContext::macros_called() const { return context_->macros_called(); }

}  // namespace plait

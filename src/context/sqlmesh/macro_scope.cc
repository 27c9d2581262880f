#include "context/sqlmesh/macro_scope.h"

#include "context/names/names.h"
#include "sql/plan/analysis.h"
#include "value/operations.h"

namespace plait {
namespace {

using sqlmesh::TimeRead;

sqlmesh::Times times_of(RenderContext& context) {
  sqlmesh::Times times;
  if (const Value window = context.lookup(kWindowName).value_or(Value()); window.is_dict())
    times.window = Window{read_instant(window["start"]).value_or(0), read_instant(window["end"]).value_or(0)};
  times.execution = read_instant(context.lookup(kExecutionTimeName).value_or(Value())).value_or(0);
  return times;
}

void set_time_names(RenderContext& context) {
  const sqlmesh::Times times = times_of(context);
  for (const std::string_view moment : {"start_", "end_", "execution_", "latest_"}) {
    for (const std::string_view form : sqlmesh::kTimeForms)
      context.set(cat(moment, form), sqlmesh::time_variable(cat(moment, form), times));
  }
}

std::string runtime_stage(RenderContext& context, const Node& node) {
  if (!context.executes()) return "loading";
  if (context.subject().node->type == ResourceType::kUnitTest) return "testing";
  if (node.type == ResourceType::kTest) return "auditing";
  if (node.type == ResourceType::kOperation)
    return includes(node.tags, "on-run-start") ? "before_all" : "after_all";
  const Value window = context.lookup(kWindowName).value_or(Value());
  const bool evaluates =
      window["adds_rows"].truthy() || (window["is_batch"].truthy() && node.config["time_column"].truthy());
  return evaluates ? "evaluating" : "creating";
}

std::string quoted_name(const Node& node, const sql::Dialect& dialect) {
  return cat(node.database ? sqlmesh::quote_name(*node.database, dialect) + '.' : "",
             sqlmesh::quote_name(node.schema, dialect), '.', sqlmesh::quote_name(node.alias, dialect));
}

}  // namespace

MacroScope::MacroScope(RenderContext& context, const Node& node, const sql::Dialect& dialect, SourceRef file,
                       Columns columns)
    : context_(context),
      node_(node),
      dialect_(dialect),
      expander_(dialect, std::move(file),
                {[this](std::string_view name) { return variable(name); }, std::move(columns)}) {
  const Value& settings = node.config["sqlmesh"];
  try {
    for (const auto& [name, sql] : settings["variables"].entries())
      expander_.define(name.str(), expander_.argument(sqlmesh::generate(sql.str(), dialect)));
    for (const Value& definition : settings["definitions"].items())
      expander_.expand(sqlmesh::generate(definition.str(), dialect));
  } catch (Error& error) {
    error.diagnostic().location = node.location;
    throw;
  }
}

std::optional<Value> MacroScope::value_of(std::string_view name) {
  if (name == "runtime_stage") return runtime_stage(context_, node_);
  if (name == "gateway") return context_.configuration().profile.target_name;
  if (name == "default_catalog") return context_.services().adapter().default_database();
  const TimeRead time = sqlmesh::time_read_by(name);
  if (time == TimeRead::kNone) {
    const Value absent = Value::list();
    const Value found = call(*context_.built_in("var"), {name, absent});
    return found.is(absent) ? std::nullopt : std::optional(found);
  }
  const bool has_window =
      node_.type != ResourceType::kModel || node_.config["sqlmesh"]["has_window"] != false;
  if (time == TimeRead::kWindow && !has_window)
    throw Error(
        cat('@', name,
            " belongs to the incremental kinds. A full model or a view has only the @execution_ variables."));
  read_window_ = read_window_ || time == TimeRead::kWindow;
  read_clock_ = read_clock_ || time == TimeRead::kExecution;
  return sqlmesh::time_variable(name, times_of(context_));
}

std::optional<std::string> MacroScope::variable(std::string_view name) {
  if (name == "this_model" || name == "this_table") {
    const Value& audited = node_.config["sqlmesh"]["audited"];
    if (audited.is_none()) return quoted_name(node_, dialect_);
    if (name == "this_model") return sqlmesh::quote_name(kAuditedTable, dialect_);
    const Node* model = context_.services().manifest().find(audited.str());
    return quoted_name(model != nullptr && context_.executes() ? *model : node_, dialect_);
  }
  const std::optional<Value> value = value_of(name);
  return value ? std::optional(sqlmesh::to_literal(*value, dialect_)) : std::nullopt;
}

sqlmesh::Fragment MacroScope::expand(const SourceSlice& code, bool is_jinja) {
  if (!is_jinja) return expander_.expand(sqlmesh::lex(code, dialect_));
  set_time_names(context_);
  context_.set("this_model", *variable("this_model"));
  context_.set("runtime_stage", *value_of("runtime_stage"));
  context_.set("gateway",
               make_function("gateway", [name = *value_of("gateway")](const Args&) { return name; }));
  Dict blueprint;
  for (const auto& [name, sql] : node_.config["sqlmesh"]["variables"].entries()) {
    blueprint.put(name, sqlmesh::content_of(sqlmesh::generate(sql.str(), dialect_)));
    if (node_.type == ResourceType::kTest) context_.set(name, sql);
  }
  context_.set("blueprint_var", make_function("blueprint_var", [blueprint](const Args& args) {
                 const Value* found = blueprint.find(to_lower(args.required(0, "var_name").str()));
                 return found != nullptr ? *found : args.optional(1, "default");
               }));
  read_window_ = true;
  read_clock_ = read_clock_ || contains(code.text(), "execution_") || contains(code.text(), "latest_");
  sqlmesh::Fragment tokens =
      sqlmesh::generate(context_.render(*jinja::compile(code)), dialect_, {code.begin, code.end});
  if (!tokens.empty() && tokens.back().is(";")) tokens.pop_back();
  return expander_.expand(tokens);
}

void set_time_range_names(RenderContext& context) {
  const RenderContext::Entry entry(context);
  set_time_names(context);
  context.set("sqlmesh_incremental", true);
  context.set("is_incremental", make_function("is_incremental", [](const Args& /*args*/) { return false; }));
}

const sql::Dialect& engine_dialect(const Adapter& adapter) {
  if (const sql::Dialect* dialect = sql::find_dialect(adapter.type())) return *dialect;
  throw Error(ErrorKind::kRuntime, cat("plait cannot analyse the SQL of ", adapter.type(), "."));
}

const sql::Dialect& written_dialect(const Adapter& adapter, const Node& node) {
  const sql::Dialect* chosen = sql::find_dialect(node.config["sqlmesh"]["dialect"].string_or());
  return chosen != nullptr ? *chosen : engine_dialect(adapter);
}

int fit_of_name(const Adapter& adapter, const Strings& name, const Node& node) {
  if (name.empty() || name.size() > 3 || (!node.is_refable() && node.type != ResourceType::kSource)) return 0;
  const std::string& schema = name.size() > 1 ? name[name.size() - 2] : adapter.default_schema();
  const std::string& database = name.size() > 2 ? name[0] : adapter.default_database();
  if (!equals_ignoring_case(name.back(), node.alias) || !equals_ignoring_case(schema, node.schema) ||
      !equals_ignoring_case(database, node.database.value_or(database))) {
    return 0;
  }
  return 1 + (name.back() == node.alias ? 1 : 0) + (node.is_refable() ? 2 : 0);
}

}  // namespace plait

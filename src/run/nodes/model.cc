#include <algorithm>

#include "adapter/relation.h"
#include "analysis/cte_query.h"
#include "analysis/project_analysis.h"
#include "run/nodes/batches.h"
#include "value/operations.h"

namespace plait {
namespace {

constexpr size_t kSeedRowsShown = 10;

bool has_foreign_key(const Value& owner) {
  return std::ranges::any_of(owner["constraints"].items(), [](const Value& constraint) {
    return constraint["type"] == "foreign_key" && constraint["to"].truthy();
  });
}

// A copy of a model's details, or of a column, with a relation's name for each `to: ref(...)`.
Value resolve_foreign_keys(const Job& job, const Value& owner) {
  Value copy = owner.deep_copy();
  for (const Value& constraint : copy["constraints"].items()) {
    if (constraint["type"] != "foreign_key" || !constraint["to"].truthy()) continue;
    const Node& target = find_referenced(job.run.manifest, constraint["to"].str(), job.node);
    const Value deferred = job.run.is_selected(target) ? Value() : job.run.deferred_relation(target);
    constraint.as_dict().set("to",
                             (deferred.is_none() ? relation_of(job.run.services, target) : deferred).str());
  }
  return copy;
}

std::optional<Node> with_foreign_keys_resolved(const Job& job) {
  const auto column_has_one = [](const Dict::Entry& column) { return has_foreign_key(column.value); };
  if (!has_foreign_key(job.node.details) &&
      std::ranges::none_of(job.node.columns.entries(), column_has_one)) {
    return std::nullopt;
  }
  Node model = job.node;
  model.details = resolve_foreign_keys(job, model.details);
  Dict columns;
  for (const auto& [name, column] : model.columns.entries())
    columns.put(name, resolve_foreign_keys(job, column));
  model.columns = std::move(columns);
  return model;
}

bool wants_version_pointer(const Job& job) {
  if (job.node.details["version"].is_none() || !job.node.is_latest_version()) return false;
  const Value& enabled = job.node.config["latest_version_pointer"]["enabled"];
  if (!enabled.is_none()) return enabled.truthy();
  return job.run.configuration.behavior("latest_version_pointer_enabled_by_default");
}

std::string version_pointer_alias(const Job& job) {
  constexpr std::string_view kNamingMacro = "generate_latest_version_pointer_alias";
  const Value& custom = job.node.config["latest_version_pointer"]["alias"];
  const MacroNode* macro = find_macro(job.run.services, kNamingMacro);
  if (macro == nullptr) return custom.string_or(job.node.name);
  Step step(job.run, job.node, job.session, job.compiled);
  const List arguments = {custom, step->get("model")};
  return std::string(trim(step->call(*macro, {.positional = arguments}).str()));
}

// A view of a model's latest version, under the model's bare name.
void build_version_pointer(const Job& job) {
  if (job.run.request.staging != nullptr)
    throw Error(ErrorKind::kRuntime,
                "`apply` cannot publish a latest_version_pointer. Disable it, or use `plait build`.");
  Node pointer = job.node;
  pointer.alias = version_pointer_alias(job);
  pointer.relation_name = relation_of(job.run.services, pointer).str();
  const Adapter& adapter = job.run.services.adapter();
  if (relation_key(adapter, pointer) == relation_key(adapter, job.node)) {
    throw Error(ErrorKind::kRuntime, cat("Cannot create latest version pointer: the latest version of '",
                                         pointer.name, "' is already aliased to '", pointer.alias,
                                         "'. Change that alias, or disable latest_version_pointer."));
  }
  pointer.unique_id += "__latest_version_pointer";
  pointer.is_python = false;
  pointer.config = pointer.config.deep_copy();
  pointer.config.as_dict().update(
      Value::dict(
          {{"pre-hook", Value::list()}, {"post-hook", Value::list()}, {"persist_docs", Value::dict()}})
          .entries());
  CompiledNode code{.compiled = true, .code = cat("select * from ", job.node.relation_name)};
  Step(job.run, pointer, job.session, code, {.batch_label = "latest"}).materialize("view");
}

void materialize(const Job& job) {
  compile_node(job);
  const Phase phase(job.result, "execute");
  Step step(job.run, job.node, job.session, job.compiled);
  step.materialize(job.node.materialized());
  take_response(job.result, step.main_result());
  if (job.run.request.staging == nullptr) job.run.history.note(job.node);
  if (job.node.type == ResourceType::kSeed && job.run.request.show_seeds) {
    job.result.rows = to_rows(read_seed_of(job.run.configuration, job.node), kSeedRowsShown);
  }
}

}  // namespace

void run_model(const Job& job) {
  // Before compiling, which already asks whether the relation exists and what it holds.
  if (job.run.request.staging == nullptr) job.session.lock_relation(relation_of(job.run.services, job.node));
  const std::optional<Node> resolved = with_foreign_keys_resolved(job);
  const Job model{job.run, resolved ? *resolved : job.node, job.session, job.compiled, job.result};
  if (runs_in_batches(job.run, job.node)) {
    run_batches(model);
  } else if (has_ledger(job.run.services, job.node)) {
    run_intervals(model);
  } else {
    materialize(model);
  }
  if (job.result.status == Status::kSuccess && wants_version_pointer(model)) build_version_pointer(model);
}

void clone_node(const Job& job) {
  {
    const Phase nothing_to_compile(job.result, "compile");
  }
  const Phase phase(job.result, "execute");
  job.session.lock_relation(relation_of(job.run.services, job.node));
  CompiledNode code;
  if (const Value original = job.run.deferred_relation(job.node); !original.is_none()) {
    const std::string name = job.run.deferred_state(job.node)["relation_name"].string_or(original.str());
    code = {.compiled = true, .code = cat("select * from ", name)};
  }
  Step step(job.run, job.node, job.session, code);
  step->set("sql", code.code);
  step->set("compiled_code", code.code);
  step.materialize("clone");
  job.compiled.build_path = code.build_path;
  job.result.message = "No-op";
  if (const Value stored = step->stored_result("main"); !stored.is_none()) take_response(job.result, stored);
}

void run_function(const Job& job) {
  compile_node(job);
  const Phase phase(job.result, "execute");
  Step step(job.run, job.node, job.session, job.compiled);
  step.materialize(job.node.materialized());
  take_response(job.result, step.main_result());

  for (const Value& overload : job.node.details["overloads"].items()) {
    const std::string name = overload["defined_in"].str();
    NodeResult outcome{.node = &job.node};
    attempt(outcome, [&] {
      CompiledNode body{.compiled = true, .code = step->render(overload["raw_body"].string_or(), name)};
      Step variant(job.run, job.node, job.session, body, {.batch_label = name});
      variant->set_model_field("arguments", overload["arguments"].deep_copy());
      if (overload["returns"].truthy()) variant->set_model_field("returns", overload["returns"].deep_copy());
      variant.materialize(job.node.materialized());
    });
    if (!outcome.error) continue;
    job.session.rollback();
    job.result.status = Status::kPartialSuccess;
    job.result.message = cat("PARTIAL SUCCESS ", job.node.name);
    job.result.error = std::move(outcome.error);
  }
}

void show_node(const Job& job) {
  compile_node(job);
  const Phase phase(job.result, "execute");
  const int64_t limit = job.run.request.limit;
  const size_t most = limit < 0 ? SIZE_MAX : static_cast<size_t>(limit);
  const std::string& cte = job.run.request.cte;
  if (job.node.type == ResourceType::kSeed && cte.empty()) {
    job.result.rows = to_rows(read_seed_of(job.run.configuration, job.node), most);
    return;
  }
  if (job.node.is_python || !job.compiled.compiled) {
    throw Error(ErrorKind::kRuntime, cat("'", job.node.name, "' has no SQL query to show."));
  }
  Step step(job.run, job.node, job.session, job.compiled);
  const std::string query = cte.empty()
                                ? job.compiled.code
                                : cte_query(job.compiled.code, cte, dialect_of(job.run.services.adapter()));
  const List arguments = {query, job.node.config["sql_header"], limit < 0 ? Value() : Value(limit)};
  const std::string sql = step->call("get_show_sql", {.positional = arguments}).str();
  job.compiled.code = sql;
  const Executed executed = job.session.execute(sql, {.fetch = true});
  job.result.adapter_response = executed.response.to_dict();
  job.result.rows = to_rows(executed.table, most);
}

}  // namespace plait

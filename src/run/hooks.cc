#include "run/hooks.h"

#include <algorithm>

#include "base/secrets.h"
#include "local/local.h"
#include "run/canceller.h"
#include "run/nodes/job.h"
#include "run/result_object.h"
#include "run/staging.h"
#include "value/json.h"

namespace plait {
namespace {

// The packages' by name, and then the root project's.
std::vector<const Node*> find_hooks(const Manifest& manifest, std::string_view kind) {
  std::vector<const Node*> hooks;
  for (const Node& node : manifest.nodes) {
    if (node.type == ResourceType::kOperation && includes(node.tags, kind)) hooks.push_back(&node);
  }
  std::ranges::stable_sort(hooks, {}, [&](const Node* hook) {
    return std::pair<bool, std::string_view>(hook->package_name == manifest.root_package, hook->package_name);
  });
  return hooks;
}

// after_commit() and its kin wrap the statement in JSON.
std::string unwrap(const std::string& code) {
  return trim(code).starts_with('{') ? parse_json(code)["sql"].string_or() : code;
}

void run_hook(const Job& job, const Value& names) {
  {
    const Phase phase(job.result, "compile");
    Step step(job.run, job.node, job.session, job.compiled);
    for (const auto& [name, value] : names.entries()) step->set(name.as_string(), value);
    step.compile();
  }
  const Phase phase(job.result, "execute");
  const std::string sql = unwrap(job.compiled.code);
  const Value response = trim(sql).empty() ? Value() : job.session.execute(sql).response.to_dict();
  if (local::was_left_out(response)) job.result.adapter_response = response;
}

bool run_hooks(Invocation& run, const std::vector<const Node*>& hooks, std::string_view kind,
               const Value& names, std::vector<NodeResult>& results) {
  if (hooks.empty()) return true;
  const Canceller canceller(run);
  CommentedSession session(run, "master");
  if (run.request.staging != nullptr) session.set_redirect(run.request.staging->hook_redirect());
  bool failed = false;
  for (size_t i = 0; i < hooks.size(); ++i) {
    const Node& hook = *hooks[i];
    const Progress progress{i + 1, hooks.size()};
    const std::string name = cat(hook.package_name, '.', kind, '.', i);
    NodeResult result{.node = &hook, .unique_id = hook.unique_id, .thread_id = "main"};
    if (failed) {
      result.status = Status::kSkipped;
      result.message = name + " skipped";
    } else {
      run.observer.hook_started(hook, progress);
      run.compiled[hook.id].hook_position = progress.index;
      attempt(result, [&] {
        const auto work = [&] { run_hook({run, hook, session, run.compiled[hook.id], result}, names); };
        if (!run.local) return work();
        if (!local::attempt_hook(session, hook.code.text(), work))
          result.adapter_response = local::left_out_response();
      });
      failed = result.error.has_value();
      result.message =
          result.error
              ? mask_secrets(cat(name, " failed, error:\n ", result.error->message))
              : name + (local::was_left_out(result.adapter_response) ? " was not run locally" : " passed");
    }
    result.failures = failed ? 1 : 0;
    run.observer.hook_finished(result, progress);
    // As in dbt, a command does not start if one of its first hooks cannot even be rendered.
    if (result.error && kind == "on-run-start" && !run.compiled[hook.id].compiled) throw Error(*result.error);
    results.push_back(std::move(result));
  }
  return !failed;
}

Value describe_outcome(const Invocation& run, const std::vector<NodeResult>& results) {
  List objects;
  Strings schemas;
  List database_schemas;
  for (const NodeResult& result : results) {
    const Node& node = *result.node;
    if (node.is_ephemeral() || (node.type == ResourceType::kOperation && result.status != Status::kError))
      continue;
    objects.push_back(make_result_object(run, result));
    const bool was_built = result.status != Status::kError && result.status != Status::kFail &&
                           result.status != Status::kSkipped && run.builds_relation(node);
    if (!was_built) continue;
    add_once(schemas, node.schema);
    Value place = Value::tuple({node.database, node.schema});
    if (std::ranges::find(database_schemas, place) == database_schemas.end()) {
      database_schemas.push_back(std::move(place));
    }
  }
  return Value::dict({{"results", Value::list(std::move(objects))},
                      {"schemas", schemas},
                      {"database_schemas", Value::list(std::move(database_schemas))}});
}

}  // namespace

bool run_start_hooks(Invocation& run, std::vector<NodeResult>& results) {
  constexpr std::string_view kKind = "on-run-start";
  return run_hooks(run, find_hooks(run.manifest, kKind), kKind, Value(), results);
}

void run_end_hooks(Invocation& run, std::vector<NodeResult>& results) {
  constexpr std::string_view kKind = "on-run-end";
  const std::vector<const Node*> hooks = find_hooks(run.manifest, kKind);
  if (!hooks.empty()) run_hooks(run, hooks, kKind, describe_outcome(run, results), results);
}

}  // namespace plait

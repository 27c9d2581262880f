#include "run/invocation.h"

#include "context/node_context.h"
#include "local/local.h"

namespace plait {

Invocation::Invocation(Services& services, const RunRequest& request, RunObserver& observer)
    : services(services),
      manifest(services.manifest()),
      configuration(services.configuration()),
      request(request),
      observer(observer),
      target(configuration),
      history(services),
      compiled(manifest.nodes.size()),
      selected_(manifest.nodes.size()) {
  if (request.use_query_cache) query_cache.emplace(configuration.root().target_path, services.adapter());
  if (local::is_local(configuration)) local.emplace(services, request.selected);
  for (const NodeId id : request.selected) selected_[id] = true;
  for (const Node& node : manifest.nodes) {
    if (node.is_refable() && node.is_ephemeral()) ephemerals_.try_emplace(node.id);
  }
  if (!request.defer && request.command != Command::kClone) return;
  for (const auto& [id, state] : request.deferred) {
    const Node& node = manifest.nodes[id];
    const bool has_relation = node.is_refable() || node.type == ResourceType::kFunction;
    if (has_relation && state["config"]["materialized"] != "ephemeral") deferred_.emplace(id, state);
  }
}

const Value& Invocation::deferred_state(const Node& node) const {
  static const Value kNone{};
  const auto found = deferred_.find(node.id);
  return found == deferred_.end() ? kNone : found->second;
}

Value Invocation::deferred_relation(const Node& node) const {
  const Value& state = deferred_state(node);
  if (state.is_none()) return {};
  RelationName name{.schema = state["schema"].str(),
                    .identifier = state["alias"].str(),
                    .quoting = state["config"]["quoting"]};
  if (!state["database"].is_none()) name.database = state["database"].str();
  return services.adapter().make_relation(name);
}

bool Invocation::builds_relation(const Node& node) const {
  if (node.type == ResourceType::kTest) {
    const Value& stores = node.config["store_failures"];
    return stores.is_none() ? request.store_failures : stores.truthy();
  }
  return node.type == ResourceType::kFunction || (node.is_refable() && !node.is_ephemeral());
}

bool Invocation::refreshes_fully(const Node& node) const {
  const Value& chosen = node.config["full_refresh"];
  return chosen.is_none() ? request.full_refresh : chosen.truthy();
}

CommentedSession::CommentedSession(Invocation& run, std::string name, const Node* node)
    : Session(run.services.adapter(), std::move(name)) {
  attach_macros(run.services, *this);
  if (run.query_cache) set_interceptor(&*run.query_cache);
  before_first_statement([this, &run, node] {
    if (!run.request.introspect) {
      throw Error(ErrorKind::kRuntime, "This needs to query the warehouse, which --no-introspect forbids.");
    }
    const bool append = run.configuration.root().settings["query-comment"]["append"].truthy();
    set_query_comment(render_query_comment(run.services, node, this->name()), append);
  });
}

}  // namespace plait

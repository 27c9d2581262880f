#include "context/graph.h"

#include "context/mapping_object.h"
#include "context/node_view.h"
#include "context/shared_state.h"

namespace plait {
namespace {

std::mutex graph_mutex;
thread_local bool holds_lock = false;

void unlock_graph() {
  if (std::exchange(holds_lock, false)) graph_mutex.unlock();
}

// `graph.nodes` and its kin. As in dbt, each read gives a new dict, so a change to one is not kept.
class GraphSection final : public MappingObject {
 public:
  GraphSection(const Manifest& manifest, std::string_view name) : manifest_(manifest), name_(name) {
    for (const Node& node : manifest.nodes) {
      if (manifest_section(node.type) == name) nodes_.push_back(&node);
    }
  }

  std::string_view type_name() const override { return "FlatGraphMapping"; }
  std::optional<size_t> length() const override { return nodes_.size(); }

  std::optional<List> iterate() override {
    List ids;
    ids.reserve(nodes_.size());
    for (const Node* node : nodes_) ids.emplace_back(node->unique_id);
    return ids;
  }

  std::optional<Value> item(const Value& key) override {
    const Node* node = key.is_string() ? manifest_.find(key.as_string()) : nullptr;
    if (node == nullptr || manifest_section(node->type) != name_) return std::nullopt;
    return view(*node);
  }

  // Some projects scan values() for every model, so it goes round the look-up by id.
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    if (name != "values") return MappingObject::call_method(name, args);
    List views;
    views.reserve(nodes_.size());
    for (const Node* node : nodes_) views.push_back(view(*node));
    return Value::list(std::move(views));
  }

 private:
  Value view(const Node& node) const {
    return make_object<NodeView>(manifest_, node, nullptr, NodeView::Role::kGraph);
  }

  const Manifest& manifest_;
  std::string_view name_;
  std::vector<const Node*> nodes_;
};

}  // namespace

void lock_graph() {
  if (holds_lock) return;
  graph_mutex.lock();
  holds_lock = true;
}

Value shared_graph(const Services& services) {
  lock_graph();
  Value& graph = services.shared().graph;
  if (graph.is_dict()) return graph;
  graph = Value::dict();
  for (const std::string_view section : kManifestSections) {
    graph.as_dict().set(section, make_object<GraphSection>(services.manifest(), section));
  }
  return graph;
}

GraphLockScope::GraphLockScope() : held_before_(holds_lock) {}

GraphLockScope::~GraphLockScope() {
  if (!held_before_) unlock_graph();
}

GraphLockPause::GraphLockPause() : held_before_(holds_lock) { unlock_graph(); }

GraphLockPause::~GraphLockPause() {
  if (held_before_) lock_graph();
}

}  // namespace plait

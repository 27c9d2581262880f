#include "analysis/lineage.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/relation_index.h"

namespace plait {
namespace {

using sql::LineageKind;
using Inputs = std::vector<ColumnInput>;

// An open schema has its unlisted columns from the open schemas that it passes on.
ColumnOrigin origin_of(const NodeAnalysis& node, std::string_view column) {
  if (const std::optional<size_t> found = node.find_column(column)) return node.origins[*found];
  ColumnOrigin origin{.complete = node.reads.empty() || node.passes_on.size() == 1};
  for (const NodeId table : node.passes_on) origin.inputs.push_back({table, std::string(column)});
  return origin;
}

// A value's tie outranks a filter's; and a column that is also computed from another is no copy of it.
LineageKind most_telling(LineageKind a, LineageKind b) {
  return a == LineageKind::kFilter || b == LineageKind::kTransform ? b : a;
}

class Tracer {
 public:
  Tracer(const ProjectAnalysis& analysis, Direction direction)
      : nodes_(analysis.nodes), direction_(direction) {
    if (direction == Direction::kUpstream) return;
    readers_.resize(nodes_.size());
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      for (const NodeId table : nodes_[id].reads) readers_[table].push_back(id);
    }
  }

  Lineage trace(NodeId node, std::string_view column) {
    point_for(node, column);
    // NOLINTNEXTLINE(modernize-loop-convert): the points grow as they are walked.
    for (size_t i = 0; i < lineage_.points.size(); ++i) {
      const NodeId id = lineage_.points[i].node;
      const std::string name = lineage_.points[i].column;
      for (const ColumnInput& next :
           direction_ == Direction::kUpstream ? inputs(id, name) : outputs(id, name)) {
        const size_t to = point_for(next.node, next.column);
        add_step(lineage_.points[i].steps, {to, next.kind});
      }
    }
    drop_idle_row_sets();
    settle_kinds();
    lineage_.incomplete.assign(incomplete_.begin(), incomplete_.end());
    return std::move(lineage_);
  }

 private:
  static void add_step(std::vector<Lineage::Step>& steps, Lineage::Step step) {
    const auto found = std::ranges::find(steps, step.to, &Lineage::Step::to);
    if (found == steps.end()) {
      steps.push_back(step);
    } else {
      found->kind = most_telling(found->kind, step.kind);
    }
  }

  size_t point_for(NodeId node, std::string_view column) {
    const std::optional<size_t> listed = nodes_[node].find_column(column);
    std::string name(listed ? nodes_[node].schema.columns[*listed].name : column);
    const auto [entry, is_new] =
        places_.try_emplace({node, listed ? name : to_lower(name)}, lineage_.points.size());
    if (is_new) lineage_.points.push_back({node, std::move(name)});
    return entry->second;
  }

  Inputs inputs(NodeId id, std::string_view column) {
    ColumnOrigin origin = column.empty() ? nodes_[id].rows : origin_of(nodes_[id], column);
    if (!origin.complete) incomplete_.insert(id);
    for (const NodeId table : column.empty() ? nodes_[id].reads : std::vector{id}) {
      origin.inputs.push_back({table, "", LineageKind::kFilter});
    }
    return std::move(origin.inputs);
  }

  Inputs outputs(NodeId id, const std::string& column) {
    Inputs found;
    if (column.empty()) {
      for (const sql::ColumnSchema& own : nodes_[id].schema.columns)
        found.push_back({id, own.name, LineageKind::kFilter});
    }
    for (const NodeId reader : readers_[id]) {
      if (nodes_[reader].outcome != NodeAnalysis::Outcome::kAnalyzed) incomplete_.insert(reader);
      if (column.empty()) {
        found.push_back({reader, "", LineageKind::kFilter});
      } else {
        add_uses(id, column, reader, found);
      }
    }
    return found;
  }

  void add_uses(NodeId id, const std::string& column, NodeId reader, Inputs& found) const {
    const NodeAnalysis& user = nodes_[reader];
    const bool is_listed = nodes_[id].find_column(column).has_value();
    const auto add = [&](const ColumnOrigin& origin, const std::string& name) {
      for (const ColumnInput& input : origin.inputs) {
        const bool matches = is_listed ? input.column == column
                                       : input.column == "*" || equals_ignoring_case(input.column, column);
        if (input.node == id && matches) found.push_back({reader, name, input.kind});
      }
    };
    for (size_t i = 0; i < user.origins.size(); ++i) add(user.origins[i], user.schema.columns[i].name);
    add(user.rows, "");
    if (!is_listed && std::ranges::count(user.passes_on, id) > 0 && !user.find_column(column)) {
      found.push_back({reader, column});
    }
  }

  // Those that lead to no column.
  void drop_idle_row_sets() {
    std::vector<Lineage::Point>& points = lineage_.points;
    const auto is_idle = [&](const Lineage::Step& step) {
      return points[step.to].column.empty() && points[step.to].steps.empty();
    };
    for (size_t dropped = 1; dropped > 0;) {
      dropped = 0;
      for (size_t i = points.size(); i-- > 0;) dropped += std::erase_if(points[i].steps, is_idle);
    }
  }

  // A path is as indirect as its most indirect step.
  void settle_kinds() {
    std::set<std::pair<size_t, LineageKind>> seen;
    std::vector<Lineage::Step> pending = {{0, LineageKind::kCopy}};
    while (!pending.empty()) {
      const Lineage::Step path = pending.back();
      pending.pop_back();
      if (!seen.emplace(path.to, path.kind).second) continue;
      Lineage::Point& point = lineage_.points[path.to];
      point.kind = most_telling(point.kind, path.kind);
      for (const Lineage::Step& step : point.steps)
        pending.push_back({step.to, std::max(step.kind, path.kind)});
    }
  }

  const std::vector<NodeAnalysis>& nodes_;
  Direction direction_;
  std::vector<std::vector<NodeId>> readers_;
  std::map<std::pair<NodeId, std::string>, size_t> places_;
  std::set<NodeId> incomplete_;
  Lineage lineage_;
};

// Empty unless all of the column's values are copies.
Inputs copied_from(const NodeAnalysis& node, std::string_view column) {
  ColumnOrigin origin = origin_of(node, column);
  std::erase_if(origin.inputs, [](const ColumnInput& input) { return input.kind == LineageKind::kFilter; });
  const bool computes = std::ranges::count(origin.inputs, LineageKind::kTransform, &ColumnInput::kind) > 0;
  return computes || !origin.complete ? Inputs() : std::move(origin.inputs);
}

}  // namespace

Lineage trace_column(const ProjectAnalysis& analysis, NodeId node, std::string_view column,
                     Direction direction) {
  return Tracer(analysis, direction).trace(node, column);
}

std::string own_description(const Node& node, std::string_view column) {
  for (const auto& [name, facts] : node.columns.entries()) {
    if (equals_ignoring_case(without_quotes(name.str()), column)) return facts["description"].string_or();
  }
  return {};
}

std::string inherited_description(const Manifest& manifest, const ProjectAnalysis& analysis, NodeId node,
                                  std::string_view column) {
  std::set<std::string> descriptions;
  std::set<std::pair<NodeId, std::string>> seen;
  for (Inputs pending = copied_from(analysis.nodes[node], column); !pending.empty();) {
    const ColumnInput input = std::move(pending.back());
    pending.pop_back();
    if (!seen.emplace(input.node, input.column).second) continue;
    if (std::string own = own_description(manifest.nodes[input.node], input.column); !own.empty()) {
      descriptions.insert(std::move(own));
    } else {
      std::ranges::move(copied_from(analysis.nodes[input.node], input.column), std::back_inserter(pending));
    }
  }
  return descriptions.size() == 1 ? *descriptions.begin() : "";
}

}  // namespace plait

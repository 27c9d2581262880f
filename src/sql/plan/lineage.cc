#include <algorithm>

#include "sql/plan/plan.h"

namespace plait::sql {
namespace {

constexpr size_t kKinds = 3;
constexpr uint32_t kNoSource = UINT32_MAX;

// Walks the column graph down to the tables. A path is as indirect as its most indirect edge.
class Tracer {
 public:
  Tracer(const Plan& plan, Analysis& analysis)
      : plan_(plan),
        analysis_(analysis),
        visited_(plan.columns.size() * kKinds),
        sources_(plan.columns.size()) {}

  // Returns whether the lineage is complete.
  bool trace(Edge start, std::vector<Dependency>& found) {
    ++walk_;
    bool complete = true;
    stack_.push_back(start);
    while (!stack_.empty()) {
      const Edge path = stack_.back();
      stack_.pop_back();
      uint32_t& visited = visited_[path.from * kKinds + static_cast<size_t>(path.kind)];
      if (visited == walk_) continue;
      visited = walk_;
      const PlanColumn& column = plan_.columns[path.from];
      complete = complete && path.from != kUnknownColumn;
      if (column.table != kNoTable) record(path, found);
      for (uint32_t i = column.edge_count; i-- > 0;) {
        const Edge edge = plan_.edges[column.first_edge + i];
        stack_.push_back({edge.from, std::max(edge.kind, path.kind)});
      }
    }
    return complete;
  }

 private:
  struct Source {
    uint32_t index = kNoSource;
    uint32_t walk = 0;   // The last to reach it,
    uint32_t place = 0;  // and where that one listed it.
  };

  void record(Edge path, std::vector<Dependency>& found) {
    Source& source = sources_[path.from];
    if (source.index == kNoSource) {
      source.index = static_cast<uint32_t>(analysis_.sources.size());
      const PlanColumn& column = plan_.columns[path.from];
      analysis_.sources.push_back({column.table, std::string(column.name)});
    }
    if (source.walk != walk_) {
      source.walk = walk_;
      source.place = static_cast<uint32_t>(found.size());
      found.push_back({source.index, path.kind});
    } else if (LineageKind& kind = found[source.place].kind;
               kind == LineageKind::kFilter || path.kind == LineageKind::kTransform) {
      kind = path.kind;
    }
  }

  const Plan& plan_;
  Analysis& analysis_;
  std::vector<uint32_t> visited_;
  std::vector<Source> sources_;
  std::vector<Edge> stack_;
  uint32_t walk_ = 0;
};

}  // namespace

void trace_lineage(const Plan& plan, Analysis& analysis) {
  Tracer tracer(plan, analysis);
  analysis.columns.reserve(plan.result.fields.size());
  for (const Field& field : plan.result.fields) {
    OutputColumn& column = analysis.columns.emplace_back(
        OutputColumn{std::string(field.name), field.type, plan.tree[field.origin].span});
    column.lineage_complete = tracer.trace({field.column, LineageKind::kCopy}, column.lineage);
    column.name_is_guess = field.name_is_guess;
  }
  std::vector<Dependency> filters;
  analysis.filters_complete = tracer.trace({plan.result.rows, LineageKind::kFilter}, filters);
  for (const Dependency& filter : filters) analysis.filters.push_back(filter.source);
  analysis.open = plan.result.open();
  for (const Opening& opening : plan.result.openings) {
    if (opening.table != kNoTable) analysis.open_tables.push_back(opening.table);
  }
}

}  // namespace plait::sql

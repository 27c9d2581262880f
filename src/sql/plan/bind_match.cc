#include "sql/plan/binder.h"

namespace plait::sql {

// One row for each match: the keys of its partition, and then the measures.
Source Binder::match_recognize(NodeId node, Scope& outer) {
  if (depth_ >= kDeepestNesting) return {.node = node, .relation = opaque_relation(node)};
  Scope scope{.parent = &outer, .is_match = true};
  ++depth_;
  from_table(tree_.first(node), scope);
  --depth_;
  items(tree_.child(node, kPartitionBy), scope);
  const size_t mark = pending_.size();
  bind_within(tree_.child(node, kOrderBy), scope);
  const NodeId definitions = tree_.child(node, kReplace);
  for (const NodeId definition : tree_.children(definitions))
    check_boolean(expression(tree_.first(definition), scope), tree_.first(definition));
  pending_to_filters(mark, scope);
  scope.filters.push_back({whole_row(scope.output), LineageKind::kFilter});
  // In a measure, a symbol stands for the input's rows that it matched.
  for (const NodeId definition : tree_.children(definitions)) {
    const NodeId symbol = tree_.second(definition);
    Source rows{definition, name_of(symbol), tree_[symbol].key, scope.sources[0].relation};
    for (Field& field : rows.relation.fields) field.place.table = definition;
    scope.sources.push_back(std::move(rows));
  }
  items(tree_.child(node, kItems), scope);
  scope.output.rows = new_column(scope.filters);
  settle(scope.output);
  return {.node = node, .relation = std::move(scope.output)};
}

}  // namespace plait::sql

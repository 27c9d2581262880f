#include <algorithm>
#include <utility>

#include "sql/plan/binder.h"

// GROUP BY, and the rule that all else must be aggregated.
namespace plait::sql {

void Binder::group_by(NodeId node, Scope& scope) {
  scope.clause = Clause::kGroupBy;
  const size_t mark = pending_.size();
  if (tree_[node].has(kAll)) {
    scope.grouping_is_unsure = true;
    for (const Field& field : scope.output.fields) {
      if (!holds(tree_.first(field.origin), 0)) pending_.push_back({field.column, LineageKind::kFilter});
    }
    if (scope.output.open()) pending_.push_back({whole_row(scope.output), LineageKind::kFilter});
  }
  for (const NodeId key : tree_.children(node)) group_key(key, scope);
  pending_to_filters(mark, scope);
}

void Binder::group_key(NodeId node, Scope& scope) {
  const bool is_row = tree_[node].is(kRow) || (tree_[node].is(kCall) && tree_[node].key == "row"_w);
  if (tree_[node].is(kGroupingSet) || is_row) {
    for (const NodeId key : tree_.children(node)) {
      if (!tree_[key].is(kPath)) group_key(key, scope);
    }
    return;
  }
  const auto group_item = [&](const Field& field) {
    pending_.push_back({field.column, LineageKind::kFilter});
    scope.grouped.push_back(field.identity);
    scope.group_expressions.push_back(tree_.first(field.origin));
  };
  if (const Field* field = output_reference(node, scope)) {
    if (holds(tree_.first(field->origin), 0)) {
      error("misplaced-aggregate", node,
            cat("GROUP BY cannot use column ", tree_.text(node), " ('", field->name,
                "'), which holds an aggregate."));
      scope.grouping_is_unsure = true;
    }
    facts(node) = {field->type, field->identity, nullptr, field->column, field->origin, Role::kAlias};
    facts(node).place = field->place;
    return group_item(*field);
  }
  scope.group_key = node;
  const size_t problems = plan_.problems.size();
  const bool outer_columns = std::exchange(has_column_call_, false);
  expression(node, scope);
  if (std::exchange(has_column_call_, outer_columns) || plan_.problems.size() > problems)
    scope.grouping_is_unsure = true;
  scope.grouped.push_back(facts(node).fingerprint);
  scope.group_expressions.push_back(node);
  // Where a name is both a column and an alias, engines differ in which they take.
  if (!tree_[node].is(kColumn) || tree_.second(node) != kNoNode) return;
  const Field* alias = find_field(scope.output.fields, tree_.first(node)).field;
  if (alias != nullptr &&
      (facts(node).role != Role::kColumn || !has(Feature::kEngineCatalog) || facts(node).source == kNoNode)) {
    group_item(*alias);
  }
}

// False for a subquery, which has a scope of its own, and for what lies past the nesting limit.
bool Binder::is_bound_here(NodeId node) const {
  if (tree_[node].is_expression()) return plan_.facts[node].role != Role::kUnbound;
  return node != kNoNode && !tree_[node].is(kQuery) && !tree_[node].is(kType);
}

// Whether the expression holds one with this fingerprint, or for 0, an aggregate.
bool Binder::holds(NodeId node, Key fingerprint) const {
  const Facts& own = plan_.facts[node];
  if (!is_bound_here(node)) return false;
  if (fingerprint == 0 ? own.role == Role::kAggregate : own.fingerprint == fingerprint) return true;
  for (const NodeId child : tree_.children(node)) {
    if (holds(child, fingerprint)) return true;
  }
  return false;
}

void Binder::check_grouping(Scope& scope, NodeId order) {
  const bool groups = scope.has_aggregate || tree_.child(scope.select, kGroupBy) != kNoNode;
  if (!groups || scope.grouping_is_unsure) return;
  for (const NodeId clause : tree_.children(scope.select)) {
    const NodeKind kind = tree_[clause].kind;
    scope.clause = kind == kItems ? Clause::kItems : Clause::kHaving;
    if (kind == kItems || kind == kHaving || kind == kQualify) check_grouped(clause, scope, false);
  }
  scope.clause = Clause::kOrderBy;
  if (order != kNoNode) check_grouped(order, scope, false);
  for (const Field& field : scope.starred) {
    if (std::ranges::find(scope.grouped, field.identity) != scope.grouped.end() ||
        is_excused(field.identity, field.origin, scope, false)) {
      continue;
    }
    const auto output = std::ranges::find(scope.output.fields, field.identity, &Field::identity);
    return error("ungrouped-column", output != scope.output.fields.end() ? output->origin : scope.select,
                 cat("Column '", field.name, "' must be in GROUP BY, or inside an aggregate."));
  }
}

void Binder::check_grouped(NodeId node, Scope& scope, bool is_nested) {
  const Facts& own = facts(node);
  if (!is_bound_here(node)) return;
  if (tree_[node].is_expression()) {
    if (own.role != Role::kPlain && own.role != Role::kWindow && own.role != Role::kColumn) return;
    if (std::ranges::find(scope.grouped, own.fingerprint) != scope.grouped.end()) return;
    if (own.role == Role::kColumn) {
      if (is_excused(own.fingerprint, own.source, scope, is_nested)) return;
      return error("ungrouped-column", node,
                   cat("Column '", tree_.text(node), "' must be in GROUP BY, or inside an aggregate."));
    }
    is_nested = true;
  }
  // A subquery may read this SELECT's columns too.
  const bool has_query = tree_[tree_.first(node)].is(kQuery) && has(Feature::kEngineCatalog);
  for (std::vector<NodeId> pending(has_query ? 1 : 0, node); !pending.empty();) {
    const NodeId inner = pending.back();
    pending.pop_back();
    for (const NodeId child : tree_.children(inner)) pending.push_back(child);
    const Facts& read = facts(inner);
    if (read.role == Role::kOuterColumn && read.source != kNoNode &&
        std::ranges::count(scope.sources, read.source, &Source::node) > 0 &&
        std::ranges::count(scope.grouped, read.fingerprint) == 0 &&
        std::ranges::none_of(scope.group_expressions,
                             [&](NodeId key) { return holds(key, read.fingerprint); }) &&
        !is_excused(read.fingerprint, read.source, scope, true)) {
      return error("ungrouped-column", inner,
                   cat("Column '", tree_.text(inner), "' must be in GROUP BY, or inside an aggregate."));
    }
  }
  for (const NodeId child : tree_.children(node)) check_grouped(child, scope, is_nested);
}

bool Binder::is_excused(Key identity, NodeId source, const Scope& scope, bool is_nested) const {
  // Engines see two expressions as one in more ways than plait does, so a key that holds the column may
  // be this very expression, unless it is plainly another select item.
  const auto may_be_same = [&](NodeId key) {
    if (tree_[key].is(kCast) || tree_[key].is(kCollate))
      return (is_nested || has(Feature::kGroupsThroughCasts)) && holds(key, identity);
    const auto& items = scope.output.fields;
    const bool is_item =
        std::ranges::find(items, plan_.facts[key].fingerprint, &Field::identity) != items.end();
    return is_nested && !(is_item && has(Feature::kEngineCatalog) && scope.clause == Clause::kItems) &&
           holds(key, identity);
  };
  if (std::ranges::any_of(scope.group_expressions, may_be_same)) return true;
  const auto owner = std::ranges::find(scope.sources, source, &Source::node);
  if (!has(Feature::kFunctionalGrouping) || owner == scope.sources.end() || !owner->may_have_key)
    return false;
  return std::ranges::any_of(scope.group_expressions, [&](NodeId key) {
    return tree_[key].is(kStar) || (tree_[key].is(kColumn) && (plan_.facts[key].source == source ||
                                                               plan_.facts[key].source == kNoNode));
  });
}

}  // namespace plait::sql

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "sql/plan/binder.h"

// Queries, their CTEs, and VALUES.
namespace plait::sql {

Relation Binder::settled_query(NodeId node, Scope* outer) {
  Relation relation = query(node, outer);
  settle(relation);
  return relation;
}

// Makes a query's result a table: literals get their types, and repeated names their suffixes.
void Binder::settle(Relation& relation) {
  uint64_t seen = 0;
  bool may_repeat = false;
  for (Field& field : relation.fields) {
    field.literal = Literal::kNone;
    if (field.type.is(TypeKind::kNull) && has(Feature::kNullIsText)) {
      field.type = has(Feature::kStringsCoerce) ? Type() : text_type_;
    }
    if (field.type.is(TypeKind::kNull) && has(Feature::kNullIsInteger)) field.type = TypeKind::kInt64;
    const uint64_t bit = uint64_t{1} << (field.key >> 20U & 63U);
    may_repeat = may_repeat || (seen & bit) != 0;
    seen |= bit;
  }
  if (!may_repeat || !has(Feature::kRenamesDuplicates)) return;
  std::vector<Key> keys;
  keys.reserve(relation.fields.size());
  for (const Field& field : relation.fields) keys.push_back(field.key);
  std::ranges::sort(keys);
  if (std::ranges::adjacent_find(keys) == keys.end()) return;
  std::unordered_map<Key, int> repeats;
  for (Field& field : relation.fields) {
    const Field original = field;
    while (!repeats.try_emplace(field.key, 0).second) {
      field.name = keep(cat(original.name, "_", ++repeats[original.key]));
      field.key = key_of(field.name);
    }
  }
}

Relation Binder::query(NodeId node, Scope* outer, size_t recursion) {
  if (!tree_[node].is(kQuery)) return query_body(node, outer, kNoNode, recursion);
  const bool is_top_level = std::exchange(is_top_level_, false);
  const size_t first_cte = ctes_.size();
  NodeId body = tree_.first(node);
  if (tree_[body].is(kWith)) {
    define_ctes(body, outer);
    body = tree_[body].next;
  }
  const size_t first_use = cte_uses_.size();
  const size_t first_problem = plan_.problems.size();
  const NodeId limit = tree_.child(node, kLimit);
  const NodeId order = tree_.child(node, kOrderBy);
  const size_t mark = pending_.size();
  Relation relation = query_body(body, outer, order, recursion);
  // The order of the outermost query's rows changes none of them.
  if (is_top_level && limit == kNoNode && tree_.child(body, kDistinctOn) == kNoNode &&
      tree_.child(body, kLimit) == kNoNode) {
    pending_.resize(mark);
  }
  if (limit != kNoNode) {
    Scope scope{outer};
    bind_within(limit, scope);
  }
  if (pending_.size() > mark) {
    pending_.push_back({relation.rows, LineageKind::kFilter});
    relation.rows = take_pending(mark, LineageKind::kFilter);
  }
  forget_ctes(first_cte, first_use, first_problem);
  return relation;
}

// What the sort keys read is left pending.
Relation Binder::query_body(NodeId node, Scope* outer, NodeId order, size_t recursion) {
  if (depth_ >= kDeepestNesting) return opaque_relation(node);
  ++depth_;
  Relation relation;
  switch (tree_[node].kind) {
    case kSelect:
      relation = select(node, outer, std::exchange(order, kNoNode));
      break;
    case kQuery:
      relation = query(node, outer, recursion);
      break;
    case kSetOperation:
      relation = set_operation(node, outer, recursion);
      break;
    case kValues:
      relation = values(node, outer);
      break;
    case kInsert:
    case kUpdate:
    case kDelete:
    case kMerge:
      relation = modification(node, outer);
      break;
    default:
      if (!tree_[node].is(kOpaque) || !to_lower(tree_.text(node).substr(0, 8)).starts_with("describe")) {
        relation = opaque_relation(node);
        break;
      }
      for (const std::string_view name : {"column_name", "column_type", "null", "key", "default", "extra"})
        relation.fields.push_back(named_field(name, text_type_, kUnknownColumn, node));
  }
  if (order != kNoNode) order_result(relation, order, outer);
  if (plan_.outputs) (*plan_.outputs)[node] = relation;
  --depth_;
  return relation;
}

void Binder::define_ctes(NodeId with, Scope* outer) {
  const size_t first = ctes_.size();
  const bool recursive = tree_[with].has(kRecursive);
  for (const NodeId cte : tree_.children(with)) {
    const NodeId name = tree_.first(cte);
    for (size_t i = first; i < ctes_.size() && has(Feature::kStrictTypes); ++i) {
      const NodeId earlier = tree_.first(ctes_[i].node);
      if (tree_[earlier].key == tree_[name].key && same_case(name_of(earlier), name)) {
        error("duplicate-name", name, cat("This WITH already has a query named '", name_of(name), "'."));
      }
    }
    // Until its turn, a recursive one is known by name only.
    ctes_.push_back({cte, recursive ? Relation{.openings = {Opening()}} : Relation(), recursive});
  }
  size_t index = first;
  for (const NodeId cte : tree_.children(with)) {
    const bool has_key = tree_[cte].has(kDistinct) || tree_[cte].has(kAll);
    ctes_[index].first_use = cte_uses_.size();
    ctes_[index].first_problem = plan_.problems.size();
    if (has(Feature::kAnchorDecidesTypes)) ctes_[index].is_visible = false;
    const bool may_recur = recursive || has(Feature::kImplicitRecursion) || has_key;
    Relation relation = query(tree_.last(cte), outer, may_recur ? index : SIZE_MAX);
    apply_names(relation, tree_.child(cte, kNames));
    settle(relation);
    if (tree_[cte].has(kPartial)) relation = opaque_relation(cte);
    if (has_key) relation.rows = new_column(std::array{Edge{relation.rows}, Edge{whole_row(relation)}});
    if (tree_[cte].has(kAll)) apply_key_aggregates(cte, relation);
    ctes_[index].relation = std::move(relation);
    ctes_[index++].is_visible = true;
  }
}

// USING KEY (k, sum(v)) gives v the type of the sum.
void Binder::apply_key_aggregates(NodeId cte, Relation& relation) {
  Scope scope;
  scope.clause = Clause::kItems;
  add_source({.relation = relation}, scope);
  const size_t problems = plan_.problems.size();
  const size_t mark = pending_.size();
  for (const NodeId key : tree_.children(tree_.child(cte, kItems))) {
    const NodeId aggregate = tree_.first(key);
    if (!tree_[aggregate].is(kCall)) continue;
    const NodeId name =
        tree_.second(key) != kNoNode ? tree_.second(key) : tree_.last(tree_.second(aggregate));
    const auto target = std::ranges::find(relation.fields, tree_[name].key, &Field::key);
    if (target != relation.fields.end()) {
      target->type = expression(aggregate, scope).type;
      pending_.push_back({target->column});
      target->column = take_pending(mark, LineageKind::kTransform);
    } else {
      for (Field& field : relation.fields) field.type = {};
    }
  }
  plan_.problems.resize(problems);
}

void Binder::forget_ctes(size_t first, size_t first_body_use, size_t first_body_problem) {
  if (has(Feature::kSkipsUnusedCtes) && ctes_.size() > first &&
      first_body_problem > ctes_[first].first_problem) {
    std::unordered_set<size_t> used(cte_uses_.begin() + static_cast<ptrdiff_t>(first_body_use),
                                    cte_uses_.end());
    for (size_t i = ctes_.size(); i-- > first;) {
      const Cte& cte = ctes_[i];
      if (used.contains(i)) {
        for (size_t use = cte.first_use; use < first_body_use; ++use) used.insert(cte_uses_[use]);
      } else {
        for (size_t at = cte.first_problem; at < first_body_problem; ++at)
          plan_.problems[at].severity = Severity::kWarning;
      }
      first_body_use = cte.first_use;
      first_body_problem = cte.first_problem;
    }
  }
  if (ctes_.size() == first) return;
  const auto own = cte_uses_.begin() + static_cast<ptrdiff_t>(ctes_[first].first_use);
  cte_uses_.erase(std::remove_if(own, cte_uses_.end(), [&](size_t use) { return use >= first; }),
                  cte_uses_.end());
  ctes_.resize(first);
}

void Binder::apply_names(Relation& relation, NodeId names) {
  if (names == kNoNode) return;
  if (relation.open()) {
    // The names go by position, which is not known.
    const ColumnId row = whole_row(relation);
    relation.fields.assign(tree_.count(names), {.column = row});
    const bool renames_all = tree_.first(tree_.first(names)) != kNoNode || !has(Feature::kPartialAliases);
    relation.openings.assign(renames_all ? 0 : 1, {kNoTable, row});
  }
  size_t index = 0;
  for (const NodeId name : tree_.children(names)) {
    if (index == relation.fields.size()) {
      if (has(Feature::kSpareAliases)) return;
      return error(
          "column-count", names,
          cat("This names ", plural(tree_.count(names), "column"), ", but the table has ", index, "."));
    }
    Field& field = relation.fields[index++];
    rename(field, name);
    if (tree_.first(name) != kNoNode) field.type = resolve_type(tree_, tree_.first(name), dialect_);
  }
}

Relation Binder::values(NodeId node, Scope* outer) {
  Scope scope{outer};
  scope.clause = Clause::kItems;
  const size_t mark = pending_.size();
  std::vector<std::vector<Operand>> columns(tree_.count(tree_.first(node)));
  for (const NodeId row : tree_.children(node)) {
    size_t index = 0;
    for (const NodeId value : tree_.children(row)) {
      const Operand operand = expression(value, scope);
      if (index < columns.size()) columns[index].push_back(operand);
      ++index;
    }
    if (index != columns.size()) {
      error("column-count", row,
            cat("This row has ", plural(index, "value"), ", but the first has ", columns.size(), "."));
    }
  }
  const ColumnId column = take_pending(mark, LineageKind::kTransform);
  Relation relation{.rows = new_column({})};
  for (const std::vector<Operand>& cells : columns) {
    const std::string_view name = keep(cat(
        dialect_.values_prefix, relation.fields.size() + static_cast<size_t>(dialect_.first_values_number)));
    // An INSERT converts each value by itself, so a mismatch is no error.
    relation.fields.push_back(
        {name, key_of(name), common_type(cells, dialect_).value_or(Type()), column, node});
    relation.fields.back().place = {node, static_cast<uint32_t>(relation.fields.size() - 1)};
  }
  // Where one pair of parentheses may be a row value, the width is not known.
  const bool may_be_row = has(Feature::kUnnestExpandsStructs) && columns.size() == 1 &&
                          (!relation.fields[0].type.known() || relation.fields[0].type.is(TypeKind::kStruct));
  if (may_be_row) return {.openings = {{kNoTable, column}}, .rows = relation.rows};
  return relation;
}

// ORDER BY after something other than a SELECT. Engines differ in which names it may use.
void Binder::order_result(Relation& relation, NodeId order, Scope* outer) {
  Scope scope{outer};
  scope.output = relation;
  scope.grouping_is_unsure = true;
  Source result{.relation = relation};
  result.relation.openings.emplace_back();
  add_source(std::move(result), scope);
  const size_t problems = plan_.problems.size();
  sort_keys(order, scope);
  plan_.problems.resize(problems);
}

}  // namespace plait::sql

#include <algorithm>

#include "state/change/sql/signer.h"

// WITH, set operations, ORDER BY and LIMIT.
namespace plait::sql {

using enum NodeKind;

Signature Signer::query(NodeId node, Scope* outer, Orders orders) {
  if (!tree_[node].is(kQuery)) return Signature::opaque(unread(node));
  const size_t outer_ctes = ctes_.size();
  NodeId body = tree_.first(node);
  if (tree_[body].is(kWith)) {
    with(body, outer);
    body = tree_[body].next;
  }
  // Sort keys may name what the SELECT reads but does not give, even from outside its parentheses.
  bool is_limited = false;
  Hasher tail;
  Scope alone{.outer = outer};
  for (const NodeId part : tree_.starting_at(tree_[body].next)) {
    tail.add(tokens(part));
    if (tree_[part].is(kOrderBy)) {
      orders.push_back(part);
    } else {
      is_limited = true;
      collect(part, alone, tail);
    }
  }

  Signature result;
  if (tree_[body].is(kSelect)) {
    result = select(body, outer, orders);
  } else if (tree_[body].is(kQuery)) {
    result = query(body, outer, orders);
  } else {
    result = tree_[body].is(kSetOperation) ? set_operation(body, outer) : opaque(body, outer);
    if (!orders.empty()) tail.add(result.whole());
    for (const NodeId order : orders) collect(order, alone, tail);
  }
  if (tree_[body].next != kNoNode || !orders.empty()) result.rows = digest_of(result.rows, tail.finish());
  if (is_limited) result.rows = result.rows.with(kArbitrary).exchanging(kWatermark, kOwnRows);
  if (tree_[node].has(kPartial)) result = Signature::opaque(unread(node));
  ctes_.resize(outer_ctes);
  return result;
}

void Signer::with(NodeId node, Scope* outer) {
  const bool is_recursive = tree_[node].has(kRecursive);
  size_t place = ctes_.size();
  // Under RECURSIVE a CTE may read itself, or a later one.
  if (is_recursive) {
    for (const NodeId cte : tree_.children(node)) ctes_.push_back({.name = name_of(tree_.first(cte))});
  }
  for (const NodeId cte : tree_.children(node)) {
    if (is_recursive) ctes_[place].is_being_read = true;
    Signature rows = query(tree_.last(cte), outer);
    if (!is_recursive) ctes_.push_back({.name = name_of(tree_.first(cte))});
    if (ctes_[place].reads_itself || tree_[cte].flags != 0) {
      // SEARCH and CYCLE lie past the end of the node.
      const NodeId next = tree_[cte].next;
      const uint32_t end = next != kNoNode ? tree_[next].span.begin : tree_[node].span.end;
      rows = Signature::opaque(digest_of(plain_.between(tree_[cte].span.begin, end), rows.whole()));
    }
    rename(rows, tree_.child(cte, kNames));
    ctes_[place++].rows = std::move(rows);
  }
}

Signature Signer::set_operation(NodeId node, Scope* outer) {
  const Node& operation = tree_[node];
  if (depth_ > kDeepestNesting) return Signature::opaque(unread(node));
  ++depth_;
  std::vector<Signature> branches;
  for (const NodeId branch : tree_.children(node)) {
    const NodeKind kind = tree_[branch].kind;
    branches.push_back(kind == kSelect         ? select(branch, outer, {})
                       : kind == kQuery        ? query(branch, outer)
                       : kind == kSetOperation ? set_operation(branch, outer)
                                               : opaque(branch, outer));
  }
  --depth_;
  const bool compares_rows = operation.key != "union"_w || !operation.has(kAll);
  bool has_places = !operation.has(kPartial);
  bool has_names = has_places;
  Hasher rows;
  Hasher wholes;
  rows.add(digest_of(operation.key, operation.flags));
  for (const Signature& branch : branches) {
    rows.add(compares_rows ? branch.whole() : branch.rows);
    wholes.add(branch.whole());
    has_places =
        has_places && branch.has_fixed_places() && branch.columns.size() == branches[0].columns.size();
    has_names = has_names && std::ranges::none_of(branch.columns, &SignedColumn::answers_to_any_name);
  }
  mentions_.add(wholes.finish());
  Signature result{.rows = rows.finish()};
  if (operation.has(kByName) ? !has_names : !has_places) {
    result.columns = Signature::opaque(wholes.finish()).columns;
  } else if (operation.has(kByName)) {
    result.columns = columns_by_name(branches);
  } else {
    result.columns = branches[0].columns;
    for (size_t i = 0; i < result.columns.size(); ++i) {
      Hasher column;
      for (const Signature& branch : branches) column.add(branch.columns[i].digest);
      result.columns[i].digest = column.finish();
    }
  }
  return result;
}

SignedColumns Signer::columns_by_name(const std::vector<Signature>& branches) const {
  SignedColumns merged;
  for (size_t branch = 0; branch < branches.size(); ++branch) {
    for (const SignedColumn& column : branches[branch].columns) {
      auto found = std::ranges::find_if(
          merged, [&](const SignedColumn& each) { return same(each.name, column.name); });
      if (found == merged.end()) found = merged.insert(found, {.name = column.name});
      found->digest = digest_of(found->digest, branch, column.digest);
    }
  }
  return merged;
}

// VALUES, and whatever is not followed column by column.
Signature Signer::opaque(NodeId node, Scope* outer) {
  Scope scope{.outer = outer};
  return Signature::opaque(clause(node, scope));
}

void Signer::rename(Signature& table, NodeId names) {
  if (names == kNoNode) return;
  if (table.has_fixed_places() && tree_.count(names) <= table.columns.size()) {
    auto column = table.columns.begin();
    for (const NodeId name : tree_.children(names)) (column++)->name = name_of(name);
    return;
  }
  table.columns = Signature::opaque(digest_of(tokens(names), digest_columns(table.columns))).columns;
  mentions_.add(table.columns[0].digest);
}

}  // namespace plait::sql

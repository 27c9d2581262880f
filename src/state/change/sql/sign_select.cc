#include <algorithm>
#include <charconv>

#include "state/change/sql/signer.h"

// One SELECT: its items, and all that decides its rows.
namespace plait::sql {

using enum NodeKind;

Signature Signer::select(NodeId node, Scope* outer, const Orders& orders) {
  Scope scope{.outer = outer, .windows = tree_.child(node, kWindows)};
  Hasher rows;
  rows.add(skeleton(node));
  if (const NodeId tables = tree_.child(node, kFrom); tables != kNoNode) {
    Signature joined = from(tree_.first(tables), scope);
    rows.add(joined.rows);
    scope.star = std::move(joined.columns);
  }
  Items list = items(tree_.child(node, kItems), scope);
  rows.add(list.row_makers.finish());
  if (tree_[node].has(kDistinct)) rows.add(digest_columns(list.columns));

  scope.found = list.found;
  bool gives_one_row = list.found.aggregate && !list.found.changes_rows;
  if (const NodeId where = tree_.child(node, kWhere); where != kNoNode) collect(where, scope, rows);
  scope.aliases = list.columns;
  scope.aliases_win = true;
  for (const NodeId part : tree_.children(node)) {
    const NodeKind kind = tree_[part].kind;
    if (kind == kFrom || kind == kItems || kind == kWhere) continue;
    gives_one_row = false;
    if (kind == kGroupBy && tree_[part].has(kAll)) rows.add(list.ungrouped.finish());
    if (kind == kDistinctOn || kind == kLimit) rows.mark(kArbitrary);
    kind == kGroupBy || kind == kDistinctOn ? keys(part, scope, rows) : collect(part, scope, rows);
  }
  for (const NodeId order : orders) keys(order, scope, rows);
  rows.add(scope.found.aggregate ? 1 : 0);

  Signature result{rows.finish(), std::move(list.columns)};
  mentions_.add(result.rows);
  // Here a further column under a star is an error.
  if (scope.found.aggregate || tree_.child(node, kGroupBy) != kNoNode)
    mentions_.add(digest_columns(result.columns));
  if (tree_[node].has(kPartial) || tree_[node].has(kAsStruct) || tree_[node].has(kAsValue)) {
    return Signature::opaque(digest_of(tokens(node), result.whole()));
  }
  if (gives_one_row && !scope.found.changes_rows) {
    for (SignedColumn& column : result.columns) column.digest = digest_of(column.digest, result.rows);
    result.rows = digest_of("one row");
  }
  return result;
}

// Its tokens, but for those that have digests of their own. So what the tree leaves out still counts.
Digest Signer::skeleton(NodeId select) const {
  std::vector<Span> holes = {tree_[tree_.child(select, kItems)].span};
  find_holes(tree_.first(tree_.child(select, kFrom)), holes);
  std::ranges::sort(holes, {}, &Span::begin);
  Hasher hasher;
  uint32_t at = tree_[select].span.begin;
  for (const Span& hole : holes) {
    hasher.add(plain_.between(at, hole.begin));
    at = std::max(at, hole.end);
  }
  hasher.add(plain_.between(at, tree_[select].span.end));
  return hasher.finish();
}

void Signer::find_holes(NodeId table, std::vector<Span>& holes) const {
  const NodeKind kind = tree_[table].kind;
  if (kind == kQuery || kind == kPath) holes.push_back(tree_[table].span);
  if (kind != kJoin && kind != kJoined && kind != kTable && kind != kDerivedTable) return;
  for (const NodeId child : tree_.children(table)) find_holes(child, holes);
}

Signer::Items Signer::items(NodeId list, Scope& scope) {
  Items result;
  for (const NodeId node : tree_.children(list)) {
    scope.found = {};
    scope.next_item = tree_[node].next;
    SignedColumns columns = item(node, scope);
    const Findings& found = scope.found;
    const Digest all = digest_columns(columns);
    if (found.changes_rows) result.row_makers.add(all);
    if (!found.aggregate || found.ungrouped_column) result.ungrouped.add(all);
    result.found.aggregate = result.found.aggregate || found.aggregate;
    result.found.changes_rows = result.found.changes_rows || found.changes_rows;
    result.found.later_alias = result.found.later_alias || found.later_alias;
    const NodeId value = tree_.first(node);
    const bool makes_names = tree_[value].next != kNoNode || found.several_columns ||
                             (tree_[value].is(kStar) && tree_.child(value, kReplace) != kNoNode);
    if (makes_names) scope.aliases.insert(scope.aliases.end(), columns.begin(), columns.end());
    std::ranges::move(columns, std::back_inserter(result.columns));
  }
  scope.next_item = kNoNode;
  if (!result.found.later_alias) return result;
  const Digest all = digest_columns(result.columns);
  for (SignedColumn& column : result.columns) column.digest = digest_of(column.digest, all);
  for (SignedColumn& alias : scope.aliases) alias.digest = digest_of(alias.digest, all);
  if (result.found.changes_rows) result.row_makers.add(all);
  result.ungrouped.add(all);
  return result;
}

SignedColumns Signer::item(NodeId node, Scope& scope) {
  const NodeId value = tree_.first(node);
  const NodeId alias = tree_[value].next;
  if (tree_[value].is(kStar) && alias == kNoNode) {
    if (std::optional<SignedColumns> columns = star(value, scope)) return std::move(*columns);
  }
  SignedColumn result{.name = tree_[alias].is(kName) ? name_of(alias) : ""};
  if (tree_[value].is(kColumn)) {
    const Strings parts = parts_of(value);
    const Matches matches = column(parts, scope, tree_[tree_.first(value)].has(kQuoted));
    const bool is_copy = matches.count == 1 && matches.named != nullptr && parts.size() <= 2 &&
                         same(matches.named->name, parts.back());
    result.digest = is_copy ? settle(matches) : digest_of(tokens(value), settle(matches));
    if (alias == kNoNode) result.name = is_copy ? matches.named->name : parts.back();
  } else {
    result.digest = clause(node, scope);
  }
  result.several = scope.found.several_columns || tree_[alias].is(kNames);
  return {std::move(result)};
}

// Nothing, where it is not known which columns it gives.
std::optional<SignedColumns> Signer::star(NodeId node, Scope& scope) {
  SignedColumns columns = scope.star;
  NodeId part = tree_.first(node);
  if (tree_[part].is_expression()) {
    if (!tree_[part].is(kColumn) || tree_.count(part) != 1) return std::nullopt;
    const std::string name = name_of(tree_.first(part));
    const auto is_named = [&](const Table& table) { return same(table.name, name); };
    if (std::ranges::count_if(scope.tables, is_named) != 1) return std::nullopt;
    columns = std::ranges::find_if(scope.tables, is_named)->columns;
    part = tree_[part].next;
  }
  for (const NodeId modifier : tree_.starting_at(part)) {
    const bool excludes = tree_[modifier].is(kExclude);
    if (!excludes && !tree_[modifier].is(kReplace)) return std::nullopt;
    for (const NodeId entry : tree_.children(modifier)) {
      if (tree_.count(entry) != (excludes ? 1 : 2)) return std::nullopt;
      const std::string name = name_of(tree_.last(entry));
      Matches matches;
      match(columns, name, matches);
      if (matches.count != 1 || matches.named == nullptr) return std::nullopt;
      const auto place = columns.begin() + (matches.named - columns.data());
      if (excludes) {
        mentions_.add(name);
        columns.erase(place);
      } else {
        *place = {name, clause(entry, scope), scope.found.several_columns};
      }
    }
  }
  scope.found.ungrouped_column = true;
  return columns;
}

// Of GROUP BY, DISTINCT ON or ORDER BY, where a number is an item's place.
void Signer::keys(NodeId node, Scope& scope, Hasher& out) {
  const SignedColumns& outputs = scope.aliases;
  if (tree_[node].is(kOrderBy) && tree_[node].has(kAll)) out.add(digest_columns(outputs));
  for (const NodeId key : tree_.children(node)) {
    const NodeKind kind = tree_[key].kind;
    if (kind == kSortKey || kind == kRow || kind == kGroupingSet || kind == kCollate ||
        (kind == kOperator && tree_.count(key) == 1)) {
      keys(key, scope, out);
    } else if (kind == kNumber) {
      const std::string_view digits = tree_.text(key);
      size_t place = 0;
      const bool is_plain = std::from_chars(digits.begin(), digits.end(), place).ptr == digits.end();
      const bool is_known = is_plain && place > 0 && place <= outputs.size() &&
                            std::none_of(outputs.begin(), outputs.begin() + static_cast<ptrdiff_t>(place),
                                         [](const SignedColumn& column) { return column.several; });
      out.add(is_known ? outputs[place - 1].digest : digest_columns(outputs));
    } else {
      collect(key, scope, out);
    }
  }
}

}  // namespace plait::sql

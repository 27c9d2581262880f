#include <algorithm>

#include "sql/plan/typing.h"
#include "state/change/sql/signer.h"

// Tables and joins. Their tokens are in the skeleton of their SELECT.
namespace plait::sql {
namespace {

using enum NodeKind;

// Makes whatever counts columns give up.
const SignedColumn kUnknownPlaces{.several = true};

bool is_plain_string(std::string_view text) {
  return text.size() > 2 && text.front() == '\'' && text.find('\'', 1) == text.size() - 1;
}

}  // namespace

// Puts the tables in `scope`, and gives their rows and what a star stands for.
Signature Signer::from(NodeId node, Scope& scope) {
  if (tree_[node].is(kJoin)) return joins(node, scope);
  const NodeId inner = tree_.first(node);
  const NodeId alias = tree_.child(node, kAlias);
  const NodeKind inner_kind = tree_[inner].kind;
  if (tree_[node].is(kDerivedTable) && tree_.count(node) == 1 && inner_kind >= kTable &&
      inner_kind <= kUnpivot) {
    return from(inner, scope);
  }
  Signature table = table_alone(node, scope);
  if (tree_[node].has(kPartial)) table = Signature::opaque(unread(node));
  if (const NodeId sampled = tree_.child(node, kSample); sampled != kNoNode) {
    table.rows = digest_of(table.whole(), sample(sampled));
  }
  rename(table, tree_.child(alias, kNames));
  for (SignedColumn& column : table.columns) column.digest = digest_of(scope.tables.size(), column.digest);

  NodeId name = tree_.child(alias, kName);
  if (name == kNoNode && tree_[node].is(kTable)) name = tree_.last(inner);
  scope.tables.push_back({name != kNoNode ? name_of(name) : "", table.columns});
  return table;
}

Signature Signer::joins(NodeId node, Scope& scope) {
  Signature left = from(tree_.first(node), scope);
  Hasher rows;
  rows.add(left.rows);
  bool had_comma = false;
  for (const NodeId joined : tree_.starting_at(tree_.second(node))) {
    const Node& join = tree_[joined];
    const size_t tables_before = scope.tables.size();
    Signature right = from(join.first, scope);
    rows.add(right.rows);
    for (const NodeId part : tree_.starting_at(tree_[join.first].next)) {
      tree_[part].is(kUsing) ? join_using(part, left, right, rows) : collect(part, scope, rows);
    }
    if (join.has(kNatural)) rows.add(digest_of(left.whole(), right.whole()));
    // ASOF joins choose among ties.
    if (join.has(kPartial) || join.key == "positional"_w) rows.mark(kArbitrary);
    if ((join.key == "semi"_w || join.key == "anti"_w) && !join.has(kPartial)) {
      scope.tables.resize(tables_before);
      continue;
    }
    const bool merges = tree_.child(joined, kUsing) != kNoNode;
    if (join.has(kNatural) || (merges && had_comma)) left.columns.push_back(kUnknownPlaces);
    had_comma = had_comma || join.key == ","_w;
    std::ranges::move(right.columns, std::back_inserter(left.columns));
  }
  left.rows = rows.finish();
  return left;
}

void Signer::join_using(NodeId names, Signature& left, Signature& right, Hasher& rows) {
  auto front = left.columns.begin();
  bool knows_places = true;
  for (const NodeId key : tree_.children(names)) {
    Matches ours;
    Matches theirs;
    match(left.columns, name_of(key), ours);
    match(right.columns, name_of(key), theirs);
    rows.add(digest_of(settle(ours), settle(theirs)));
    if (ours.named == nullptr || theirs.named == nullptr || ours.count + theirs.count != 2) {
      knows_places = false;
      continue;
    }
    right.columns.erase(right.columns.begin() + (theirs.named - right.columns.data()));
    const auto kept = left.columns.begin() + (ours.named - left.columns.data());
    if (!dialect_.has(Feature::kUsingKeepsPlace) && kept >= front) std::rotate(front++, kept, kept + 1);
  }
  if (!knows_places) left.columns.insert(left.columns.begin(), kUnknownPlaces);
}

Signature Signer::table_alone(NodeId node, Scope& scope) {
  const NodeId inner = tree_.first(node);
  if (tree_[node].is(kTable)) return named_table(inner);
  if (tree_[node].is(kTableFunction)) return Signature::opaque(table_function(node, scope));
  if (tree_[inner].is(kQuery)) return query(inner, &scope);
  if (tree_[inner].is(kOpaque)) return Signature::opaque(files(inner));
  if (tree_[inner].kind < kTable || tree_[inner].kind > kUnpivot) return Signature::opaque(unread(node));

  Scope own{.outer = &scope};
  Signature input = from(inner, own);
  if (tree_[node].is(kDerivedTable)) return input;
  // PIVOT groups by every column that it does not name, and UNPIVOT passes those on.
  Hasher pivot;
  pivot.add(digest_of(tokens(node), input.whole()));
  for (const NodeId part : tree_.starting_at(tree_[inner].next)) {
    if (!tree_[part].is(kAlias) && !tree_[part].is(kSample)) collect(part, own, pivot);
  }
  return Signature::opaque(pivot.finish());
}

Signature Signer::named_table(NodeId path) {
  if (path == written_table_) return {};
  const Strings name = parts_of(path);
  for (auto cte = ctes_.rbegin(); name.size() == 1 && cte != ctes_.rend(); ++cte) {
    if (!same(cte->name, name[0])) continue;
    if (cte->rows) return *cte->rows;
    cte->reads_itself = true;
    return Signature::opaque(cte->is_being_read ? Digest() : unread(path));
  }
  Signature table = outside_.table(name);
  mentions_.add(join(name, "."));
  return table;
}

Digest Signer::table_function(NodeId node, Scope& scope) {
  const NodeId function = tree_.first(node);
  if (!tree_[function].is(kCall)) return unread(node);
  const CallTraits traits = call_traits(tree_, function, dialect_);
  Scope own{.outer = &scope};
  Hasher hasher;
  hasher.add(tokens(node));
  if (traits.is_table_function) {
    hasher.add(marked(kUnseen, cat("reads ", tree_.text(tree_.first(function)), "()")));
  }
  if (traits.reads_files) hasher.add(files(tree_.second(function)));
  collect(function, own, hasher);
  return hasher.finish();
}

Digest Signer::files(NodeId argument) {
  if (!tree_[argument].is(kArray)) {
    const std::string_view text = tree_.text(argument);
    return is_plain_string(text) ? outside_.files(string_contents(text)) : unread(argument);
  }
  Hasher hasher;
  for (const NodeId each : tree_.children(argument)) hasher.add(files(each));
  return hasher.finish();
}

// Even with a seed, the rows chosen depend on how the table is stored.
Digest Signer::sample(NodeId node) {
  const std::string_view text = tokens(node);
  const bool is_seeded = contains(text, "repeatable ") || contains(text, "seed ") || contains(text, ", ");
  return is_seeded ? Digest().with(kArbitrary) : marked(kClock, "samples without a seed");
}

}  // namespace plait::sql

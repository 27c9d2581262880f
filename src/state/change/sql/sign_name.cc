#include <algorithm>

#include "sql/dialect/catalog.h"
#include "state/change/sql/signer.h"

// What a name may mean. Since all of that goes into its digest, a new column that captures it is a change.
namespace plait::sql {
namespace {

using enum NodeKind;

// DuckDB tells columns of one name apart as x, x_1 or x:1.
bool may_be_renamed_to(std::string_view column, std::string_view name) {
  return name.size() > column.size() + 1 && equals_ignoring_case(name.substr(0, column.size()), column) &&
         (name[column.size()] == '_' || name[column.size()] == ':') &&
         name.find_first_not_of("_:0123456789", column.size()) == std::string_view::npos;
}

bool may_repeat_names(const SignedColumns& columns) {
  StringSet seen;
  return std::ranges::any_of(columns, [&](const SignedColumn& column) {
    return column.answers_to_any_name() || !seen.insert(to_lower(column.name)).second;
  });
}

}  // namespace

void Signer::Matches::add(const Digest& digest) {
  hasher.add(digest);
  last = digest;
  ++count;
}

Digest Signer::settle(const Matches& matches) {
  const Digest all = matches.hasher.finish();
  mentions_.add(all);
  return matches.count == 1 && matches.named != nullptr ? matches.last : all;
}

void Signer::match(const SignedColumns& columns, std::string_view name, Matches& matches) const {
  const bool is_numbered = !name.empty() && name.back() >= '0' && name.back() <= '9';
  for (const SignedColumn& column : columns) {
    const bool is_named = !column.several && same(column.name, name);
    if (is_named) matches.named = &column;
    if (is_named || column.answers_to_any_name() ||
        (is_numbered && may_be_renamed_to(column.name, name) && may_repeat_names(columns))) {
      matches.hasher.add(column.name);
      matches.add(column.digest);
    }
  }
}

// Returns whether a column of this scope surely hides those of outer ones.
bool Signer::search(const Strings& parts, Scope& scope, Matches& matches) const {
  bool names_table = false;
  for (size_t i = 0; i + 1 < parts.size(); ++i) {
    for (const Table& table : scope.tables) {
      if (!same(table.name, parts[i])) continue;
      names_table = true;
      match(table.columns, parts[i + 1], matches);
    }
  }
  if (parts.size() == 2 && matches.named != nullptr) return true;
  for (const Table& table : scope.tables) {
    for (size_t i = 0; i < (names_table ? 1 : parts.size()); ++i) match(table.columns, parts[i], matches);
  }
  const bool is_column = parts.size() == 1 && matches.named != nullptr;
  if (!is_column || dialect_.has(Feature::kTableNamesWin)) {
    for (const Table& table : scope.tables) {
      if (same(table.name, parts.back())) matches.add(digest_columns(table.columns));
    }
  }
  if (!is_column || scope.aliases_win) {
    match(scope.aliases, parts[0], matches);
    if (has_later_alias(scope, parts[0])) scope.found.later_alias = true;
  }
  return is_column;
}

bool Signer::has_later_alias(const Scope& scope, std::string_view name) const {
  if (!dialect_.has(Feature::kForwardAliases)) return false;
  for (const NodeId item : tree_.starting_at(scope.next_item)) {
    const NodeId alias = tree_.second(item);
    if (tree_[alias].is(kName) && tree_[alias].key == key_of(name)) return true;
  }
  return false;
}

Signer::Matches Signer::column(const Strings& parts, Scope& scope, bool is_quoted) {
  Matches matches;
  if (scope.aggregate_depth == 0) scope.found.ungrouped_column = true;
  if (search(parts, scope, matches)) return matches;
  size_t depth = 0;
  for (Scope* outer = scope.outer; outer != nullptr; outer = outer->outer) {
    Matches there;
    search(parts, *outer, there);
    ++depth;
    if (there.count == 0) continue;
    matches.add(digest_of(depth, there.hasher.finish()));
    outer->found.ungrouped_column = true;
    ++outer_references_;
  }
  const bool may_be_function =
      parts.size() == 1 && (!is_quoted || dialect_.has(Feature::kQuotedBareFunctions));
  if (const Overload* bare = dialect_.catalog().bare_function(key_of(parts.back()))) {
    // The others, such as rowid, tell where a row is stored.
    if (!bare->is_volatile) matches.add(Digest().with(kArbitrary));
    if (bare->is_volatile && may_be_function) matches.add(marked(kClock, cat("reads ", parts.back())));
  }
  const auto is_parameter = [&](const std::string& name) { return same(name, parts[0]); };
  if (matches.count == 0 && std::ranges::none_of(lambda_parameters_, is_parameter)) {
    matches.hasher.add(everything(scope));
  }
  return matches;
}

Digest Signer::everything(Scope& scope) {
  Hasher hasher;
  for (Scope* each = &scope; each != nullptr; each = each->outer) {
    each->found.ungrouped_column = true;
    for (const Table& table : each->tables) hasher.add(digest_columns(table.columns));
    hasher.add(digest_columns(each->aliases));
  }
  mentions_.add(hasher.finish());
  return hasher.finish();
}

}  // namespace plait::sql

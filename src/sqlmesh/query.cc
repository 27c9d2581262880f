#include "sqlmesh/query.h"

#include <algorithm>

#include "sqlmesh/expander.h"

namespace plait::sqlmesh {
namespace {

using sql::kNoNode;
using sql::NodeId;
using sql::NodeKind;

Fragment without_trailing_commas(Fragment tokens) {
  std::vector<bool> trailing(tokens.size());
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is(",")) continue;
    // These two words may name a column as well.
    trailing[at] =
        at + 1 == tokens.size() || tokens[at + 1].closes() ||
        (starts_clause(tokens, at + 1) && !tokens[at + 1].is("offset") && !tokens[at + 1].is("window"));
  }
  std::erase_if(tokens,
                [&](const Lexeme& token) { return trailing[static_cast<size_t>(&token - tokens.data())]; });
  return tokens;
}

// The comment on the line where an item ends, or else the last one on the lines above it.
std::string comment_of(Tokens item, std::string_view file_text) {
  std::string_view rest = file_text.substr(std::min<size_t>(item.back().source.end, file_text.size()));
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t,;"), rest.size()));
  if (rest.starts_with("--")) return comments_in(rest.substr(0, rest.find('\n'))).back();
  if (rest.starts_with("/*")) return comments_in(rest.substr(0, rest.find("*/"))).back();
  const std::string& above = item.front().before;
  const Strings comments =
      comments_in(std::string_view(above).substr(std::min(above.find('\n'), above.size())));
  return comments.empty() ? "" : comments.back();
}

}  // namespace

Strings comments_in(std::string_view space) {
  Strings comments;
  for (space = trim(space); space.starts_with("--") || space.starts_with("/*"); space = trim(space)) {
    const std::string_view closer = space[0] == '-' ? "\n" : "*/";
    const size_t end = std::min(space.find(closer, 2), space.size());
    comments.emplace_back(trim(replace_all(space.substr(2, end - 2), "\r", "")));
    space.remove_prefix(std::min(end + closer.size(), space.size()));
  }
  return comments;
}

Query::Query(Fragment tokens, const sql::Dialect& dialect)
    : dialect_(dialect),
      tokens_(without_trailing_commas(std::move(tokens))),
      text_(print(tokens_, offsets_)),
      tree_(sql::parse_script(text_, dialect)) {}

Tokens Query::tokens_of(NodeId id) const {
  const auto first = std::ranges::lower_bound(offsets_, tree_[id].span.begin);
  const auto last = std::ranges::lower_bound(offsets_, tree_[id].span.end);
  return Tokens(tokens_).subspan(static_cast<size_t>(first - offsets_.begin()),
                                 static_cast<size_t>(std::max(last, first) - first));
}

bool Query::is_query() const { return tree_[tree_.first(tree_.root)].is(NodeKind::kQuery); }

bool Query::is_ordered() const { return tree_.child(tree_.first(tree_.root), NodeKind::kOrderBy) != kNoNode; }

void Query::find_tables(NodeId id, Strings& ctes, std::vector<NodeId>& found) const {
  const size_t outer = ctes.size();
  if (tree_[id].is(NodeKind::kTable)) {
    const Strings name = name_parts(tokens_of(tree_.first(id)), dialect_);
    if (name.size() > 1 || (name.size() == 1 && !includes(ctes, name[0]))) found.push_back(id);
  }
  const NodeId with = tree_.child(id, NodeKind::kWith);
  for (const NodeId cte : tree_.children(with)) {
    const Strings name = name_parts(tokens_of(tree_.first(cte)), dialect_);
    if (tree_[with].has(sql::kRecursive)) ctes.insert(ctes.end(), name.begin(), name.end());
    find_tables(cte, ctes, found);
    ctes.insert(ctes.end(), name.begin(), name.end());
  }
  // A chain of operators is as deep as it is long, and holds few queries.
  std::vector<NodeId> pending{id};
  while (!pending.empty()) {
    const NodeId parent = pending.back();
    pending.pop_back();
    for (const NodeId child : tree_.children(parent)) {
      if (tree_[child].is_expression()) {
        pending.push_back(child);
      } else if (child != with) {
        find_tables(child, ctes, found);
      }
    }
  }
  ctes.resize(outer);
}

std::vector<NodeId> Query::stored_tables() const {
  Strings ctes;
  std::vector<NodeId> found;
  find_tables(tree_.root, ctes, found);
  return found;
}

std::vector<TableMention> Query::tables() const {
  std::vector<TableMention> mentions;
  const auto add = [&](Tokens path) { mentions.push_back({name_parts(path, dialect_), span_of(path)}); };
  for (const NodeId table : stored_tables()) add(tokens_of(tree_.first(table)));
  const auto is_opaque = [](const sql::Node& node) { return node.is(NodeKind::kOpaque); };
  if (tree_.problems.empty() && std::ranges::none_of(tree_.nodes, is_opaque)) return mentions;
  for (size_t at = 1; at + 2 < tokens_.size(); ++at) {
    if (!tokens_[at - 1].is("from") && !tokens_[at - 1].is("join")) continue;
    size_t size = 1;
    while (at + size + 1 < tokens_.size() && tokens_[at + size].is(".")) size += 2;
    if (name_parts(Tokens(tokens_).subspan(at, size), dialect_).size() > 1)
      add(Tokens(tokens_).subspan(at, size));
  }
  return mentions;
}

NodeId Query::outer_items() const {
  NodeId id = tree_.first(tree_.root);
  while (tree_[id].is(NodeKind::kQuery) || tree_[id].is(NodeKind::kSetOperation))
    id = tree_[tree_.first(id)].is(NodeKind::kWith) ? tree_.second(id) : tree_.first(id);
  return tree_[id].is(NodeKind::kSelect) ? tree_.child(id, NodeKind::kItems) : kNoNode;
}

// Its alias, or the last name of the column that it is, perhaps cast.
NodeId Query::naming_token(NodeId item) const {
  if (tree_.second(item) != kNoNode)
    return tree_[tree_.second(item)].is(NodeKind::kName) ? tree_.second(item) : kNoNode;
  NodeId value = tree_.first(item);
  while (tree_[value].is(NodeKind::kCast)) value = tree_.first(value);
  return tree_[value].is(NodeKind::kColumn) || tree_[value].is(NodeKind::kField) ? tree_.last(value)
                                                                                 : kNoNode;
}

std::vector<Projection> Query::projections(std::string_view file_text) const {
  std::vector<Projection> items;
  for (const NodeId item : tree_.children(outer_items())) {
    const Tokens name = tokens_of(naming_token(item));
    const NodeId value = tree_.first(item);
    items.push_back({name.size() == 1 ? stored_name(name[0], dialect_) : "",
                     tree_[value].is(NodeKind::kCast) ? print_plainly(tokens_of(tree_.second(value))) : "",
                     tokens_of(item).empty() ? "" : comment_of(tokens_of(item), file_text)});
  }
  return items;
}

void Query::replace(Tokens tokens, std::string text) {
  edits_.push_back({index_of(tokens), index_of(tokens) + tokens.size(), std::move(text)});
}

void Query::name_subquery(NodeId table) {
  const Tokens inside = tokens_of(table);
  const bool is_bare = tree_[tree_.first(table)].is(NodeKind::kQuery) && tree_.second(table) == kNoNode;
  if (!is_bare || index_of(inside) < 2 || dialect_.has(sql::Feature::kNamesSubqueries)) return;
  const size_t opener = index_of(inside) - (is_bracketed(inside) ? 0 : 1);
  if (!tokens_[opener].is("(") || tokens_[opener - 1].is("(")) return;
  replace(Tokens(tokens_).subspan(skip(tokens_, opener), 0), cat(" AS _q_", edits_.size()));
}

void Query::name_columns() {
  if (!tree_.problems.empty()) return;
  const NodeId outer = outer_items();
  for (NodeId list = 1; list < tree_.nodes.size(); ++list) {
    if (tree_[list].is(NodeKind::kDerivedTable)) name_subquery(list);
    if (!tree_[list].is(NodeKind::kSelect)) continue;
    const NodeId items = tree_.child(list, NodeKind::kItems);
    size_t place = 0;
    for (const NodeId item : tree_.children(items)) {
      const sql::Node& value = tree_[tree_.first(item)];
      const Tokens name = tokens_of(naming_token(item));
      const Tokens end = tokens_of(item).last(0);
      const bool has_alias = tree_.second(item) != kNoNode;
      const bool changes_case = name.size() == 1 && dialect_.folding == sql::Folding::kNone &&
                                items == outer && to_lower(name[0].text) != name[0].text;
      if (has_alias && changes_case) {
        replace(name, to_lower(name[0].text));
      } else if (!has_alias && name.size() == 1 && (value.is(NodeKind::kCast) || changes_case)) {
        replace(end, cat(" AS ", changes_case ? to_lower(name[0].text) : name[0].text));
      } else if (!has_alias && name.empty() && items == outer && !value.is(NodeKind::kStar) &&
                 std::ranges::none_of(tokens_of(item), [](const Lexeme& token) {
                   return token.is("columns") || token.is("unnest");
                 })) {
        const bool is_literal = value.is(NodeKind::kNumber) || value.is(NodeKind::kString);
        replace(end, cat(" AS ", quote_name(is_literal ? content_of(tokens_of(item)) : cat("_col_", place),
                                            dialect_)));
      }
      ++place;
    }
  }
}

void Query::replace_tables(const std::function<std::optional<std::string>(const Strings&)>& rename) {
  std::vector<Strings> aliased;
  for (const NodeId table : stored_tables()) {
    const Tokens path = tokens_of(tree_.first(table));
    const Strings name = name_parts(path, dialect_);
    std::optional<std::string> text = rename(name);
    if (!text) continue;
    if (tree_.child(table, NodeKind::kAlias) == kNoNode) {
      const bool is_taken = std::ranges::any_of(
          aliased, [&](const Strings& other) { return other != name && other.back() == name.back(); });
      if (is_taken && !text->starts_with('(')) {
        replace(path, std::move(*text));
        continue;
      }
      append(*text, " AS ", quote_name(name.back(), dialect_));
      aliased.push_back(name);
    }
    replace(path, std::move(*text));
  }
  // shop.orders.id becomes orders.id.
  for (NodeId id = 1; id < tree_.nodes.size(); ++id) {
    const bool is_starred = tree_[id].is(NodeKind::kStar) && tree_[tree_.first(id)].is(NodeKind::kColumn);
    if (!is_starred && !tree_[id].is(NodeKind::kColumn)) continue;
    const Tokens path = tokens_of(is_starred ? tree_.first(id) : id);
    if (path.size() < (is_starred ? 3 : 5)) continue;
    const Tokens owner = path.first(path.size() - (is_starred ? 0 : 2));
    if (std::ranges::count(aliased, name_parts(owner, dialect_)) > 0) replace(owner, owner.back().text);
  }
}

Fragment Query::edited() const {
  std::vector<Edit> edits = edits_;
  std::ranges::stable_sort(edits, {}, &Edit::begin);
  Fragment out;
  auto copied = tokens_.begin();
  for (const Edit& edit : edits) {
    const auto begin = tokens_.begin() + static_cast<ptrdiff_t>(edit.begin);
    if (begin < copied) continue;
    out.insert(out.end(), copied, begin);
    copied = tokens_.begin() + static_cast<ptrdiff_t>(edit.end);
    const bool is_added = begin == copied;
    const sql::Span source = is_added ? out.back().source : span_of({begin, copied});
    splice(out, generate(edit.text, dialect_, source), is_added ? " " : begin->before);
  }
  out.insert(out.end(), copied, tokens_.end());
  return out;
}

}  // namespace plait::sqlmesh

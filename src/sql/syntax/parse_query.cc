#include <algorithm>
#include <utility>

#include "base/text.h"
#include "sql/syntax/parser.h"

namespace plait::sql {

bool Parser::starts_query(const Token* token) const {
  // Each parenthesis must hold a query and be followed by what only a query goes on with.
  for (size_t depth = 0; token->key == "("_w; ++token) {
    if (++depth > kDeepestNesting) return false;
    const Token* after = token + token->to_closer + 1;
    switch (token->to_closer == 0 ? ")"_w : after->key) {
      case ")"_w:
      case ";"_w:
      case "union"_w:
      case "intersect"_w:
      case "except"_w:
      case "minus"_w:
      case "order"_w:
      case "limit"_w:
      case "offset"_w:
      case "fetch"_w:
      case "|>"_w:
        break;
      case "inner"_w:
      case "left"_w:
      case "full"_w:
      case "outer"_w: {
        const Key word = after[after[1].key == "outer"_w ? 2 : 1].key;
        if (word != "union"_w && word != "intersect"_w && word != "except"_w) return false;
        break;
      }
      default:
        if (after->kind != TokenKind::kEnd) return false;
    }
  }
  const Token& next = token[1];
  switch (token->key) {
    case "select"_w:
    case "from"_w:
      return true;
    case "with"_w:
      return is_name(next);
    case "values"_w:
      return next.key == "("_w || (next.kind != TokenKind::kPunctuation &&
                                   next.kind != TokenKind::kOperator && !ends_expression(&next));
    case "table"_w:
      return is_name(next);
    case "pivot"_w:
    case "unpivot"_w:
    case "pivot_wider"_w:
    case "pivot_longer"_w:
    case "describe"_w:
    case "summarize"_w:
    case "show"_w:
      return has(Feature::kPivotStatements);
    default:
      return false;
  }
}

NodeId Parser::query(NodeId with) {
  const Level level(*this);
  Open result = open_around(kQuery, with);
  if (with == kNoNode && skip_inline_functions()) mark(result, kPartial);
  if (with == kNoNode && at("with")) add(result, with_clause());
  const NodeId clause = result.last;
  const bool starts_with_from = at("from");
  const NodeId body = set_operation(false);
  add(result, body);
  query_tail(result);
  if (at("|>") && has(Feature::kPipes)) {
    // The WITH holds for the whole pipe.
    const NodeId input = wrap(kQuery, body);
    const bool is_bare_from = starts_with_from && node(body).is(kSelect) && result.last == body;
    const NodeId piped = pipes(input, is_bare_from && tree_.count(body) == 2);
    result.last = clause;
    add(result, piped);
  }
  // Pipes, and the INSERTs that may follow a leading FROM.
  if (!at("|>") && !at("insert") && !(at("as") && at_[2].key == "|>"_w)) return close(result);
  const Open rest = open_around(kOpaque, close(result));
  skip_statement();
  return wrap(kQuery, close(rest));
}

// WITH FUNCTION f() ... SELECT. Calls to them are to unknown functions.
bool Parser::skip_inline_functions() {
  if (!at("with", "function") || !is_name(at_[2]) || at_[2].key == "as"_w) return false;
  do skip_group();
  while (!at_end() && !at("select") && !at("values") && !(at("with") && is_name(at_[1])));
  return true;
}

NodeId Parser::subquery() {
  const Token* opener = at_;
  const bool outer = std::exchange(colon_ends_expression_, false);
  expect("(");
  const bool was_opened = !failed();
  NodeId result =
      at("insert") || at("update") || at("delete") || at("merge") ? modification(kNoNode) : query();
  expect(")");
  if (failed() && was_opened && opener->to_closer > 0 && failed_at_ <= opener + opener->to_closer) {
    resume_at(opener + opener->to_closer + 1);
    result = wrap(kQuery, wrap(kError, result));
  }
  colon_ends_expression_ = outer;
  return result;
}

NodeId Parser::with_clause() {
  Open with = open(kWith);
  advance();
  if (!next_is("as") && eat("recursive")) mark(with, kRecursive);
  do add(with, cte());
  while (more_items());
  return close(with);
}

NodeId Parser::cte() {
  Open result = open_around(kCte, name());
  if (at("(") && !at_subquery()) add(result, name_list());
  if (eat("using", "key")) {
    // A key of plain names, or one with aggregates, which change the types.
    const bool aggregates =
        std::any_of(at_ + 1, after_group(), [](const Token& token) { return token.key == "("_w; });
    mark(result, aggregates ? kAll : kDistinct);
    Open keys = open(kItems);
    expect("(");
    do add(keys, item());
    while (more_items());
    expect(")");
    add(result, close(keys));
  }
  if (eat("max", "recursion")) {
    expect("level");
    advance();
  }
  if (!at("(")) expect("as");
  eat("not");
  eat("materialized");
  add(result, subquery());
  close(result);
  if (at("search") || at("cycle")) {
    while (!at_end() && !at("select") && !at(")") && !(at(",") && at_[2].key == "as"_w)) skip_group();
    mark(result, kPartial);
  }
  return result.id;
}

Key Parser::set_operator() const {
  const Token* token = at_;
  if (at("inner") || at("left") || at("full")) ++token;
  if (token->key == "outer"_w) ++token;
  if (token->key == "union"_w || token->key == "intersect"_w) return token->key;
  return (token->key == "except"_w || token->key == "minus"_w) && ends_expression(token) ? "except"_w : 0;
}

uint16_t Parser::set_modifiers(NodeId& names) {
  const uint16_t mode = eat("inner") ? kCommonColumns : eat("left") ? kFirstColumns : 0;
  const bool is_full = eat("full") || (mode == 0 && at("outer"));
  eat("outer");
  advance();
  uint16_t flags = eat("all") ? kAll : 0;
  if (!eat("distinct") && flags == 0 && has(Feature::kSetOperationModes))
    refuse("UNION, INTERSECT or EXCEPT without ALL or DISTINCT");
  const bool is_strict = eat("strict") || at("by", "name");
  if (!eat("by", "name") && !eat("corresponding")) return mode != 0 ? flags | kPartial : flags;
  flags |= kByName;
  if (eat("on") || eat("by")) names = name_list();
  if (names == kNoNode && mode == 0 && !has(Feature::kSetOperationModes) && is_strict) return flags;
  return flags | kPartial |
         (mode != 0 || is_full ? mode : uint16_t{is_strict ? kSameColumns : kCommonColumns});
}

// A run of one operator is one node. INTERSECT binds tighter than the others.
NodeId Parser::set_operation(bool intersections) {
  const auto branch = [&] { return intersections ? query_term() : set_operation(true); };
  NodeId left = branch();
  Open run{kNoNode};
  for (Key key = set_operator(); key != 0 && (key == "intersect"_w) == intersections; key = set_operator()) {
    NodeId names = kNoNode;
    const uint16_t flags = set_modifiers(names);
    if (run.id == kNoNode || node(run.id).key != key || node(run.id).flags != flags ||
        !equals_ignoring_case(tree_.text(names), tree_.text(node(run.last).next))) {
      run = open_around(kSetOperation, left, key);
      node(run.id).flags = flags;
    }
    add(run, branch());
    node(run.last).next = names;
    left = close(run);
  }
  return left;
}

NodeId Parser::query_term() {
  if (at("select", "transform") &&
      (at_[at_[2].to_closer + 3].key == "using"_w || at_[at_[2].to_closer + 3].key == "row"_w)) {
    return command(kOpaque);
  }
  if (at("select")) return select();
  if (at("(")) return subquery();
  if (at("values")) return values_query();
  if (at("with")) {
    if (has(Feature::kStrictTypes)) refuse("WITH here, without parentheses");
    return query();
  }
  if (at("from")) {
    if (!has(Feature::kFromFirst)) refuse("query that starts with FROM");
    return select();
  }
  if (at("table")) {
    Open result = open(kSelect);
    add(result, wrap(kItems, wrap(kItem, leaf(kStar))));
    add(result, wrap(kFrom, wrap(kTable, table_path())));
    return close(result);
  }
  if (!starts_query(at_)) {
    fail("a query");
    return leaf(kError);
  }
  if (!at("describe") && !at("summarize") && !at("show")) return pivot_statement();
  return command(kOpaque);
}

// VALUES may name its columns itself.
NodeId Parser::values_query() {
  const NodeId rows = values();
  const NodeId names = has(Feature::kKeywordsAsNames) || at("as") || next_is("(") ? table_alias() : kNoNode;
  if (names == kNoNode) return rows;
  Open table = open_around(kDerivedTable, wrap(kQuery, rows));
  add(table, names);
  Open select = open_around(kSelect, wrap(kFrom, close(table)));
  add(select, wrap(kItems, wrap(kItem, close(open(kStar)))));
  return close(select);
}

NodeId Parser::values() {
  Open result = open(kValues);
  advance();
  do {
    Open row = open(kRow);
    if (at("row", "(")) advance();
    const bool listed = at("(") && !at_subquery() && after_group()->kind != TokenKind::kOperator;
    if (listed || (at("(") && !has(Feature::kBareValues))) {
      advance();
      expressions(row);
      expect(")");
    } else {
      add(row, expression());
    }
    add(result, close(row));
  } while (at(",") &&
           (next_is("(") || has(Feature::kBareValues) || !is_name(at_[1]) || ends_expression(at_ + 1)) &&
           more_items());
  return close(result);
}

NodeId Parser::select() {
  Open result = open(kSelect);
  if (at("from")) {
    const NodeId from = from_clause();
    if (at("select")) {
      select_head(result);
    } else {
      add(result, wrap(kItems, wrap(kItem, close(open(kStar)))));
    }
    add(result, from);
  } else {
    select_head(result);
    if (eat("into")) {
      while (eat("temp") || eat("temporary") || eat("unlogged") || eat("table")) mark(result, kPartial);
      do {
        eat(":");
        eat("#");
        path();
      } while (eat(","));
      mark(result, kPartial);
    }
    if (at("from")) add(result, from_clause());
  }
  select_clauses(result);
  return close(result);
}

void Parser::select_head(Open& select) {
  advance();
  if (!next_is("(") && eat("with")) {
    advance();
    if (eat("options")) skip_group();
    mark(select, kPartial);
  }
  const auto top = [&] {
    if (!at("top") || at_[1].kind != TokenKind::kNumber) return;
    advance();
    add(select, wrap(kLimit, leaf(kNumber)));
  };
  top();
  if (eat("distinct")) {
    if (eat("on", "(")) {
      Open keys = open(kDistinctOn);
      expressions(keys);
      expect(")");
      add(select, close(keys));
    } else {
      mark(select, kDistinct);
    }
  } else {
    eat("all");
  }
  top();
  if (eat("as", "struct")) mark(select, kAsStruct);
  if (eat("as", "value")) mark(select, kAsValue);
  add(select, select_items());
  // Redshift's follows the whole list.
  if (eat("exclude")) {
    bare_names();
    mark(select, kPartial);
  }
}

NodeId Parser::select_items() {
  Open items = open(kItems);
  if (at_list_end() && has(Feature::kEmptySelect)) return close(items);
  do {
    const Token* start = at_;
    const bool was_sound = !failed();
    NodeId found = item();
    if (!at(",") && !at_list_end() && set_operator() == 0 && !at("exclude") && !at("|>") && !at("with")) {
      fail("a comma or FROM");
    }
    if (failed() && was_sound) {
      const Token* token = start;
      while (token->kind != TokenKind::kEnd && token->key != ")"_w && token->key != ";"_w &&
             (token < failed_at_ || (token->key != ","_w && token->key != "from"_w))) {
        token += token->to_closer + 1;
      }
      if (token->key != ","_w && token->key != "from"_w) break;
      resume_at(token);
      found = wrap(kItem, wrap(kError, found));
    }
    add(items, found);
  } while (tree_.problems.size() < kMostProblems && more_items());
  return close(items);
}

NodeId Parser::item() {
  Open result = open(kItem);
  const bool prefixed_alias =
      has(Feature::kPrefixAliases) && next_is(":") && (at_name() || at(TokenKind::kString));
  const NodeId prefix = prefixed_alias ? name() : kNoNode;
  if (prefixed_alias) advance();
  add(result, expression());
  if (!at("exclude") || (!next_is("(") && (!is_name(at_[1]) || ends_expression(at_ + 1))))
    add(result, prefixed_alias ? prefix : alias());
  return close(result);
}

NodeId Parser::condition(NodeKind kind) {
  Open clause = open(kind);
  advance();
  add(clause, expression());
  return close(clause);
}

void Parser::select_clauses(Open& select) {
  if (at("where")) add(select, condition(kWhere));
  for (Key word = at_->key; eat("start", "with") || eat("connect", "by"); word = at_->key) {
    const bool allows_cycles = eat("nocycle");
    add(select, wrap(kConnectBy, expression(), word));
    if (allows_cycles) mark({select.last}, kPartial);
  }
  if (at("where") && node(select.last).is(kConnectBy)) add(select, condition(kWhere));
  if (at("group", "by")) add(select, group_by());
  if (at("having")) add(select, condition(kHaving));
  while (true) {
    if (at("qualify")) {
      if (!has(Feature::kQualify)) refuse("QUALIFY");
      add(select, condition(kQualify));
    } else if (eat("using", "sample")) {
      add(select, sample());
    } else if (at("window")) {
      Open windows = open(kWindows);
      advance();
      do {
        add(windows, name());
        expect("as");
        add(windows, window());
      } while (eat(","));
      add(select, close(windows));
    } else {
      return;
    }
  }
}

NodeId Parser::group_by() {
  Open result = open(kGroupBy);
  advance();
  advance();
  eat("distinct");
  const bool all = eat("all") || eat("*");
  if (all && at_list_end()) {
    mark(result, kAll);
    return close(result);
  }
  do {
    add(result, grouping_element());
    if (at("grouping", "sets")) mark(result, kSetsAlone);
  } while (more_items() || at("grouping", "sets") || at("rollup", "(") || at("cube", "("));
  if (at("with", "rollup") || at("with", "cube")) {
    advance();
    const Open set = open(kGroupingSet, at_->key);
    node(set.id).first = std::exchange(node(result.id).first, set.id);
    advance();
  }
  return close(result);
}

NodeId Parser::grouping_element() {
  const Level level(*this);
  if (at("(", ")")) {
    const Open empty = open(kRow);
    skip_group();
    return close(empty);
  }
  if (!at("rollup", "(") && !at("cube", "(") && !at("grouping", "sets")) return expression();
  eat("grouping");
  Open set = open(kGroupingSet, at_->key);
  advance();
  expect("(");
  do add(set, grouping_element());
  while (more_items());
  expect(")");
  return close(set);
}

NodeId Parser::sort_keys(NodeKind kind) {
  Open keys = open(kind);
  do {
    Open key = open(kSortKey);
    if (at("all") && !next_is("(")) {
      advance();
      mark(keys, kAll);
    } else {
      add(key, expression());
    }
    if (eat("desc") || eat("descending")) {
      mark(key, kDescending);
    } else if (at("using") && (at_[1].kind == TokenKind::kOperator || next_is("operator"))) {
      advance();
      eat("operator");
      skip_group();
      mark(key, kPartial);
    } else if (!eat("asc")) {
      eat("ascending");
    }
    if (eat("nulls", "first")) mark(key, kNullsFirst);
    if (eat("nulls", "last")) mark(key, kNullsLast);
    add(keys, close(key));
  } while (more_items());
  return close(keys);
}

void Parser::query_tail(Open& query) {
  NodeId keys = eat("order", "by") ? sort_keys() : kNoNode;
  // These sort each partition, and one partition may hold every row.
  while (eat("cluster", "by") || eat("distribute", "by") || eat("sort", "by")) {
    keys = sort_keys();
    if (!has(Feature::kSortedPartitions)) mark(query, kPartial);
  }
  add(query, keys);
  limit(query);
  while (at("for") &&
         (next_is("update") || next_is("share") || next_is("no") || next_is("key") || next_is("read"))) {
    advance();
    while ((at(TokenKind::kWord) && !ends_expression(at_)) || at(",") || at(".") || at(TokenKind::kNumber))
      advance();
    limit(query);
  }
}

void Parser::limit(Open& query) {
  if (!at("limit") && !at("offset") && !at("fetch")) return;
  Open result = open(kLimit);
  while (true) {
    if (eat("limit")) {
      if (!eat("all")) add(result, expression());
      if (eat("%") || eat("percent")) mark(result, kPartial);
    } else if (eat("offset")) {
      add(result, wrap(kOffset, expression()));
      if (!eat("rows")) eat("row");
    } else if (eat("fetch")) {
      if (!eat("first")) eat("next");
      if (!at("row") && !at("rows")) add(result, expression());
      if (!eat("rows")) eat("row");
      if (eat("with", "ties")) mark(result, kPartial);
      eat("only");
    } else {
      return add(query, close(result));
    }
  }
}

}  // namespace plait::sql

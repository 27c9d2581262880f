#include "base/text.h"
#include "sql/syntax/parser.h"

// Tables and joins.
namespace plait::sql {

NodeId Parser::from_clause() {
  Open from = open(kFrom);
  advance();
  add(from, joined_tables(true));
  return close(from);
}

NodeId Parser::joined_tables(bool commas) {
  const NodeId first = table();
  Open joins{kNoNode};
  while (true) {
    NodeId step = kNoNode;
    if (commas && at(",")) {
      if (!more_items()) break;
      step = wrap(kJoined, table(), ","_w);
    } else if (at("lateral", "view")) {
      step = lateral_view();
    } else if (at_join()) {
      step = join();
    } else {
      break;
    }
    if (joins.id == kNoNode) joins = open_around(kJoin, first);
    add(joins, step);
  }
  return joins.id == kNoNode ? first : close(joins);
}

bool Parser::at_join() const {
  for (const Token* token = at_; token < at_ + 6; ++token) {
    switch (token->key) {
      case "join"_w:
        return true;
      case "natural"_w:
      case "inner"_w:
      case "cross"_w:
      case "left"_w:
      case "right"_w:
      case "full"_w:
      case "outer"_w:
      case "semi"_w:
      case "anti"_w:
      case "asof"_w:
      case "positional"_w:
        break;
      case "directed"_w:
        if (token != at_ || has(Feature::kDirectedJoins)) break;
        return false;
      default:
        return false;
    }
  }
  return false;
}

NodeId Parser::join() {
  const Level level(*this);
  Open result = open(kJoined, "inner"_w);
  for (; !at("join") && !at_end(); advance()) {
    if (at("natural")) {
      mark(result, kNatural);
    } else if (at("asof") || (at("semi") && node(result.id).key == "right"_w)) {
      mark(result, kPartial);
    } else if (!at("outer") && !at("directed")) {
      node(result.id).key = at_->key;
    }
  }
  advance();
  add(result, table());
  if (eat("approx", "nearest") || eat("exact", "nearest") || eat("nearest")) {
    if (!at("by")) advance();
    expect("by");
    advance();
    add(result, wrap(kOn, wrap(kIs, expression())));
    mark(result, kPartial);
  }
  if (eat("match_condition")) add(result, wrap(kOn, parenthesized()));
  const bool needs_condition = node(result.id).key != "cross"_w && node(result.id).key != "positional"_w &&
                               !node(result.id).has(kNatural);
  // In `a JOIN b JOIN c ON x ON y` the second join is inside the first.
  if (needs_condition && at_join() && has(Feature::kNestedJoins) && !node(result.last).is(kTableFunction)) {
    Open inner = open_around(kJoin, result.last);
    while (at_join()) add(inner, join());
    result.last = node(result.id).first = close(inner);
  }
  if (at("on") && !next_is("conflict")) {
    add(result, condition(kOn));
  } else if (eat("using")) {
    at("sample") ? resume_at(at_ - 1) : add(result, name_list(kUsing));
  }
  return close(result);
}

NodeId Parser::lateral_view() {
  advance();
  advance();
  const bool outer = eat("outer");
  Open function = open_around(kTableFunction, column_or_call());
  mark(function, kLateral);
  Open names = open(kAlias);
  if (at_name() && !ends_expression(at_) && !at_join()) add(names, name());
  if (eat("as") || (at_name() && !ends_expression(at_) && !at_join())) add(names, bare_names());
  add(function, close(names));
  return wrap(kJoined, close(function), outer ? "left"_w : "cross"_w);
}

NodeId Parser::table() {
  const Level level(*this);
  const bool prefixed_alias =
      has(Feature::kPrefixAliases) && next_is(":") && (at_name() || at(TokenKind::kString));
  const NodeId prefix = prefixed_alias ? wrap(kAlias, name()) : kNoNode;
  if (prefixed_alias) advance();
  Open result = reopen(table_primary());
  add(result, prefix);
  for (bool has_alias = prefixed_alias; true;) {
    const bool unpivots = at("unpivot") && (next_is("(") || next_is("include") || next_is("exclude"));
    if (at("pivot", "(") || unpivots) {
      result = reopen(unpivots ? unpivot(close(result)) : pivot(close(result)));
      has_alias = false;
    } else if (at("match_recognize", "(") && has(Feature::kListedSignatures)) {
      result = reopen(match_recognize(close(result)));
      has_alias = false;
    } else if (eat("match_recognize", "(")) {
      --at_;
      skip_group();
      result = open_around(kDerivedTable, wrap(kOpaque, close(result)));
      has_alias = false;
    } else if (!table_option(result)) {
      const NodeId names = has_alias ? kNoNode : table_alias();
      if (names == kNoNode) return close(result);
      add(result, names);
      has_alias = true;
    }
  }
}

NodeId Parser::table_primary() {
  const bool lateral = eat("lateral");
  NodeId result = kNoNode;
  if (at_subquery()) {
    result = wrap(kDerivedTable, subquery());
  } else if (eat("(")) {
    result = wrap(kDerivedTable, joined_tables(true));
    expect(")");
  } else if (at("values") && starts_query(at_)) {
    result = wrap(kDerivedTable, wrap(kQuery, values()));
  } else if (eat("table", "(")) {
    result =
        wrap(kTableFunction, at_subquery() || !starts_query(at_) ? expression() : wrap(kSubquery, query()));
    expect(")");
  } else if (eat("rows", "from")) {
    result = wrap(kTableFunction, opaque_group());
  } else if (at("unpivot") && is_name(at_[1])) {
    advance();
    result = wrap(kTableFunction, wrap(kOpaque, expression()));
  } else if (at(TokenKind::kString) || at(TokenKind::kParameter) || at("@") || at(":") || at("{")) {
    result = wrap(kDerivedTable, at("{") ? opaque_group() : file_name());
  } else {
    if ((at("only") || at("stream")) && is_name(at_[1]) && !ends_expression(at_ + 1)) advance();
    if (!at_name() && !at("#")) fail("a table");
    const bool may_be_keyword = has(Feature::kKeywordsAsNames) && at("join");
    if (ends_expression(at_) && !next_is(".") && !may_be_keyword) fail("a table");
    const NodeId table_name = table_path();
    result = at("(") ? wrap(kTableFunction, call(table_name)) : wrap(kTable, table_name);
    if (node(result).is(kTable) && at("["))
      result = wrap(kTableFunction, wrap(kOpaque, postfixed(table_name)));
  }
  if (lateral) node(result).flags |= kLateral;
  return result;
}

// A file, a stage or a variable.
NodeId Parser::file_name() {
  const Open file = open(kOpaque);
  do advance();
  while (touches_previous() && !at(",") && !at(")") && !at(";") && !at("("));
  if (at("(") && at_[2].key == "=>"_w) skip_group();
  return close(file);
}

// IDENTIFIER('a.b'), or the same of a variable that was set to a string. The names lie within that string.
NodeId Parser::identified_table() {
  if (!has(Feature::kPositionalColumns) || !at("identifier", "(") || at_[3].key != ")"_w) return kNoNode;
  Span literal{at_[2].begin, at_[2].end};
  const auto text_at = [&](Span span) { return tree_.source.substr(span.begin, span.end - span.begin); };
  for (const auto& [name, value] : variables_) {
    if (at_[2].kind == TokenKind::kParameter && name == key_of(text_at({at_[2].begin + 1, at_[2].end})))
      literal = value;
  }
  const std::string_view text = text_at(literal);
  if (text.size() < 3 || text[0] != '\'' || text.find_first_of("'\\", 1) != text.size() - 1) return kNoNode;
  const std::vector<Token> parts = tokenize(text.substr(1, text.size() - 2), dialect_);
  const size_t count = parts.size() - kEndTokens;
  for (size_t i = 0; i <= count; i += 2) {
    if (!is_name(parts[i]) || (i + 1 < count && parts[i + 1].key != "."_w)) return kNoNode;
  }
  Open result = open(kPath);
  for (size_t i = 0; i < count; i += 2) {
    const NodeId part = open(kName).id;
    const bool is_quoted = parts[i].kind == TokenKind::kQuotedName;
    node(part).span = {literal.begin + 1 + parts[i].begin, literal.begin + 1 + parts[i].end};
    node(part).key = key_of(replace_all(tree_.text(part), "\"", ""));
    node(part).flags = is_quoted ? kQuoted : 0;
    add(result, part);
  }
  advance();
  skip_group();
  return close(result);
}

NodeId Parser::table_path() {
  if (const NodeId named = identified_table()) return named;
  Open result = open(kPath);
  eat("#");
  do {
    if (at(".")) continue;  // database..table
    const NodeId part = at(TokenKind::kParameter) || at(TokenKind::kNumber) || at("*") ? leaf(kName) : name();
    add(result, part);
    if (!has(Feature::kDashedTableNames) && !has(Feature::kVersionedTableNames)) continue;
    // my-project.events_*
    while (touches_previous() && (at("-") || at("*") || at("@") || at(TokenKind::kNumber) ||
                                  at(TokenKind::kWord) || at(TokenKind::kParameter))) {
      advance();
      close({part});
      node(part).key = key_of(tree_.text(part));
    }
  } while (eat("."));
  if (has(Feature::kInheritedTables)) eat("*");
  return close(result);
}

NodeId Parser::table_alias() {
  if (!eat("as") && !(at("(") && is_name(at_[1]) && !at_subquery() && has(Feature::kKeywordsAsNames))) {
    if (!at_name() || ends_expression(at_) || at_join() || set_operator() != 0) return kNoNode;
    if (at("set") && is_name(at_[1]) && !ends_expression(at_ + 1)) return kNoNode;
    if (at("match_condition", "(") || at("default", "values") || at("insert")) return kNoNode;
    if (has(Feature::kNearestJoins) &&
        (at("in") || at("approx", "nearest") || at("exact", "nearest") || at("nearest", "by") ||
         (at("nearest") && at_[1].kind == TokenKind::kNumber)))
      return kNoNode;
  }
  Open result = open(kAlias);
  if (!at("(")) add(result, name());
  if (at("(") && !at_subquery()) add(result, name_list());
  return close(result);
}

// What may follow a table, before or after its alias.
bool Parser::table_option(Open& table) {
  if (at("with", "ordinality") || at("with", "offset")) {
    advance();
    Open position = open(kOrdinality, at_->key);
    advance();
    if (node(position.id).key == "offset"_w && !at_join()) add(position, alias());
    add(table, close(position));
  } else if (at("tablesample") || (at("sample") && (next_is("(") || (is_name(at_[1]) && at_[2].key == "("_w &&
                                                                     !ends_expression(at_ + 1))))) {
    advance();
    add(table, sample());
  } else if ((at("at") || at("before") || at("changes") || at("with") || at("options")) && next_is("(")) {
    advance();
    skip_group();
    if (at("end", "(")) {
      advance();
      skip_group();
    }
    mark(table, kPartial);
  } else if (at("at") && is_name(at_[1]) && has(Feature::kUnnestAt)) {
    advance();
    add(table, wrap(kOrdinality, name(), "offset"_w));
  } else if (at("for", "system") && at_[4].key == "of"_w) {
    at_ += 5;
    expression();
    mark(table, kPartial);
  } else if (const size_t skip = at("for") ? 1 : 0;
             (at_[skip].key == "system_time"_w || at_[skip].key == "timestamp"_w ||
              at_[skip].key == "version"_w || at_[skip].key == "system_version"_w) &&
             at_[skip + 1].key == "as"_w && at_[skip + 2].key == "of"_w) {
    at_ += skip + 3;
    expression();
    mark(table, kPartial);
  } else {
    return false;
  }
  return true;
}

NodeId Parser::sample() {
  const Open result = open(kSample);
  if (at(TokenKind::kWord)) advance();
  if (at(TokenKind::kNumber) || at(TokenKind::kParameter)) advance();
  while (at("(") || at("%") || at("percent") || at("rows") || at("repeatable") || at("seed")) skip_group();
  return close(result);
}

NodeId Parser::pivot_values() {
  Open list = open(kItems);
  expect("(");
  if (at("any") || starts_query(at_)) {
    const Open dynamic = open(kOpaque);
    while (!at(")") && !at_end()) skip_group();
    add(list, wrap(kItem, close(dynamic)));
  } else {
    do {
      Open value = open_around(kItem, expression());
      const bool literal_alias = at("as") && at_[1].kind == TokenKind::kNumber;
      if (literal_alias) advance();
      add(value, literal_alias ? leaf(kName) : at(TokenKind::kString) ? name() : alias());
      add(list, close(value));
    } while (more_items());
  }
  expect(")");
  return close(list);
}

NodeId Parser::pivot(NodeId input) {
  Open result = open_around(kPivot, input);
  advance();
  advance();
  Open aggregates = open(kItems);
  do add(aggregates, item());
  while (more_items());
  add(result, close(aggregates));
  expect("for");
  do {
    Open key = open_around(kPivotFor, expression(kLikePower));
    if (eat(",")) {
      add(result, close(key));
      continue;
    }
    expect("in");
    at("(") ? add(key, pivot_values()) : advance();
    add(result, close(key));
  } while (!at(")") && !at_end() && !at("group") && !at("default"));
  if (eat("default", "on")) {
    expect("null");
    add(result, wrap(kElse, expression()));
  }
  if (at("group", "by")) add(result, group_by());
  expect(")");
  return close(result);
}

NodeId Parser::unpivot(NodeId input) {
  Open result = open_around(kUnpivot, input);
  advance();
  if (eat("include", "nulls")) mark(result, kAll);
  eat("exclude", "nulls");
  expect("(");
  add(result, at("(") ? name_list() : wrap(kNames, name()));
  expect("for");
  add(result, name());
  expect("in");
  add(result, pivot_values());
  expect(")");
  return close(result);
}

// DuckDB's PIVOT t ON ... and UNPIVOT t ON ..., as SELECT * from the standard form.
NodeId Parser::pivot_statement() {
  Open select = open(kSelect);
  const bool widens = at("pivot") || at("pivot_wider");
  add(select, wrap(kItems, wrap(kItem, leaf(kStar))));
  Open result = open_around(widens ? kPivot : kUnpivot, joined_tables(false));
  Open items = open(kItems);
  if (widens) {
    add(result, items.id);
    for (bool more = eat("on"); more; more = more_items()) {
      Open key = open_around(kPivotFor, expression(kLikePower));
      if (eat("in")) at("(") ? add(key, pivot_values()) : advance();
      add(result, close(key));
    }
    for (bool more = eat("using"); more; more = more_items()) add(items, item());
    if (at("group", "by")) add(result, group_by());
  } else {
    for (bool more = eat("on"); more; more = more_items()) add(items, item());
    if (eat("into", "name")) {
      const NodeId label = name();
      if (!eat("values")) expect("value");
      add(result, bare_names());
      add(result, label);
    }
    add(result, items.id);
  }
  add(select, wrap(kFrom, close(result)));
  return close(select);
}

}  // namespace plait::sql

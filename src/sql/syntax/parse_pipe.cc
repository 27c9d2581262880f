#include <algorithm>
#include <utility>

#include "sql/syntax/parser.h"

// Pipe syntax, read as the nested SELECTs that it stands for. A pipe that those cannot say is opaque.
namespace plait::sql {

// The SELECT that the operators so far have filled, in the order of its clauses, or else a whole query.
struct Parser::Pipe {
  NodeId query = kNoNode;
  NodeId table = kNoNode;
  NodeId where = kNoNode;
  NodeId items = kNoNode;
  NodeId last_clause = kNoNode;
  uint16_t flags = 0;
  std::vector<Key> hidden_names;  // Of the tables that are now inside a subquery.

  bool is_plain() const {
    return query == kNoNode && items == kNoNode && last_clause == kNoNode && flags == 0;
  }
};

NodeId Parser::pipes(NodeId input, bool is_bare_from) {
  Pipe pipe{input};
  if (is_bare_from) pipe = {.table = tree_.first(tree_.child(tree_.first(input), kFrom))};
  const Span start = node(input).span;
  bool is_understood = true;
  for (size_t count = 0; is_understood && eat("|>"); ++count) {
    const Token* first = at_;
    is_understood =
        count < kDeepestNesting && pipe_operator(pipe) && (at("|>") || at(")") || at(";") || at_end());
    for (const Token* token = first; is_understood && token < at_ && !failed(); ++token) {
      is_understood = token[1].key != "."_w || std::ranges::count(pipe.hidden_names, token->key) == 0;
    }
  }
  if (is_understood) return pipe_query(pipe);
  const Open rest = open(kOpaque);
  node(rest.id).span = start;
  skip_statement();
  return close(rest);
}

NodeId Parser::pipe_query(Pipe& pipe) {
  if (pipe.query != kNoNode) return pipe.query;
  const Span span = {node(pipe.table).span.begin, previous_end_};
  Open select = open(kSelect);
  node(select.id).flags = pipe.flags;
  node(select.id).span = span;
  add(select, pipe.items != kNoNode ? pipe.items : wrap(kItems, wrap(kItem, close(open(kStar)))));
  add(select, wrap(kFrom, pipe.table));
  add(select, pipe.where);
  add(select, pipe.last_clause);
  return pipe.query = wrap(kQuery, select.id);
}

// Makes all that came before the table of a new SELECT.
void Parser::nest_pipe(Pipe& pipe) {
  std::vector<Key> names = std::move(pipe.hidden_names);
  for (std::vector<NodeId> tables = {pipe.table}; !tables.empty();) {
    const NodeId table = tables.back();
    tables.pop_back();
    if (node(table).is(kJoin) || node(table).is(kJoined)) {
      for (const NodeId part : tree_.children(table)) tables.push_back(part);
    } else if (const NodeId alias = tree_.child(table, kAlias); alias != kNoNode || node(table).is(kTable)) {
      names.push_back(node(tree_.last(alias != kNoNode ? alias : tree_.first(table))).key);
    }
  }
  pipe = {.table = wrap(kDerivedTable, pipe_query(pipe)), .hidden_names = std::move(names)};
}

bool Parser::pipe_operator(Pipe& pipe) {
  const bool is_ordered = tree_.child(pipe.query, kOrderBy) != kNoNode;
  const bool is_limited = tree_.child(pipe.query, kLimit) != kNoNode;
  if (at("order", "by") || at("limit")) {
    if (is_limited && is_ordered && at("limit")) return false;
    if (is_limited || (is_ordered && at("order"))) nest_pipe(pipe);
    // The names are those of the result, which a SELECT's own ORDER BY looks at first.
    Open query = reopen(pipe_query(pipe));
    at("limit") ? limit(query) : (eat("order", "by"), add(query, sort_keys()));
    close(query);
    return true;
  }
  if (set_operator() != 0) {
    pipe_set_operation(pipe);
    return true;
  }
  const Key operation = at_->key;
  const bool wants_tables_only =
      at_join() || at("where") || at("as") || at("pivot") || at("unpivot") || at("match_recognize");
  if (!pipe.is_plain() || (wants_tables_only && pipe.where != kNoNode)) nest_pipe(pipe);
  if (at_join()) {
    Open joins = node(pipe.table).is(kJoin) ? reopen(pipe.table) : open_around(kJoin, pipe.table);
    add(joins, join());
    pipe.table = close(joins);
    return true;
  }
  switch (operation) {
    case "where"_w: {
      const size_t first = tree_.nodes.size();
      const NodeId clause = condition(kWhere);
      const bool has_window = std::any_of(tree_.nodes.begin() + static_cast<ptrdiff_t>(first),
                                          tree_.nodes.end(), [](const Node& each) { return each.is(kOver); });
      if (has_window) node(clause).kind = kQualify;
      (has_window ? pipe.last_clause : pipe.where) = clause;
      return true;
    }
    case "distinct"_w:
      advance();
      pipe.flags = kDistinct;
      return true;
    case "aggregate"_w:
      return pipe_aggregate(pipe);
    case "match_recognize"_w:
    case "pivot"_w:
    case "unpivot"_w: {
      if (node(pipe.table).is(kJoin)) nest_pipe(pipe);
      Open table = reopen(operation == "pivot"_w     ? pivot(pipe.table)
                          : operation == "unpivot"_w ? unpivot(pipe.table)
                                                     : match_recognize(pipe.table));
      add(table, table_alias());
      pipe.table = close(table);
      return true;
    }
    case "as"_w: {
      if (!node(pipe.table).is(kDerivedTable) || tree_.child(pipe.table, kAlias) != kNoNode) nest_pipe(pipe);
      Open table = reopen(pipe.table);
      add(table, table_alias());
      pipe.hidden_names.clear();
      break;
    }
    case "select"_w: {
      Open select = open(kSelect);
      select_head(select);
      pipe.items = tree_.child(select.id, kItems);
      pipe.flags = node(select.id).flags;
      break;
    }
    case "extend"_w:
    case "window"_w:
    case "set"_w:
    case "drop"_w:
    case "rename"_w:
      pipe_star(pipe, operation);
      break;
    default:
      return false;
  }
  if (at("window") && pipe.items != kNoNode) {
    Open holder = open(kSelect);
    select_clauses(holder);
    pipe.last_clause = tree_.first(holder.id);
  }
  // These keep the order of their input, which a subquery does not promise.
  return !is_ordered;
}

void Parser::pipe_star(Pipe& pipe, Key operation) {
  Open star = open(kStar);
  advance();
  pipe.items = wrap(kItems, wrap(kItem, star.id));
  if (operation == "extend"_w || operation == "window"_w) {
    const NodeId added = tree_.first(select_items());
    node(tree_.first(pipe.items)).next = added;
    return;
  }
  Open changes = open(operation == "set"_w ? kReplace : operation == "drop"_w ? kExclude : kRename);
  do {
    if (operation != "set"_w) {
      add(changes, operation == "drop"_w ? path(kColumn) : item());
      continue;
    }
    const NodeId column = name();
    expect("=");
    Open change = open_around(kItem, expression());
    add(change, column);
    add(changes, close(change));
  } while (!at("|>") && more_items() && !at("|>"));
  add(star, close(changes));
}

// The keys come first in the result, and first in its order. What is both selected and sorted is read twice.
bool Parser::pipe_aggregate(Pipe& pipe) {
  advance();
  struct List {
    std::vector<NodeId> items, sort_keys;
  };
  const auto read = [&](bool is_sorted) {
    List list;
    while (!at("group") && !at("|>") && !at(")") && !at(";") && !at_end()) {
      const Token* start = at_;
      Open value = open_around(kItem, expression());
      if (!at("asc") && !at("desc") && !at("nulls")) add(value, alias());
      list.items.push_back(close(value));
      const Token* end = at_;
      if (!failed() && (is_sorted || at("asc") || at("desc"))) {
        const bool has_alias = tree_.second(list.items.back()) != kNoNode;
        resume_at(has_alias ? end - 1 : start);
        Open key = open_around(kSortKey, expression());
        if (!eat("asc") && eat("desc")) mark(key, kDescending);
        if (eat("nulls", "first")) mark(key, kNullsFirst);
        if (eat("nulls", "last")) mark(key, kNullsLast);
        list.sort_keys.push_back(close(key));
      }
      if (!eat(",")) break;
    }
    return list;
  };
  const List aggregates = read(false);
  List keys;
  if (eat("group")) {
    const bool is_sorted = eat("and", "order");
    expect("by");
    if (at("rollup") || at("cube") || at("grouping") || at("(", ")")) return false;
    keys = read(is_sorted);
    const Open groups = open(kGroupBy);
    mark(groups, kAll);
    pipe.last_clause = groups.id;
  }
  Open items = open(kItems);
  Open order = open(kOrderBy);
  for (const List* list : {&std::as_const(keys), &aggregates}) {
    for (const NodeId each : list->items) add(items, each);
    for (const NodeId each : list->sort_keys) add(order, each);
  }
  pipe.items = items.id;
  Open query = reopen(pipe_query(pipe));
  if (order.last != kNoNode) add(query, order.id);
  // GROUP BY ALL leaves a constant out.
  return items.last != kNoNode && std::ranges::none_of(keys.items, [&](NodeId key) {
           return node(tree_.first(key)).kind >= kNumber && node(tree_.first(key)).kind <= kNull;
         });
}

void Parser::pipe_set_operation(Pipe& pipe) {
  Open operation = open_around(kSetOperation, pipe_query(pipe), set_operator());
  NodeId names = kNoNode;
  const uint16_t flags = set_modifiers(names);
  node(operation.id).flags = flags;
  do add(operation, subquery());
  while (eat(",") && at("("));
  add(operation, names);
  pipe = {wrap(kQuery, close(operation))};
}

}  // namespace plait::sql

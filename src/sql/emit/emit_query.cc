#include <algorithm>
#include <utility>

#include "sql/emit/own_offsets.h"

// Queries, their CTEs and columns, and VALUES.
namespace plait::sql {

void spell_out_stars(Query& query) {
  for (Item& item : query.items) {
    item.star.clear();
    item.in_star = item.in_open_star;
  }
}

Query Emitter::query(NodeId node, Naming naming) {
  if (!tree_[node].is(kQuery)) return query_body(node, naming, kNoNode);
  if (tree_[node].has(kPartial)) refuse_text(node);
  NodeId body = tree_.first(node);
  std::string with;
  if (tree_[body].is(kWith)) {
    with = with_clause(body);
    append(with, comments_.take_between(tree_[body].span.end, tree_[tree_[body].next].span.begin));
    body = tree_[body].next;
  }
  Query result = query_body(body, naming, tree_.child(node, kOrderBy));
  const NodeId bound = tree_.child(node, kLimit);
  if (bound != kNoNode && tree_[body].is(kQuery) && contains(result.tail, "LIMIT")) wrap(result);
  if (!with.empty() && !result.with.empty()) {
    result.whole = cat("SELECT * FROM ", indented_in_parentheses(print(result)), " AS _q");
    result.with.clear();
    result.tail.clear();
  }
  if (bound != kNoNode) result.tail += limit(bound);
  result.with.insert(0, with);
  return result;
}

Query Emitter::query_body(NodeId node, Naming naming, NodeId order) {
  Query result;
  if (depth_ > kDeepestNesting) return {.whole = refuse_text(node, "it is nested too deeply").text};
  ++depth_;
  naming.keeps_offsets =
      naming.keeps_offsets && may_carry_offsets() && (tree_[node].is(kSelect) || tree_[node].is(kQuery));
  switch (tree_[node].kind) {
    case kSelect:
      result = select(node, naming, std::exchange(order, kNoNode));
      break;
    case kQuery:
      result = query(node, naming);
      break;
    case kSetOperation:
      result = set_operation(node, naming);
      break;
    case kValues:
      result = values(node, naming);
      break;
    default:
      result.whole = refuse_text(node).text;
  }
  if (order != kNoNode) order_result(result, node, order);
  --depth_;
  return result;
}

std::string Emitter::with_clause(NodeId with) {
  std::string text;
  bool is_recursive = false;
  for (const NodeId node : tree_.children(with))
    is_recursive = is_recursive || recursive_ctes_.contains(node);
  uint32_t end = tree_[with].span.begin;
  for (const NodeId node : tree_.children(with)) {
    if (tree_[node].flags != 0) refuse_text(node);
    const std::string comments = comments_.take_between(end, tree_[tree_.last(node)].span.begin);
    end = tree_[node].span.end;
    const std::string name = written_identifier(tree_, tree_.first(node), step_);
    const bool recurs = recursive_ctes_.contains(node);
    const Query body = query(tree_.last(node), {.names = tree_.child(node, kNames),
                                                .recursive_cte = recurs ? node : kNoNode,
                                                .keeps_offsets = true});
    Strings labels;
    for (const Item& item : body.items) labels.push_back(item.label);
    const std::string within = comments_.take_between(tree_[node].span.begin, end);
    append(text, text.empty() ? "" : ",", text.empty() && comments.empty() ? " " : kLine, comments, name,
           is_recursive && !body.is_open() && target_has("cte_columns"_w) ? cat('(', join(labels, ", "), ')')
                                                                          : "",
           " AS ", indented_in_parentheses(within + print(body)));
    ctes_[node] = {name, body.items};
  }
  return cat(is_recursive ? "WITH RECURSIVE" : "WITH", text, kLine);
}

std::string Emitter::limit(NodeId node) {
  if (tree_[node].has(kPartial)) refuse_text(node);
  std::string count;
  std::string offset;
  for (const NodeId part : tree_.children(node)) {
    const bool is_offset = tree_[part].is(kOffset);
    const Sql value = expression(is_offset ? tree_.first(part) : part);
    const bool is_none =
        value.constant == Constant::kNull || (value.is_string_literal() && value.value.empty());
    if (is_none && step_.from.has(Feature::kListedSignatures))
      reject(part, "A LIMIT or OFFSET cannot be NULL.");
    if (!is_none) (is_offset ? offset : count) = cat(kLine, is_offset ? "OFFSET " : "LIMIT ", value.text);
  }
  const bool fetches = contains(to_lower(tree_.text(node)), "fetch");
  if (count.empty() && fetches) count = cat(kLine, "LIMIT 1");
  if (count.empty() && !offset.empty() && target_has("offset_needs_limit"_w))
    count = cat(kLine, "LIMIT ", INT32_MAX);
  return target_has("offset_first"_w) ? offset + count : count + offset;
}

// `columns` are those that the rows are put into.
Query Emitter::values(NodeId node, Naming naming, const Fragments* columns) {
  Block block{block_};
  block_ = &block;
  const Relation& relation = relation_of(node);
  std::vector<Fragments> cells(tree_.count(tree_.first(node)));
  for (const NodeId row : tree_.children(node)) {
    size_t index = 0;
    for (const NodeId value : tree_.children(row)) {
      if (index < cells.size()) cells[index++].push_back(expression(value));
    }
  }
  block_ = block.parent;
  Query result;
  if (relation.fields.size() != cells.size()) return {.whole = refuse_text(node).text};
  for (size_t i = 0; i < cells.size(); ++i) {
    if (columns != nullptr && i < columns->size()) {
      for (Sql& cell : cells[i]) cell = assigned(std::move(cell), (*columns)[i], node);
    } else {
      unify(cells[i], relation.fields[i].type, node);
      // One row with the column's type is enough to give it to the other literals.
      cells[i][0] = settle(std::move(cells[i][0]), node);
    }
    result.items.push_back({cells[i][0], std::string(relation.fields[i].name)});
    for (const Sql& cell : cells[i]) result.items.back().value.holds |= cell.holds;
  }
  naming.is_result = false;
  label_items(result, relation, naming);
  const bool has_values = target_has("values"_w) || columns != nullptr;
  for (size_t row = 0; row < cells[0].size(); ++row) {
    Strings texts;
    for (size_t i = 0; i < cells.size(); ++i)
      texts.push_back(has_values || row > 0 ? cells[i][row].text
                                            : cat(cells[i][row].text, " AS ", result.items[i].label));
    has_values ? append(result.whole, row == 0 ? "VALUES" : ",", kIndent, kLine, '(', join(texts, ", "), ')',
                        kOutdent)
               : append(result.whole, row == 0 ? "" : cat(kLine, "UNION ALL "), "SELECT ", join(texts, ", "));
  }
  return result;
}

void Emitter::label_items(Query& query, const Relation& relation, Naming naming) {
  if (naming.names != kNoNode && query.is_open())
    needs_schema(naming.names, "A list of column names for a *");
  NodeId given = tree_.first(naming.names);
  std::unordered_set<Key> taken;
  bool is_renamed = false;
  for (size_t i = 0; i < query.items.size(); ++i) {
    Item& item = query.items[i];
    if (!naming.keeps_offsets && has_own_offset(item.value) && item.value.origin->back().lambda != kNoNode)
      lost_.offsets.insert(kNoNode);
    const bool is_guess =
        given == kNoNode && (i >= relation.fields.size() || relation.fields[i].name_is_guess ||
                             item.name.empty() || item.name == "?column?");
    if (given != kNoNode)
      item.name = spelled_name(tree_, std::exchange(given, tree_[given].next), step_.from);
    std::string name = !is_guess ? item.name : cat("_c", i + 1);
    for (size_t number = 1; !naming.is_result && !taken.insert(key_of(name)).second; ++number)
      name = cat(is_guess ? "_c" : item.name, '_', number);
    item.label = is_guess ? (naming.is_result ? "" : name) : identifier(name, step_);
    const bool is_column = item.value.constant == Constant::kNone && !item.value.value.empty();
    // Where the source's name is how the column was written, the target needs no other.
    if (is_column && step_.to.has(Feature::kCaseSensitive) && !item.value.type.known() &&
        equals_ignoring_case(item.value.value, item.name) && name == item.name)
      item.label = item.value.value;
    is_renamed = is_renamed || (item.in_star && !item.in_open_star && item.label != item.value.value);
  }
  if (is_renamed) spell_out_stars(query);
}

// Makes it a SELECT of its own columns.
void Emitter::wrap(Query& query) {
  Query outer;
  std::unordered_set<Key> taken;
  for (Item& item : query.items) {
    const std::string wanted = item.label;
    if (item.label.empty() || !taken.insert(key_of(item.label)).second) {
      if (!query.whole.empty() && !target_has("alias_columns"_w))
        refuse(plan_.result_query, "A set operation whose columns lack names of their own");
      item.label = cat("_c", outer.items.size() + 1);
      spell_out_stars(query);
    }
    const Sql& value = item.value;
    outer.items.push_back({{.text = item.label,
                            .type = value.type,
                            .held = value.held,
                            .holds = static_cast<uint8_t>(kHoldsColumn | (value.holds & kHoldsRefusal)),
                            .value = item.label},
                           item.name,
                           wanted});
    outer.items.back().in_star = outer.items.back().in_open_star = query.is_open();
  }
  if (query.is_open()) outer.open_stars.emplace_back(0, "*");
  outer.with = std::exchange(query.with, "");
  Strings labels;
  for (const Item& item : query.items) labels.push_back(item.label);
  const bool lists_labels = !query.whole.empty() && !query.is_open() && target_has("alias_columns"_w);
  const std::string inner = query.whole.starts_with("VALUES") ? query.whole + query.tail : print(query);
  outer.clauses = cat(kLine, "FROM ", indented_in_parentheses(inner), " AS _q",
                      lists_labels ? cat('(', join(labels, ", "), ')') : "");
  query = std::move(outer);
}

void Emitter::change_items(Query& query, const std::function<Sql(Sql, size_t)>& change) {
  Fragments changed;
  bool differs = false;
  for (const Item& item : query.items) {
    changed.push_back(change(item.value, changed.size()));
    differs = differs || changed.back().text != item.value.text;
  }
  if (differs && (query.items_decide_rows || !query.whole.empty())) {
    wrap(query);
    return change_items(query, change);
  }
  if (differs) spell_out_stars(query);
  for (size_t i = 0; i < changed.size(); ++i) query.items[i].value = std::move(changed[i]);
}

// ORDER BY after something other than a SELECT.
void Emitter::order_result(Query& query, NodeId body, NodeId order) {
  const auto keys_now = [&] {
    Block block{block_, kNoNode, &relation_of(body), &query.items, Clause::kOrderBy};
    block_ = &block;
    Table& table = tables_[kNoNode] = {&block, "_q", {}, {}, query.is_open()};
    add_columns(table, query.items);
    std::vector<SortKey> keys = sort_keys(order, true);
    block_ = block.parent;
    tables_.erase(kNoNode);
    return keys;
  };
  std::vector<SortKey> keys = keys_now();
  const auto is_plain = [&](const SortKey& key) {
    return (key.item && !key.needs_expression) || query.is_open();
  };
  if (!query.tail.empty() || query.whole.starts_with("VALUES") || !std::ranges::all_of(keys, is_plain)) {
    wrap(query);
    keys = keys_now();
  }
  query.tail = cat(kLine, "ORDER BY ", sort_text(keys, &query));
  query.items_decide_rows = true;
}

std::string Emitter::print(const Query& query) {
  if (query.whole.starts_with("VALUES")) {
    Query named = query;
    wrap(named);
    return print(named);
  }
  if (!query.whole.empty()) return cat(query.with, query.whole, query.tail);
  std::vector<Item> lines;
  auto open = query.open_stars.begin();
  for (size_t i = 0; i <= query.items.size(); ++i) {
    for (; open != query.open_stars.end() && open->first == i; ++open)
      lines.push_back({.value = {open->second}});
    if (i == query.items.size() || (query.items[i].in_star && query.items[i].star.empty())) continue;
    const Item& item = query.items[i];
    const bool is_named_so = item.value.constant == Constant::kNone && item.label == item.value.value;
    lines.push_back(
        {.value = {item.in_star                        ? item.star
                   : item.label.empty() || is_named_so ? item.value.text
                                                       : cat(item.value.text, " AS ", item.label)},
         .comment_before = item.comment_before,
         .comment_after = item.comment_after});
  }
  const bool is_short =
      lines.size() == 1 && lines[0].comment_before.empty() && lines[0].comment_after.empty();
  std::string text = cat(query.with, query.head, is_short ? "" : kIndent);
  for (const Item& line : lines)
    append(text, is_short ? " " : kLine, line.comment_before, line.value.text,
           &line == &lines.back() ? "" : ",", line.comment_after);
  append(text, is_short ? "" : kOutdent, query.clauses, query.tail);
  // What follows must not become part of a comment.
  if (query.clauses.empty() && query.tail.empty() && !lines.empty() && !lines.back().comment_after.empty())
    text += kLine;
  return text;
}

}  // namespace plait::sql

#include <algorithm>

#include "sql/emit/emitter.h"
#include "sql/emit/table_options.h"

// PIVOT and UNPIVOT, as plain subqueries.
namespace plait::sql {

std::string Emitter::pivoted_table(NodeId node) {
  const Relation& relation = relation_of(node);
  Query query;
  Block block{block_, kNoNode, &relation};
  block.qualifies = tree_[node].is(kUnpivot);
  block_ = &block;
  query.clauses = cat(kLine, "FROM ", from_table(tree_.first(node)));
  block.clause = Clause::kItems;
  const size_t problems = problems_.size();
  if (block.is_open) {
    needs_schema(node, tree_[node].is(kPivot) ? "PIVOT" : "UNPIVOT");
  } else if (relation.open()) {
    const std::string text = open_pivot(node, query);
    block_ = block.parent;
    Table& table = add_table(node, "");
    add_columns(table, query.items);
    return cat(indented_in_parentheses(text), " AS ", table.alias);
  } else {
    for (const Field& kept : relation_of(tree_.child(node, kItems)).fields)
      query.items.push_back({value_at(kept.place, node)});
    tree_[node].is(kPivot) ? pivot_items(node, query) : unpivot_items(node, query);
  }
  block_ = block.parent;
  return computed_table(node, query, problems);
}

// `problems` is how many there were before `query` was written.
std::string Emitter::computed_table(NodeId node, Query& query, size_t problems) {
  const Relation& relation = relation_of(node);
  if (problems_.size() == problems && query.items.size() != relation.fields.size()) refuse_text(node);
  if (problems_.size() > problems) {
    add_table(node, "").is_open = false;
    return "NULL";
  }
  for (size_t i = 0; i < query.items.size(); ++i) query.items[i].name = relation.fields[i].name;
  label_items(query, relation, {.names = tree_.child(tree_.child(node, kAlias), kNames)});
  Table& table = add_table(node, "");
  add_columns(table, query.items);
  return cat(indented_in_parentheses(print(query)), " AS ", table.alias);
}

// Snowflake's IN (ANY). The cells are computed first, and DuckDB's PIVOT only puts them in their places.
std::string Emitter::open_pivot(NodeId node, Query& query) {
  const NodeId key = tree_.first(tree_.child(node, kPivotFor));
  const NodeId aggregates = tree_.child(node, kItems);
  const NodeId aggregate = tree_.first(tree_.first(aggregates));
  const std::string values = plain_words(tree_.text(tree_.second(tree_.child(node, kPivotFor))), step_.from);
  const std::string sorted = cat("( ANY ORDER BY ", plain_words(tree_.text(key), step_.from));
  const bool is_descending = values == sorted + " DESC )";
  // The types of its columns are not known here, so they could not be brought together with others.
  const bool may_be_combined =
      std::ranges::find(tree_.nodes, kSetOperation, &Node::kind) != tree_.nodes.end();
  if (may_be_combined || !tree_[node].is(kPivot) ||
      !(values == "( ANY )" || values == sorted + " )" || is_descending) || step_.next != nullptr ||
      table_name_ || tree_.count(aggregates) != 1 || tree_.second(tree_.first(aggregates)) != kNoNode ||
      tree_.child(tree_.child(node, kAlias), kNames) != kNoNode)
    return refuse(node, "This PIVOT", "its columns are not listed").text;
  for (const Field& kept : relation_of(aggregates).fields)
    query.items.push_back({value_at(kept.place, node), std::string(kept.name), identifier(kept.name, step_)});
  Query cells = query;
  const Sql value = expression(key);
  const Sql label = by_rule(node, ":pivot_label", {value}, "This PIVOT");
  const Sql cell = settle(expression(aggregate), aggregate);
  cells.items.insert(cells.items.end(), {{label, "", "_label"}, {cell, "", "_cell"}});
  append(cells.clauses, kLine, "GROUP BY ALL");
  const NodeId fallback = tree_.first(tree_.child(node, kElse));
  const Sql empty = tree_[aggregate].key == "count"_w ? integer_literal(0)
                    : fallback != kNoNode             ? expression(fallback)
                                                      : default_argument("NULL");
  return cat(
      "PIVOT ", indented_in_parentheses(print(cells)), kLine, "ON _label IN ",
      indented_in_parentheses(cat("SELECT ", label.text, query.clauses, kLine, "GROUP BY ALL ORDER BY min(",
                                  value.text, ')', is_descending ? " DESC NULLS FIRST" : "")),
      kLine, "USING coalesce(first(_cell), ", convert(empty, cell.type, node, true).text, ')');
}

void Emitter::pivot_items(NodeId node, Query& query) {
  if (const NodeId groups = tree_.child(node, kGroupBy)) {
    query.items.clear();
    for (Sql& group : expressions(tree_.first(groups))) query.items.push_back({std::move(group)});
  }
  Strings keys;
  for (size_t i = 0; i < query.items.size(); ++i) keys.push_back(cat(i + 1));
  if (!keys.empty()) append(query.clauses, kLine, "GROUP BY ", join(keys, ", "));
  const NodeId key = tree_.child(node, kPivotFor);
  const NodeId fallback = tree_.first(tree_.child(node, kElse));
  // Where all the cells are numbers or booleans, Spark aggregates first, and then deals the results out.
  bool is_dealt = source_has("deals_out_pivots"_w);
  for (const NodeId aggregate : tree_.children(tree_.child(node, kItems))) {
    const Type type = facts(tree_.first(aggregate)).type;
    is_dealt = is_dealt && (type.is_number() || type.is(TypeKind::kBoolean));
  }
  for (const NodeId value : tree_.children(tree_.child(key, kItems))) {
    const Sql wanted = expression(tree_.first(value));
    const bool is_plain = wanted.constant != Constant::kNone && wanted.constant != Constant::kNull;
    const Sql test =
        compare(value, is_plain ? "=" : "IS NOT DISTINCT FROM", expression(tree_.first(key)), wanted);
    for (const NodeId aggregate : tree_.children(tree_.child(node, kItems))) {
      const NodeId function = tree_.first(aggregate);
      const Key name = tree_[function].is(kCall) ? tree_[function].key : 0;
      block_->pivot_filter = test.text;
      if (source_has("deals_out_pivots"_w) && !is_dealt &&
          (name == "first"_w || name == "first_value"_w || name == "last"_w || name == "last_value"_w))
        append(block_->pivot_filter, " AND ", expression(tree_.second(function)).within(Binding::kAtom),
               " IS NOT NULL");
      Sql cell = settle(expression(function), aggregate);
      block_->pivot_filter.clear();
      if (fallback != kNoNode)
        cell = settle(expand("coalesce($1, @cast($2, $type))", {aggregate, 0, {}, cell.type},
                             {cell, expression(fallback)}),
                      aggregate);
      if (is_dealt && name != "sum"_w && name != "min"_w && name != "max"_w && name != "avg"_w)
        cell.text = cat("CASE WHEN count(CASE WHEN ", test.text, " THEN 1 END) > 0 THEN ", cell.text, " END");
      query.items.push_back({std::move(cell)});
    }
  }
}

// Each row is joined to the numbers of the columns, and CASE picks the name and the value.
void Emitter::unpivot_items(NodeId node, Query& query) {
  const NodeId entries = tree_.child(node, kItems);
  const size_t width = std::max<size_t>(tree_.count(tree_.child(node, kNames)), 1);
  Fragments names;
  std::vector<Fragments> values(width);
  Strings numbers;
  for (const NodeId entry : tree_.children(entries)) {
    const NodeId alias = tree_.second(entry);
    const NodeId given = tree_.first(entry);
    if (tree_[given].is(kRow) ? tree_.count(given) != width : width != 1) return void(refuse_text(entry));
    Strings columns;
    for (NodeId part = width > 1 ? tree_.first(given) : given; columns.size() < width;
         part = tree_[part].next) {
      const Place place = facts(part).place;
      if (!tree_[part].is(kColumn) || place.index >= relation_of(place.table).fields.size())
        return void(refuse_text(entry));
      values[columns.size()].push_back(expression(part));
      columns.emplace_back(relation_of(place.table).fields[place.index].name);
    }
    const std::string_view written = tree_.text(alias);
    names.push_back(alias == kNoNode            ? string_literal(join(columns, "_"))
                    : written.starts_with('\'') ? string_literal(string_contents(written))
                    : written[0] >= '0' && written[0] <= '9'
                        ? default_argument(written)
                        : string_literal(spelled_name(tree_, alias, step_.from)));
    numbers.push_back(cat("SELECT ", numbers.size() + 1, " AS _n"));
  }
  const auto picked = [&](const Fragments& choices) {
    Sql value{"CASE _columns._n", choices[0].type, choices[0].held, Binding::kAtom, kHoldsColumn};
    for (size_t i = 0; i < choices.size(); ++i)
      append(value.text, " WHEN ", i + 1, " THEN ", choices[i].text);
    value.text += " END";
    return settle(std::move(value), node);
  };
  const bool name_is_last = step_.from.pivot_naming == PivotNaming::kAggregateFirst;
  if (!name_is_last) query.items.push_back({picked(names)});
  Strings present;
  for (Fragments& choices : values) {
    unify(choices, {}, node);
    query.items.push_back({picked(choices)});
    present.push_back(query.items.back().value.text + " IS NOT NULL");
  }
  if (name_is_last) query.items.push_back({picked(names)});
  append(query.clauses, kLine, "CROSS JOIN (", join(numbers, " UNION ALL "), ") AS _columns");
  // Engines differ on a row of which only some values are NULL.
  if (width > 1 && !name_is_last) refuse(node, "UNPIVOT into several columns");
  if (!tree_[node].has(kAll)) append(query.clauses, kLine, "WHERE ", join(present, " OR "));
}

}  // namespace plait::sql

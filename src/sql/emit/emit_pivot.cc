#include <algorithm>

#include "sql/emit/emitter.h"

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
    refuse(node, "This PIVOT", "its columns are not listed");
  } else {
    for (const Field& kept : relation_of(tree_.child(node, kItems)).fields)
      query.items.push_back({value_at(kept.place, node)});
    tree_[node].is(kPivot) ? pivot_items(node, query) : unpivot_items(node, query);
  }
  block_ = block.parent;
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
  for (const NodeId value : tree_.children(tree_.child(key, kItems))) {
    const Sql wanted = expression(tree_.first(value));
    const bool is_plain = wanted.constant != Constant::kNone && wanted.constant != Constant::kNull;
    const Sql test =
        compare(value, is_plain ? "=" : "IS NOT DISTINCT FROM", expression(tree_.first(key)), wanted);
    for (const NodeId aggregate : tree_.children(tree_.child(node, kItems))) {
      block_->pivot_filter = test.text;
      Sql cell = settle(expression(tree_.first(aggregate)), aggregate);
      block_->pivot_filter.clear();
      if (fallback != kNoNode)
        cell = settle(expand("coalesce($1, @cast($2, $type))", {aggregate, 0, {}, cell.type},
                             {cell, expression(fallback)}),
                      aggregate);
      if (source_has("empty_pivots_are_null"_w) && tree_[tree_.first(aggregate)].key != "sum"_w)
        cell.text = cat("CASE WHEN count(CASE WHEN ", test.text, " THEN 1 END) > 0 THEN ", cell.text, " END");
      query.items.push_back({std::move(cell)});
    }
  }
}

// Each row is joined to the numbers of the columns, and CASE picks the name and the value.
void Emitter::unpivot_items(NodeId node, Query& query) {
  const NodeId entries = tree_.child(node, kItems);
  if (tree_.count(tree_.child(node, kNames)) > 1) return void(refuse(node, "UNPIVOT into several columns"));
  Fragments names;
  Fragments values;
  Strings numbers;
  for (const NodeId entry : tree_.children(entries)) {
    const NodeId alias = tree_.second(entry);
    const Place place = facts(tree_.first(entry)).place;
    if (!tree_[tree_.first(entry)].is(kColumn) || place.index >= relation_of(place.table).fields.size())
      return void(refuse_text(entry));
    const std::string_view written = tree_.text(alias);
    names.push_back(alias == kNoNode ? string_literal(relation_of(place.table).fields[place.index].name)
                    : written.starts_with('\'') ? string_literal(string_contents(written))
                    : written[0] >= '0' && written[0] <= '9'
                        ? default_argument(written)
                        : string_literal(spelled_name(tree_, alias, step_.from)));
    values.push_back(expression(tree_.first(entry)));
    numbers.push_back(cat("SELECT ", numbers.size() + 1, " AS _n"));
  }
  unify(values, {}, node);
  const auto picked = [&](const Fragments& choices) {
    Sql value{"CASE _columns._n", choices[0].type, choices[0].held, Binding::kAtom, kHoldsColumn};
    for (size_t i = 0; i < choices.size(); ++i)
      append(value.text, " WHEN ", i + 1, " THEN ", choices[i].text);
    value.text += " END";
    return settle(std::move(value), node);
  };
  const Sql value = picked(values);
  query.items.push_back({picked(names)});
  query.items.insert(query.items.end() - (step_.from.pivot_naming == PivotNaming::kAggregateFirst ? 1 : 0),
                     {value});
  append(query.clauses, kLine, "CROSS JOIN (", join(numbers, " UNION ALL "), ") AS _columns");
  if (!tree_[node].has(kAll)) append(query.clauses, kLine, "WHERE ", value.text, " IS NOT NULL");
}

}  // namespace plait::sql

#include <algorithm>
#include <utility>

#include "sql/emit/emitter.h"
#include "sql/plan/sql_function.h"

// A user's SQL function, written out at its call by an emitter of the body's own plan.
namespace plait::sql {
namespace {

constexpr size_t kLongestRepeatedArgument = 300;

bool has_node(const Tree& tree, NodeKind kind) {
  return std::ranges::any_of(tree.nodes, [&](const Node& node) { return node.is(kind); });
}

bool has_subquery(const FunctionCall& call) {
  const auto is_query = [](const Node& node) { return node.is(NodeKind::kQuery); };
  return std::ranges::count_if(call.plan.tree.nodes, is_query) > 1 ||
         std::ranges::any_of(call.plan.calls, [](const auto& inner) { return has_subquery(*inner.second); });
}

// Whether it has a name that cannot be written with its table's, so that a subquery's column might hide it.
bool has_loose_name(const Plan& plan, NodeId node) {
  const Facts& known = plan.facts[node];
  if (plan.tree[node].is(NodeKind::kColumn))
    return known.role == Role::kAlias ||
           (known.column != kUnknownColumn && known.place.index == Place::kUnlisted);
  for (const NodeId part : plan.tree.children(node)) {
    if (has_loose_name(plan, part)) return true;
  }
  return false;
}

}  // namespace

// Whether Snowflake rounds a number to the scale that a function declares is not documented.
Sql Emitter::as_declared(Sql value, Type type, NodeId node) {
  if (step_.from.has(Feature::kIntegersAreDecimals) && type.is(TypeKind::kDecimal) &&
      (value.type.is_floating() || (value.type.is(TypeKind::kDecimal) && value.type.scale > type.scale)))
    return refuse(node,
                  cat("A ", spell_source(value.type), " where a function declares ", spell_source(type)));
  return settle(convert(std::move(value), type, node, !type.is_string()), node);
}

// With the names of their tables, as the body may have columns of the same names.
Fragments Emitter::function_arguments(NodeId node, const FunctionCall& call) {
  Block outside;
  Block& block = block_ != nullptr ? *block_ : outside;
  const bool nests = has_subquery(call);
  const bool qualified = std::exchange(block.qualifies, block.qualifies || nests);
  const bool was_in_aggregate =
      std::exchange(block.in_aggregate, block.in_aggregate || call.function->is_aggregate);
  Fragments values = expressions(tree_.second(node));
  block.qualifies = qualified;
  block.in_aggregate = was_in_aggregate;
  if (nests && has_loose_name(plan_, node)) refuse_unknown(node, "This call of a function with a subquery");
  for (const Sql& value : values) {
    const bool is_stranded = value.has(kHoldsAggregate) && !value.has(kHoldsColumn);
    if ((nests && (is_stranded || value.has(kHoldsWindow | kHoldsSetCall))) ||
        (value.has(kHoldsSubquery) && has_node(call.plan.tree, kCte)) ||
        (value.has(kHoldsRandom) && (nests || call.function->is_aggregate || step_.next != nullptr)))
      refuse_text(node, "an argument cannot be moved into the function's body; make it a column first");
  }
  const auto is_hidden = [&](const TableRead& table) {
    return table.name.size() == 1 && std::ranges::any_of(ctes_, [&](const auto& cte) {
             return tree_[tree_.first(cte.first)].key == key_of(table.name[0]);
           });
  };
  if (!table_name_ && std::ranges::any_of(call.plan.tables, is_hidden))
    refuse_text(node, "a CTE has the name of a table that the function reads");
  return values;
}

void Emitter::write_body(NodeId node, const FunctionCall& call, const Fragments& given,
                         const std::function<void(Emitter&, NodeId)>& write) {
  Emitter inner(call.plan, step_, table_name_);
  const Tree& tree = call.plan.tree;
  Block block{.parent = block_, .clause = Clause::kItems};
  inner.is_function_body_ = true;
  inner.block_ = &block;
  inner.depth_ = depth_;
  inner.is_safe_ = is_safe_;
  inner.lost_ = lost_;
  inner.made_tables_ = made_tables_;
  if (call.function->is_aggregate) {
    Fragments none;
    block.pivot_filter = modifiers(node, none).filter;
  }
  const NodeId body = tree.first(tree.child(call.select, kItems));
  Table parameters{.block = &block, .is_parameters = true};
  for (NodeId fallback = body; const size_t index : call.arguments) {
    const bool is_given = index != FunctionCall::kDefault;
    if (!is_given) fallback = tree[fallback].next;
    parameters.columns.push_back(as_declared(is_given ? given[index] : inner.expression(tree.first(fallback)),
                                             call.parameters.columns[parameters.columns.size()].type, node));
    parameters.columns.back().name = 0;
  }
  inner.tables_[tree.first(tree.child(call.select, kFrom))] = std::move(parameters);
  write(inner, tree.first(body));
  lost_ = inner.lost_;
  table_uses_.merge(inner.table_uses_);
  for (const Problem& problem : inner.problems_)
    report(problem.code, node, cat("In ", tree_.text(tree_.first(node)), "(): ", problem.message));
}

Sql Emitter::function_value(NodeId node, const FunctionCall& call) {
  const SqlFunction& function = *call.function;
  if (function.is_table || tree_[node].has(kDistinct) || tree_[node].has(kIgnoreNulls) ||
      !(tree_.second(node) == kNoNode || tree_[tree_.last(node)].is_expression()))
    return refuse_text(node);
  const size_t problems = problems_.size();
  Fragments given = function_arguments(node, call);
  const bool may_name = !function.is_aggregate && !has_subquery(call);
  // Gives the arguments from `index` on a name where they must be computed once, and then writes the body.
  const std::function<Sql(size_t)> from = [&](size_t index) {
    Sql value;
    if (index < given.size()) {
      const Sql argument = given[index];
      if (!may_name || argument.constant != Constant::kNone ||
          (!argument.has(kHoldsRandom) && argument.text.size() <= kLongestRepeatedArgument))
        return from(index + 1);
      return named(argument, [&](const Sql& name) {
        given[index] = name;
        return from(index + 1);
      });
    }
    write_body(node, call, given, [&](Emitter& inner, NodeId body) { value = inner.expression(body); });
    unsigned allowed = function.is_aggregate ? kHoldsAggregate : 0;
    for (const Sql& argument : given) allowed |= argument.holds;
    if (value.has((kHoldsAggregate | kHoldsWindow | kHoldsSetCall) & ~allowed))
      return refuse_text(node, "the function's body works on several rows");
    value = as_declared(std::move(value), facts(node).type, node);
    // Even without an aggregate in its body, it gives one row for a group.
    if (function.is_aggregate && !value.has(kHoldsAggregate)) {
      value = expand("CASE WHEN count(*) >= 0 THEN $1 END", {node}, {value});
      value.holds |= kHoldsAggregate;
    }
    if (!function.is_strict || given.empty()) return value;
    Fragments all = given;
    all.insert(all.begin(), value);
    return expand("CASE WHEN @each(' AND ', $_ IS NOT NULL, $2*) THEN $1 END", {node}, std::move(all));
  };
  Sql value = from(0);
  if (facts(node).type.wholly_known()) value.type = facts(node).type;
  if (problems_.size() > problems) value.holds |= kHoldsRefusal;
  return value;
}

std::string Emitter::function_table(NodeId node, const FunctionCall& call) {
  const NodeId function = tree_.first(node);
  const size_t references = block_->references;
  const std::vector<Field>& fields = relation_of(node).fields;
  const bool is_by_name = call.function->result.known() && step_.from.has(Feature::kListedSignatures);
  Query rows;
  if (call.function->is_table && !relation_of(node).open() && tree_.child(node, kOrdinality) == kNoNode) {
    write_body(function, call, function_arguments(function, call), [&](Emitter& inner, NodeId body) {
      rows = inner.query(call.plan.tree.first(body), {});
      inner.wrap(rows);
    });
  }
  bool fits = !rows.is_open() && !rows.items.empty() && rows.items.size() == fields.size();
  for (size_t i = 0; fits && i < fields.size(); ++i) {
    Item& item = rows.items[i];
    fits = !is_by_name || key_of(item.name) == fields[i].key;
    item = {as_declared(item.value, fields[i].type, function), std::string(fields[i].name)};
  }
  if (!fits) {
    add_table(node, "").is_open = false;
    return refuse_text(function).text;
  }
  label_items(rows, relation_of(node), {});
  const std::string keyword = block_->tables.empty() ? "" : lateral(references, node);
  Table& table = add_table(node, "");
  add_columns(table, rows.items);
  if (table.columns.size() == 1) table.value = table.columns[0];
  return cat(keyword, indented_in_parentheses(print(rows)), " AS ", table.alias);
}

}  // namespace plait::sql

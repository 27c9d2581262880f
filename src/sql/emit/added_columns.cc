#include <algorithm>

#include "sql/emit/emitter.h"

// Columns that the source does not name: the numbers of a table function's rows, and windows within windows.
namespace plait::sql {
namespace {

constexpr std::string_view kInnerWindow = "This window function";
constexpr std::string_view kNeedsOneTable =
    "it must be computed beforehand, which plait does only over one table without groups";

}  // namespace

Sql Emitter::generated_number(NodeId node) {
  const NodeId table = block_ != nullptr && block_->tables.size() == 1 ? block_->tables[0] : kNoNode;
  if (tree_[table].is(kTableFunction) && relation_of(table).fields.empty() && tables_[table].value)
    return table_column(tables_[table], *tables_[table].value);
  return refuse(node, cat(tree_.text(node), " over anything but a generator alone"),
                "its values depend on how rows are stored");
}

// Whether the second table of a join has a column `seq` that the SELECT may read.
bool Emitter::reads_input_number(NodeId join) const {
  const NodeId function = tree_.first(tree_.second(join));
  const std::vector<Field>& fields = relation_of(function).fields;
  if (!tree_[function].is(kTableFunction) || fields.empty() || fields[0].key != "seq"_w ||
      block_->select == kNoNode)
    return false;
  const Place seq{function, 0};
  return std::ranges::find(block_->relation->fields, seq, &Field::place) != block_->relation->fields.end() ||
         std::ranges::find(plan_.facts, seq, &Facts::place) != plan_.facts.end();
}

std::string Emitter::with_input_numbers(std::string table) {
  if (block_->tables.size() != 1 || block_->is_open) return table;
  const std::string& alias = tables_[block_->tables[0]].alias;
  block_->has_input_numbers = block_->has_added_columns = true;
  return cat("(SELECT *, row_number() OVER () AS _input FROM ", table, ") AS ", alias);
}

Sql Emitter::input_number(const Call& call) {
  const auto has_column = [](const Sql& each) { return each.has(kHoldsColumn); };
  const auto is_seq = [](const auto& named) { return named.key == "seq"_w; };
  const bool is_read = block_->relation == nullptr || std::ranges::any_of(tree_.nodes, is_seq) ||
                       std::ranges::any_of(block_->relation->fields, is_seq);
  if (!is_read || block_->tables.empty() ||
      (block_->tables.size() == 1 && std::ranges::none_of(call.arguments, has_column) &&
       !block_->has_input_numbers))
    return integer_literal(1);
  if (block_->has_input_numbers && block_->tables.size() == 1)
    return typed(cat(tables_[block_->tables[0]].alias, "._input"), {TypeKind::kDecimal, 18});
  // DuckDB drops the column unless something reads it.
  return expand(
      "CAST(error('SEQ is known only for a function right after the one table that it reads') AS BIGINT)",
      call, {});
}

Sql Emitter::computed_beforehand(Sql value, NodeId node) {
  if (!value.has(kHoldsWindow) || value.is_refused()) return value;
  if (block_->tables.size() != 1 || value.has(kHoldsAggregate))
    return refuse(node, kInnerWindow, kNeedsOneTable);
  block_->inner_windows.push_back(cat(value.text, " AS _w", block_->inner_windows.size() + 1));
  return {cat("_w", block_->inner_windows.size()), value.type, value.held, Binding::kAtom, kHoldsColumn};
}

// There they would see the subquery's rows. A trial tells whether the rule makes one.
void Emitter::keep_windows_out_of_subqueries(const Rule& rule, const Call& call, Fragments& arguments) {
  if (std::ranges::none_of(arguments, [](const Sql& each) { return each.has(kHoldsWindow); })) return;
  Call trial = call;
  for (Sql& argument : trial.arguments)
    argument.holds &= static_cast<uint8_t>(~(kHoldsWindow | kHoldsSubquery));
  const size_t problems = problems_.size();
  const bool makes_subquery = use_rule(rule, trial).has(kHoldsSubquery);
  problems_.resize(problems);
  if (!makes_subquery) return;
  for (Sql& argument : arguments) argument = computed_beforehand(std::move(argument), call.node);
}

// Spark's one list is spread before rows are grouped. DuckDB's several are spread last, and in step.
Sql Emitter::spread(const Sql& list, NodeId node) {
  const bool is_early = step_.shared != nullptr;
  if (block_ == nullptr || block_->select == kNoNode ||
      (is_early ? block_->tables.empty() : block_->clause != Clause::kItems) ||
      list.has(kHoldsAggregate | kHoldsWindow | kHoldsSetCall))
    return refuse_text(node);
  Strings& lists = block_->spread;
  if (lists.empty() || !is_early) add_once(lists, list.text);
  const auto index = is_early ? 0 : std::ranges::find(lists, list.text) - lists.begin();
  return {cat("_spread._item", index + 1), list.type.element(), list.held.element(), Binding::kAtom,
          kHoldsColumn};
}

std::string Emitter::spread_join(NodeId select, Query& query, bool reads_windows) {
  if (block_->spread.empty()) return "";
  if (query.is_open()) needs_schema(select, "A * beside a function that gives rows");
  spell_out_stars(query);
  const std::string lists = join(block_->spread, ", ");
  if (step_.shared != nullptr)
    return cat(kLine, "CROSS JOIN LATERAL (SELECT unnest(", lists, ")) AS _spread(_item1)");
  const auto has_window = [](const Item& item) { return item.value.has(kHoldsWindow); };
  if (block_->is_grouped || reads_windows || std::ranges::any_of(query.items, has_window))
    refuse(select, "A function that gives rows, beside groups or windows,", "put it in a query of its own");
  Strings labels;
  while (labels.size() < block_->spread.size()) labels.push_back(cat("_item", labels.size() + 1));
  return cat(block_->tables.empty() ? cat(kLine, "FROM ") : cat(',', kIndent, kLine, kOutdent), "UNNEST(",
             lists, ") AS _spread(", join(labels, ", "), ')');
}

// FROM and WHERE, which are the first `length` bytes of the clauses, become a subquery that has them.
void Emitter::add_inner_windows(NodeId select, Query& query, size_t length) {
  if (block_->is_grouped) refuse(select, kInnerWindow, kNeedsOneTable);
  if (query.is_open()) needs_schema(select, kInnerWindow);
  spell_out_stars(query);
  const std::string inner =
      cat("SELECT *, ", join(block_->inner_windows, ", "), query.clauses.substr(0, length));
  query.clauses.replace(
      0, length,
      cat(kLine, "FROM ", indented_in_parentheses(inner), " AS ", tables_[block_->tables[0]].alias));
}

}  // namespace plait::sql

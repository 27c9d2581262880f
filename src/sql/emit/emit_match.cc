#include <algorithm>

#include "sql/emit/emitter.h"
#include "sql/emit/row_patterns.h"

// MATCH_RECOGNIZE. Each partition becomes a list, and a fold over it from the end finds the best path from
// each step of the pattern to a match. A path is text, with one letter for the symbol of each row.
namespace plait::sql {
namespace {

constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// `paths` is the list of those from each step. `at_start` and `at_end` are conditions, or empty for never.
std::string best_path(const RowPattern::Moves& moves, std::string_view paths, std::string_view at_start,
                      std::string_view at_end, bool is_longest) {
  Strings options;
  for (const RowPattern::Move& move : moves) {
    if ((move.needs_start && at_start.empty()) || (move.needs_end && at_end.empty())) continue;
    const std::string path = move.step == RowPattern::kAccept ? "''" : cat(paths, '[', move.step + 1, ']');
    options.push_back(move.needs_start || move.needs_end
                          ? cat("CASE WHEN ", move.needs_start ? at_start : at_end, " THEN ", path, " END")
                          : path);
  }
  if (options.size() < 2) return options.empty() ? "CAST(NULL AS VARCHAR)" : options[0];
  return is_longest
             ? cat("list_reduce([", join(options, ", "),
                   "], lambda _x, _y: CASE WHEN _x IS NULL OR strlen(_y) > strlen(_x) THEN _y ELSE _x END)")
             : cat("coalesce(", join(options, ", "), ')');
}

// The matches of a partition, each with its first row and its path. `_fits` says which symbols each row fits.
std::string matches_of(const RowPattern& pattern, bool is_overlapping, bool is_longest) {
  Strings paths;
  for (const RowPattern::Step& step : pattern.steps) {
    paths.push_back(cat("CASE WHEN _r.fits[", step.symbol + 1, "] THEN '", kLetters[step.symbol], "' || ",
                        best_path(step.next, "_a.paths", "", "_a.place IS NULL", is_longest), " END"));
  }
  const std::string path = best_path(pattern.start, "_p", "_r.place = 1", "", is_longest);
  const std::string_view nothing =
      "paths := CAST([] AS VARCHAR[]), found := CAST([] AS STRUCT(place BIGINT, path VARCHAR)[]))";
  std::string all =
      cat("list_reduce(", kIndent, kLine,
          "list_reverse(list_transform(list_append(_fits, NULL), lambda _f, _i: struct_pack(",
          "place := CASE WHEN _f IS NOT NULL THEN _i END, fits := _f, ", nothing, ")),", kLine,
          "lambda _a, _r: list_transform([CAST([", join(paths, cat(',', kLine)), "] AS VARCHAR[])],", kLine,
          "lambda _p: struct_pack(place := _r.place, fits := _r.fits, paths := _p, found := CASE WHEN ", path,
          " IS NULL THEN _a.found ELSE list_prepend(struct_pack(place := _r.place, path := ", path,
          "), _a.found) END))[1]", kOutdent, kLine, ").found");
  if (is_overlapping) return all;
  return cat(
      "list_reduce(list_prepend([], list_transform(", all, ", lambda _m: [_m])),", kLine,
      "lambda _k, _m: CASE WHEN _m[1].place < _k[-1].place + strlen(_k[-1].path) THEN _k ELSE _k || _m END)");
}

std::string around(std::string_view items, std::string_view inner, std::string_view rest = "") {
  return cat("SELECT ", items, kLine, "FROM ", indented_in_parentheses(inner), rest);
}

// The place of the definition of the symbol whose columns it reads.
std::optional<size_t> symbol_read(const Plan& plan, NodeId node, NodeId definitions) {
  size_t index = 0;
  for (const NodeId definition : plan.tree.children(definitions)) {
    if (plan.facts[node].place.table == definition) return index;
    ++index;
  }
  for (const NodeId part : plan.tree.children(node)) {
    if (const std::optional<size_t> found = symbol_read(plan, part, definitions)) return found;
  }
  return std::nullopt;
}

}  // namespace

// Gives a call in DEFINE or MEASURES the window, rows and order that it has there unasked.
void Emitter::adapt_to_match(Call& call, Modifiers& given) {
  const Key name = tree_[call.node].key;
  const NodeId definitions = tree_.child(block_->match, kReplace);
  const std::string& alias = tables_[block_->tables[0]].alias;
  if (name == "prev"_w || name == "next"_w) given.window = block_->match_window;
  if (name == "match_number"_w || name == "match_row_number"_w)
    call.arguments = {typed(cat(alias, name == "match_number"_w ? "._number" : "._place"), TypeKind::kInt64)};
  if (name == "classifier"_w) {
    std::string text = cat("CASE ", alias, "._symbol");
    for (size_t index = 0; const NodeId definition : tree_.children(definitions)) {
      append(text, " WHEN '", kLetters[index++], "' THEN ",
             string_literal(spelled_name(tree_, tree_.second(definition), step_.from)).text);
    }
    call.arguments = {typed(text + " END", call.type)};
  }
  if (const Key own = key_of(cat(tree_.text(tree_.first(call.node)), ":match"));
      step_.rules.rules(own) != nullptr)
    call.name = own;
  if (facts(call.node).role != Role::kAggregate) return;
  const std::optional<size_t> symbol = symbol_read(plan_, call.node, definitions);
  if (symbol) append(given.filter, " AND ", alias, "._symbol = '", kLetters[*symbol], '\'');
  const bool is_ordered = name == "first"_w || name == "last"_w || name == "array_agg"_w ||
                          name == "string_agg"_w || name == "array_concat_agg"_w;
  const bool sees_places = tree_[tree_.second(call.node)].key == "match_row_number"_w;
  if (is_ordered && given.order.empty() && (!given.is_distinct || sees_places))
    given.order = cat(alias, "._place");
}

// The rows of each match, and for a match of none the row where it was found, without a symbol.
std::string Emitter::matched_rows(NodeId node, std::string_view input) {
  const NodeId definitions = tree_.child(node, kReplace);
  std::vector<Key> symbols;
  for (const NodeId definition : tree_.children(definitions))
    symbols.push_back(tree_[tree_.second(definition)].key);
  const NodeId written = tree_.child(node, kOpaque);
  const std::optional<RowPattern> pattern = read_row_pattern(tree_.text(written), symbols, step_.from);
  if (!pattern) return refuse_text(written).text;

  Strings keys;
  for (const NodeId key : tree_.children(tree_.child(node, kPartitionBy)))
    keys.push_back(expression(tree_.first(key)).text);
  block_->match_window = cat(keys.empty() ? "" : cat("PARTITION BY ", join(keys, ", "), ' '), "ORDER BY ",
                             sort_text(sort_keys(tree_.child(node, kOrderBy), false), nullptr));
  Strings fits;
  for (const NodeId definition : tree_.children(definitions))
    fits.push_back(boolean(expression(tree_.first(definition)), definition).text);
  Table& table = tables_[block_->tables[0]];
  Strings fields;
  for (Sql& column : table.columns) {
    fields.push_back(cat("_c", fields.size() + 1, " := ", table_column(table, column).text));
    column = {cat(table.alias, "._row._c", fields.size()), column.type, column.held};
  }
  table.value = table.columns.size() == 1 ? std::optional(table.columns[0]) : std::nullopt;

  std::string text = cat("SELECT", kIndent, kLine, keys.empty() ? "1" : cat("row(", join(keys, ", "), ')'),
                         " AS _key,", kLine, "row_number() OVER (", block_->match_window, ") AS _place,",
                         kLine, "struct_pack(", join(fields, ", "), ") AS _row,", kLine, "CAST([",
                         join(fits, ", "), "] AS BOOLEAN[]) AS _fit", kOutdent, kLine, "FROM ", input);
  text = around("list(_row ORDER BY _place) AS _rows, list(_fit ORDER BY _place) AS _fits", text,
                cat(kLine, "GROUP BY _key"));
  text = around(
      cat("_rows, ", matches_of(*pattern, tree_[node].has(kOverlapping), tree_[node].has(kLongestMatch)),
          " AS _matches"),
      text);
  text = around(
      "unnest(list_transform(_matches, lambda _m, _i: struct_pack(number := _i, path := _m.path, "
      "members := _rows[_m.place:_m.place + greatest(strlen(_m.path), 1) - 1]))) AS _match",
      text);
  return around(
      "_match.number AS _number, unnest(_match.members) AS _row, unnest(range(1, strlen(_match.path) + 1)) "
      "AS "
      "_place, unnest(regexp_extract_all(_match.path, '.')) AS _symbol",
      text);
}

std::string Emitter::matched_table(NodeId node) {
  const Relation& relation = relation_of(node);
  Query query;
  Block block{.parent = block_, .relation = &relation, .qualifies = true};
  block_ = &block;
  const size_t problems = problems_.size();
  const std::string input = from_table(tree_.first(node));
  block.clause = Clause::kItems;
  block.match = node;
  const NodeId definitions = tree_.child(node, kReplace);
  if (block.is_open) {
    needs_schema(node, "MATCH_RECOGNIZE");
  } else if (block.tables.size() != 1 || tree_.count(definitions) > kLetters.size() ||
             step_.next != nullptr) {
    refuse(node, "This MATCH_RECOGNIZE");
  } else if (problems_.size() == problems) {
    const std::string rows = matched_rows(node, input);
    const Table table = tables_[block.tables[0]];
    for (const NodeId definition : tree_.children(definitions)) tables_[definition] = table;
    block.pivot_filter = cat(table.alias, "._symbol IS NOT NULL");
    Strings keys = {cat(table.alias, "._number")};
    for (const NodeKind list : {kPartitionBy, kItems}) {
      for (const NodeId item : tree_.children(tree_.child(node, list))) {
        query.items.push_back({settle(expression(tree_.first(item)), item)});
        if (list == kPartitionBy) keys.push_back(cat(query.items.size()));
      }
    }
    query.clauses = cat(kLine, "FROM ", indented_in_parentheses(rows), " AS ", table.alias, kLine,
                        "GROUP BY ", join(keys, ", "));
  }
  block_ = block.parent;
  return computed_table(node, query, problems);
}

}  // namespace plait::sql

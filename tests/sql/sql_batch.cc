// Analyses one JSON case a line from standard input, and answers each with a line.
// A case has `dialect` and `sql`. `tables` maps a table's name, or its last part, to [[column, type]...],
// where a column named * leaves it open; without that key a case has the tables of the one before.
// Other tables are open, or with `closed` missing.
// With `repeat`, the answer has the microseconds taken.

#include <array>
#include <iostream>

#include "batch_cases.h"
#include "sql/syntax/tree.h"

namespace plait::sql {
namespace {

std::string source_name(const Analysis& analysis, uint32_t source) {
  return cat(analysis.tables[analysis.sources[source].table].name.back(), ".", analysis.sources[source].name);
}

Value column_data(const OutputColumn& column, const Analysis& analysis, const Dialect& dialect) {
  constexpr std::array kKinds = {"copy", "transform", "filter"};
  List lineage;
  for (const Dependency& each : column.lineage) {
    lineage.push_back(
        Value::list({source_name(analysis, each.source), kKinds[static_cast<size_t>(each.kind)]}));
  }
  const std::optional<std::string> type = dialect.catalog().spell(column.type);
  return Value::dict({{"name", column.name},
                      {"guessed", column.name_is_guess},
                      {"type", type ? Value(*type) : Value()},
                      {"complete", column.lineage_complete && analysis.filters_complete},
                      {"lineage", Value::list(lineage)}});
}

Value analysis_data(const Analysis& analysis, std::string_view sql, const Dialect& dialect) {
  constexpr std::array kUnknowns = {"type", "schema", "function", "syntax"};
  const auto text = [&](Span span) { return sql.substr(span.begin, span.end - span.begin); };
  List problems;
  List columns;
  List filters;
  List unknowns;
  List ctes;
  for (const Problem& problem : analysis.problems) {
    problems.push_back(Value::dict({{"error", problem.severity == Severity::kError},
                                    {"code", problem.code},
                                    {"message", problem.message},
                                    {"begin", problem.span.begin},
                                    {"text", text(problem.span)}}));
  }
  for (const OutputColumn& column : analysis.columns)
    columns.push_back(column_data(column, analysis, dialect));
  for (const uint32_t filter : analysis.filters) filters.emplace_back(source_name(analysis, filter));
  for (const Unknown& unknown : analysis.unknowns) {
    unknowns.push_back(Value::list({kUnknowns[static_cast<size_t>(unknown.kind)], text(unknown.span)}));
  }
  for (const CteSpan& cte : analysis.ctes) ctes.push_back(Value::list({cte.name, text(cte.query)}));
  return Value::dict({{"parsed", analysis.parsed},
                      {"open", analysis.open},
                      {"volatile", analysis.is_volatile},
                      {"problems", Value::list(problems)},
                      {"columns", Value::list(columns)},
                      {"filters", Value::list(filters)},
                      {"unknowns", Value::list(unknowns)},
                      {"ctes", Value::list(ctes)}});
}

Value answer(const Value& request, Tables& tables) {
  const Dialect& dialect = *find_dialect(request["dialect"].as_string());
  if (request["tables"].is_dict()) tables = read_tables(request["tables"], dialect);
  const Environment environment = environment_of(tables, request["closed"].truthy());
  const std::string_view sql = request["sql"].as_string();
  const Analysis analysis = analyze(sql, dialect, environment);
  if (!request["repeat"].is_int()) return analysis_data(analysis, sql, dialect);
  const int64_t repeat = request["repeat"].as_int();
  return Value::dict({{"parse", microseconds(repeat, [&] { parse_script(sql, dialect); })},
                      {"analyze", microseconds(repeat, [&] { analyze(sql, dialect, environment); })}});
}

}  // namespace
}  // namespace plait::sql

int main() {
  plait::sql::Tables tables;
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << plait::to_json(plait::sql::answer(plait::parse_json(line), tables)) << '\n' << std::flush;
  }
}

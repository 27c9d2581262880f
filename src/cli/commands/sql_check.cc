#include <iostream>
#include <iterator>

#include "base/files.h"
#include "cli/command_call.h"
#include "cli/commands/commands.h"
#include "sql/plan/analysis.h"
#include "value/json.h"

namespace plait {
namespace {

SourceRef read_sql(const std::string& path) {
  if (path.empty()) refuse_usage("Name a file of SQL, or - for standard input.");
  if (path != "-") return read_source(path, path);
  SourceRef input = make_source("<stdin>", std::string(std::istreambuf_iterator<char>(std::cin), {}));
  if (const size_t invalid = find_invalid_utf8(input->text); invalid != std::string::npos) {
    throw Error(ErrorKind::kParsing, "This input is not UTF-8 text.",
                {input, static_cast<uint32_t>(invalid), 1});
  }
  return input;
}

Location place_of(const sql::Problem& problem, const SourceRef& file) {
  return {file, problem.span.begin, problem.span.end - problem.span.begin};
}

Value analysis_data(const sql::Analysis& analysis, const SourceRef& file, const sql::Dialect& dialect) {
  List diagnostics;
  for (const sql::Problem& problem : analysis.problems) {
    const Position at = place_of(problem, file).position();
    diagnostics.push_back(
        Value::dict({{"severity", problem.severity == Severity::kError ? "error" : "warning"},
                     {"code", problem.code},
                     {"message", problem.message},
                     {"file", file->path},
                     {"line", at.line},
                     {"column", at.column}}));
  }
  List columns;
  for (const sql::OutputColumn& column : analysis.columns) {
    const std::optional<std::string> type = dialect.catalog().spell(column.type);
    columns.push_back(Value::dict({{"name", column.name}, {"type", type ? Value(*type) : Value()}}));
  }
  return Value::dict({{"diagnostics", Value::list(std::move(diagnostics))},
                      {"columns", Value::list(std::move(columns))},
                      {"open", analysis.open}});
}

std::string analysis_text(const sql::Analysis& analysis, const SourceRef& file, const sql::Dialect& dialect) {
  Strings lines;
  for (const sql::Problem& problem : analysis.problems) {
    lines.push_back(format_diagnostic({.severity = problem.severity,
                                       .message = cat(problem.message, " [", problem.code, "]"),
                                       .location = place_of(problem, file)}));
  }
  if (analysis.has_errors()) return join(lines, "\n");
  lines.emplace_back("No errors.");
  for (const sql::OutputColumn& column : analysis.columns) {
    lines.push_back(cat("  ", column.name, "  ", dialect.catalog().spell(column.type).value_or("(unknown)")));
  }
  if (analysis.open && !analysis.columns.empty())
    lines.emplace_back("  and further columns that are not known");
  return join(lines, "\n");
}

}  // namespace

bool check_sql(CommandCall& call) {
  const sql::Dialect* dialect = sql::find_dialect(call.flags().text("dialect"));
  if (dialect == nullptr) refuse_usage("Name the dialect, as in --dialect duckdb.");
  const SourceRef file = read_sql(call.flags().text("file"));
  const sql::Analysis analysis = sql::analyze(file->text, *dialect);
  call.log().emit({"PrintEvent", "Z052", Level::kInfo, EventKind::Role::kResult},
                  call.flags().text("output") == "json" ? to_json(analysis_data(analysis, file, *dialect))
                                                        : analysis_text(analysis, file, *dialect));
  return !analysis.has_errors();
}

}  // namespace plait

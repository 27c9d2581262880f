#include "cli/command_call.h"
#include "cli/commands/commands.h"
#include "cli/commands/sql_input.h"
#include "value/json.h"

namespace plait {
namespace {

Value analysis_data(const sql::Analysis& analysis, const SourceRef& file, const sql::Dialect& dialect) {
  List diagnostics;
  for (const sql::Problem& problem : analysis.problems) {
    diagnostics.push_back(problem_data(problem, file));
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
    lines.push_back(format_diagnostic(problem_diagnostic(problem, file)));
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
  const sql::Dialect& dialect = named_dialect(call, "dialect");
  const SourceRef file = read_sql(call.flags().text("file"));
  const sql::Analysis analysis = sql::analyze(file->text, dialect);
  call.log().emit({"PrintEvent", "Z052", Level::kInfo, EventKind::Role::kResult},
                  call.flags().text("output") == "json" ? to_json(analysis_data(analysis, file, dialect))
                                                        : analysis_text(analysis, file, dialect));
  return !analysis.has_errors();
}

}  // namespace plait

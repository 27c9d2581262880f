#include "cli/commands/sql_input.h"

#include <iostream>
#include <iterator>

#include "base/files.h"

namespace plait {
namespace {

Location place_of(const sql::Problem& problem, const SourceRef& file) {
  return {file, problem.span.begin, problem.span.end - problem.span.begin};
}

}  // namespace

const sql::Dialect& named_dialect(CommandCall& call, std::string_view flag) {
  const sql::Dialect* dialect = sql::find_dialect(call.flags().text(flag));
  if (dialect == nullptr) refuse_usage(cat("Name the dialect, as in --", flag, " duckdb."));
  return *dialect;
}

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

Value problem_data(const sql::Problem& problem, const SourceRef& file) {
  const Position at = place_of(problem, file).position();
  return Value::dict({{"severity", problem.severity == Severity::kError ? "error" : "warning"},
                      {"code", problem.code},
                      {"message", problem.message},
                      {"file", file->path},
                      {"line", at.line},
                      {"column", at.column}});
}

Diagnostic problem_diagnostic(const sql::Problem& problem, const SourceRef& file) {
  return {.severity = problem.severity,
          .message = cat(problem.message, " [", problem.code, "]"),
          .location = place_of(problem, file)};
}

}  // namespace plait

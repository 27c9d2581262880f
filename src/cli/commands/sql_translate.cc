#include "cli/commands/commands.h"
#include "cli/commands/sql_input.h"
#include "cli/output/rows_text.h"
#include "engine/duckdb/database.h"
#include "sql/emit/translate.h"
#include "value/json.h"

// `sql translate` and `sql run`.
namespace plait {
namespace {

// From this scale on, a decimal's digits are the target's choice, and its last zeros say nothing.
constexpr int kPaddedScale = 16;

void print_result(CommandCall& call, const std::string& text) {
  call.log().emit({"PrintEvent", "Z052", Level::kInfo, EventKind::Role::kResult}, text);
}

bool wants_json(CommandCall& call) { return call.flags().text("output") == "json"; }

// Gives false for SQL that its own engine would reject. What plait cannot read or translate ends the command.
bool report_problems(CommandCall& call, const sql::Translation& translation, const SourceRef& file) {
  if (translation.problems.empty()) return true;
  List data;
  std::vector<Diagnostic> errors;
  bool is_refused = translation.is_refused();
  for (const sql::Problem& problem : translation.problems) {
    data.push_back(problem_data(problem, file));
    errors.push_back(problem_diagnostic(problem, file));
    if (problem.code == sql::kNeedsSchema && errors.size() == translation.problems.size())
      errors.back().message += " Put a CREATE TABLE for each before the query.";
    is_refused = is_refused || problem.code == "syntax" || problem.code == "too-large";
  }
  if (wants_json(call))
    print_result(call, to_json(Value::dict({{"diagnostics", Value::list(std::move(data))}})));
  if (is_refused) call.fail(std::move(errors));
  call.reporter().report_errors(errors);
  return false;
}

Value cell_text(const Value& cell, const sql::TranslatedColumn& column, const sql::Dialect& dialect) {
  if (cell.is_none()) return cell;
  std::string_view text = cell.as_string();
  const sql::Type type = column.type;
  const bool is_padded = (type.is(sql::TypeKind::kDecimal) || type.is(sql::TypeKind::kBigDecimal)) &&
                         !type.has_size() &&
                         (!column.stored_type.has_size() || column.stored_type.scale >= kPaddedScale);
  if (is_padded && contains(text, ".") && !contains(text, "e"))
    text = text.substr(0, text.find_last_not_of('0') + 1);
  if (is_padded && text.ends_with('.')) text.remove_suffix(1);
  if (type.is_floating() && dialect.has(sql::Feature::kPreferredTypes) && text.ends_with(".0"))
    text.remove_suffix(2);
  // DuckDB leaves out the zero of a decimal that has no whole digits.
  if (type.is_number() && (text.starts_with('.') || text.starts_with("-.")))
    return replace_all(text, ".", "0.");
  return text;
}

// Its columns and its rows as text.
Value run_query(Connection& connection, const sql::TranslatedStatement& query, const sql::Dialect& dialect) {
  const ResultSet described = connection.execute({cat("DESCRIBE ", query.sql), true});
  const bool is_own = dialect.name == "duckdb" || query.open || query.columns.size() != described.rows.size();
  List columns;
  Strings texts;
  for (const List& row : described.rows) {
    const size_t i = columns.size();
    const std::optional<std::string> type =
        is_own ? std::nullopt : dialect.catalog().spell(query.columns[i].type);
    columns.push_back(Value::dict(
        {{"name", is_own ? row[0] : Value(query.columns[i].name)}, {"type", type ? Value(*type) : row[1]}}));
    const bool is_instant = row[1].as_string() == "TIMESTAMP WITH TIME ZONE";
    texts.push_back(cat('#', i + 1, is_instant ? "::TIMESTAMP" : "", "::VARCHAR"));
  }
  List rows;
  for (List& row :
       connection.execute({cat("SELECT ", join(texts, ", "), " FROM (", query.sql, "\n)"), true}).rows) {
    for (size_t i = 0; i < row.size() && !is_own; ++i) row[i] = cell_text(row[i], query.columns[i], dialect);
    rows.push_back(Value::list(std::move(row)));
  }
  return Value::dict({{"columns", Value::list(std::move(columns))}, {"rows", Value::list(std::move(rows))}});
}

std::string result_text(const Value& result) {
  Rows rows;
  for (const Value& column : result["columns"].items()) rows.columns.push_back(column["name"].string_or());
  for (const Value& row : result["rows"].items())
    rows.values.emplace_back(row.items().begin(), row.items().end());
  return rows.columns.empty() ? "Done." : format_rows(rows);
}

}  // namespace

bool translate_sql(CommandCall& call) {
  const sql::Dialect& from = named_dialect(call, "dialect");
  const sql::Dialect& to =
      call.flags().text("to").empty() ? *sql::find_dialect("duckdb") : named_dialect(call, "to");
  const SourceRef file = read_sql(call.flags().text("file"));
  const sql::Translation translation = sql::translate(file->text, {from, to});
  if (!report_problems(call, translation, file)) return false;
  Strings statements;
  for (const sql::TranslatedStatement& statement : translation.statements)
    statements.push_back(statement.sql);
  const std::string text = &from == &to ? std::string(trim(file->text))
                                        : cat(join(statements, ";\n\n"), statements.size() > 1 ? ";" : "");
  print_result(
      call,
      wants_json(call)
          ? to_json(Value::dict(
                {{"sql", text}, {"statements", Value::list(List(statements.begin(), statements.end()))}}))
          : text);
  return true;
}

bool run_sql(CommandCall& call) {
  const sql::Dialect& from = named_dialect(call, "dialect");
  const sql::Dialect& duckdb = *sql::find_dialect("duckdb");
  const SourceRef file = read_sql(call.flags().text("file"));
  sql::TranslationRequest request{from, duckdb};
  // The database starts empty, but DuckDB's own SQL may name files and the engine's views.
  if (&from != &duckdb) {
    request.environment.table = [](const Strings&) { return sql::TableAnswer{.missing = true}; };
    // It has no schemas, so a table's whole path is its name.
    request.table_name = [](const Strings& name) {
      return name.size() > 1 ? std::optional(cat('"', replace_all(join(name, "."), "\"", "\"\""), '"'))
                             : std::nullopt;
    };
  }
  const sql::Translation translation = sql::translate(file->text, request);
  if (!report_problems(call, translation, file)) return false;

  DuckDatabase database(":memory:");
  const std::unique_ptr<Connection> connection = database.connect();
  Value result = Value::dict({{"columns", Value::list({})}, {"rows", Value::list({})}});
  try {
    connection->execute({"SET TimeZone = 'UTC'"});
    for (const sql::TranslatedStatement& statement : translation.statements) {
      if (statement.is_query) {
        result = run_query(*connection, statement, from);
      } else {
        connection->execute({statement.sql});
      }
    }
  } catch (const Error& error) {
    // DuckDB's complaint about the text itself is about plait's writing, and says nothing of the source.
    const std::string& message = error.diagnostic().message;
    const bool is_ours =
        &from != &duckdb &&
        (contains(message, "Binder Error") || contains(message, "Parser Error") ||
         contains(message, "Not implemented Error") || contains(message, "Function with name"));
    if (wants_json(call)) print_result(call, to_json(Value::dict({{"error", message}})));
    if (is_ours)
      call.fail({make_error(
          ErrorKind::kCompilation,
          cat("This query cannot be translated: DuckDB does not take its translation. ", message))});
    call.reporter().report_errors({error.diagnostic()});
    return false;
  }
  print_result(call, wants_json(call) ? to_json(result) : result_text(result));
  return true;
}

}  // namespace plait

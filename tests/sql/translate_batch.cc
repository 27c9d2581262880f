// translate_batch FROM TO translates one JSON case a line from standard input, and answers each with a line.
// A case has `sql`, and `tables` as for sql_batch, unless it creates them. With `repeat`, the answer has the
// microseconds taken.

#include <iostream>

#include "batch_cases.h"
#include "sql/emit/translate.h"

namespace plait::sql {
namespace {

Value answer(const Value& given, TranslationRequest request) {
  const Tables tables = given["tables"].is_dict() ? read_tables(given["tables"], request.from) : Tables();
  request.environment = environment_of(tables, false);
  const std::string_view sql = given["sql"].as_string();
  const Translation translation = translate(sql, request);
  if (!translation.problems.empty()) {
    const Problem& first = translation.problems[0];
    List problems;
    for (const Problem& each : translation.problems)
      problems.push_back(
          Value::dict({{"code", each.code}, {"message", each.message}, {"begin", each.span.begin}}));
    return Value::dict(
        {{"refused", first.message}, {"code", first.code}, {"problems", Value::list(problems)}});
  }
  if (given["repeat"].is_int()) {
    return Value::dict(
        {{"microseconds", microseconds(given["repeat"].as_int(), [&] { translate(sql, request); })}});
  }
  List statements;
  List columns;
  for (const TranslatedStatement& statement : translation.statements) {
    statements.emplace_back(statement.sql);
    columns.clear();
    for (const TranslatedColumn& column : statement.columns) {
      const std::optional<std::string> type = request.from.catalog().spell(column.type);
      columns.push_back(Value::dict({{"name", column.name}, {"type", type ? Value(*type) : Value()}}));
    }
  }
  return Value::dict({{"statements", Value::list(statements)}, {"columns", Value::list(columns)}});
}

}  // namespace
}  // namespace plait::sql

int main(int count, char** words) {
  using plait::sql::find_dialect;
  if (count != 3 || find_dialect(words[1]) == nullptr || find_dialect(words[2]) == nullptr) return 2;
  const plait::sql::TranslationRequest request{*find_dialect(words[1]), *find_dialect(words[2])};
  for (std::string line; std::getline(std::cin, line);)
    std::cout << plait::to_json(plait::sql::answer(plait::parse_json(line), request)) << '\n' << std::flush;
}

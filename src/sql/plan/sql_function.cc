#include "sql/plan/sql_function.h"

#include <algorithm>

#include "sql/plan/typing.h"
#include "sql/plan/words.h"

namespace plait::sql {
namespace {

constexpr std::string_view kClauses =
    "as|return|returns|language|immutable|stable|volatile|strict|called|parallel|security|leakproof|cost|"
    "rows|"
    "comment|options|memoizable|deterministic|not|null|contains|reads|copy grants|set";
constexpr std::string_view kQueryClauses = "from|where|group|having|order|limit|union|intersect|except|,";

// Unknown, for what is no type. Where a size is a constraint, a function does not check it.
Type declared_type(std::string_view text, const Dialect& dialect) {
  const Type type = parse_type(text, dialect);
  if (type.is(TypeKind::kNamed) || !type.wholly_known()) return {};
  return dialect.has(Feature::kSizesAreConstraints) ? type.without_size() : type;
}

std::optional<SqlFunction::Parameter> parse_parameter(std::string_view text, const Dialect& dialect) {
  Words words(text, dialect);
  if (words.at("out|inout|variadic")) return std::nullopt;
  words.eat("in");
  const std::string_view declared = words.until("default|=|not aggregate|comment");
  SqlFunction::Parameter parameter{.type = declared_type(declared, dialect)};
  if (words.eat("default|=")) parameter.fallback = words.until("not aggregate|comment");
  if (parameter.type.known()) return parameter;
  Words named(declared, dialect);
  parameter.name = named.name();
  if (named.at("any type|anyelement|anyarray")) return parameter;
  parameter.type = declared_type(named.rest(), dialect);
  return parameter.type.known() ? std::optional(parameter) : std::nullopt;
}

// From TABLE (a INT) or TABLE<a INT>.
Type table_type(std::string_view text, const Dialect& dialect) {
  text = trim(text);
  std::vector<TypeField> fields;
  for (const std::string_view item :
       Words(text.size() < 2 ? "" : text.substr(1, text.size() - 2), dialect).comma_list()) {
    const std::optional<SqlFunction::Parameter> column = parse_parameter(item, dialect);
    if (!column || !column->type.known()) return {};
    fields.push_back({column->name, column->type});
  }
  return fields.empty() ? Type() : Type::structure(std::move(fields));
}

std::optional<std::string> quoted_body(std::string_view literal, const Dialect& dialect) {
  if (tokenize(literal, dialect)[0].kind != TokenKind::kString) return std::nullopt;
  if (literal.starts_with('$')) {
    const size_t fence = literal.find('$', 1) + 1;
    return std::string(literal.substr(fence, literal.size() - 2 * fence));
  }
  if (!literal.starts_with('\'') || contains(literal, "\\")) return std::nullopt;
  return replace_all(literal.substr(1, literal.size() - 2), "''", "'");
}

// $1 becomes the name of that parameter, which gets one if it has none.
std::string with_named_parameters(std::string_view body, SqlFunction& function, const Dialect& dialect) {
  std::string text;
  size_t copied = 0;
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    if (function.parameters[i].name.empty())
      function.parameters[i].name = fold_name(cat("_p", i + 1), dialect);
  }
  for (const Token& token : tokenize(body, dialect)) {
    for (size_t i = 0; i < function.parameters.size() && dialect.has(Feature::kEngineCatalog); ++i) {
      if (body.substr(token.begin, token.end - token.begin) != cat('$', i + 1)) continue;
      append(text, body.substr(copied, token.begin - copied), "_arguments.\"",
             replace_all(function.parameters[i].name, "\"", "\"\""), '"');
      copied = token.end;
    }
  }
  return text.append(body.substr(copied));
}

std::string as_expression(std::string_view body, bool is_table, const Dialect& dialect) {
  Words words(body, dialect);
  if (is_table || !words.at("select|with") || words.at("with (")) return cat('(', body, "\n)");
  if (words.eat("select") && !words.at("distinct|all|as")) {
    const std::string_view item = words.until(cat("as|", kQueryClauses));
    if (words.eat("as")) words.skip();
    if (words.at_end() && parse_script(cat("select (", item, "\n)"), dialect).problems.empty())
      return cat('(', item, "\n)");
  }
  // PostgreSQL takes the first row, where others allow only one.
  return dialect.has(Feature::kEngineCatalog) ? cat("(select * from (", body, "\n) as _rows limit 1)")
                                              : cat('(', body, "\n)");
}

bool read_definition(Words& words, SqlFunction& function, const Dialect& dialect) {
  for (const std::string_view item : Words(words.bracketed(), dialect).comma_list()) {
    const std::optional<SqlFunction::Parameter> parameter = parse_parameter(item, dialect);
    if (!parameter) return false;
    function.parameters.push_back(*parameter);
  }
  std::optional<std::string> body;
  while (!words.at_end()) {
    if (words.eat("strict|returns null on null input")) {
      function.is_strict = true;
    } else if (words.eat("returns")) {
      function.is_table = words.eat("table");
      const std::string_view type = words.until(kClauses);
      function.result = function.is_table ? table_type(type, dialect) : declared_type(type, dialect);
      if (!function.result.known() && !Words(type, dialect).at("anyelement|anyarray")) return false;
    } else if (words.eat("language")) {
      if (!words.eat("sql") && !equals_ignoring_case(words.until(kClauses), "'sql'")) return false;
    } else if (words.eat("return") || (words.at("as select|as with") && words.eat("as"))) {
      body = words.until(";");
    } else if (words.eat("as")) {
      body = words.at("(") ? std::string(words.bracketed()) : quoted_body(words.until(kClauses), dialect);
    } else if (words.at("set|remote|using")) {
      return false;
    } else {
      words.skip();
    }
  }
  const std::string text = with_named_parameters(body.value_or(""), function, dialect);
  const std::vector<std::string_view> statements = split_script(text, dialect);
  if (statements.size() != 1) return false;
  function.body = as_expression(statements[0], function.is_table, dialect);
  return !(function.is_table && function.is_strict);
}

}  // namespace

std::shared_ptr<const SqlFunction> parse_function(std::string_view kind, std::string_view definition,
                                                  const Dialect& dialect) {
  const std::string head = to_lower(kind);
  SqlFunction function{.is_table = contains(head, "table"), .is_aggregate = contains(head, "aggregate")};
  try {
    Words words(definition, dialect);
    if (contains(head, "macro") || !read_definition(words, function, dialect)) return nullptr;
  } catch (const Error&) {
    return nullptr;
  }
  return std::make_shared<const SqlFunction>(std::move(function));
}

}  // namespace plait::sql

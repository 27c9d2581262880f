#include "local/store/functions.h"

#include <algorithm>

#include "sql/dialect/catalog.h"
#include "sql/plan/analysis.h"

namespace plait::local {
namespace {

using sql::TokenKind;
using sql::operator""_w;

constexpr int kDeepest = 16;
constexpr std::string_view kClauses =
    "as|return|returns|language|immutable|stable|volatile|strict|called|parallel|security|leakproof|cost|"
    "comment|"
    "options|memoizable|deterministic|not|null|contains|reads|copy grants";

bool is_type(std::string_view text, const sql::Dialect& dialect) {
  const sql::Type type = sql::parse_type(text, dialect);
  return type.known() && !type.is(sql::TypeKind::kNamed);
}

SqlFunction::Parameter parse_parameter(std::string_view text, const sql::Dialect& dialect) {
  Words words(text, dialect);
  words.eat("in");
  const std::string_view declared = words.until("default|=");
  SqlFunction::Parameter parameter{.type = std::string(declared)};
  if (words.eat("default|=")) parameter.fallback = words.rest();
  if (is_type(declared, dialect)) return parameter;
  Words named(declared, dialect);
  parameter.name = named.name();
  parameter.type = named.at("any type") ? "" : named.rest();
  return parameter;
}

std::optional<std::string> string_contents(std::string_view literal) {
  if (literal.starts_with('$')) {
    const size_t fence = literal.find('$', 1) + 1;
    return std::string(literal.substr(fence, literal.size() - 2 * fence));
  }
  if (!literal.starts_with('\'') || contains(literal, "\\")) return std::nullopt;
  return replace_all(literal.substr(1, literal.size() - 2), "''", "'");
}

// A table's columns could take the place of the caller's.
std::optional<std::string> lone_expression(std::string_view body, const sql::Dialect& dialect) {
  const std::vector<std::string_view> statements = split_script(body, dialect);
  if (statements.size() != 1) return std::nullopt;
  Words words(statements[0], dialect);
  words.eat("select");
  const std::string_view expression = words.until("as|where|,");
  if (words.eat("as")) words.skip();
  const sql::Analysis analysis = sql::analyze(cat("select ", expression), dialect);
  const auto is_query = [](const sql::Token& token) { return token.key == "select"_w; };
  if (!words.at_end() || !analysis.parsed || !analysis.tables.empty() ||
      std::ranges::any_of(sql::tokenize(expression, dialect), is_query))
    return std::nullopt;
  return std::string(expression);
}

std::string converted(std::string_view value, const std::string& type) {
  return type.empty() ? cat('(', value, ')') : cat("cast((", value, ") as ", type, ')');
}

std::string substitute(const SqlFunction& function, const Strings& arguments, const sql::Dialect& dialect) {
  const std::string_view body = function.body;
  const std::vector<sql::Token> tokens = sql::tokenize(body, dialect);
  std::string text;
  size_t copied = 0;
  for (size_t i = 0; tokens[i].kind != TokenKind::kEnd; ++i) {
    const std::string_view spelling = body.substr(tokens[i].begin, tokens[i].end - tokens[i].begin);
    const sql::Key before = i > 0 ? tokens[i - 1].key : 0;
    const bool is_name = tokens[i].kind == TokenKind::kWord || tokens[i].kind == TokenKind::kQuotedName;
    const bool is_value = is_name && tokens[i + 1].key != "("_w && before != "."_w && before != "as"_w &&
                          before != "::"_w && before != ":"_w;
    for (size_t place = 0; place < arguments.size(); ++place) {
      if (spelling != cat('$', place + 1) &&
          !(is_value &&
            equals_ignoring_case(Words(spelling, dialect).name(), function.parameters[place].name))) {
        continue;
      }
      append(text, body.substr(copied, tokens[i].begin - copied), arguments[place]);
      copied = tokens[i].end;
      break;
    }
  }
  return text.append(body.substr(copied));
}

std::string write_out(const SqlFunction& function, std::string_view given, const sql::Dialect& dialect) {
  const std::vector<std::string_view> values = Words(given, dialect).comma_list();
  Strings arguments;
  for (const SqlFunction::Parameter& parameter : function.parameters) {
    const std::string_view value =
        arguments.size() < values.size() ? values[arguments.size()] : parameter.fallback;
    if (value.empty()) break;
    // The body may name it twice.
    if (contains(to_lower(value), "rand") && sql::analyze(cat("select ", value), dialect).is_volatile)
      refuse("a random value as the argument of a function of the project");
    arguments.push_back(converted(value, parameter.type));
  }
  if (arguments.size() != function.parameters.size() || values.size() > arguments.size()) {
    throw Error(ErrorKind::kDatabase,
                cat("The function takes ", plural(function.parameters.size(), "argument"), ", not (",
                    abridged(given), ")."));
  }
  std::string value = converted(substitute(function, arguments, dialect), function.result);
  if (!function.is_strict || arguments.empty()) return value;
  return cat("case when ", join(arguments, " is not null and "), " is not null then ", value, " end");
}

std::string expand(std::string_view text, const sql::Dialect& dialect, const FindFunction& find, int depth) {
  if (depth > kDeepest) refuse("a function that calls itself");
  const std::vector<sql::Token> tokens = sql::tokenize(text, dialect);
  const auto is_name = [&](size_t i) {
    return tokens[i].kind == TokenKind::kWord || tokens[i].kind == TokenKind::kQuotedName;
  };
  std::string result;
  size_t copied = 0;
  for (size_t first = 0; tokens[first].kind != TokenKind::kEnd; ++first) {
    if (!is_name(first)) continue;
    size_t open = first + 1;
    while (tokens[open].key == "."_w && is_name(open + 1)) open += 2;
    const bool is_own = open > first + 1 || dialect.catalog().function(tokens[first].key) == nullptr;
    const bool is_call = tokens[open].key == "("_w && tokens[open].to_closer > 0 &&
                         (first == 0 || tokens[first - 1].key != "into"_w);
    const std::optional<SqlFunction> function =
        is_own && is_call
            ? find(Words(text.substr(tokens[first].begin, tokens[open].begin - tokens[first].begin), dialect)
                       .path())
            : std::nullopt;
    if (!function) {
      first = open - 1;
      continue;
    }
    const sql::Token& close = tokens[open + tokens[open].to_closer];
    const std::string given =
        expand(text.substr(tokens[open].end, close.begin - tokens[open].end), dialect, find, depth);
    append(result, text.substr(copied, tokens[first].begin - copied),
           expand(write_out(*function, given, dialect), dialect, find, depth + 1));
    copied = close.end;
    first = open + tokens[open].to_closer;
  }
  return result.append(text.substr(copied));
}

}  // namespace

std::optional<SqlFunction> parse_function(std::string_view definition, const sql::Dialect& dialect) {
  Words words(definition, dialect);
  if (!words.at("(")) return std::nullopt;
  SqlFunction function;
  for (const std::string_view item : Words(words.bracketed(), dialect).comma_list()) {
    if (Words(item, dialect).at("out|inout|variadic")) return std::nullopt;
    function.parameters.push_back(parse_parameter(item, dialect));
  }
  std::optional<std::string> body;
  while (!words.at_end()) {
    if (words.eat("strict|returns null on null input")) {
      function.is_strict = true;
    } else if (words.eat("returns")) {
      function.result = words.until(kClauses);
      if (!is_type(function.result, dialect)) return std::nullopt;
    } else if (words.eat("language")) {
      if (!words.eat("sql") && !equals_ignoring_case(words.until(kClauses), "'sql'")) return std::nullopt;
    } else if (words.eat("return")) {
      body = words.until(";");
    } else if (words.eat("as")) {
      body = words.at("(") ? std::string(words.bracketed()) : string_contents(words.until(kClauses));
    } else {
      words.skip();
    }
  }
  if (body) body = lone_expression(*body, dialect);
  if (!body) return std::nullopt;
  function.body = std::move(*body);
  return function;
}

std::string expand_calls(std::string_view statement, const sql::Dialect& dialect, const FindFunction& find) {
  return expand(statement, dialect, find, 0);
}

}  // namespace plait::local

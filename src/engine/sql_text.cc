#include "engine/sql_text.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/text.h"
#include "value/operations.h"

namespace plait {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

size_t after(std::string_view sql, std::string_view closer, size_t from) {
  const size_t found = sql.find(closer, from);
  return found == kNowhere ? sql.size() : found + closer.size();
}

// These return `at` where no such thing starts.
size_t skip_comment(std::string_view sql, size_t at) {
  if (sql.substr(at, 2) == "--") return after(sql, "\n", at);
  int depth = 0;
  do {
    const std::string_view pair = sql.substr(at, 2);
    if (pair == "/*") {
      ++depth;
      at += 2;
    } else if (depth > 0 && pair == "*/") {
      --depth;
      at += 2;
    } else if (depth > 0) {
      ++at;
    }
  } while (depth > 0 && at < sql.size());
  return at;
}

size_t skip_string(std::string_view sql, size_t at) {
  const bool has_escapes =
      at > 0 && (sql[at - 1] == 'e' || sql[at - 1] == 'E') && (at == 1 || !is_word_character(sql[at - 2]));
  if (!has_escapes) return after(sql, "'", at + 1);
  for (++at; at < sql.size(); ++at) {
    if (sql[at] == '\\' || sql.substr(at, 2) == "''") {
      ++at;
    } else if (sql[at] == '\'') {
      return at + 1;
    }
  }
  return sql.size();
}

size_t skip_dollar_quoted(std::string_view sql, size_t at) {
  if (at > 0 && is_word_character(sql[at - 1])) return at;
  size_t end = at + 1;
  while (end < sql.size() && is_word_character(sql[end])) ++end;
  if (end == sql.size() || sql[end] != '$' || (sql[at + 1] >= '0' && sql[at + 1] <= '9')) return at;
  return after(sql, sql.substr(at, end + 1 - at), end + 1);
}

size_t first_token(std::string_view sql) {
  size_t at = 0;
  while ((at = sql.find_first_not_of(" \t\r\n\f\v", at)) != kNowhere) {
    const size_t end = skip_comment(sql, at);
    if (end == at) break;
    at = end;
  }
  return at;
}

bool leaves_bracket_open(std::string_view sql) {
  const auto count = [&](char bracket) {
    size_t found = 0;
    for (size_t at = find_unquoted(sql, bracket); at != kNowhere; at = find_unquoted(sql, bracket, at + 1))
      ++found;
    return found;
  };
  return count('(') > count(')');
}

}  // namespace

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

size_t skip_quoted(std::string_view sql, size_t at) {
  switch (sql[at]) {
    case '\'':
      return skip_string(sql, at);
    case '"':
      return after(sql, "\"", at + 1);
    case '$':
      return skip_dollar_quoted(sql, at);
    case '-':
    case '/':
      return skip_comment(sql, at);
    default:
      return at;
  }
}

std::string quote_identifier(std::string_view name) { return cat('"', replace_all(name, "\"", "\"\""), '"'); }

std::string quote_string(std::string_view text) { return cat('\'', replace_all(text, "'", "''"), '\''); }

std::string sql_literal(const Value& value) {
  if (value.is_missing()) return "NULL";
  if (value.is_bool()) return value.truthy() ? "true" : "false";
  if (value.is_sequence()) {
    Strings items;
    for (const Value& item : value.items()) items.push_back(sql_literal(item));
    return value.is_tuple() ? cat('(', join(items, ", "), ')') : cat("ARRAY[", join(items, ", "), ']');
  }
  const std::string text = value.str();
  if (is_number(value)) {
    if (!std::isfinite(to_float(value))) return cat(quote_string(text), "::float8");
    return text.starts_with('-') ? cat(' ', text) : text;  // After another minus it would start a comment.
  }
  if (value.type_name() == "date") return cat(quote_string(text), "::date");
  if (value.type_name() == "datetime") {
    const bool has_offset = text.find_first_of("+-", text.find(' ')) != kNowhere;
    return cat(quote_string(text), has_offset ? "::timestamptz" : "::timestamp");
  }
  return quote_string(text);
}

size_t find_unquoted(std::string_view sql, char wanted, size_t from) {
  for (size_t at = from; at < sql.size();) {
    const size_t end = skip_quoted(sql, at);
    if (end == at && sql[at] == wanted) return at;
    at = std::max(end, at + 1);
  }
  return kNowhere;
}

std::vector<std::string_view> split_statements(std::string_view sql) {
  std::vector<std::string_view> statements;
  const bool may_be_several = contains(sql, ";");
  for (size_t begin = 0; begin < sql.size();) {
    size_t end = std::min(may_be_several ? find_unquoted(sql, ';', begin) : kNowhere, sql.size());
    // A semicolon inside brackets is a mistake, which the engine can point at only if it sees it.
    if (end < sql.size() && leaves_bracket_open(sql.substr(begin, end - begin))) end = sql.size();
    const std::string_view statement = sql.substr(begin, end - begin);
    if (first_token(statement) != kNowhere) statements.push_back(statement);
    begin = end + 1;
  }
  return statements;
}

std::string leading_words(std::string_view statement, size_t count) {
  std::string words;
  for (; count > 0; --count) {
    statement.remove_prefix(std::min(first_token(statement), statement.size()));
    size_t end = 0;
    while (end < statement.size() && is_word_character(statement[end])) ++end;
    if (end == 0) break;
    append(words, to_lower(statement.substr(0, end)), ' ');
    statement.remove_prefix(end);
  }
  return words;
}

TransactionEffect transaction_effect(std::string_view statement) {
  const std::string word = leading_words(statement, 1);
  if (word == "begin " || word == "start ") return TransactionEffect::kBegins;
  const bool ends = word == "commit " || word == "rollback " || word == "end " || word == "abort ";
  return ends ? TransactionEffect::kEnds : TransactionEffect::kNone;
}

}  // namespace plait

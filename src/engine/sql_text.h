#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/value.h"

// SQL as text, by the lexical rules that DuckDB and PostgreSQL share.
namespace plait {

std::string quote_identifier(std::string_view name);
std::string quote_string(std::string_view text);
// Needs standard_conforming_strings, which every connection has.
std::string sql_literal(const Value& value);

bool is_word_character(char c);
// The end of the string, quoted name or comment that starts at `at`; `at` itself if none does.
size_t skip_quoted(std::string_view sql, size_t at);

// The first `wanted` at or after `from` that is outside quotes and comments, or npos.
size_t find_unquoted(std::string_view sql, char wanted, size_t from = 0);

// Without their semicolons. One that is only space and comments is left out.
std::vector<std::string_view> split_statements(std::string_view sql);

// Up to `count` of the words that a statement starts with, in lower case, with a space after each.
std::string leading_words(std::string_view statement, size_t count);

enum class TransactionEffect : uint8_t { kNone, kBegins, kEnds };
TransactionEffect transaction_effect(std::string_view statement);

}  // namespace plait

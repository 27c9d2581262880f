#pragma once

#include <vector>

#include "sql/dialect/dialect.h"
#include "sql/dialect/word.h"
#include "sql/syntax/problem.h"

namespace plait::sql {

enum class TokenKind : uint8_t {
  kEnd,
  kWord,
  kQuotedName,
  kNumber,
  kString,
  kBytes,
  kParameter,
  kOperator,
  kPunctuation,
  kUnclosed,  // A string, name or comment that runs to the end of the text.
};

struct Token {
  Key key = 0;  // Of a word, an operator or punctuation. Otherwise 0.
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t to_closer = 0;  // For an opening bracket, how many tokens on its partner is. 0 without one.
  TokenKind kind = TokenKind::kEnd;
};

// So that a parser can look ahead freely.
inline constexpr size_t kEndTokens = 8;

// Comments are left out.
std::vector<Token> tokenize(std::string_view text, const Dialect& dialect);

}  // namespace plait::sql

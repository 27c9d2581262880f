#pragma once

#include <string>
#include <vector>

#include "base/source.h"

namespace plait::jinja {

enum class TokenKind : uint8_t {
  kEnd,
  kText,
  kPrintBegin,
  kPrintEnd,
  kTagBegin,
  kTagEnd,
  kName,
  kString,
  kInteger,
  kFloat,
  kPlus,
  kMinus,
  kStar,
  kSlash,
  kDoubleSlash,
  kPercent,
  kDoubleStar,
  kTilde,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kAssign,
  kDot,
  kColon,
  kPipe,
  kComma,
  kSemicolon,
  kOpenParenthesis,
  kCloseParenthesis,
  kOpenBracket,
  kCloseBracket,
  kOpenBrace,
  kCloseBrace,
};

// Offsets are into the whole file.
struct Token {
  TokenKind kind;
  uint32_t begin;
  uint32_t end;
};

enum class SourceForm : uint8_t { kTemplate, kExpression };

// The last token is kEnd. Whitespace control is applied, and comments and raw tags are gone.
std::vector<Token> tokenize(const SourceSlice& source, SourceForm form);

// The next `{{`, `{%` or `{#`, or the size of the text.
size_t find_markup(std::string_view text, size_t from);

// One past the closing quote of the string that opens at `at`, or npos.
size_t find_string_end(std::string_view text, size_t at);

// Appends what stands between a string's quotes, with Python's escapes resolved. Throws for a bad one.
void append_unescaped(std::string& out, std::string_view content);

}  // namespace plait::jinja

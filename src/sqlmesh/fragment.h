#pragma once

#include <span>

#include "base/text.h"
#include "sql/syntax/lexer.h"

// SQL as tokens that can be cut and joined, and that remember where they were written.
namespace plait::sqlmesh {

struct Lexeme {
  sql::TokenKind kind = sql::TokenKind::kEnd;
  sql::Key key = 0;
  std::string text;
  std::string before;  // White space and comments.
  sql::Span source;    // Its own place in the file, or that of the macro that made it.
  bool verbatim = true;

  bool is(sql::Word word) const { return key == word.key; }
  bool is_name() const { return kind == sql::TokenKind::kWord || kind == sql::TokenKind::kQuotedName; }
  bool is_string() const { return kind == sql::TokenKind::kString; }
  bool is_macro() const { return kind == sql::TokenKind::kParameter && text.starts_with('@'); }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
  std::string content() const;  // Without its quotes.
};

using Fragment = std::vector<Lexeme>;
using Tokens = std::span<const Lexeme>;

Fragment lex(const SourceSlice& slice, const sql::Dialect& dialect);
Fragment generate(std::string_view text, const sql::Dialect& dialect, sql::Span source = {});

std::string print(Tokens tokens);
std::string print_plainly(Tokens tokens);  // Without comments, and with single spaces.
// Also gives where each token starts.
std::string print(Tokens tokens, std::vector<uint32_t>& offsets);

// Adds `more`, with `before` in front of it, or a space where two tokens would otherwise become one.
void splice(Fragment& out, Tokens more, std::string_view before);

sql::Span span_of(Tokens tokens);

// The index after the token at `at`, or after its partner if it is an opening bracket.
size_t skip(Tokens tokens, size_t at);
// At the separators outside brackets. Empty parts are left out.
std::vector<Tokens> split_at(Tokens tokens, sql::Word separator);
// The items of (a, b), [a, b] or ARRAY[a, b]. Anything else is one item.
std::vector<Tokens> items_of(Tokens tokens);
bool is_bracketed(Tokens tokens);

// What a lone name or string says; the text of anything else.
std::string content_of(Tokens tokens);
// The parts of a dotted name, as the dialect stores them. Empty for anything else.
Strings name_parts(Tokens tokens, const sql::Dialect& dialect);
// SQLMesh takes the names of an engine that ignores case to be in lower case.
std::string stored_name(const Lexeme& name, const sql::Dialect& dialect);

std::string quote_name(std::string_view name, const sql::Dialect& dialect);
std::string quote_string(std::string_view text, const sql::Dialect& dialect);

}  // namespace plait::sqlmesh

#include "sqlmesh/fragment.h"

#include <algorithm>

#include "sql/plan/analysis.h"

namespace plait::sqlmesh {
namespace {

using sql::Feature;
using sql::TokenKind;

bool is_word_byte(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_operator_byte(char c) { return contains("+-*/<>=~!@#%^&|", {&c, 1}); }

// So that @name is one token, even in `x=@name`.
sql::Dialect with_macros(sql::Dialect dialect) {
  dialect.features[static_cast<size_t>(Feature::kAtParameters)] = true;
  dialect.features[static_cast<size_t>(Feature::kFreeOperators)] = false;
  return dialect;
}

Fragment lex_text(std::string_view text, const sql::Dialect& dialect, uint32_t offset) {
  const std::vector<sql::Token> tokens = sql::tokenize(text, with_macros(dialect));
  Fragment fragment;
  fragment.reserve(tokens.size());
  uint32_t last = 0;
  for (const sql::Token& token : tokens) {
    if (token.kind == TokenKind::kEnd) break;
    fragment.push_back({token.kind,
                        token.key,
                        std::string(text.substr(token.begin, token.end - token.begin)),
                        std::string(text.substr(last, token.begin - last)),
                        {offset + token.begin, offset + token.end}});
    last = token.end;
  }
  return fragment;
}

}  // namespace

std::string Lexeme::content() const {
  const bool is_quoted = (is_string() || kind == TokenKind::kQuotedName) && text.front() == text.back();
  if (!is_quoted || text.front() == '$') return text;
  const std::string_view quote(text.data(), 1);
  return replace_all(std::string_view(text).substr(1, text.size() - 2), cat(quote, quote), quote);
}

Fragment lex(const SourceSlice& slice, const sql::Dialect& dialect) {
  return lex_text(slice.text(), dialect, slice.begin);
}

Fragment generate(std::string_view text, const sql::Dialect& dialect, sql::Span source) {
  Fragment fragment = lex_text(text, dialect, 0);
  for (Lexeme& token : fragment) {
    token.source = source;
    token.verbatim = false;
  }
  return fragment;
}

std::string print(Tokens tokens, std::vector<uint32_t>& offsets) {
  std::string text;
  offsets.clear();
  for (const Lexeme& token : tokens) {
    if (!offsets.empty()) text += token.before;
    offsets.push_back(static_cast<uint32_t>(text.size()));
    text += token.text;
  }
  return text;
}

std::string print(Tokens tokens) {
  std::vector<uint32_t> offsets;
  return print(tokens, offsets);
}

std::string print_plainly(Tokens tokens) {
  std::string text;
  for (const Lexeme& token : tokens)
    append(text, text.empty() || token.before.empty() ? "" : " ", token.text);
  return text;
}

void splice(Fragment& out, Tokens more, std::string_view before) {
  if (more.empty()) return;
  const size_t first = out.size();
  out.insert(out.end(), more.begin(), more.end());
  out[first].before = before;
  if (first == 0 || !before.empty()) return;
  const char left = out[first - 1].text.back();
  const char right = out[first].text.front();
  const bool would_join = is_word_byte(left) ? is_word_byte(right) || right == '\''
                                             : is_operator_byte(left) && is_operator_byte(right);
  if (would_join) out[first].before = " ";
}

sql::Span span_of(Tokens tokens) {
  if (tokens.empty()) return {};
  return {tokens.front().source.begin, std::max(tokens.front().source.end, tokens.back().source.end)};
}

size_t skip(Tokens tokens, size_t at) {
  int depth = 0;
  do {
    depth += tokens[at].opens() ? 1 : tokens[at].closes() ? -1 : 0;
  } while (++at < tokens.size() && depth > 0);
  return at;
}

std::vector<Tokens> split_at(Tokens tokens, sql::Word separator) {
  std::vector<Tokens> parts;
  size_t begin = 0;
  for (size_t at = 0; at <= tokens.size(); at = at < tokens.size() ? skip(tokens, at) : at + 1) {
    if (at < tokens.size() && !tokens[at].is(separator)) continue;
    if (at > begin) parts.push_back(tokens.subspan(begin, at - begin));
    begin = at + 1;
  }
  return parts;
}

bool is_bracketed(Tokens tokens) {
  return tokens.size() >= 2 && tokens[0].opens() && tokens.back().closes() &&
         skip(tokens, 0) == tokens.size();
}

std::vector<Tokens> items_of(Tokens tokens) {
  if (tokens.empty()) return {};
  const Tokens list = tokens.subspan(tokens[0].is("array") ? 1 : 0);
  return is_bracketed(list) ? split_at(list.subspan(1, list.size() - 2), ",") : std::vector{tokens};
}

std::string content_of(Tokens tokens) {
  return tokens.size() == 1 ? tokens[0].content() : print_plainly(tokens);
}

std::string stored_name(const Lexeme& name, const sql::Dialect& dialect) {
  if (dialect.folding == sql::Folding::kNone) return to_lower(name.content());
  return name.kind == TokenKind::kQuotedName ? name.content() : sql::fold_name(name.text, dialect);
}

Strings name_parts(Tokens tokens, const sql::Dialect& dialect) {
  Strings parts;
  for (size_t at = 0; at < tokens.size(); at += 2) {
    if (!tokens[at].is_name() || (at > 0 && !tokens[at - 1].is(".")) || at + 2 == tokens.size()) return {};
    const std::string name = stored_name(tokens[at], dialect);
    // `project.dataset.table` is three names.
    for (std::string& part : dialect.has(Feature::kDashedTableNames) ? split(name, '.') : Strings{name})
      parts.push_back(std::move(part));
  }
  return parts;
}

std::string quote_name(std::string_view name, const sql::Dialect& dialect) {
  const std::string_view quote = dialect.has(Feature::kBackquotedNames) ? "`" : "\"";
  return cat(quote, replace_all(name, quote, cat(quote, quote)), quote);
}

std::string quote_string(std::string_view text, const sql::Dialect& dialect) {
  if (!dialect.has(Feature::kBackslashEscapes)) return cat('\'', replace_all(text, "'", "''"), '\'');
  return cat('\'', replace_all(replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'"), "\n", "\\n"), '\'');
}

}  // namespace plait::sqlmesh

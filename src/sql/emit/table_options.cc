#include "sql/emit/table_options.h"

#include "base/text.h"

namespace plait::sql {
namespace {

std::string_view text_of(const Token& token, std::string_view text) {
  return text.substr(token.begin, token.end - token.begin);
}

// How many tokens such a clause has here, or 0.
size_t storage_clause(const Token* at) {
  const size_t equals = at[1].key == "="_w ? 1 : 0;
  if (at->key == "comment"_w && at[1 + equals].kind == TokenKind::kString) return 2 + equals;
  if (at->key == "copy"_w && at[1].key == "grants"_w) return 2;
  if (at->key == "cluster"_w && at[1].key == "by"_w && at[2].key == "("_w) return 3 + at[2].to_closer;
  return equals == 1 && (at->key == "data_retention_time_in_days"_w || at->key == "change_tracking"_w) ? 3
                                                                                                       : 0;
}

}  // namespace

std::string plain_words(std::string_view text, const Dialect& dialect) {
  Strings words;
  for (const Token& token : tokenize(text, dialect)) {
    if (token.kind != TokenKind::kEnd) words.push_back(to_upper(text_of(token, text)));
  }
  return join(words, " ");
}

std::string meaningful_words(std::string_view text, const Dialect& dialect) {
  const std::vector<Token> tokens = tokenize(text, dialect);
  Strings words;
  for (size_t i = 0; i + kEndTokens < tokens.size();) {
    const size_t skipped = storage_clause(&tokens[i]);
    if (skipped == 0) words.push_back(to_upper(text_of(tokens[i], text)));
    i += std::max<size_t>(skipped, 1);
  }
  return join(words, " ");
}

std::string take_literal_option(std::string& text, Word keyword, const Dialect& dialect) {
  const std::vector<Token> tokens = tokenize(text, dialect);
  for (size_t i = 0; i + kEndTokens < tokens.size(); ++i) {
    const Token& value = tokens[i + 1];
    const bool is_literal = value.kind == TokenKind::kString || value.kind == TokenKind::kNumber ||
                            value.key == "null"_w || value.key == "true"_w || value.key == "false"_w;
    if (tokens[i].key != keyword.key || !is_literal) continue;
    std::string literal(text_of(value, text));
    text.erase(tokens[i].begin, value.end - tokens[i].begin);
    return literal;
  }
  return {};
}

}  // namespace plait::sql

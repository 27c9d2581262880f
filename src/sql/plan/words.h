#pragma once

#include "base/text.h"
#include "sql/syntax/lexer.h"

namespace plait::sql {

// Without their semicolons. One that is only space and comments is left out.
std::vector<std::string_view> split_script(std::string_view script, const Dialect& dialect);

// A cursor over one statement, for the parts that name things. Queries and expressions stay text.
class Words {
 public:
  Words(std::string_view text, const Dialect& dialect);

  bool at_end() const { return token().kind == TokenKind::kEnd; }
  // `phrase` is words or punctuation with spaces between; `phrases` has a | between those.
  bool at(std::string_view phrases) const { return match(phrases) > 0; }
  bool eat(std::string_view phrases);
  void expect(std::string_view phrases);

  void skip();  // A token, or a bracket with all that it holds.
  // The text before the first of `phrases` outside brackets, or to the end. The cursor stops there.
  std::string_view until(std::string_view phrases);
  std::string_view rest() const;
  std::vector<std::string_view> comma_list();  // Of the rest.
  std::string_view bracketed();                // What the bracket at the cursor holds.

  std::string name();  // As the engine stores it.
  Strings path();

 private:
  const Token& token(size_t ahead = 0) const { return tokens_[at_ + ahead]; }
  std::string_view spelling() const { return text_.substr(token().begin, token().end - token().begin); }
  size_t match(std::string_view phrases) const;
  [[noreturn]] void fail(std::string_view wanted) const;

  std::string_view text_;
  const Dialect& dialect_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
};

// The statement's start, on one line.
std::string abridged(std::string_view statement);

}  // namespace plait::sql

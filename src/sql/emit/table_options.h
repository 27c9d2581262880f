#pragma once

#include "sql/syntax/lexer.h"

// The words of CREATE TABLE that the syntax tree does not hold.
namespace plait::sql {

// In upper case and with single spaces.
std::string plain_words(std::string_view text, const Dialect& dialect);

// Likewise, but without the clauses that say only how a table is stored or described.
std::string meaningful_words(std::string_view text, const Dialect& dialect);

// The literal after `keyword`, which is cut from the text. Empty, if there is none.
std::string take_literal_option(std::string& text, Word keyword, const Dialect& dialect);

}  // namespace plait::sql

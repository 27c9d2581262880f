#pragma once

#include "base/text.h"
#include "sql/syntax/lexer.h"

// Lines, indentation and comments. Text is laid out last, by marks that UTF-8 never holds, so that a fragment
// can move to any depth and a string's own line breaks stay as they are.
namespace plait::sql {

inline constexpr std::string_view kLine = "\xFF";
inline constexpr std::string_view kIndent = "\xFE";
inline constexpr std::string_view kOutdent = "\xFD";

std::string indented_in_parentheses(std::string_view text);

// Says that `text` comes from this byte of the source.
std::string traced(uint32_t source, std::string_view text);

struct Trace {
  Span made;
  uint32_t source = 0;
};

std::string lay_out(std::string_view marked, std::vector<Trace>& traces);

// The source's comments, each of which is given out once.
class Comments {
 public:
  Comments(std::string_view text, const Dialect& dialect);

  std::string take_between(uint32_t begin, uint32_t end);  // As lines of their own.
  std::string take_trailing(uint32_t end);                 // One later on the same line, to end a line with.

 private:
  struct Comment {
    Span span;
    uint32_t after = 0;  // The end of the code before it, a comma aside.
    bool is_taken = false;
  };

  void find_in(uint32_t begin, uint32_t end, uint32_t after);

  std::string_view text_;
  std::vector<Comment> comments_;
};

}  // namespace plait::sql

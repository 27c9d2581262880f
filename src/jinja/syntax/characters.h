#pragma once

#include <cstddef>
#include <string_view>

// Character classes as Python's regular expressions have them, over UTF-8.
namespace plait::jinja {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_ascii_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

// Each gives the size in bytes of the character at `at` if it is of that class, or else 0.
size_t space_size(std::string_view text, size_t at);
size_t word_character_size(std::string_view text, size_t at);
size_t name_character_size(std::string_view text, size_t at);  // Combining marks too.

size_t skip_spaces(std::string_view text, size_t at);
// The start of the run of spaces that ends at `end`, but not before `limit`.
size_t skip_spaces_backward(std::string_view text, size_t limit, size_t end);

}  // namespace plait::jinja

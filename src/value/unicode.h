#pragma once

#include <string>
#include <string_view>

// Python's view of text: code points, here over UTF-8.
namespace plait {

bool is_ascii(std::string_view text);

// The code point at `offset`, which moves past it. A stray byte counts as U+FFFD.
char32_t next_code_point(std::string_view text, size_t& offset);
// The one that ends at `offset`, which moves to its start.
char32_t previous_code_point(std::string_view text, size_t& offset);
void append_code_point(std::string& out, char32_t code_point);

// Where the code point of that index starts, or the size of the text.
size_t offset_of_code_point(std::string_view text, size_t index);

bool is_unicode_space(char32_t code_point);
bool is_printable(char32_t code_point);
int decimal_digit_value(char32_t code_point);  // In any script; -1 for anything else.

std::string_view trim_unicode_start(std::string_view text);
std::string_view trim_unicode_end(std::string_view text);
inline std::string_view trim_unicode(std::string_view text) {
  return trim_unicode_start(trim_unicode_end(text));
}

void append_hex(std::string& out, char32_t number, int digits, bool upper_case = false);
void append_python_escape(std::string& out, char32_t code_point);  // \x1b, \u20ac, \U0001f600
std::string escape_non_ascii(std::string_view text);

}  // namespace plait

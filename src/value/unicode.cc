#include "value/unicode.h"

#include <utf8proc.h>

#include <array>

#include "base/diagnostic.h"

namespace plait {
namespace {

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

utf8proc_category_t category_of(char32_t code_point) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
}

}  // namespace

bool is_ascii(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char byte : text) all_bits |= static_cast<unsigned char>(byte);
  return all_bits < 0x80;
}

char32_t next_code_point(std::string_view text, size_t& offset) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data() + offset);
  utf8proc_int32_t code_point = *bytes;
  const utf8proc_ssize_t size =
      code_point < 0x80
          ? 1
          : utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size() - offset), &code_point);
  offset += size > 0 ? static_cast<size_t>(size) : 1;
  return size > 0 ? static_cast<char32_t>(code_point) : U'\uFFFD';
}

char32_t previous_code_point(std::string_view text, size_t& offset) {
  --offset;
  while (offset > 0 && is_continuation(text[offset])) --offset;
  size_t start = offset;
  return next_code_point(text, start);
}

void append_code_point(std::string& out, char32_t code_point) {
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return;
  }
  const auto number = static_cast<utf8proc_int32_t>(code_point);
  if (!utf8proc_codepoint_valid(number)) throw Error("the number is not that of a Unicode character");
  std::array<utf8proc_uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(number, bytes.data()));
}

size_t offset_of_code_point(std::string_view text, size_t index) {
  for (size_t offset = 0; offset < text.size(); ++offset) {
    if (!is_continuation(text[offset]) && index-- == 0) return offset;
  }
  return text.size();
}

bool is_unicode_space(char32_t code_point) {
  if (code_point < 0x80) {
    return (code_point >= '\t' && code_point <= '\r') || (code_point >= 0x1C && code_point <= ' ');
  }
  const utf8proc_category_t category = category_of(code_point);
  return code_point == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

bool is_printable(char32_t code_point) {
  if (code_point < 0x80) return code_point >= ' ' && code_point < 0x7F;
  const utf8proc_category_t category = category_of(code_point);
  return category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZS;
}

int decimal_digit_value(char32_t code_point) {
  // Unicode lays out each script's digits in a run from zero to nine.
  int run = 0;
  while (category_of(code_point--) == UTF8PROC_CATEGORY_ND) ++run;
  return run == 0 ? -1 : (run - 1) % 10;
}

std::string_view trim_unicode_start(std::string_view text) {
  while (!text.empty()) {
    size_t next = 0;
    if (!is_unicode_space(next_code_point(text, next))) break;
    text.remove_prefix(next);
  }
  return text;
}

std::string_view trim_unicode_end(std::string_view text) {
  while (!text.empty()) {
    size_t last = text.size();
    if (!is_unicode_space(previous_code_point(text, last))) break;
    text = text.substr(0, last);
  }
  return text;
}

void append_hex(std::string& out, char32_t number, int digits, bool upper_case) {
  const std::string_view alphabet = upper_case ? "0123456789ABCDEF" : "0123456789abcdef";
  for (int shift = (digits - 1) * 4; shift >= 0; shift -= 4) out += alphabet[(number >> shift) & 0xF];
}

void append_python_escape(std::string& out, char32_t code_point) {
  if (code_point <= 0xFF) {
    append_hex(out += "\\x", code_point, 2);
  } else if (code_point <= 0xFFFF) {
    append_hex(out += "\\u", code_point, 4);
  } else {
    append_hex(out += "\\U", code_point, 8);
  }
}

std::string escape_non_ascii(std::string_view text) {
  std::string out;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    if (code_point < 0x80) {
      out += static_cast<char>(code_point);
    } else {
      append_python_escape(out, code_point);
    }
  }
  return out;
}

}  // namespace plait

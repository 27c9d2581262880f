#include "jinja/syntax/characters.h"

#include <utf8proc.h>

#include "value/unicode.h"

namespace plait::jinja {
namespace {

size_t size_in_categories(std::string_view text, size_t at, utf8proc_category_t first,
                          utf8proc_category_t last) {
  if (at >= text.size()) return 0;
  size_t end = at;
  const utf8proc_category_t category = utf8proc_category(static_cast<int32_t>(next_code_point(text, end)));
  return category >= first && category <= last ? end - at : 0;
}

}  // namespace

size_t space_size(std::string_view text, size_t at) {
  if (at >= text.size()) return 0;
  if (text[at] == ' ' || text[at] == '\n') return 1;
  size_t end = at;
  return is_unicode_space(next_code_point(text, end)) ? end - at : 0;
}

size_t word_character_size(std::string_view text, size_t at) {
  if (at < text.size() && is_ascii_word(text[at])) return 1;
  return size_in_categories(text, at, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO) +
         size_in_categories(text, at, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
}

size_t name_character_size(std::string_view text, size_t at) {
  return word_character_size(text, at) +
         size_in_categories(text, at, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_MC);
}

size_t skip_spaces(std::string_view text, size_t at) {
  while (const size_t size = space_size(text, at)) at += size;
  return at;
}

size_t skip_spaces_backward(std::string_view text, size_t limit, size_t end) {
  return limit + trim_unicode_end(text.substr(limit, end - limit)).size();
}

}  // namespace plait::jinja

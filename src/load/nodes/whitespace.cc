#include "load/nodes/whitespace.h"

#include <utf8proc.h>

#include "base/hash.h"

namespace plait {
namespace {

// The size of the space that starts `text`, or 0.
size_t space_size(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x80) return (first >= '\t' && first <= '\r') || (first >= 0x1C && first <= ' ') ? 1 : 0;
  utf8proc_int32_t point = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                 static_cast<utf8proc_ssize_t>(text.size()), &point);
  if (size <= 0) return 0;
  const utf8proc_category_t category = utf8proc_category(point);
  const bool is_space =
      point == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
  return is_space ? static_cast<size_t>(size) : 0;
}

size_t trailing_space_size(std::string_view text) {
  size_t size = 1;
  while (size < text.size() && size < 4 && (text[text.size() - size] & 0xC0) == 0x80) ++size;
  return space_size(text.substr(text.size() - size));
}

}  // namespace

std::string_view strip_python_space(std::string_view text) {
  while (!text.empty() && space_size(text) > 0) text.remove_prefix(space_size(text));
  while (!text.empty() && trailing_space_size(text) > 0) text.remove_suffix(trailing_space_size(text));
  return text;
}

SourceSlice stripped(const SourceRef& file) {
  const std::string_view text = strip_python_space(file->text);
  const auto begin = static_cast<uint32_t>(text.data() - file->text.data());
  return {file, begin, begin + static_cast<uint32_t>(text.size())};
}

std::string code_checksum(std::string_view text) {
  text = strip_python_space(text);
  std::string words(text.size(), ' ');
  size_t size = 0;
  bool after_space = false;
  for (size_t i = 0; i < text.size();) {
    const size_t space = text[i] > ' ' ? 0 : space_size(text.substr(i));
    words[size] = space > 0 ? ' ' : text[i];
    size += space > 0 && after_space ? 0 : 1;
    after_space = space > 0;
    i += std::max<size_t>(space, 1);
  }
  return sha256_hex(std::string_view(words).substr(0, size));
}

}  // namespace plait

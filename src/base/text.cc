#include "base/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

namespace plait {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

// Edits needed to turn one into the other; swapping two neighbours is one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> before(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> current(b.size() + 1);
  for (size_t j = 0; j <= b.size(); ++j) previous[j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    current[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t change = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], before[j - 2] + 1);
      }
    }
    before.swap(previous);
    previous.swap(current);
  }
  return previous[b.size()];
}

}  // namespace

std::string format_fixed(double number, int decimals) {
  std::array<char, 400> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, decimals).ptr;
  return {digits.data(), end};
}

std::string plural(size_t count, std::string_view noun) {
  return cat(count, " ", noun, count == 1 ? "" : "s");
}

std::string to_lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = lower(c);
  return out;
}

std::string to_upper(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = upper(c);
  return out;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower(x) == lower(y); });
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\n\r\f\v";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

bool includes(const Strings& items, std::string_view item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

void add_once(Strings& items, std::string_view item) {
  if (!includes(items, item)) items.emplace_back(item);
}

Strings split(std::string_view text, char separator) {
  Strings parts;
  for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.emplace_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string out;
  for (size_t i = 0; i < parts.size(); ++i) append(out, i == 0 ? "" : separator, parts[i]);
  return out;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (size_t at = text.find(from); at != std::string_view::npos && !from.empty(); at = text.find(from)) {
    append(out, text.substr(0, at), to);
    text.remove_prefix(at + from.size());
  }
  out += text;
  return out;
}

size_t count_code_points(std::string_view text) {
  return static_cast<size_t>(
      std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; }));
}

size_t find_invalid_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  // Nearly every file is ASCII, which eight bytes at a time can tell.
  size_t i = 0;
  for (uint64_t word = 0; i + sizeof word <= text.size(); i += sizeof word) {
    std::memcpy(&word, bytes + i, sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (i < text.size()) {
    utf8proc_int32_t code_point = 0;
    const auto rest = static_cast<utf8proc_ssize_t>(text.size() - i);
    const utf8proc_ssize_t size = bytes[i] < 0x80 ? 1 : utf8proc_iterate(bytes + i, rest, &code_point);
    if (size < 0) return i;
    i += static_cast<size_t>(size);
  }
  return std::string_view::npos;
}

std::string closest_match(std::string_view name, const Strings& candidates) {
  std::string best;
  size_t best_distance = std::clamp<size_t>(name.size() / 4, 1, 3) + 1;
  for (const std::string& candidate : candidates) {
    const size_t gap = std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size());
    if (gap > best_distance || candidate == name) continue;
    const size_t distance = edit_distance(name, candidate);
    if (distance < best_distance || (distance == best_distance && !best.empty() && candidate < best)) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view name, const Strings& candidates) {
  const std::string match = closest_match(name, candidates);
  return match.empty() ? "" : cat(" Did you mean '", match, "'?");
}

}  // namespace plait

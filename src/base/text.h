#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace plait {

using Strings = std::vector<std::string>;

// Hash containers that are asked with a string_view.
struct StringHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};
template <typename T>
using StringMap = std::unordered_map<std::string, T, StringHash, std::equal_to<>>;
using StringSet = std::unordered_set<std::string, StringHash, std::equal_to<>>;

inline void append_piece(std::string& out, std::string_view piece) { out += piece; }
template <std::integral T>
void append_piece(std::string& out, T piece) {
  if constexpr (std::same_as<T, char>) {
    out += piece;
  } else {
    out += std::to_string(piece);
  }
}

// Joins strings, characters and integers.
template <typename... Pieces>
void append(std::string& out, const Pieces&... pieces) {
  (append_piece(out, pieces), ...);
}
template <typename... Pieces>
std::string cat(const Pieces&... pieces) {
  std::string out;
  append(out, pieces...);
  return out;
}

std::string format_fixed(double number, int decimals);
std::string plural(size_t count, std::string_view noun);  // "1 model", "2 models"

// These know ASCII only.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
bool includes(const Strings& items, std::string_view item);
void add_once(Strings& items, std::string_view item);
Strings split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

size_t count_code_points(std::string_view text);
size_t find_invalid_utf8(std::string_view text);  // npos when all of it is valid.

// The candidate that `name` is most likely a slip for, or empty.
std::string closest_match(std::string_view name, const Strings& candidates);
// " Did you mean 'x'?", or empty.
std::string did_you_mean(std::string_view name, const Strings& candidates);

}  // namespace plait

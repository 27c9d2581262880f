#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace plait::sql {

// A hash of a word or operator that ignores ASCII case. Keywords and names are compared by it alone.
using Key = uint64_t;

inline constexpr Key kEmptyKey = 14695981039346656037ULL;

constexpr Key extend_key(Key key, char c) {
  return (key ^ static_cast<uint8_t>(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c)) * 1099511628211ULL;
}

constexpr Key key_of(std::string_view text) {
  Key key = kEmptyKey;
  for (const char c : text) key = extend_key(key, c);
  return key;
}

constexpr Key mix_keys(Key a, Key b) { return ((a << 7U | a >> 57U) ^ b) * 0x9E3779B97F4A7C15ULL; }

consteval Key operator""_w(const char* text, size_t size) { return key_of({text, size}); }

// A string literal that is hashed while compiling.
struct Word {
  consteval Word(const char* spelling) : key(key_of(spelling)), text(spelling) {}
  Key key;
  const char* text;
};

}  // namespace plait::sql

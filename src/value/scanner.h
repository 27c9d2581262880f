#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace plait {

inline constexpr std::string_view kDigits = "0123456789";

inline bool is_one_of(char c, std::string_view choices) { return choices.find(c) != std::string_view::npos; }

// Reads a short text from the left. Each take consumes only if it matches; a copy is a saved position.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  char peek() const { return done() ? '\0' : rest_[0]; }

  std::string_view take_bytes(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool take(std::string_view word) { return rest_.starts_with(word) && !take_bytes(word.size()).empty(); }
  // The character taken, or zero.
  char take_one_of(std::string_view choices) { return is_one_of(peek(), choices) ? take_bytes(1)[0] : '\0'; }
  std::string_view take_while(std::string_view choices) {
    return take_bytes(rest_.find_first_not_of(choices));
  }
  std::string_view take_until(std::string_view stops) { return take_bytes(rest_.find_first_of(stops)); }

  // As many digits as there are, up to `most`, which is below ten.
  std::optional<int> take_number(size_t least, size_t most) {
    const size_t size = std::min({rest_.size(), rest_.find_first_not_of(kDigits), most});
    if (size < least) return std::nullopt;
    int number = 0;
    for (const char digit : take_bytes(size)) number = (number * 10) + (digit - '0');
    return number;
  }

 private:
  std::string_view rest_;
};

}  // namespace plait

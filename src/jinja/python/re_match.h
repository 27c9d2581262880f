#pragma once

#include "jinja/python/regex.h"

namespace plait::jinja {

// One call of a pattern on a text.
struct Search {
  Value pattern;  // The re.Pattern.
  RegexRef regex;
  Value subject;
  size_t begin = 0;  // In bytes.
  size_t end = 0;

  std::string_view text() const { return subject.as_string().substr(0, end); }
  Value group(const Capture& capture, const Value& fallback) const;
};

Value make_match(const Search& search, Captures captures);

// The replacement text of re.sub, with its \1 and \g<name>.
class Replacement {
 public:
  Replacement(const Regex& regex, std::string_view text);

  void append_to(std::string& out, std::string_view subject, const Captures& captures) const;

 private:
  struct Piece {
    std::string literal;
    std::optional<size_t> then_group;
  };
  std::vector<Piece> pieces_;
};

}  // namespace plait::jinja

#include "jinja/python/re_match.h"

#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/limits.h"
#include "value/number.h"
#include "value/object.h"
#include "value/operations.h"
#include "value/scanner.h"
#include "value/unicode.h"

namespace plait::jinja {
namespace {

size_t group_number(const Regex& regex, const Value& group) {
  const Value& number = group.is_string() ? regex.group_numbers()[group.as_string()] : group;
  if (is_integer(number) && static_cast<size_t>(number.as_int()) <= regex.group_count()) {
    return static_cast<size_t>(number.as_int());
  }
  throw Error(cat("the regular expression has no group ", group.repr()));
}

class Match final : public WithMethods<Match> {
 public:
  Match(Search search, Captures captures) : search_(std::move(search)), captures_(std::move(captures)) {}

  std::string_view type_name() const override { return "Match"; }
  std::string repr() const override {
    const std::string shown = text_of_group(0).repr();
    return cat("<re.Match object; span=", span_of(0).repr(),
               ", match=", shown.substr(0, offset_of_code_point(shown, 50)), ">");
  }
  std::optional<Value> item(const Value& key) override {
    const bool exists = key.is_string()
                            ? search_.regex->group_numbers().contains(key.as_string())
                            : key.is_int() && static_cast<size_t>(key.as_int()) < captures_.size();
    return exists ? std::optional(text_of_group(key)) : std::nullopt;
  }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "string") return search_.subject;
    if (name == "re") return search_.pattern;
    if (name == "pos") return index_at(search_.begin);
    if (name == "endpos") return index_at(search_.end);
    if (name == "lastindex") return last_closed();
    if (name != "lastgroup") return std::nullopt;
    for (const auto& [group_name, number] : search_.regex->group_numbers()) {
      if (number == last_closed()) return group_name;
    }
    return Value();
  }

  static std::span<const Method<Match>> methods() {
    static constexpr auto kMethods = std::to_array<Method<Match>>({
        {"group", group},
        {"groups", groups},
        {"groupdict", group_dict},
        {"span", [](Match& self, const Args& args) { return self.span_of(args.optional(0, "", 0)); }},
        {"start",
         [](Match& self, const Args& args) { return self.span_of(args.optional(0, "", 0)).items()[0]; }},
        {"end",
         [](Match& self, const Args& args) { return self.span_of(args.optional(0, "", 0)).items()[1]; }},
        {"expand", expand},
    });
    return kMethods;
  }

 private:
  const Capture& capture_of(const Value& group) const {
    return captures_[group_number(*search_.regex, group)];
  }
  Value text_of_group(const Value& group, const Value& fallback = {}) const {
    return search_.group(capture_of(group), fallback);
  }
  Value index_at(size_t offset) const {
    return count_code_points(search_.subject.as_string().substr(0, offset));
  }
  Value span_of(const Value& group) const {
    const Capture& capture = capture_of(group);
    return capture.is_set() ? Value::tuple({index_at(capture.begin), index_at(capture.end)})
                            : Value::tuple({-1, -1});
  }

  // Of groups that end together, one that starts later lies inside the other, unless it is empty.
  Value last_closed() const {
    size_t last = 0;
    for (size_t i = 1; i < captures_.size(); ++i) {
      const Capture& capture = captures_[i];
      if (capture.is_set() &&
          (last == 0 || capture.end > captures_[last].end || capture.begin == captures_[last].end))
        last = i;
    }
    return last == 0 ? Value() : Value(last);
  }

  static Value group(Match& self, const Args& args) {
    if (args.positional.size() <= 1) return self.text_of_group(args.optional(0, "", 0));
    List texts;
    for (const Value& which : args.positional) texts.push_back(self.text_of_group(which));
    return Value::tuple(std::move(texts));
  }

  static Value groups(Match& self, const Args& args) {
    List texts;
    for (size_t i = 1; i < self.captures_.size(); ++i)
      texts.push_back(self.text_of_group(i, args.optional(0, "default")));
    return Value::tuple(std::move(texts));
  }

  static Value group_dict(Match& self, const Args& args) {
    Dict texts;
    for (const auto& [name, number] : self.search_.regex->group_numbers()) {
      texts.put(name, self.text_of_group(number, args.optional(0, "default")));
    }
    return texts;
  }

  static Value expand(Match& self, const Args& args) {
    std::string out;
    Replacement(*self.search_.regex, args.required(0, "template").as_string())
        .append_to(out, self.search_.text(), self.captures_);
    return out;
  }

  Search search_;
  Captures captures_;
};

// After a backslash: the character that it stands for, or nullopt for a group.
std::optional<std::string> take_character_escape(Scanner& text) {
  constexpr std::string_view kLetters = "abfnrtv\\";
  if (const char letter = text.take_one_of(kLetters))
    return std::string(1, "\a\b\f\n\r\t\v\\"[kLetters.find(letter)]);
  const std::string_view octal = Scanner(text.rest().substr(0, 3)).take_while("01234567");
  if (octal.size() == 3 || octal.starts_with('0')) {
    std::string character;
    append_code_point(character, static_cast<char32_t>(to_int(text.take_bytes(octal.size()), 8).as_int()));
    return character;
  }
  const char next = text.peek();
  if (next == 'g' || is_one_of(next, kDigits)) return std::nullopt;
  if (text.done() || (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z')) {
    throw Error(cat("bad escape \\", text.take_bytes(1), " in a replacement"));
  }
  return "\\";
}

Value take_group_reference(Scanner& text) {
  if (const std::optional<int> number = text.take_number(1, 2)) return *number;
  const std::string_view name = text.take("g<") ? text.take_until(">") : "";
  if (name.empty() || !text.take(">")) throw Error("a replacement names a group as \\g<name>");
  return parse_integer(name).value_or(name);
}

}  // namespace

Value Search::group(const Capture& capture, const Value& fallback) const {
  return capture.is_set() ? Value(capture.in(text())) : fallback;
}

Value make_match(const Search& search, Captures captures) {
  return make_object<Match>(search, std::move(captures));
}

Replacement::Replacement(const Regex& regex, std::string_view text) : pieces_(1) {
  for (Scanner rest(text); pieces_.back().literal += rest.take_until("\\"), rest.take("\\");) {
    if (const std::optional<std::string> character = take_character_escape(rest)) {
      pieces_.back().literal += *character;
    } else {
      pieces_.back().then_group = group_number(regex, take_group_reference(rest));
      pieces_.emplace_back();
    }
  }
}

void Replacement::append_to(std::string& out, std::string_view subject, const Captures& captures) const {
  for (const Piece& piece : pieces_) {
    append(out, piece.literal, piece.then_group ? captures[*piece.then_group].in(subject) : "");
    check_text_size(out.size());
  }
}

}  // namespace plait::jinja

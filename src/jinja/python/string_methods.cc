#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/builtin_methods.h"
#include "value/limits.h"
#include "value/operations.h"
#include "value/unicode.h"

namespace plait::jinja {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

enum class Side : uint8_t { kStart, kEnd, kBoth };

Value text_argument(const Value& given) { return text_of(given).value_or(given); }

// A negative limit is none.
size_t limit_argument(const Args& args, size_t index, std::string_view name) {
  const int64_t limit = args.optional(index, name, -1).as_int();
  return limit < 0 ? SIZE_MAX : static_cast<size_t>(limit);
}

// The part between the optional `start` and `end` arguments; nullopt where they cross.
std::optional<std::string_view> window(std::string_view text, const Args& args) {
  if (args.positional.size() < 2) return text;
  const auto size = static_cast<int64_t>(count_code_points(text));
  const auto bound = [&](size_t index, int64_t fallback) {
    const Value given = args.optional(index, "");
    if (given.is_none()) return fallback;
    return given.as_int() < 0 ? std::max<int64_t>(0, given.as_int() + size) : given.as_int();
  };
  const int64_t start = bound(1, 0);
  const int64_t end = std::min(bound(2, size), size);
  if (start > end) return std::nullopt;
  return text.substr(0, offset_of_code_point(text, static_cast<size_t>(end)))
      .substr(offset_of_code_point(text, static_cast<size_t>(start)));
}

template <Side From>
Value find(const Value& self, const Args& args) {
  args.allow("find", {"sub", "", ""});
  const Value wanted = text_argument(args.required(0, "sub"));
  const std::string_view sought = wanted.as_string();
  const std::optional<std::string_view> part = window(self.as_string(), args);
  if (!part) return -1;
  const size_t at = From == Side::kStart ? part->find(sought) : part->rfind(sought);
  if (at == kNowhere) return -1;
  return count_code_points({self.as_string().data(), part->data() + at});
}

template <Side From>
Value index(const Value& self, const Args& args) {
  Value found = find<From>(self, args);
  if (found.as_int() < 0) throw Error("substring not found");
  return found;
}

Value count(const Value& self, const Args& args) {
  args.allow("count", {"sub", "", ""});
  const Value wanted = text_argument(args.required(0, "sub"));
  const std::string_view sought = wanted.as_string();
  const std::optional<std::string_view> part = window(self.as_string(), args);
  if (!part) return 0;
  if (sought.empty()) return count_code_points(*part) + 1;
  size_t found = 0;
  for (size_t at = part->find(sought); at != kNowhere; at = part->find(sought, at + sought.size())) ++found;
  return found;
}

template <Side At>
bool has_affix(std::string_view text, const Value& affix) {
  const Value plain = text_argument(affix);
  return At == Side::kStart ? text.starts_with(plain.as_string()) : text.ends_with(plain.as_string());
}

template <Side At>
Value has_any_affix(const Value& self, const Args& args) {
  args.allow(At == Side::kStart ? "startswith" : "endswith", {"affix", "", ""});
  const Value& given = args.required(0, "affix");
  const std::optional<std::string_view> part = window(self.as_string(), args);
  return std::ranges::any_of(
      given.is_tuple() ? given.items() : std::span(&given, 1),
      [&](const Value& affix) { return has_affix<At>(part.value_or(""), affix) && part; });
}

template <Side At>
Value remove_affix(const Value& self, const Args& args) {
  args.allow(At == Side::kStart ? "removeprefix" : "removesuffix", {"affix"});
  const std::string_view text = self.as_string();
  const Value affix = text_argument(args.required(0, "affix"));
  if (!has_affix<At>(text, affix)) return self;
  return text.substr(At == Side::kStart ? affix.as_string().size() : 0,
                     text.size() - affix.as_string().size());
}

template <Side At>
Value strip(const Value& self, const Args& args) {
  args.allow("strip", {"chars"});
  const Value chars = text_argument(args.optional(0, "chars"));
  std::string_view text = self.as_string();
  if (chars.is_none()) {
    if (At != Side::kEnd) text = trim_unicode_start(text);
    if (At != Side::kStart) text = trim_unicode_end(text);
    return text.size() == self.as_string().size() ? self : Value(text);
  }
  const std::string_view unwanted = chars.as_string();
  while (At != Side::kEnd && !text.empty()) {
    const size_t size = offset_of_code_point(text, 1);
    if (!contains(unwanted, text.substr(0, size))) break;
    text.remove_prefix(size);
  }
  while (At != Side::kStart && !text.empty()) {
    size_t last = text.size();
    previous_code_point(text, last);
    if (!contains(unwanted, text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

Value replace(const Value& self, const Args& args) {
  args.allow("replace", {"old", "new", "count"});
  const Value old_value = text_argument(args.required(0, "old"));
  const Value new_value = text_argument(args.required(1, "new"));
  const std::string_view old_text = old_value.as_string();
  const std::string_view new_text = new_value.as_string();
  std::string_view rest = self.as_string();
  std::string out;
  size_t left = limit_argument(args, 2, "count");
  for (size_t at = rest.find(old_text); at != kNowhere && left > 0; --left) {
    append(out, rest.substr(0, at), new_text);
    check_text_size(out.size());
    rest.remove_prefix(at + old_text.size());
    if (!old_text.empty()) {
      at = rest.find(old_text);
    } else {
      at = rest.empty() ? kNowhere : offset_of_code_point(rest, 1);
    }
  }
  return out.empty() && rest.size() == self.as_string().size() ? self : Value(out += rest);
}

// Where the first or last separator starts, and its size. With no `separator`, any space is one.
template <Side From>
std::pair<size_t, size_t> find_separator(std::string_view text, const Value& separator) {
  if (!separator.is_none()) {
    const std::string_view sought = separator.as_string();
    if (sought.empty()) throw Error("empty separator");
    return {From == Side::kStart ? text.find(sought) : text.rfind(sought), sought.size()};
  }
  for (size_t offset = From == Side::kStart ? 0 : text.size();
       offset != (From == Side::kStart ? text.size() : 0);) {
    const size_t before = offset;
    if (is_unicode_space(From == Side::kStart ? next_code_point(text, offset)
                                              : previous_code_point(text, offset))) {
      return {std::min(before, offset), std::max(before, offset) - std::min(before, offset)};
    }
  }
  return {kNowhere, 0};
}

template <Side From>
Value split_text(const Value& self, const Args& args) {
  args.allow("split", {"sep", "maxsplit"});
  const Value separator = text_argument(args.optional(0, "sep"));
  const size_t limit = limit_argument(args, 1, "maxsplit");
  std::string_view rest = self.as_string();
  List parts;
  while (true) {
    if (separator.is_none()) rest = From == Side::kStart ? trim_unicode_start(rest) : trim_unicode_end(rest);
    const auto [at, size] = find_separator<From>(rest, separator);
    if (at == kNowhere || parts.size() == limit) break;
    parts.emplace_back(From == Side::kStart ? rest.substr(0, at) : rest.substr(at + size));
    check_item_count(parts.size());
    rest = From == Side::kStart ? rest.substr(at + size) : rest.substr(0, at);
  }
  if (!rest.empty() || !separator.is_none()) parts.emplace_back(rest);
  if (From == Side::kEnd) std::ranges::reverse(parts);
  return Value::list(std::move(parts));
}

template <Side From>
Value partition(const Value& self, const Args& args) {
  args.allow("partition", {"sep"});
  const std::string_view text = self.as_string();
  const Value separator = text_argument(args.required(0, "sep")).as_string();
  const auto [at, size] = find_separator<From>(text, separator);
  if (at != kNowhere) return Value::tuple({text.substr(0, at), separator, text.substr(at + size)});
  return From == Side::kStart ? Value::tuple({self, "", ""}) : Value::tuple({"", "", self});
}

Value split_lines(const Value& self, const Args& args) {
  constexpr std::u32string_view kBreaks = U"\n\r\v\f\x1C\x1D\x1E\x85\u2028\u2029";
  args.allow("splitlines", {"keepends"});
  const bool keeps_ends = args.optional(0, "keepends").truthy();
  const std::string_view text = self.as_string();
  List lines;
  size_t start = 0;
  for (size_t offset = 0; offset < text.size();) {
    const size_t end = offset;
    if (kBreaks.find(next_code_point(text, offset)) == kNowhere) continue;
    if (text.substr(end).starts_with("\r\n")) ++offset;
    lines.emplace_back(text.substr(start, (keeps_ends ? offset : end) - start));
    start = offset;
  }
  if (start < text.size()) lines.emplace_back(text.substr(start));
  return Value::list(std::move(lines));
}

Value join_items(const Value& self, const Args& args) {
  args.allow("join", {"iterable"});
  std::string out;
  std::string_view separator;
  for (const Value& item : iterate(args.required(0, "iterable"))) {
    append(out, std::exchange(separator, self.as_string()), text_argument(item).as_string());
    check_text_size(out.size());
  }
  return out;
}

int64_t missing_width(const Value& self, const Args& args) {
  return std::max<int64_t>(
      0, std::max<int64_t>(0, args.required(0, "width").as_int()) - static_cast<int64_t>(length(self)));
}

// `At` is where the text ends up.
template <Side At>
Value justify(const Value& self, const Args& args) {
  args.allow("padding", {"width", "fillchar"});
  const Value fill = args.optional(1, "fillchar", " ");
  if (count_code_points(fill.as_string()) != 1)
    throw Error("the fill character must be exactly one character long");
  const int64_t missing = missing_width(self, args);
  int64_t before = At == Side::kEnd ? missing : 0;
  if (At == Side::kBoth) before = (missing / 2) + (missing & args.required(0, "width").as_int() & 1);
  return cat(apply(Operator::kMultiply, fill, before).as_string(), self.as_string(),
             apply(Operator::kMultiply, fill, missing - before).as_string());
}

Value zero_fill(const Value& self, const Args& args) {
  args.allow("zfill", {"width"});
  std::string text = self.str();
  const size_t after_sign = text.starts_with('+') || text.starts_with('-') ? 1 : 0;
  return text.insert(after_sign, apply(Operator::kMultiply, "0", missing_width(self, args)).as_string());
}

Value expand_tabs(const Value& self, const Args& args) {
  args.allow("expandtabs", {"tabsize"});
  const int64_t stop = args.optional(0, "tabsize", 8).as_int();
  std::string out;
  int64_t column = 0;
  for (const Value& character : iterate(self)) {
    const std::string_view text = character.as_string();
    if (text != "\t") {
      out += text;
      column = text == "\n" || text == "\r" ? 0 : column + 1;
    } else if (stop > 0) {
      const auto spaces = static_cast<size_t>(stop - (std::exchange(column, 0) % stop));
      check_text_size(out.size() + spaces);
      out.append(spaces, ' ');
    }
  }
  return out;
}

Value ordinal_of(const Value& character) {
  if (count_code_points(character.as_string()) != 1)
    throw Error("keys in a translation table must be of length 1");
  size_t offset = 0;
  return static_cast<int64_t>(next_code_point(character.as_string(), offset));
}

Value make_translation(const Value& /*self*/, const Args& args) {
  args.allow("maketrans", {"x", "y", "z"});
  Dict table;
  if (args.find(1, "y") == nullptr) {
    for (const auto& [key, value] : args.required(0, "x").as_dict())
      table.put(key.is_int() ? key : ordinal_of(key), value);
    return table;
  }
  const List from = iterate(args.required(0, "x").as_string());
  const List to = iterate(args.required(1, "y").as_string());
  if (from.size() != to.size()) throw Error("the first two maketrans arguments must have equal length");
  for (size_t i = 0; i < from.size(); ++i) table.put(ordinal_of(from[i]), ordinal_of(to[i]));
  for (const Value& dropped : iterate(args.optional(2, "z", "").as_string()))
    table.put(ordinal_of(dropped), {});
  return table;
}

Value translate(const Value& self, const Args& args) {
  args.allow("translate", {"table"});
  std::string out;
  for (const Value& character : iterate(self)) {
    const Value replacement = get_item(args.required(0, "table"), ordinal_of(character)).value_or(character);
    if (replacement.is_string()) {
      out += replacement.as_string();
    } else if (!replacement.is_none()) {
      append_code_point(out, static_cast<char32_t>(replacement.as_int()));
    }
    check_text_size(out.size());
  }
  return out;
}

constexpr auto kMethods = std::to_array<BuiltinMethod>({
    {"split", split_text<Side::kStart>},
    {"strip", strip<Side::kBoth>},
    {"replace", replace},
    {"startswith", has_any_affix<Side::kStart>},
    {"endswith", has_any_affix<Side::kEnd>},
    {"join", join_items},
    {"format", format_string},
    {"format_map", format_string_with_map},
    {"rsplit", split_text<Side::kEnd>},
    {"lstrip", strip<Side::kStart>},
    {"rstrip", strip<Side::kEnd>},
    {"find", find<Side::kStart>},
    {"rfind", find<Side::kEnd>},
    {"index", index<Side::kStart>},
    {"rindex", index<Side::kEnd>},
    {"count", count},
    {"removeprefix", remove_affix<Side::kStart>},
    {"removesuffix", remove_affix<Side::kEnd>},
    {"partition", partition<Side::kStart>},
    {"rpartition", partition<Side::kEnd>},
    {"splitlines", split_lines},
    {"ljust", justify<Side::kStart>},
    {"rjust", justify<Side::kEnd>},
    {"center", justify<Side::kBoth>},
    {"zfill", zero_fill},
    {"expandtabs", expand_tabs},
    {"maketrans", make_translation},
    {"translate", translate},
    {"encode", encode_string},
});

}  // namespace

std::span<const BuiltinMethod> string_methods() { return kMethods; }

}  // namespace plait::jinja

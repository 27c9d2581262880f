#include "base/diagnostic.h"
#include "jinja/library/filters.h"
#include "jinja/library/layout.h"
#include "jinja/library/markup.h"
#include "jinja/syntax/characters.h"
#include "jinja/vm/access.h"
#include "value/limits.h"
#include "value/operations.h"
#include "value/unicode.h"

namespace plait::jinja {
namespace {

Value by_method(std::string_view name, const Value& subject, const Args& args) {
  args.allow(name, {});
  return call_method(as_text(subject), name);
}

Value string(const Value& subject, const Args& args) {
  args.allow("string", {});
  return as_text(subject);
}

Value trim_filter(const Value& subject, const Args& args) {
  args.allow("trim", {"chars"});
  return call_method(as_text(subject), "strip", {args.optional(0, "chars")});
}

Value center(const Value& subject, const Args& args) {
  args.allow("center", {"width"});
  return call_method(as_text(subject), "center", {args.optional(0, "width", 80)});
}

Value replace(const Value& subject, const Args& args) {
  args.allow("replace", {"old", "new", "count"});
  const Value count = args.optional(2, "count");
  return call_method(
      is_markup(subject) ? Value(subject.as_string()) : as_text(subject), "replace",
      {as_text(args.required(0, "old")), as_text(args.required(1, "new")), count.is_none() ? -1 : count});
}

Value title(const Value& subject, const Args& args) {
  args.allow("title", {});
  const std::string text = subject.str();
  const auto separates = [&text](size_t at) {
    return space_size(text, at) > 0 || contains("-({[<", text.substr(at, 1));
  };
  std::string out;
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    next_code_point(text, at);
    const size_t rest = at;
    while (!separates(begin) && at < text.size() && !separates(at)) next_code_point(text, at);
    call_method(text.substr(begin, rest - begin), "upper").append_str(out);
    call_method(text.substr(rest, at - rest), "lower").append_str(out);
  }
  return out;
}

Value format(const Value& subject, const Args& args) {
  if (!args.positional.empty() && !args.keywords.empty())
    throw Error("format() takes positional or named arguments, but not both");
  Dict named;
  for (const Keyword& keyword : args.keywords) named.put(keyword.name, keyword.value);
  return calculate(Operator::kModulo, as_text(subject),
                   named.empty() ? Value::tuple({args.positional.begin(), args.positional.end()})
                                 : Value(std::move(named)));
}

Value indent(const Value& subject, const Args& args) {
  args.allow("indent", {"width", "first", "blank"});
  const Value width = args.optional(0, "width", 4);
  const std::string margin(width.is_string() ? width.as_string()
                                             : apply(Operator::kMultiply, " ", width).as_string());
  const bool first = args.optional(1, "first").truthy();
  const bool blank = args.optional(2, "blank").truthy();
  const List lines = iterate(call_method(cat(subject.as_string(), '\n'), "splitlines"));
  check_text_size(margin.size(), lines.size());
  std::string out;
  for (const Value& line : lines) {
    if (&line == lines.data()) {
      append(out, first ? margin : "", line.as_string());
    } else {
      append(out, '\n', blank || line.truthy() ? margin : "", line.as_string());
    }
  }
  return is_markup(subject) ? as_markup(out) : out;
}

Value truncate(const Value& subject, const Args& args) {
  args.allow("truncate", {"length", "killwords", "end", "leeway"});
  const Value limit = args.optional(0, "length", 255);
  const Value end = args.optional(2, "end", "...");
  const Value given_leeway = args.optional(3, "leeway");
  const double leeway = given_leeway.is_none() ? 5 : given_leeway.as_float();
  if (limit.as_float() < static_cast<double>(length(end)))
    throw Error(cat("expected length >= ", length(end), ", got ", limit.str()));
  if (leeway < 0) throw Error(cat("expected leeway >= 0, got ", given_leeway.str()));
  if (static_cast<double>(length(subject)) <= limit.as_float() + leeway) return subject;
  Value kept = read_slice(subject, {}, apply(Operator::kSubtract, limit, length(end)), {});
  if (!args.optional(1, "killwords").truthy()) kept = read_item(call_method(kept, "rsplit", {" ", 1}), 0);
  return calculate(Operator::kAdd, kept, end);
}

Value wordwrap(const Value& subject, const Args& args) {
  args.allow("wordwrap", {"width", "break_long_words", "wrapstring", "break_on_hyphens"});
  const Value given_separator = args.optional(2, "wrapstring");
  const Value separator = given_separator.is_none() ? "\n" : given_separator;
  List paragraphs;
  for (const Value& line : iterate(call_method(subject, "splitlines"))) {
    const WrapStyle style{args.optional(0, "width", 79).as_int(),
                          args.optional(1, "break_long_words", true).truthy(),
                          args.optional(3, "break_on_hyphens", true).truthy()};
    paragraphs.push_back(call_method(separator, "join", {wrap_line(line.as_string(), style)}));
  }
  return call_method(separator, "join", {Value::list(std::move(paragraphs))});
}

Value wordcount(const Value& subject, const Args& args) {
  args.allow("wordcount", {});
  const std::string text = subject.str();
  size_t words = 0;
  bool in_word = false;
  for (size_t at = 0; at < text.size(); next_code_point(text, at)) {
    const bool was_in_word = std::exchange(in_word, word_character_size(text, at) > 0);
    if (in_word && !was_in_word) ++words;
  }
  return words;
}

Value pprint(const Value& subject, const Args& args) {
  args.allow("pprint", {});
  return pretty_print(subject);
}

constexpr Filter kFilters[] = {
    {"lower", [](const Value& subject, const Args& args) { return by_method("lower", subject, args); }},
    {"upper", [](const Value& subject, const Args& args) { return by_method("upper", subject, args); }},
    {"capitalize",
     [](const Value& subject, const Args& args) { return by_method("capitalize", subject, args); }},
    {"string", string},
    {"trim", trim_filter},
    {"replace", replace},
    {"center", center},
    {"title", title},
    {"format", format},
    {"indent", indent},
    {"truncate", truncate},
    {"wordwrap", wordwrap},
    {"wordcount", wordcount},
    {"pprint", pprint},
};

}  // namespace

std::span<const Filter> text_filters() { return kFilters; }

}  // namespace plait::jinja

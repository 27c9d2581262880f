#include "jinja/library/markup.h"

#include "base/text.h"
#include "jinja/python/members.h"
#include "jinja/syntax/characters.h"
#include "jinja/vm/access.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/unicode.h"

namespace plait::jinja {
namespace {

// Numbers stay numbers, for the sake of `%d` and `{:.2f}`.
Value escape_argument(const Value& value) {
  return is_number(value) ? value : Value(escape(value).as_string());
}

Value escape_arguments(const Value& arguments) {
  if (!arguments.is_tuple() && !arguments.is_dict()) return escape_argument(arguments);
  List items;
  for (const Value& item : arguments.items()) items.push_back(escape_argument(item));
  Dict entries;
  for (const auto& [key, item] : arguments.entries()) entries.put(key, escape_argument(item));
  return arguments.is_tuple() ? Value::tuple(std::move(items)) : Value(std::move(entries));
}

std::optional<char32_t> character_named(std::string_view name) {
  static constexpr std::pair<std::string_view, char32_t> kNames[] = {
      {"amp", '&'},      {"lt", '<'},       {"gt", '>'},        {"quot", '"'},    {"apos", '\''},
      {"nbsp", 0xA0},    {"copy", 0xA9},    {"reg", 0xAE},      {"laquo", 0xAB},  {"raquo", 0xBB},
      {"ndash", 0x2013}, {"mdash", 0x2014}, {"hellip", 0x2026}, {"euro", 0x20AC},
  };
  for (const auto& [known, character] : kNames) {
    if (known == name) return character;
  }
  if (name.size() < 2 || name[0] != '#' || !is_ascii_word(name[1])) return std::nullopt;
  const bool hex = (name[1] | 0x20) == 'x';
  const std::optional<Value> number = parse_integer(name.substr(hex ? 2 : 1), hex ? 16 : 10);
  if (!number) return std::nullopt;
  const int64_t code = number->is_int() ? number->as_int() : 0;
  return code <= 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0xFFFD
                                                                            : static_cast<char32_t>(code);
}

std::string unescape(std::string_view html) {
  constexpr size_t kLongestName = 12;
  std::string out;
  for (size_t at = 0; at < html.size(); ++at) {
    const size_t size =
        html[at] == '&' ? html.substr(at + 1, kLongestName).find(';') : std::string_view::npos;
    const std::optional<char32_t> character =
        size < kLongestName ? character_named(html.substr(at + 1, size)) : std::nullopt;
    if (character) {
      append_code_point(out, *character);
      at += size + 1;
    } else {
      out += html[at];
    }
  }
  return out;
}

void erase_spans(std::string& text, std::string_view open, std::string_view close) {
  for (size_t begin = text.find(open); begin != std::string::npos; begin = text.find(open)) {
    const size_t end = text.find(close, begin);
    if (end == std::string::npos) return;
    text.erase(begin, end + close.size() - begin);
  }
}

}  // namespace

Value escape(const Value& value) {
  if (is_markup(value)) return value;
  static constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&#39;", "&#34;"};
  std::string out;
  for (const char c : value.str()) {
    const size_t index = std::string_view("&<>'\"").find(c);
    out += index == std::string_view::npos ? std::string_view(&c, 1) : kEntities[index];
  }
  return as_markup(out);
}

std::string strip_tags(std::string_view html) {
  std::string text(html);
  erase_spans(text, "<!--", "-->");
  erase_spans(text, "<", ">");
  return unescape(join(call_method(text, "split").strings(), " "));
}

Value calculate_with_markup(Operator op, const Value& left, const Value& right) {
  if (op == Operator::kAdd && left.is_string() && right.is_string())
    return as_markup(apply(op, escape(left), escape(right)));
  if (op == Operator::kModulo && is_markup(left)) return as_markup(apply(op, left, escape_arguments(right)));
  const Value result = apply(op, left, right);
  return op == Operator::kMultiply ? as_markup(result) : result;
}

std::optional<Value> call_markup_method(const Value& markup, std::string_view name, const Args& args) {
  if (name == "striptags") return strip_tags(markup.as_string());
  if (name == "unescape") return unescape(markup.as_string());
  List positional(args.positional.begin(), args.positional.end());
  std::vector<Keyword> keywords(args.keywords.begin(), args.keywords.end());
  if (name == "format") {
    for (Value& argument : positional) argument = escape_argument(argument);
    for (Keyword& keyword : keywords) keyword.value = escape_argument(keyword.value);
  } else if (name == "join" && positional.size() == 1) {
    positional[0] = Value::list(iterate(positional[0]));
    for (Value& item : positional[0].as_list()) item = escape(item);
  } else if (positional.size() > 1 &&
             (name == "replace" || name == "center" || name == "ljust" || name == "rjust")) {
    positional[1] = escape(positional[1]);
  }
  std::optional<Value> result = call_member(markup, name, {positional, keywords});
  if (result && result->is_string()) return as_markup(*result);
  if (result && result->is_sequence()) {
    for (Value& part : result->as_list()) part = as_markup(part);
  }
  return result;
}

std::optional<Value> markup_member(const Value& markup, std::string_view name) {
  if (name != "striptags" && name != "unescape" && !get_member(markup, name)) return std::nullopt;
  return make_function(name, [markup, method = std::string(name)](const Args& args) {
    return call_markup_method(markup, method, args).value_or(Value());
  });
}

}  // namespace plait::jinja

#include "jinja/syntax/literal.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/syntax/characters.h"
#include "jinja/syntax/lexer.h"
#include "value/limits.h"
#include "value/operations.h"
#include "value/set.h"

namespace plait::jinja {
namespace {

// Throws an Error at anything that is not a literal.
class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  Value parse() {
    Value result = tuple_or_value('\0');
    require(trim(rest_).empty());
    return result;
  }

 private:
  static void require(bool condition) {
    if (!condition) throw Error("not a literal");
  }

  // A line may end only inside brackets.
  char peek() {
    while (!rest_.empty()) {
      if (rest_[0] == '#') rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      if (rest_.empty() || !contains(brackets_ > 0 ? " \t\r\n" : " \t", rest_.substr(0, 1))) break;
      rest_.remove_prefix(1);
    }
    return rest_.empty() ? '\0' : rest_[0];
  }

  bool accept(char c) {
    if (peek() != c) return false;
    rest_.remove_prefix(1);
    return true;
  }

  List items_until(char closer, List items) {
    while (peek() != closer) {
      items.push_back(value());
      if (!accept(',')) break;
    }
    return items;
  }

  Value tuple_or_value(char closer) {
    if (closer != '\0' && peek() == closer) return Value::tuple();
    Value first = value();
    return accept(',') ? Value::tuple(items_until(closer, {first})) : first;
  }

  Value dict_or_set() {
    if (peek() == '}') return Value::dict();
    Value key = value();
    if (peek() != ':') return make_set(accept(',') ? items_until('}', {key}) : List{key});
    Dict dict;
    while (true) {
      require(accept(':'));
      dict.put(key, value());
      if (!accept(',') || peek() == '}') return dict;
      key = value();
    }
  }

  Value bracketed(char closer) {
    const NestingGuard guard;
    ++brackets_;
    Value result = closer == ')'   ? tuple_or_value(')')
                   : closer == ']' ? Value::list(items_until(']', {}))
                                   : dict_or_set();
    require(accept(closer));
    --brackets_;
    return result;
  }

  Value value() {
    if (accept('(')) return bracketed(')');
    if (accept('[')) return bracketed(']');
    if (accept('{')) return bracketed('}');
    if (accept('-')) return negate(number());
    if (accept('+') || is_digit(peek()) || peek() == '.') return number();
    if (peek() == '\'' || peek() == '"') return string();
    const std::string_view name = word();
    require(name == "True" || name == "False" || name == "None");
    return name == "None" ? Value() : Value(name == "True");
  }

  std::string_view word() {
    size_t size = 0;
    for (; size < rest_.size(); ++size) {
      const char c = rest_[size];
      const bool exponent_sign = size > 0 && (c == '+' || c == '-') && (rest_[size - 1] | 0x20) == 'e';
      if (!is_ascii_word(c) && c != '.' && !exponent_sign) break;
    }
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  Value number() {
    require(is_digit(peek()) || peek() == '.');
    const std::string digits = to_lower(word());
    const bool is_float = !digits.starts_with("0x") && digits.find_first_of(".e") != std::string::npos;
    return is_float ? Value(to_float(digits)) : to_int(digits, 0);
  }

  Value string() {
    std::string text;
    while (peek() == '\'' || peek() == '"') {
      const size_t end = find_string_end(rest_, 0);
      require(end != std::string_view::npos && !contains(rest_.substr(0, end), "\n"));
      append_unescaped(text, rest_.substr(1, end - 2));
      rest_.remove_prefix(end);
    }
    return text;
  }

  std::string_view rest_;
  int brackets_ = 0;
};

}  // namespace

std::optional<Value> parse_python_literal(std::string_view text) {
  try {
    return LiteralParser(text).parse();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace plait::jinja

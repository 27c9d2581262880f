#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/builtin_methods.h"
#include "jinja/python/members.h"
#include "value/format.h"
#include "value/limits.h"
#include "value/operations.h"
#include "value/scanner.h"
#include "value/unicode.h"

namespace plait::jinja {
namespace {

bool is_index(std::string_view name) {
  return !name.empty() && name.find_first_not_of(kDigits) == std::string_view::npos;
}

// As in a template, `.name` and `[name]` each fall back on the other.
Value step_into(const Value& value, std::string_view name, bool as_attribute) {
  value.require_defined();
  const std::optional<Value> item =
      get_item(value, !as_attribute && is_index(name) ? to_int(name) : Value(name));
  const std::optional<Value> member = name.starts_with('_') ? std::nullopt : get_member(value, name);
  const std::optional<Value>& found = (as_attribute && member) || !item ? member : item;
  return found ? *found
               : Value::undefined(cat("'", value.type_name(), " object' has no attribute '", name, "'"));
}

class Formatter {
 public:
  Formatter(std::span<const Value> positional, Value named)
      : positional_(positional), named_(std::move(named)) {}

  std::string expand(std::string_view pattern, int depth = 0) {
    if (depth > 2) throw Error("format fields are nested too deeply");
    std::string out;
    for (Scanner text(pattern); out += text.take_until("{}"), !text.done();) {
      if (text.take("{{")) {
        out += '{';
      } else if (text.take("}}")) {
        out += '}';
      } else if (text.take("{")) {
        out += expand_field(text, depth);
        check_text_size(out.size());
      } else {
        throw Error("single '}' encountered in format string");
      }
    }
    return out;
  }

 private:
  Value argument(std::string_view name, bool has_parts) {
    if (!name.empty() && !is_index(name)) {
      if (const std::optional<Value> found = get_item(named_, name)) return *found;
      throw Error(cat("the format key '", name, "' is missing"));
    }
    // In Jinja's sandbox, {1[0]} goes with either kind.
    if (name.empty() || !has_parts) (name.empty() ? counts_fields_ : numbers_fields_) = true;
    if (counts_fields_ && numbers_fields_) throw Error("a format string cannot mix {} with numbered fields");
    const size_t index = name.empty() ? next_++ : static_cast<size_t>(to_int(name).as_int());
    if (index >= positional_.size()) throw Error(cat("the format string needs an argument at index ", index));
    return positional_[index];
  }

  static std::string take_spec(Scanner& text) {
    std::string spec;
    for (int open = 0; spec += text.take_until("{}"), !text.done() && (open > 0 || text.peek() == '{');) {
      open += text.peek() == '{' ? 1 : -1;
      spec += text.take_bytes(1);
    }
    return spec;
  }

  std::string expand_field(Scanner& text, int depth) {
    constexpr std::string_view kNameEnds = ".[!:{}";
    const std::string_view first = text.take_until(kNameEnds);
    Value value = argument(first, !text.done() && (text.peek() == '.' || text.peek() == '['));
    while (const char step = text.take_one_of(".[")) {
      const std::string_view name = text.take_until(step == '[' ? "]" : kNameEnds);
      if (name.empty() || (step == '[' && !text.take("]")))
        throw Error("a format field has an empty or unclosed part");
      value = step_into(value, name, step == '.');
    }
    if (text.take("!")) {
      const char conversion = text.take_one_of("sra");
      if (conversion == 0) throw Error("a format field's conversion must be !s, !r or !a");
      value = conversion == 's' ? value.str() : value.repr();
      if (conversion == 'a') value = escape_non_ascii(value.as_string());
    }
    const std::string spec = text.take(":") ? take_spec(text) : "";
    if (!text.take("}")) throw Error("expected '}' at the end of a format field");
    return format_value(value, expand(spec, depth + 1));
  }

  std::span<const Value> positional_;
  Value named_;
  size_t next_ = 0;
  bool counts_fields_ = false;
  bool numbers_fields_ = false;
};

}  // namespace

Value format_string(const Value& self, const Args& args) {
  Dict named;
  for (const auto& [name, value] : args.keywords) named.put(name, value);
  return Formatter(args.positional, std::move(named)).expand(self.as_string());
}

Value format_string_with_map(const Value& self, const Args& args) {
  args.allow("format_map", {"mapping"});
  return Formatter({}, args.required(0, "mapping")).expand(self.as_string());
}

}  // namespace plait::jinja

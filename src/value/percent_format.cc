#include "base/diagnostic.h"
#include "base/text.h"
#include "value/format.h"
#include "value/limits.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/scanner.h"
#include "value/unicode.h"

namespace plait {
namespace {

std::string convert_to_text(const Value& value, FormatSpec spec) {
  spec.fill = " ";
  if (spec.align != '<') spec.align = '>';
  if (spec.type == 's') return format_text(value.str(), spec);
  if (spec.type == 'r') return format_text(value.repr(), spec);
  if (spec.type == 'a') return format_text(escape_non_ascii(value.repr()), spec);
  spec.precision = -1;
  if (is_integer(value)) return format_text(format_value(value, "c"), spec);
  if (!value.is_string() || length(value) != 1) throw Error("%c requires an integer or one character");
  return format_text(value.as_string(), spec);
}

std::string convert(const Value& value, FormatSpec spec) {
  if (is_one_of(spec.type, "srac")) return convert_to_text(value, spec);
  if (!is_one_of(spec.type, "diuoxXeEfFgG")) {
    throw Error(cat("unsupported format character '", spec.type > 0 ? spec.type : '?', "'"));
  }
  value.require_defined();
  if (is_one_of(spec.type, "oxX") ? !is_integer(value) : !is_number(value)) {
    throw Error(cat("%", spec.type, " format cannot be used with ", value.type_name()));
  }
  if (is_one_of(spec.type, "iu")) spec.type = 'd';
  return format_number(is_one_of(spec.type, "doxX") ? to_int(value) : Value(value.as_float()), spec);
}

class PercentFormatter {
 public:
  PercentFormatter(std::string_view pattern, const Value& arguments)
      : rest_(pattern),
        arguments_(arguments),
        unused_(arguments.is_tuple() ? arguments.items() : std::span(&arguments, 1)) {}

  std::string run() {
    std::string out;
    for (size_t at = rest_.find('%'); at != std::string_view::npos; at = rest_.find('%')) {
      out += rest_.substr(0, at);
      rest_.remove_prefix(at + 1);
      if (take('%')) {
        out += '%';
        continue;
      }
      if (take('(')) read_key();
      const FormatSpec spec = read_spec();
      out += convert(next_argument(), spec);
      check_text_size(out.size());
    }
    if (!unused_.empty() && !can_be_indexed())
      throw Error("not all arguments converted during string formatting");
    return out += rest_;
  }

 private:
  // Python takes whatever has items for a mapping here, and lets it go unused.
  bool can_be_indexed() const {
    return is_mapping(arguments_) || arguments_.is_list() || arguments_.is_undefined();
  }

  char peek() const {
    if (rest_.empty()) throw Error("incomplete format");
    return rest_[0];
  }
  char next() {
    const char c = peek();
    rest_.remove_prefix(1);
    return c;
  }
  bool take(char wanted) { return peek() == wanted && next() == wanted; }

  const Value& next_argument() {
    if (unused_.empty()) throw Error("not enough arguments for format string");
    return std::exchange(unused_, unused_.subspan(1)).front();
  }

  void read_key() {
    if (!can_be_indexed()) throw Error("format requires a mapping");
    std::string key;
    for (int depth = 1; depth > 1 || peek() != ')'; key += next()) {
      depth += static_cast<int>(peek() == '(') - static_cast<int>(peek() == ')');
    }
    next();
    const std::optional<Value> found = get_item(arguments_, key);
    if (!found) throw Error(cat("the format key '", key, "' is missing"));
    keyed_ = *found;
    unused_ = {&keyed_, 1};
  }

  int read_count() {
    int64_t count = 0;
    const auto checked = [](int64_t number) {
      check_item_count(static_cast<size_t>(number < 0 ? ~number : number));
      return static_cast<int>(number);
    };
    if (take('*')) return checked(next_argument().as_int());
    while (is_one_of(peek(), "0123456789")) count = checked((count * 10) + (next() - '0'));
    return static_cast<int>(count);
  }

  FormatSpec read_spec() {
    std::string flags;
    while (is_one_of(peek(), "-+ #0")) flags += next();
    FormatSpec spec;
    const int width = read_count();
    spec.width = static_cast<size_t>(std::abs(width));
    if (take('.')) spec.precision = std::max(0, read_count());
    if (is_one_of(peek(), "hlL")) next();
    spec.type = next();
    spec.alternate = is_one_of('#', flags);
    if (is_one_of(' ', flags)) spec.sign = ' ';
    if (is_one_of('+', flags)) spec.sign = '+';
    if (is_one_of('-', flags) || width < 0) {
      spec.align = '<';
    } else if (is_one_of('0', flags)) {
      spec.align = '=';
      spec.fill = "0";
    }
    return spec;
  }

  std::string_view rest_;
  const Value& arguments_;
  std::span<const Value> unused_;
  Value keyed_;
};

}  // namespace

std::string format_with_percent(std::string_view pattern, const Value& arguments) {
  return PercentFormatter(pattern, arguments).run();
}

}  // namespace plait

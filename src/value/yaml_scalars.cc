#include "value/yaml_scalars.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/operations.h"
#include "value/time/moment.h"

namespace plait {
namespace {

constexpr std::string_view kDigitsOrUnderscore = "0123456789_";

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool is_all(Scanner text, std::string_view choices) {
  return !text.take_while(choices).empty() && text.done();
}

// The parts after the first of 1:30:00. False where one is not below sixty.
bool take_sexagesimal_parts(Scanner& text) {
  while (text.take(":")) {
    if (text.take_number(1, 2).value_or(60) >= 60) return false;
  }
  return true;
}

bool is_int(Scanner text) {
  text.take_one_of("+-");
  if (text.take("0b")) return is_all(text, "01_");
  if (text.take("0x")) return is_all(text, "0123456789abcdefABCDEF_");
  if (text.peek() == '0') return is_all(text, "01234567_");
  if (text.take_one_of(kDigits) == 0) return false;
  text.take_while(kDigitsOrUnderscore);
  return take_sexagesimal_parts(text) && text.done();
}

bool is_float(Scanner text) {
  if (is_among(text.rest(), {".nan", ".NaN", ".NAN"})) return true;
  const bool has_sign = text.take_one_of("+-") != 0;
  if (is_among(text.rest(), {".inf", ".Inf", ".INF"})) return true;
  const bool starts_at_point = !has_sign && text.take(".");
  if (text.take_one_of(kDigits) == 0) return false;
  text.take_while(kDigitsOrUnderscore);
  const bool is_sexagesimal = text.peek() == ':';
  if (!starts_at_point && !(take_sexagesimal_parts(text) && text.take("."))) return false;
  text.take_while(kDigitsOrUnderscore);
  return text.done() || (!is_sexagesimal && text.take_one_of("eE") != 0 && text.take_one_of("+-") != 0 &&
                         is_all(text, kDigits));
}

struct Timestamp {
  Civil civil;
  bool has_time = false;
  std::optional<int64_t> offset;
};

std::optional<Timestamp> scan_timestamp(std::string_view whole) {
  Scanner text(whole);
  Timestamp stamp;
  Civil& civil = stamp.civil;
  const auto take = [&](int64_t& field, size_t least, size_t most) {
    field = text.take_number(least, most).value_or(-1);
    return field >= 0;
  };
  if (!(take(civil.year, 4, 4) && text.take("-") && take(civil.month, 1, 2) && text.take("-") &&
        take(civil.day, 1, 2))) {
    return std::nullopt;
  }
  if (text.done()) return whole.size() == 10 ? std::optional(stamp) : std::nullopt;
  stamp.has_time = (text.take_one_of("Tt") != 0 || !text.take_while(" \t").empty()) &&
                   take(civil.hour, 1, 2) && text.take(":") && take(civil.minute, 2, 2) && text.take(":") &&
                   take(civil.second, 2, 2);
  if (!stamp.has_time) return std::nullopt;
  if (text.take(".")) civil.microsecond = take_microseconds(text);
  if (text.done()) return stamp;
  text.take_while(" \t");
  if (text.take("Z")) {
    stamp.offset = 0;
  } else if (const char sign = text.take_one_of("+-")) {
    int64_t hours = 0;
    int64_t minutes = 0;
    if (!take(hours, 1, 2) || (text.take(":") && !take(minutes, 2, 2))) return std::nullopt;
    stamp.offset = ((hours * kHour) + (minutes * kMinute)) * (sign == '-' ? -1 : 1);
  }
  return text.done() && stamp.offset ? std::optional(stamp) : std::nullopt;
}

Value timestamp_value(std::string_view text) {
  const std::optional<Timestamp> stamp = scan_timestamp(text);
  if (!stamp) throw Error("this is not a timestamp");
  return make_moment(stamp->has_time ? Moment::Form::kDatetime : Moment::Form::kDate, stamp->civil.wall(),
                     stamp->offset ? make_offset_zone(*stamp->offset) : Value());
}

Value unsigned_number(std::string_view digits, bool as_float) {
  if (contains(digits, ":")) {
    Value total = 0;
    for (const std::string& part : split(digits, ':')) {
      total = apply(Operator::kAdd, apply(Operator::kMultiply, total, 60),
                    as_float ? Value(to_float(part)) : to_int(part));
    }
    return total;
  }
  if (as_float) return to_float(digits == ".inf" || digits == ".nan" ? digits.substr(1) : digits);
  return to_int(digits, digits.starts_with('0') && digits.find_first_of("bx") != 1 ? 8 : 0);
}

Value number_value(std::string_view text, bool as_float) {
  const std::string plain = to_lower(replace_all(text, "_", ""));
  Scanner number(plain);
  const bool negative = number.take_one_of("+-") == '-';
  const Value size = unsigned_number(number.rest(), as_float);
  return negative ? negate(size) : size;
}

Value bool_value(std::string_view text) {
  const std::string word = to_lower(text);
  if (!is_among(word, {"true", "yes", "on", "false", "no", "off"})) throw Error("this is not a boolean");
  return is_among(word, {"true", "yes", "on"});
}

}  // namespace

ScalarType type_of_plain_scalar(std::string_view text) {
  if (text.empty()) return ScalarType::kNull;
  if (text[0] > '9') {
    if (text.size() > 5) return ScalarType::kString;
    if (is_among(text, {"~", "null", "Null", "NULL"})) return ScalarType::kNull;
    const bool is_bool = is_among(text, {"true", "True", "TRUE", "false", "False", "FALSE", "yes", "Yes",
                                         "YES", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF"});
    return is_bool ? ScalarType::kBool : ScalarType::kString;
  }
  if (is_int(Scanner(text))) return ScalarType::kInt;
  if (is_float(Scanner(text))) return ScalarType::kFloat;
  return scan_timestamp(text) ? ScalarType::kTimestamp : ScalarType::kString;
}

Value scalar_value(ScalarType type, std::string_view text) {
  switch (type) {
    case ScalarType::kNull:
      return {};
    case ScalarType::kBool:
      return bool_value(text);
    case ScalarType::kInt:
    case ScalarType::kFloat:
      return number_value(text, type == ScalarType::kFloat);
    case ScalarType::kTimestamp:
      return timestamp_value(text);
    case ScalarType::kString:
      break;
  }
  return text;
}

}  // namespace plait

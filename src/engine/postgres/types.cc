#include "engine/postgres/types.h"

#include <algorithm>
#include <cmath>

#include "value/json.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/temporal.h"

namespace plait::pq {
namespace {

enum class Format : uint8_t {
  kOther,
  kText,
  kBoolean,
  kInteger,
  kFloat,
  kDecimal,
  kDate,
  kTimestamp,
  kInstant,
  kInterval,
  kJson,
};

struct Type {
  uint32_t code;
  uint32_t array_code;
  Format format;
  std::string_view name;
  std::string_view array_name;
};

constexpr Type kTypes[] = {
    {23, 1007, Format::kInteger, "INTEGER", "INTEGERARRAY"},
    {25, 1009, Format::kText, "STRING", "STRINGARRAY"},
    {1043, 1015, Format::kText, "STRING", "STRINGARRAY"},
    {20, 1016, Format::kInteger, "LONGINTEGER", "LONGINTEGERARRAY"},
    {16, 1000, Format::kBoolean, "BOOLEAN", "BOOLEANARRAY"},
    {19, 1003, Format::kText, "STRING", "STRINGARRAY"},
    {1700, 1231, Format::kDecimal, "DECIMAL", "DECIMALARRAY"},
    {701, 1022, Format::kFloat, "FLOAT", "FLOATARRAY"},
    {1082, 1182, Format::kDate, "DATE", "DATEARRAY"},
    {1114, 1115, Format::kTimestamp, "DATETIME", "DATETIMEARRAY"},
    {1184, 1185, Format::kInstant, "DATETIMETZ", "DATETIMETZARRAY"},
    {21, 1005, Format::kInteger, "INTEGER", "INTEGERARRAY"},
    {26, 1028, Format::kInteger, "ROWID", "ROWIDARRAY"},
    {700, 1021, Format::kFloat, "FLOAT", "FLOATARRAY"},
    {18, 1002, Format::kText, "STRING", "STRINGARRAY"},
    {1042, 1014, Format::kText, "STRING", "STRINGARRAY"},
    {1083, 1183, Format::kOther, "TIME", "TIMEARRAY"},
    {1266, 1270, Format::kOther, "TIME", "TIMEARRAY"},
    {1186, 1187, Format::kInterval, "INTERVAL", "INTERVALARRAY"},
    {17, 1001, Format::kOther, "BINARY", "BINARYARRAY"},
    {114, 199, Format::kJson, "JSON", "JSONARRAY"},
    {3802, 3807, Format::kJson, "JSONB", "JSONBARRAY"},
    {869, 1041, Format::kOther, "", "INETARRAY"},
    {650, 651, Format::kOther, "", "CIDRARRAY"},
    {829, 1040, Format::kOther, "", "MACADDRARRAY"},
};

const Type* find_type(uint32_t code) {
  const auto* found = std::ranges::find_if(
      kTypes, [&](const Type& type) { return type.code == code || type.array_code == code; });
  return found == std::end(kTypes) ? nullptr : found;
}

// "1 year 2 mons -3 days 04:05:06.5"; a year counts 365 days and a month 30.
Value decode_interval(std::string_view text) {
  const Strings words = split(text, ' ');
  int64_t microseconds = 0;
  for (size_t i = 0; i < words.size(); i += 2) {
    if (const Strings clock = split(words[i], ':'); clock.size() == 3) {
      const int64_t minutes = std::abs(std::stoll(clock[0])) * 60 + std::stoll(clock[1]);
      const int64_t span = minutes * 60'000'000 + std::llround(to_float(clock[2]) * 1e6);
      microseconds += words[i].starts_with('-') ? -span : span;
      continue;
    }
    const std::optional<Value> count = parse_integer(words[i]);
    if (!count || i + 1 == words.size()) return text;  // The session has another IntervalStyle.
    const int64_t month_or_day = words[i + 1].starts_with("mon") ? 30 : 1;
    microseconds +=
        count->as_int() * (words[i + 1].starts_with("year") ? 365 : month_or_day) * 86'400'000'000;
  }
  return make_timedelta(microseconds);
}

Value decode_moment(Format format, std::string_view text) {
  std::string iso(text);
  if (text.ends_with("infinity")) {
    iso = text.starts_with('-') ? "0001-01-01" : "9999-12-31";
    if (format != Format::kDate) iso += text.starts_with('-') ? " 00:00:00" : " 23:59:59.999999";
    if (format == Format::kInstant) iso += "+00:00";
  }
  const std::optional<Value> moment = parse_datetime(iso);
  if (!moment) return text;
  return format == Format::kDate ? make_date(instant_of(*moment).value_or(0) / 86'400'000'000) : *moment;
}

Value decode_scalar(Format format, std::string_view text) {
  switch (format) {
    case Format::kBoolean:
      return text == "t";
    case Format::kInteger:
      return to_int(text);
    case Format::kFloat:
      return to_float(text);
    case Format::kDecimal:
      return make_decimal(text);
    case Format::kDate:
    case Format::kTimestamp:
    case Format::kInstant:
      return decode_moment(format, text);
    case Format::kInterval:
      return decode_interval(text);
    case Format::kJson:
      return parse_json(text);
    default:
      return text;
  }
}

// Consumes one element of `{1,NULL,"a \"b\"",{2}}`.
Value decode_element(Format format, std::string_view& rest) {
  if (rest.starts_with('{')) {
    List items;
    rest.remove_prefix(1);
    while (!rest.empty() && !rest.starts_with('}')) {
      items.push_back(decode_element(format, rest));
      if (rest.starts_with(',')) rest.remove_prefix(1);
    }
    rest = rest.substr(std::min<size_t>(1, rest.size()));
    return Value::list(std::move(items));
  }
  if (rest.starts_with('"')) {
    std::string text;
    size_t at = 1;
    for (; at + 1 < rest.size() && rest[at] != '"'; ++at) text += rest[rest[at] == '\\' ? ++at : at];
    rest = rest.substr(std::min(at + 1, rest.size()));
    return decode_scalar(format, text);
  }
  const std::string_view text = rest.substr(0, rest.find_first_of(",}"));
  rest.remove_prefix(text.size());
  return text == "NULL" ? Value() : decode_scalar(format, text);
}

}  // namespace

ResultColumn describe_column(std::string name, uint32_t type_code, int modifier) {
  ResultColumn column{.name = std::move(name), .type_code = type_code};
  const Type* type = find_type(type_code);
  switch (type != nullptr && type->code == type_code ? type->format : Format::kOther) {
    case Format::kText:
      column.family = TypeFamily::kText;
      break;
    case Format::kInteger:
      column.family = TypeFamily::kInteger;
      column.scale = 0;
      break;
    case Format::kFloat:
      column.family = TypeFamily::kFloat;
      break;
    case Format::kDecimal:
      column.family = TypeFamily::kDecimal;
      // The low 11 bits, signed, after a header of 4.
      if (modifier >= 4) column.scale = (((modifier - 4) & 0x7FF) ^ 0x400) - 0x400;
      break;
    case Format::kDate:
      column.family = TypeFamily::kDate;
      break;
    case Format::kTimestamp:
    case Format::kInstant:
      column.family = type->format == Format::kInstant ? TypeFamily::kInstant : TypeFamily::kTimestamp;
      column.scale = modifier >= 0 ? modifier : 6;
      break;
    default:
      break;
  }
  return column;
}

Value decode(uint32_t type_code, std::string_view text) {
  const Type* type = find_type(type_code);
  if (type == nullptr) return text;
  if (type->code == type_code) return decode_scalar(type->format, text);
  text.remove_prefix(std::min(text.find('{'), text.size()));  // Bounds may come first: [0:1]={...}
  return decode_element(type->format, text);
}

std::string_view driver_type_name(uint32_t type_code) {
  const Type* type = find_type(type_code);
  if (type == nullptr) return {};
  return type->code == type_code ? type->name : type->array_name;
}

}  // namespace plait::pq

#include <cmath>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/library/filters.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

template <typename Conversion>
std::optional<Value> attempt(const Conversion& conversion) {
  try {
    return conversion();
  } catch (const Error&) {
    return std::nullopt;
  }
}

Value abs_filter(const Value& subject, const Args& args) {
  args.allow("abs", {});
  return absolute(subject);
}

Value int_filter(const Value& subject, const Args& args) {
  args.allow("int", {"default", "base"});
  subject.require_defined();
  if (subject.is_float() && std::isinf(subject.as_float())) return to_int(subject);
  const auto base = [&] { return subject.is_string() ? args.optional(1, "base", 10).as_int() : 10; };
  std::optional<Value> number;
  if (is_number(subject) || subject.is_string()) {
    number = attempt([&] { return to_int(subject, static_cast<int>(std::min<int64_t>(base(), 37))); });
    if (!number) number = attempt([&] { return to_int(to_float(subject)); });
  }
  return number ? *number : args.optional(0, "default", 0);
}

Value float_filter(const Value& subject, const Args& args) {
  args.allow("float", {"default"});
  if (subject.is_undefined() || is_number(subject)) return to_float(subject);
  const std::optional<Value> number =
      subject.is_string() ? attempt([&] { return Value(to_float(subject)); }) : std::nullopt;
  return number ? *number : args.optional(0, "default", 0.0);
}

Value round_filter(const Value& subject, const Args& args) {
  args.allow("round", {"precision", "method"});
  const Value precision = args.optional(0, "precision", 0);
  const Value method = args.optional(1, "method", "common");
  if (method == "common") return round_number(subject, precision);
  if (method != "ceil" && method != "floor") throw Error("method must be common, ceil or floor");
  const Value scale = apply(Operator::kPower, 10, precision);
  const Value scaled = apply(Operator::kMultiply, subject, scale);
  if (!is_number(scaled)) throw Error(cat("type ", subject.type_name(), " cannot be rounded"));
  Value whole = to_int(scaled);
  const bool up = method == "ceil";
  if (compare(whole, scaled) == (up ? Order::kLess : Order::kGreater))
    whole = apply(Operator::kAdd, whole, up ? 1 : -1);
  return apply(Operator::kDivide, whole, scale);
}

Value filesizeformat(const Value& subject, const Args& args) {
  args.allow("filesizeformat", {"binary"});
  const double bytes = to_float(subject);
  const bool binary = args.optional(0, "binary").truthy();
  const double base = binary ? 1024 : 1000;
  if (bytes == 1) return "1 Byte";
  if (bytes < base) return cat(to_int(bytes).str(), " Bytes");
  const std::string_view prefixes = binary ? "KMGTPEZY" : "kMGTPEZY";
  size_t index = 0;
  double unit = base * base;
  for (; !(bytes < unit) && index + 1 < prefixes.size(); ++index) unit *= base;
  return cat(format_fixed(base * bytes / unit, 1), " ", prefixes[index], binary ? "iB" : "B");
}

constexpr Filter kFilters[] = {
    {"abs", abs_filter},
    {"int", int_filter},
    {"float", float_filter},
    {"round", round_filter},
    {"filesizeformat", filesizeformat},
};

}  // namespace

std::span<const Filter> number_filters() { return kFilters; }

}  // namespace plait::jinja

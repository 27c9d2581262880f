#include <algorithm>

#include "sql/emit/code_rules.h"

// Arithmetic for a source whose decimals have as many digits as they need. The target's have 38, so each
// result gets a scale that is fixed when it is translated. docs/translation.md says where that loses digits.
namespace plait::sql {
namespace {

constexpr int kNarrowDigits = 18;  // DuckDB keeps a result of two such numbers to this many, or fails.
constexpr int kQuotientScale = 20;
constexpr int kLongestProductScale = 26;

struct Digits {
  int whole = 0;
  int scale = 0;
  int all() const { return whole + scale; }
};

Digits digits_of(const Sql& value, const Emitter& emitter) {
  const Type type = as_decimal({value.held}, emitter.step().to);
  return {type.size - type.scale, type.scale};
}

Sql with_digits(Emitter& emitter, const Call& call, const Sql& value, int all, int scale) {
  return emitter.cast_to_held(value, {TypeKind::kDecimal, std::min(all, kMostDigits), scale}, call.node);
}

Sql of_unknown_scale(Sql value) {
  value.type = TypeKind::kDecimal;
  value.has_own_scale = false;
  return value;
}

Sql through_floats(Emitter& emitter, const Call& call, std::string_view body) {
  Fragments values = call.arguments;
  for (Sql& value : values) {
    value = emitter.cast_to_held(std::move(value), TypeKind::kDouble, call.node);
    value.type = TypeKind::kDouble;
  }
  return of_unknown_scale(emitter.expand(cat("@inexact(", body, ")"), call, values));
}

}  // namespace

Sql unsized_sum(Emitter& emitter, const Call& call) {
  Fragments values = {call.arguments[0], call.arguments[1]};
  const Digits a = digits_of(values[0], emitter);
  const Digits b = digits_of(values[1], emitter);
  const int scale = std::max(a.scale, b.scale);
  const int needed = std::max(a.whole, b.whole) + scale + 1;
  if (needed > kNarrowDigits && std::max(a.all(), b.all()) <= kNarrowDigits)
    values[0] = with_digits(emitter, call, values[0], needed, a.scale);
  if (!values[0].held.is(TypeKind::kDecimal) && !values[1].held.is(TypeKind::kDecimal))
    values[0] = with_digits(emitter, call, values[0], needed, 0);
  return emitter.expand(cat("$1 ", call.arguments[2].value, " $2"), call, values);
}

Sql unsized_product(Emitter& emitter, const Call& call) {
  Fragments values = call.arguments;
  const Digits a = digits_of(values[0], emitter);
  const Digits b = digits_of(values[1], emitter);
  if (a.scale + b.scale > kLongestProductScale) return through_floats(emitter, call, "$1 * $2");
  const bool are_narrow = std::max(a.all(), b.all()) <= kNarrowDigits;
  if ((are_narrow && a.all() + b.all() > kNarrowDigits) ||
      (values[0].held.is_integer() && values[1].held.is_integer()))
    values[0] = with_digits(emitter, call, values[0], kNarrowDigits + 1, a.scale);
  const Sql product = emitter.expand("$1 * $2", call, values);
  // Room is kept for what is computed from it.
  return a.scale + b.scale > kQuotientScale
             ? of_unknown_scale(with_digits(emitter, call, product, kMostDigits, kQuotientScale))
             : product;
}

Sql unsized_quotient(Emitter& emitter, const Call& call) {
  const Digits a = digits_of(call.arguments[0], emitter);
  const Digits b = digits_of(call.arguments[1], emitter);
  if (a.scale > kQuotientScale || b.scale > kLongestProductScale - kQuotientScale)
    return through_floats(emitter, call, "$1 / @divisor($1, $2)");
  // A whole number of 64 bits leaves less room after the point.
  const bool is_large = a.scale == 0 && a.whole > kNarrowDigits;
  Call sized = call;
  sized.type = {TypeKind::kDecimal, kMostDigits, is_large ? kNarrowDigits - 2 : kQuotientScale};
  return of_unknown_scale(emitter.expand("@decimal_divide($1, $2)", sized, call.arguments));
}

Sql unsized_whole_quotient(Emitter& emitter, const Call& call) {
  Call sized = call;
  sized.type = {TypeKind::kDecimal, kMostDigits};
  Sql result = emitter.expand("@decimal_divide_down($1, $2)", sized, call.arguments);
  result.has_own_scale = true;
  return result;
}

// Its third argument is `round` or `trunc`.
Sql unsized_rounding(Emitter& emitter, const Call& call) {
  const Digits given = digits_of(call.arguments[0], emitter);
  const Sql& places = call.arguments[1];
  const std::string& function = call.arguments[2].value;
  const Sql value = with_digits(emitter, call, call.arguments[0], kMostDigits, given.scale);
  if (places.constant != Constant::kInteger || places.value.size() > 3) {
    const std::string_view body =
        function == "round" ? "($1 + sign($1) * 0.5 * $2) - ($1 + sign($1) * 0.5 * $2) % $2" : "$1 - $1 % $2";
    const Sql step =
        with_digits(emitter, call, emitter.expand("@rounding_step($1, $2)", call, {value, places}),
                    kMostDigits, given.scale);
    return of_unknown_scale(emitter.expand(
        replace_all(body, "% $2",
                    cat("% CAST($2 AS DECIMAL(38, ", given.scale + (function == "round" ? 1 : 0), "))")),
        call, {value, step}));
  }
  const int wanted = std::stoi(places.value);
  if (wanted > kLongestProductScale) return of_unknown_scale(value);
  // Rounding up may add a digit.
  const Sql roomy =
      with_digits(emitter, call, call.arguments[0], wanted < 0 ? given.all() + 1 : given.all(), given.scale);
  Sql result = wanted > given.scale
                   ? with_digits(emitter, call, call.arguments[0], given.whole + wanted, wanted)
                   : emitter.expand(cat(function, "($1, $2)"), call, {roomy, places});
  result.type = result.held;
  result.has_own_scale = true;
  return result;
}

Sql numeral(Emitter& emitter, const Call& call) {
  return emitter.expand(trim(call.arguments[0].value), call, {});
}

Sql own_scale(Emitter& emitter, const Call& call) {
  return emitter.integer_literal(call.arguments[0].type.scale);
}

}  // namespace plait::sql

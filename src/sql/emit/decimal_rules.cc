#include <algorithm>

#include "sql/emit/code_rules.h"

// Exact arithmetic, where DuckDB's own would pass through a float or keep another scale.
namespace plait::sql {
namespace {

std::string power_of_ten(int exponent) {
  const auto zeros = static_cast<size_t>(std::abs(exponent));
  return exponent >= 0 ? cat('1', std::string(zeros, '0')) : cat("0.", std::string(zeros - 1, '0'), '1');
}

int scale_of(const Sql& value) { return value.held.is(TypeKind::kDecimal) ? value.held.scale : 0; }

// A string is read as the number that the source takes it for.
Fragments operands(Emitter& emitter, const Call& call) {
  Fragments values = call.arguments;
  for (Sql& value : values) {
    if (!value.type.is_string()) continue;
    const Type type = implied_number(
        {value.type, value.is_string_literal() ? Literal::kString : Literal::kNone, 0, value.value},
        emitter.step().from);
    value = emitter.convert(std::move(value), type, call.node, true);
  }
  return values;
}

std::string widest(std::string_view hole, const Sql& value, int scale) {
  const bool is_so = value.held == Type(TypeKind::kDecimal, kMostDigits, scale);
  return is_so ? std::string(hole) : cat("CAST(", hole, " AS DECIMAL(38, ", scale, "))");
}

// Its digits as a whole number, and so many zeros after them.
std::string digits(std::string_view hole, const Sql& value, int zeros) {
  const int scale = scale_of(value);
  const std::string whole = scale == 0   ? std::string(hole)
                            : scale <= 6 ? cat(widest(hole, value, scale), " * ", power_of_ten(scale))
                                         : cat("replace(CAST(", hole, " AS VARCHAR), '.', '')");
  return cat("CAST(", whole, " AS HUGEINT)", zeros > 0 ? cat(" * ", power_of_ten(zeros)) : "");
}

// The digits of 1 / divisor, if it is a literal and they are few.
std::optional<std::string> reciprocal_of(const Sql& divisor) {
  constexpr int kMostDecimals = 6;
  std::string whole = divisor.value;
  if (contains(whole, ".")) whole.erase(whole.find_last_not_of('0') + 1);
  if (whole.ends_with('.')) whole.pop_back();
  if (!divisor.is_number_literal() || whole.size() > kMostDecimals + 1 ||
      whole.find_first_not_of("0123456789") != std::string::npos || whole == "0")
    return std::nullopt;
  const int64_t number = std::stoll(whole);
  for (int64_t decimals = 1, power = 10; number > 1 && decimals <= kMostDecimals; ++decimals, power *= 10) {
    if (power % number == 0) return "0." + cat(power + (power / number)).substr(1);
  }
  return std::nullopt;
}

// A quotient that ends is a product, which is shorter and quicker.
std::optional<Sql> as_product(Emitter& emitter, const Call& call, const Fragments& values, int scale) {
  const std::optional<std::string> factor = reciprocal_of(values[1]);
  if (!factor || scale_of(values[0]) + std::ssize(*factor) - 2 > scale) return std::nullopt;
  const Type exact = as_decimal({values[0].held}, emitter.step().to);
  // DuckDB keeps a product of two 64-bit numbers in 64 bits.
  const bool overflows = exact.size <= 18 && exact.size + std::ssize(*factor) - 1 > 18;
  return emitter.expand(cat(overflows ? widest("$1", values[0], exact.scale) : "$1", " * ", *factor), call,
                        values);
}

Sql quotient(Emitter& emitter, const Call& call, bool rounds) {
  constexpr int kMostDividendScale = 12;
  constexpr int kMostDivisorScale = 6;
  Fragments values = operands(emitter, call);
  const int scale = call.type.is(TypeKind::kDecimal) ? call.type.scale : 0;
  if (!call.type.known()) return emitter.refuse(call.node, "This division", "it needs more than 38 digits");
  if (std::optional<Sql> product = as_product(emitter, call, values, scale)) return *std::move(product);
  // Within these limits, other engines' own division will do.
  const bool is_usual = scale_of(values[0]) <= std::min(scale, kMostDividendScale) &&
                        scale_of(values[1]) <= std::min(scale, kMostDivisorScale);
  values.push_back(emitter.integer_literal(scale));
  if (!is_usual)
    return emitter.expand(rounds ? "@whole_quotient($*, TRUE)" : "@whole_quotient($*, FALSE)", call, values);
  return emitter.expand(rounds ? "@quotient($*)" : "@quotient_down($*)", call, values);
}

Sql remainder(Emitter& emitter, const Call& call, std::string_view divisor) {
  const Fragments values = operands(emitter, call);
  const int scale = std::max(scale_of(values[0]), scale_of(values[1]));
  return emitter.expand(scale == 0
                            ? cat("$1 % ", divisor)
                            : cat(widest("$1", values[0], scale), " % ", widest(divisor, values[1], scale)),
                        call, values);
}

// A product that is rounded to fewer decimals may have 76 digits on the way, so each factor is cut in two.
Sql long_product(Emitter& emitter, const Call& call, const Fragments& values) {
  constexpr int kHalf = kMostDigits / 2;
  const int cut = scale_of(values[0]) + scale_of(values[1]) - call.type.scale - 1;
  const auto power = [](int exponent) { return cat("CAST('", power_of_ten(exponent), "' AS UHUGEINT)"); };
  const auto shifted = [&](const std::string& value, int exponent) {
    return cat('(', value, exponent < 0 ? ") // " : ") * ", power(std::min(std::abs(exponent), kMostDigits)));
  };
  const auto halves = [&](std::string_view hole, const Sql& value) {
    const std::string whole = cat("CAST(abs(", digits(hole, value, 0), ") AS UHUGEINT)");
    return cat(whole, " // ", power(kHalf), ", ", whole, " % ", power(kHalf));
  };
  const std::string middle = cat("_f[1] * _f[4] + _f[2] * _f[3] + _f[2] * _f[4] // ", power(kHalf));
  const std::string kept =
      cut > kMostDigits
          ? shifted(cat("_f[1] * _f[3] + ", shifted(middle, -kHalf)), kMostDigits - cut)
          : cat(shifted("_f[1] * _f[3]", kMostDigits - cut), " + ", shifted(middle, kHalf - cut), " + ",
                shifted(cat("_f[2] * _f[4] % ", power(kHalf)), -cut));
  return emitter.expand(
      cat("CAST(CAST(list_transform([[", halves("$1", values[0]), ", ", halves("$2", values[1]),
          "]], lambda _f: (", kept, " + CAST(5 AS UHUGEINT)) // ", power(1),
          ")[1] AS HUGEINT) * sign($1) * sign($2) AS DECIMAL(38, 0)) * ", power_of_ten(-call.type.scale)),
      call, values);
}

}  // namespace

// By a division of whole numbers. After the operands come the result's scale, and whether it is rounded.
Sql whole_quotient(Emitter& emitter, const Call& call) {
  const Fragments& values = call.arguments;
  const int scale = std::stoi(values[2].value);
  const bool rounds = values[3].value == "true";
  // One more digit, cut off, decides the rounding.
  const int kept = scale + (rounds ? 1 : 0);
  const int shift = kept + scale_of(values[1]) - scale_of(values[0]);
  if (kept >= kMostDigits || std::abs(shift) >= kMostDigits)
    return emitter.refuse(call.node, "This division", "it needs more than 38 digits");
  const std::string divisor = scale_of(values[1]) == 0 && shift >= 0 && values[1].held.is_integer()
                                  ? "@divisor($1, $2)"
                                  : cat('(', digits("@divisor($1, $2)", values[1], -shift), ')');
  const std::string exact = cat("CAST(", digits("$1", values[0], shift), " // ", divisor,
                                " AS DECIMAL(38, 0))", kept > 0 ? cat(" * ", power_of_ten(-kept)) : "");
  return emitter.expand(rounds ? cat("round(", exact, ", ", scale, ")") : exact, call, values);
}

Sql decimal_add(Emitter& emitter, const Call& call) {
  return emitter.expand("$1 + $2", call, operands(emitter, call));
}

Sql decimal_subtract(Emitter& emitter, const Call& call) {
  return emitter.expand("$1 - $2", call, operands(emitter, call));
}

Sql decimal_multiply(Emitter& emitter, const Call& call) {
  const Fragments values = operands(emitter, call);
  // With more decimals than this, DuckDB's own product has too little room before the point.
  constexpr int kMostPlainScale = 24;
  const int scale = scale_of(values[0]) + scale_of(values[1]);
  if (scale > kMostPlainScale && call.type.has_size() && call.type.scale < scale &&
      emitter.step().next == nullptr)
    return long_product(emitter, call, values);
  const auto is_wide = [](const Sql& each) {
    return each.held.is(TypeKind::kDecimal) && each.held.size > 18;
  };
  // DuckDB keeps a product of two 64-bit numbers in 64 bits.
  const bool fits = std::ranges::any_of(values, is_wide) ||
                    (call.type.has_size() && call.type.size <= 18 && call.type.scale == scale);
  return emitter.expand(cat(fits ? "$1" : widest("$1", values[0], scale_of(values[0])), " * $2"), call,
                        values);
}

Sql decimal_divide(Emitter& emitter, const Call& call) { return quotient(emitter, call, true); }

Sql decimal_divide_down(Emitter& emitter, const Call& call) { return quotient(emitter, call, false); }

Sql decimal_remainder(Emitter& emitter, const Call& call) {
  return remainder(emitter, call, "@divisor($1, $2)");
}

Sql exact_remainder(Emitter& emitter, const Call& call) { return remainder(emitter, call, "$2"); }

Sql decimal_text(Emitter& emitter, const Call& call) {
  const Type held = call.arguments[0].held;
  const bool lacks_zero = held.is(TypeKind::kDecimal) && held.size == held.scale && held.size < kMostDigits;
  return emitter.expand(
      cat("CAST(", lacks_zero ? widest("$1", call.arguments[0], held.scale) : "$1", " AS VARCHAR)"), call,
      call.arguments);
}

Sql rounding_step(Emitter& emitter, const Call& call) {
  const int scale = scale_of(call.arguments[0]);
  const Sql& places = call.arguments[1];
  if (places.constant == Constant::kInteger && places.value.size() < 4)
    return emitter.expand(power_of_ten(-std::clamp(std::stoi(places.value), 1 - kMostDigits, scale)), call,
                          {});
  return emitter.expand(cat("CAST('1e' || -CASE WHEN $2 > ", scale, " THEN ", scale,
                            " ELSE $2 END AS DECIMAL(38, ", scale, "))"),
                        call, call.arguments);
}

Sql as_variance(Emitter& emitter, const Call& call) {
  const Type type =
      statistic_type("variance"_w, std::array{Operand{call.arguments[1].type}}, emitter.step().from);
  return emitter.cast_to_held(call.arguments[0], type, call.node);
}

}  // namespace plait::sql

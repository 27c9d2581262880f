#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/named_tuple.h"
#include "value/numeric.h"

namespace plait {
namespace {

using Form = DecimalNumber::Form;

Rounding rounding_named(const Value& name) {
  static constexpr std::array<std::string_view, 7> kNames = {
      "ROUND_HALF_EVEN", "ROUND_HALF_UP", "ROUND_HALF_DOWN", "ROUND_UP",
      "ROUND_DOWN",      "ROUND_CEILING", "ROUND_FLOOR"};
  if (name.is_none()) return Rounding::kHalfEven;
  const auto* found = std::ranges::find(kNames, name.as_string());
  if (found == kNames.end()) throw Error(cat("the rounding mode ", name.repr(), " is not supported"));
  return static_cast<Rounding>(found - kNames.begin());
}

class Decimal final : public WithMethods<Decimal> {
 public:
  explicit Decimal(DecimalNumber number) : number_(std::move(number)) {}

  const DecimalNumber& number() const { return number_; }
  std::string_view type_name() const override { return "Decimal"; }
  std::string str() const override { return number_.str(); }
  std::string repr() const override { return cat("Decimal('", str(), "')"); }
  bool truthy() const override { return !number_.is_zero(); }
  uint64_t hash() const override { return hash_number(number_.to_float()); }
  bool equals(const Value& other) const override {
    return is_number(other) && number_.compare(DecimalNumber::of(other)) == Order::kEqual;
  }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "real") return Value(this);
    return name == "imag" ? std::optional(make_decimal("0")) : std::nullopt;
  }
  std::optional<Value> apply(Operator op, const Value& other, bool reflected) const override {
    if (!is_integer(other) && !is_decimal(other)) return std::nullopt;
    const DecimalNumber operand = DecimalNumber::of(other);
    return make_decimal(reflected ? apply_to_decimals(op, operand, number_)
                                  : apply_to_decimals(op, number_, operand));
  }

  static std::span<const Method<Decimal>> methods();

 private:
  DecimalNumber number_;
};

Value normalize(Decimal& self, const Args& /*args*/) {
  const DecimalNumber number = self.number().with_at_most(kDecimalPrecision);
  if (number.is_zero()) return make_decimal(number.with_exponent(0));
  const auto kept = static_cast<int64_t>(number.digits.find_last_not_of('0') + 1);
  return make_decimal(number.with_exponent(number.exponent + number.size() - kept));
}

Value as_tuple(Decimal& self, const Args& /*args*/) {
  const DecimalNumber& number = self.number();
  List digits;
  for (const char digit : number.digits) digits.emplace_back(digit - '0');
  Value exponent = number.exponent;
  if (number.form == Form::kInfinite) exponent = "F";
  if (number.form == Form::kNotANumber) {
    exponent = "n";
    digits.clear();
  }
  return make_named_tuple("DecimalTuple", Value::dict({{"sign", number.negative ? 1 : 0},
                                                       {"digits", Value::tuple(std::move(digits))},
                                                       {"exponent", exponent}}));
}

DecimalNumber operand_of(const Value& value) {
  if (!is_integer(value) && !is_decimal(value)) {
    throw Error(cat("conversion from ", value.type_name(), " to Decimal is not supported"));
  }
  return DecimalNumber::of(value);
}

Value quantize(Decimal& self, const Args& args) {
  args.allow("quantize", {"exp", "rounding"});
  return make_decimal(self.number().quantized(operand_of(args.required(0, "exp")).exponent,
                                              rounding_named(args.optional(1, "rounding"))));
}

Value to_integral_value(Decimal& self, const Args& args) {
  args.allow("to_integral_value", {"rounding"});
  const int64_t exponent = std::max<int64_t>(0, self.number().exponent);
  return make_decimal(self.number().with_exponent(exponent, rounding_named(args.optional(0, "rounding"))));
}

Value scaleb(Decimal& self, const Args& args) {
  const int64_t places = to_int(make_decimal(operand_of(args.required(0, "other")))).as_int();
  return make_decimal(
      apply_to_decimals(Operator::kMultiply, self.number(), operand_of(make_decimal(cat("1e", places)))));
}

Value with_sign(const Decimal& self, bool negative) {
  DecimalNumber number = self.number();
  number.negative = negative;
  return make_decimal(std::move(number));
}

std::span<const Method<Decimal>> Decimal::methods() {
  static constexpr auto kMethods = std::to_array<Method<Decimal>>({
      {"normalize", normalize},
      {"as_tuple", as_tuple},
      {"quantize", quantize},
      {"to_integral_value", to_integral_value},
      {"to_integral_exact", to_integral_value},
      {"to_integral", to_integral_value},
      {"scaleb", scaleb},
      {"copy_abs", [](Decimal& self, const Args&) { return with_sign(self, false); }},
      {"copy_negate", [](Decimal& self, const Args&) { return with_sign(self, !self.number().negative); }},
      {"adjusted", [](Decimal& self, const Args&) { return Value(self.number().adjusted()); }},
      {"is_zero", [](Decimal& self, const Args&) { return Value(self.number().is_zero()); }},
      {"is_signed", [](Decimal& self, const Args&) { return Value(self.number().negative); }},
      {"is_finite", [](Decimal& self, const Args&) { return Value(self.number().is_finite()); }},
      {"is_infinite",
       [](Decimal& self, const Args&) { return Value(self.number().form == Form::kInfinite); }},
      {"is_nan", [](Decimal& self, const Args&) { return Value(self.number().form == Form::kNotANumber); }},
  });
  return kMethods;
}

}  // namespace

Value make_decimal(DecimalNumber number) { return make_object<Decimal>(std::move(number)); }

Value make_decimal(std::string_view text) {
  std::optional<DecimalNumber> number = DecimalNumber::parse(replace_all(trim(text), "_", ""));
  if (!number) throw Error(cat("'", text, "' is not a decimal number"));
  return make_decimal(std::move(*number));
}

const DecimalNumber* decimal_if(const Value& value) {
  return is_decimal(value) ? &static_cast<Decimal&>(value.as_object()).number() : nullptr;
}

bool is_decimal(const Value& value) {
  return value.is_object() && typeid(value.as_object()) == typeid(Decimal);
}

}  // namespace plait

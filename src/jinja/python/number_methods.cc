#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/text.h"
#include "jinja/python/builtin_methods.h"
#include "value/format.h"
#include "value/numeric.h"

namespace plait::jinja {
namespace {

Value bit_length(const Value& self, const Args& /*args*/) {
  return self.truthy() ? integer_digits(self, 2).size() : 0;
}

Value bit_count(const Value& self, const Args& /*args*/) {
  return std::ranges::count(integer_digits(self, 2), '1');
}

Value is_whole(const Value& self, const Args& /*args*/) {
  return std::isfinite(self.as_float()) && self.as_float() == std::trunc(self.as_float());
}

Value integer_ratio(const Value& self, const Args& /*args*/) {
  Value numerator = self;
  int doublings = 0;
  for (;
       numerator.is_float() && std::fmod(numerator.as_float(), 1) != 0 && std::isfinite(numerator.as_float());
       ++doublings) {
    numerator = numerator.as_float() * 2;
  }
  return Value::tuple({to_int(numerator), apply(Operator::kPower, 2, doublings)});
}

Value hexadecimal(const Value& self, const Args& /*args*/) {
  constexpr int kFractionBits = 52;
  constexpr int kBias = 1023;
  const double number = self.as_float();
  if (!std::isfinite(number)) return self.str();
  const std::string_view sign = std::signbit(number) ? "-" : "";
  if (number == 0) return cat(sign, "0x0.0p+0");
  const auto bits = std::bit_cast<int64_t>(std::fabs(number));
  const int64_t stored_exponent = bits >> kFractionBits;
  return cat(sign, stored_exponent == 0 ? "0x0." : "0x1.",
             format_value(bits & ((int64_t{1} << kFractionBits) - 1), "013x"), "p",
             format_value(std::max<int64_t>(stored_exponent, 1) - kBias, "+"));
}

Value conjugate(const Value& self, const Args& /*args*/) { return self.is_bool() ? to_int(self) : self; }

}  // namespace

std::span<const BuiltinMethod> integer_methods() {
  static constexpr auto kMethods = std::to_array<BuiltinMethod>({{"bit_length", bit_length},
                                                                 {"bit_count", bit_count},
                                                                 {"as_integer_ratio", integer_ratio},
                                                                 {"conjugate", conjugate}});
  return kMethods;
}

std::span<const BuiltinMethod> float_methods() {
  static constexpr auto kMethods = std::to_array<BuiltinMethod>({{"is_integer", is_whole},
                                                                 {"hex", hexadecimal},
                                                                 {"as_integer_ratio", integer_ratio},
                                                                 {"conjugate", conjugate}});
  return kMethods;
}

}  // namespace plait::jinja

#include "value/time/timedelta.h"

#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/format.h"
#include "value/numeric.h"
#include "value/temporal.h"
#include "value/time/calendar.h"

namespace plait {
namespace {

// A float as an exact fraction.
std::pair<Value, Value> fraction_of(const Value& number) {
  DecimalNumber exact = DecimalNumber::of(number);
  const int64_t places = -std::exchange(exact.exponent, 0);
  return {exact.to_integer(Rounding::kDown), apply(Operator::kPower, 10, places)};
}

Value scale(int64_t microseconds, const Value& numerator, const Value& denominator) {
  const Value product = apply(Operator::kMultiply, microseconds, numerator);
  const Value quotient = apply(Operator::kFloorDivide, product, denominator);
  const Value twice_rest = apply(Operator::kMultiply, apply(Operator::kModulo, product, denominator), 2);
  const Order past_half = compare(absolute(twice_rest), absolute(denominator));
  const bool rounds_up = past_half == Order::kGreater ||
                         (past_half == Order::kEqual && apply(Operator::kModulo, quotient, 2).truthy());
  return make_rounded_timedelta(apply(Operator::kAdd, quotient, rounds_up));
}

class Timedelta final : public WithMethods<Timedelta> {
 public:
  explicit Timedelta(int64_t microseconds) : total_(microseconds) {}

  int64_t total() const { return total_; }
  std::string_view type_name() const override { return "timedelta"; }
  bool truthy() const override { return total_ != 0; }
  uint64_t hash() const override { return Value(total_).hash(); }
  bool equals(const Value& other) const override { return duration_of(other) == total_; }
  std::optional<int> compare(const Value& other) const override {
    const std::optional<int64_t> theirs = duration_of(other);
    return theirs ? std::optional(sign_of_difference(total_, *theirs)) : std::nullopt;
  }

  std::string repr() const override {
    Strings shown;
    for (const auto& [name, amount] : parts()) {
      if (amount != 0) shown.push_back(cat(name, "=", amount));
    }
    return cat("datetime.timedelta(", shown.empty() ? "0" : join(shown, ", "), ")");
  }

  std::string str() const override {
    const int64_t days = floor_divide(total_, kDay);
    const Civil clock = Civil::at(floor_modulo(total_, kDay));
    std::string text = days == 0 ? "" : cat(days, std::abs(days) == 1 ? " day, " : " days, ");
    append(text, clock.hour, ":", zero_padded(clock.minute, 2), ":", zero_padded(clock.second, 2));
    return clock.microsecond == 0 ? text : cat(text, ".", zero_padded(clock.microsecond, 6));
  }

  std::optional<Value> attribute(std::string_view name) override {
    for (const auto& [part, amount] : parts()) {
      if (part == name) return amount;
    }
    return std::nullopt;
  }

  std::optional<Value> apply(Operator op, const Value& other, bool reflected) const override {
    if (const std::optional<int64_t> theirs = duration_of(other)) {
      if (op == Operator::kMultiply || op == Operator::kPower) return std::nullopt;
      const Value result = plait::apply(op, total_, *theirs);
      return op == Operator::kDivide || op == Operator::kFloorDivide ? result
                                                                     : make_rounded_timedelta(result);
    }
    if (!is_integer(other) && !other.is_float()) return std::nullopt;
    const auto [numerator, denominator] = fraction_of(other);
    if (op == Operator::kMultiply) return scale(total_, numerator, denominator);
    if (reflected) return std::nullopt;
    if (op == Operator::kDivide) return scale(total_, denominator, numerator);
    if (op != Operator::kFloorDivide || other.is_float()) return std::nullopt;
    return make_rounded_timedelta(plait::apply(op, total_, other));
  }

  static std::span<const Method<Timedelta>> methods() {
    static constexpr auto kMethods = std::to_array<Method<Timedelta>>({
        {"total_seconds",
         [](Timedelta& self, const Args&) { return plait::apply(Operator::kDivide, self.total_, kSecond); }},
        {"__neg__", [](Timedelta& self, const Args&) { return make_rounded_timedelta(negate(self.total_)); }},
        {"__abs__",
         [](Timedelta& self, const Args&) { return make_rounded_timedelta(absolute(self.total_)); }},
    });
    return kMethods;
  }

 private:
  std::array<std::pair<std::string_view, int64_t>, 3> parts() const {
    return {{{"days", floor_divide(total_, kDay)},
             {"seconds", floor_modulo(total_, kDay) / kSecond},
             {"microseconds", floor_modulo(total_, kSecond)}}};
  }

  int64_t total_;
};

}  // namespace

Value make_timedelta(int64_t microseconds) { return make_object<Timedelta>(microseconds); }

Value make_rounded_timedelta(const Value& microseconds) {
  const Value whole = microseconds.is_int() ? microseconds : round_number(microseconds, {});
  if (!whole.is_int()) throw Error("the timedelta would be longer than the limit of 292,000 years");
  return make_timedelta(whole.as_int());
}

std::optional<int64_t> duration_of(const Value& value) {
  const auto* timedelta = value.object_if<Timedelta>();
  return timedelta != nullptr ? std::optional(timedelta->total()) : std::nullopt;
}

}  // namespace plait

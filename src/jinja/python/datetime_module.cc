#include <array>
#include <cmath>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/module.h"
#include "jinja/python/modules.h"
#include "value/operations.h"
#include "value/temporal.h"
#include "value/time/moment.h"
#include "value/time/timedelta.h"

namespace plait::jinja {
namespace {

using Form = Moment::Form;

thread_local bool clock_was_read = false;

Instant read_clock() {
  clock_was_read = true;
  return now();
}

// With no zone, the naive local time.
template <Form Wanted>
Value moment_at(Instant instant, const Value& zone) {
  if (!zone.is_none()) return datetime_in(instant, as_zone(zone));
  return make_moment(Wanted, instant + as_zone(local_zone_at(instant)).offset());
}

// A float's whole and fractional parts are scaled apart, so that no digit is lost.
struct MicrosecondSum {
  Value whole = 0;
  double fraction = 0;

  void add(const Value& amount, int64_t unit) {
    if (!amount.is_float()) {
      whole = apply(Operator::kAdd, whole, apply(Operator::kMultiply, amount.as_int(), unit));
      return;
    }
    double units = 0;
    double microseconds = 0;
    fraction += std::modf(std::modf(amount.as_float(), &units) * static_cast<double>(unit), &microseconds);
    add(to_int(units), unit);
    add(to_int(microseconds), 1);
  }

  Value rounded() const {
    const int64_t odd = apply(Operator::kModulo, whole, 2).as_int();
    return make_rounded_timedelta(
        apply(Operator::kAdd, whole, round_number(fraction + static_cast<double>(odd), {}).as_int() - odd));
  }
};

Instant timestamp_argument(const Args& args) {
  MicrosecondSum sum;
  sum.add(args.required(0, "timestamp"), kSecond);
  return std::clamp(duration_of(sum.rounded()).value_or(0), kFirstWall - kDay, kLastWall + kDay);
}

Value construct_timedelta(const Args& args) {
  static constexpr auto kUnits = std::to_array<std::pair<std::string_view, int64_t>>({{"days", kDay},
                                                                                      {"seconds", kSecond},
                                                                                      {"microseconds", 1},
                                                                                      {"milliseconds", 1000},
                                                                                      {"minutes", kMinute},
                                                                                      {"hours", kHour},
                                                                                      {"weeks", 7 * kDay}});
  args.allow("timedelta", {"days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"});
  MicrosecondSum sum;
  for (size_t i = 0; i < kUnits.size(); ++i) {
    if (const Value* amount = args.find(i, kUnits[i].first)) sum.add(*amount, kUnits[i].second);
  }
  return sum.rounded();
}

template <Form Wanted>
Value construct(const Args& args) {
  if (Wanted != Form::kTime) {
    args.required(0, "year");
    args.required(1, "month");
    args.required(2, "day");
  }
  return with_fields({Wanted, 0, {}}, name_of(Wanted), args);
}

template <Form Wanted>
Value from_iso_format(const Args& args) {
  const Value& text = args.required(0, "string");
  if (const std::optional<Value> moment = parse_iso(Wanted, text.as_string())) return *moment;
  throw Error(cat("Invalid isoformat string: ", text.repr()));
}

template <Form Wanted>
Value from_timestamp(const Args& args) {
  args.allow("fromtimestamp", {"timestamp", "tz"});
  return moment_at<Wanted>(timestamp_argument(args), args.optional(1, "tz"));
}

template <Form Wanted>
Value from_ordinal(const Args& args) {
  const int64_t ordinal = std::max<int64_t>(0, args.required(0, "ordinal").as_int());
  return make_moment(Wanted, instant_of(make_date(ordinal - kOrdinalOf1970)).value_or(0));
}

template <Form Wanted>
Value from_iso_calendar(const Args& args) {
  return make_moment(Wanted, IsoWeekDate{args.required(0, "year").as_int(), args.required(1, "week").as_int(),
                                         args.required(2, "day").as_int()}
                                 .wall());
}

template <Form Wanted>
Value current(const Args& args) {
  args.allow("now", {"tz"});
  return moment_at<Wanted>(read_clock(), args.optional(0, "tz"));
}

template <Form Wanted, int64_t Wall>
Value constant() {
  return make_moment(Wanted, Wall);
}

template <int64_t Microseconds>
Value duration() {
  return make_timedelta(Microseconds);
}

Value combine(const Args& args) {
  args.allow("combine", {"date", "time", "tzinfo"});
  const int64_t day = floor_divide(as_moment(args.required(0, "date"), Form::kDate).wall, kDay);
  const Moment& time = as_moment(args.required(1, "time"), Form::kTime);
  return make_moment(Form::kDatetime, (day * kDay) + time.wall, args.optional(2, "tzinfo", time.zone));
}

Value strptime(const Args& args) {
  return parse_by_format(args.required(0, "date_string").as_string(), args.required(1, "format").as_string());
}

// A date has the first eight.
template <Form Wanted>
constexpr auto kDateExports = std::to_array<Export>({
    {"today", current<Wanted>},
    {"fromisoformat", from_iso_format<Wanted>},
    {"fromtimestamp", from_timestamp<Wanted>},
    {"fromordinal", from_ordinal<Wanted>},
    {"fromisocalendar", from_iso_calendar<Wanted>},
    {.name = "min", .make = constant<Wanted, kFirstWall>},
    {.name = "max", .make = constant<Wanted, kLastWall>},
    {.name = "resolution", .make = duration < Wanted == Form::kDate ? kDay : 1 > },
    {"now", current<Wanted>},
    {"utcnow", [](const Args&) { return make_naive_datetime(read_clock()); }},
    {"utcfromtimestamp", [](const Args& args) { return make_naive_datetime(timestamp_argument(args)); }},
    {"combine", combine},
    {"strptime", strptime},
});

constexpr auto kTimeExports = std::to_array<Export>({
    {"fromisoformat", from_iso_format<Form::kTime>},
    {.name = "min", .make = constant<Form::kTime, 0>},
    {.name = "max", .make = constant<Form::kTime, kDay - 1>},
    {.name = "resolution", .make = duration<1>},
});

constexpr auto kTimedeltaExports = std::to_array<Export>({{.name = "resolution", .make = duration<1>}});

Value date_class() {
  static const Value kClass = make_class("datetime.date", construct<Form::kDate>,
                                         std::span(kDateExports<Form::kDate>).first(8), make_date(0));
  return kClass;
}

Value datetime_class() {
  static const Value kClass = make_class("datetime.datetime", construct<Form::kDatetime>,
                                         kDateExports<Form::kDatetime>, make_naive_datetime(0));
  return kClass;
}

Value time_class() {
  static const Value kClass = make_class("datetime.time", construct<Form::kTime>, kTimeExports, make_time(0));
  return kClass;
}

Value timedelta_class() {
  static const Value kClass =
      make_class("datetime.timedelta", construct_timedelta, kTimedeltaExports, make_timedelta(0));
  return kClass;
}

Value tzinfo_class() {
  static const Value kClass = make_class("datetime.tzinfo", nullptr, {});
  return kClass;
}

constexpr auto kExports = std::to_array<Export>({
    {.name = "date", .make = date_class},
    {.name = "datetime", .make = datetime_class},
    {.name = "time", .make = time_class},
    {.name = "timedelta", .make = timedelta_class},
    {.name = "tzinfo", .make = tzinfo_class},
});

}  // namespace

Value datetime_module() { return make_module("datetime", kExports); }

bool take_clock_was_read() { return std::exchange(clock_was_read, false); }

}  // namespace plait::jinja

#include "value/time/moment.h"

#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/named_tuple.h"
#include "value/numeric.h"
#include "value/temporal.h"
#include "value/time/timedelta.h"

namespace plait {
namespace {

using Form = Moment::Form;

struct Field {
  std::string_view name;
  int64_t Civil::* member;
};

std::span<const Field> fields_of(Form form) {
  static constexpr auto kFields = std::to_array<Field>({{"year", &Civil::year},
                                                        {"month", &Civil::month},
                                                        {"day", &Civil::day},
                                                        {"hour", &Civil::hour},
                                                        {"minute", &Civil::minute},
                                                        {"second", &Civil::second},
                                                        {"microsecond", &Civil::microsecond}});
  const std::span<const Field> all = kFields;
  if (form == Form::kDatetime) return all;
  return form == Form::kDate ? all.first(3) : all.last(4);
}

Value iso_format(const Moment& self, const Args& args) {
  const bool has_separator = self.form == Form::kDatetime;
  const Value separator = has_separator ? args.optional(0, "sep", "T") : "";
  return self.iso_format(separator.as_string(),
                         args.optional(has_separator ? 1 : 0, "timespec", "auto").as_string());
}

Value iso_calendar(const Moment& self, const Args& /*args*/) {
  const IsoWeekDate date = IsoWeekDate::at(self.wall);
  return make_named_tuple("datetime.IsoCalendarDate",
                          Value::dict({{"year", date.year}, {"week", date.week}, {"weekday", date.weekday}}));
}

Value saving(const Moment& self) { return self.offset() ? as_zone(self.zone).saving() : Value(); }

Value time_tuple(int64_t wall, int is_dst) {
  const Civil civil = Civil::at(wall);
  return make_named_tuple("time.struct_time", Value::dict({{"tm_year", civil.year},
                                                           {"tm_mon", civil.month},
                                                           {"tm_mday", civil.day},
                                                           {"tm_hour", civil.hour},
                                                           {"tm_min", civil.minute},
                                                           {"tm_sec", civil.second},
                                                           {"tm_wday", weekday_of(wall)},
                                                           {"tm_yday", year_day_of(wall)},
                                                           {"tm_isdst", is_dst}}));
}

Value local_time_tuple(const Moment& self, const Args& /*args*/) {
  return time_tuple(self.wall, saving(self).is_none() ? -1 : static_cast<int>(saving(self).truthy()));
}

Value as_timezone(const Moment& self, const Args& args) {
  args.allow("astimezone", {"tz"});
  const Value zone = args.optional(0, "tz");
  if (!zone.is_none() && zone == self.zone) return make_moment(self.form, self.wall, zone);
  return datetime_in(self.instant(), as_zone(zone.is_none() ? local_zone_at(self.instant()) : zone));
}

Value zone_name(const Moment& self, const Args& /*args*/) {
  if (self.zone.is_none()) return {};
  return self.offset() ? as_zone(self.zone).abbreviation() : Value(self.zone.str());
}

struct MomentMethod {
  std::string_view name;
  bool needs_date;
  bool needs_time;
  Value (*body)(const Moment& self, const Args& args);
};

constexpr auto kMethods = std::to_array<MomentMethod>({
    {"strftime", false, false,
     [](const Moment& self, const Args& args) {
       return Value(self.strftime(args.required(0, "format").as_string()));
     }},
    {"isoformat", false, false, iso_format},
    {"replace", false, false,
     [](const Moment& self, const Args& args) { return with_fields(self, "replace", args); }},
    {"weekday", true, false, [](const Moment& self, const Args&) { return Value(weekday_of(self.wall)); }},
    {"isoweekday", true, false,
     [](const Moment& self, const Args&) { return Value(weekday_of(self.wall) + 1); }},
    {"isocalendar", true, false, iso_calendar},
    {"toordinal", true, false,
     [](const Moment& self, const Args&) { return Value(floor_divide(self.wall, kDay) + kOrdinalOf1970); }},
    {"ctime", true, false,
     [](const Moment& self, const Args&) { return Value(self.strftime("%a %b %e %T %4Y")); }},
    {"timetuple", true, false, local_time_tuple},
    {"utcoffset", false, true,
     [](const Moment& self, const Args&) {
       return self.offset() ? make_timedelta(self.offset().value_or(0)) : Value();
     }},
    {"dst", false, true, [](const Moment& self, const Args&) { return saving(self); }},
    {"tzname", false, true, zone_name},
    {"date", true, true, [](const Moment& self, const Args&) { return make_moment(Form::kDate, self.wall); }},
    {"time", true, true, [](const Moment& self, const Args&) { return make_moment(Form::kTime, self.wall); }},
    {"timetz", true, true,
     [](const Moment& self, const Args&) { return make_moment(Form::kTime, self.wall, self.zone); }},
    {"timestamp", true, true,
     [](const Moment& self, const Args&) { return apply(Operator::kDivide, self.instant(), kSecond); }},
    {"utctimetuple", true, true,
     [](const Moment& self, const Args&) { return time_tuple(self.wall - self.offset().value_or(0), 0); }},
    {"astimezone", true, true, as_timezone},
});

class MomentObject final : public Object {
 public:
  explicit MomentObject(Moment moment) : moment_(std::move(moment)) {}

  const Moment& moment() const { return moment_; }
  std::string_view type_name() const override { return name_of(moment_.form); }
  std::string str() const override { return moment_.iso_format(" "); }
  std::string repr() const override {
    const Civil civil = Civil::at(moment_.wall);
    Strings parts;
    for (const Field& field : fields_of(moment_.form)) parts.push_back(cat(civil.*field.member));
    if (moment_.has_time() && civil.microsecond == 0)
      parts.resize(parts.size() - (civil.second == 0 ? 2 : 1));
    if (!moment_.zone.is_none()) parts.push_back("tzinfo=" + moment_.zone.repr());
    return cat("datetime.", type_name(), "(", join(parts, ", "), ")");
  }

  std::optional<Value> attribute(std::string_view name) override {
    for (const Field& field : fields_of(moment_.form)) {
      if (field.name == name) return Civil::at(moment_.wall).*field.member;
    }
    if (moment_.has_time() && name == "tzinfo") return moment_.zone;
    if (moment_.has_time() && name == "fold") return 0;
    return std::nullopt;
  }
  bool has_method(std::string_view name) const override { return find(name) != nullptr; }
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    const MomentMethod* method = find(name);
    return method != nullptr ? std::optional(method->body(moment_, args)) : std::nullopt;
  }

  uint64_t hash() const override { return Value(position(moment_)).hash(); }
  bool equals(const Value& other) const override {
    const Moment* theirs = moment_if(other);
    return theirs != nullptr && theirs->offset().has_value() == moment_.offset().has_value() &&
           since(other) == 0;
  }
  std::optional<int> compare(const Value& other) const override {
    const std::optional<int64_t> difference = since(other);
    return difference ? std::optional(sign_of_difference<int64_t>(*difference, 0)) : std::nullopt;
  }

  std::optional<Value> apply(Operator op, const Value& other, bool reflected) const override {
    const bool subtracts = op == Operator::kSubtract && !reflected;
    if (!moment_.has_date() || (op != Operator::kAdd && !subtracts)) return std::nullopt;
    if (const std::optional<int64_t> duration = duration_of(other)) {
      constexpr int64_t kPastAnyDate = (kLastWall - kFirstWall) * 2;
      int64_t step = std::clamp(*duration, -kPastAnyDate, kPastAnyDate);
      if (!moment_.has_time()) step -= floor_modulo(step, kDay);
      return make_moment(moment_.form, moment_.wall + (subtracts ? -step : step), moment_.zone);
    }
    const std::optional<int64_t> difference = subtracts ? since(other) : std::nullopt;
    return difference ? std::optional(make_timedelta(*difference)) : std::nullopt;
  }

 private:
  static int64_t position(const Moment& moment) { return moment.wall - moment.offset().value_or(0); }

  std::optional<int64_t> since(const Value& other) const {
    const Moment* theirs = moment_if(other);
    if (theirs == nullptr || theirs->form != moment_.form) return std::nullopt;
    if (theirs->offset().has_value() != moment_.offset().has_value()) {
      throw Error(cat("can't compare or subtract offset-naive and offset-aware ", type_name(), "s"));
    }
    return position(moment_) - position(*theirs);
  }

  const MomentMethod* find(std::string_view name) const {
    for (const MomentMethod& method : kMethods) {
      const bool applies =
          (moment_.has_date() || !method.needs_date) && (moment_.has_time() || !method.needs_time);
      if (method.name == name && applies) return &method;
    }
    return nullptr;
  }

  Moment moment_;
};

}  // namespace

std::optional<int64_t> Moment::offset() const {
  if (zone.is_none() || (form == Form::kTime && !as_zone(zone).is_constant())) return std::nullopt;
  return as_zone(zone).offset();
}

Instant Moment::instant() const {
  return zone.is_none() ? instant_of_local_wall(wall) : wall - as_zone(zone).offset();
}

std::string_view name_of(Form form) {
  constexpr std::array<std::string_view, 3> kNames = {"date", "time", "datetime"};
  return kNames[static_cast<size_t>(form)];
}

Value make_moment(Form form, int64_t wall, Value zone) {
  if (wall < kFirstWall || wall > kLastWall) throw Error("date value out of range");
  if (!zone.is_none()) as_zone(zone);
  if (form == Form::kDate)
    return make_object<MomentObject>(Moment{form, wall - floor_modulo(wall, kDay), {}});
  return make_object<MomentObject>(
      Moment{form, form == Form::kTime ? floor_modulo(wall, kDay) : wall, std::move(zone)});
}

Value datetime_in(Instant instant, const Zone& zone) {
  const Value period = zone.at(instant);
  return make_moment(Form::kDatetime, instant + as_zone(period).offset(), period);
}

Value with_fields(const Moment& base, std::string_view function, const Args& args) {
  if (base.form == Form::kDate) {
    args.allow(function, {"year", "month", "day"});
  } else if (base.form == Form::kTime) {
    args.allow(function, {"hour", "minute", "second", "microsecond", "tzinfo"});
  } else {
    args.allow(function, {"year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"});
  }
  Civil civil = Civil::at(base.wall);
  size_t position = 0;
  for (const Field& field : fields_of(base.form)) {
    if (const Value* given = args.find(position++, field.name)) civil.*field.member = given->as_int();
  }
  return make_moment(base.form, civil.wall(), args.optional(position, "tzinfo", base.zone));
}

const Moment* moment_if(const Value& value) {
  const auto* object = value.object_if<MomentObject>();
  return object != nullptr ? &object->moment() : nullptr;
}

const Moment& as_moment(const Value& value, Form form) {
  const Moment* moment = moment_if(value);
  if (moment != nullptr && (moment->form == form || (form == Form::kDate && moment->has_date())))
    return *moment;
  value.require_defined();
  throw Error(cat("expected a ", name_of(form), ", got ", value.type_name()));
}

Value make_date(int64_t days_since_1970) {
  return make_moment(Form::kDate,
                     std::clamp(days_since_1970, kFirstWall / kDay - 1, kLastWall / kDay + 1) * kDay);
}
Value make_time(int64_t microseconds_since_midnight) {
  return make_moment(Form::kTime, microseconds_since_midnight);
}
Value make_naive_datetime(Instant wall_clock) { return make_moment(Form::kDatetime, wall_clock); }
Value make_utc_datetime(Instant instant) { return make_moment(Form::kDatetime, instant, pytz_utc()); }

std::optional<Instant> instant_of(const Value& value) {
  const Moment* moment = moment_if(value);
  if (moment == nullptr || !moment->has_date()) return std::nullopt;
  return moment->wall - moment->offset().value_or(0);
}

}  // namespace plait

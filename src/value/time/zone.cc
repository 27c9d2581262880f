#include "value/time/zone.h"

#include <cctz/time_zone.h>

#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/format.h"
#include "value/temporal.h"
#include "value/time/moment.h"

namespace plait {
namespace {

using TimePoint = cctz::time_point<cctz::seconds>;

TimePoint time_point_of(Instant instant) { return TimePoint(cctz::seconds(floor_divide(instant, kSecond))); }

const Moment& datetime_argument(const Args& args) {
  return as_moment(args.required(0, "dt"), Moment::Form::kDatetime);
}

// The methods that every tzinfo has.
class ZoneMethods : public WithMethods<ZoneMethods, Zone> {
 public:
  // The period that a wall time falls in. `is_dst` chooses where the clocks skip or repeat it.
  virtual Value for_wall(int64_t /*wall*/, const Value& /*is_dst*/) const { return Value(this); }

  static std::span<const Method<ZoneMethods>> methods() {
    static constexpr auto kMethods = std::to_array<Method<ZoneMethods>>({
        {"utcoffset", describe<offset_of>},
        {"dst", describe<saving_of>},
        {"tzname", describe<abbreviation_of>},
        {"fromutc",
         [](ZoneMethods& self, const Args& args) { return datetime_in(datetime_argument(args).wall, self); }},
    });
    return kMethods;
  }

 private:
  static Value offset_of(const Zone& zone) { return make_timedelta(zone.offset()); }
  static Value saving_of(const Zone& zone) { return zone.saving(); }
  static Value abbreviation_of(const Zone& zone) { return zone.abbreviation(); }

  template <Value (*Property)(const Zone&)>
  static Value describe(ZoneMethods& self, const Args& args) {
    if (self.is_constant()) return Property(self);
    if (args.required(0, "dt").is_none()) return Property == abbreviation_of ? Value(self.str()) : Value();
    const Moment& moment = datetime_argument(args);
    if (!moment.zone.is_none()) return Property(as_zone(self.at(moment.instant())));
    return Property(as_zone(self.for_wall(moment.wall, args.optional(1, "is_dst"))));
  }
};

class OffsetZone final : public ZoneMethods {
 public:
  OffsetZone(int64_t offset, Value name) : offset_(offset), name_(std::move(name)) {}

  int64_t offset() const override { return offset_; }
  Value saving() const override { return {}; }
  Value abbreviation() const override {
    return name_.string_or(offset_ == 0 ? "UTC" : cat("UTC", format_offset(offset_, ":")));
  }
  std::string_view type_name() const override { return "timezone"; }
  std::string str() const override { return abbreviation().str(); }
  std::string repr() const override {
    if (offset_ == 0 && name_.is_none()) return "datetime.timezone.utc";
    return cat("datetime.timezone(", make_timedelta(offset_).repr(),
               name_.is_none() ? "" : ", " + name_.repr(), ")");
  }
  uint64_t hash() const override { return Value(offset_).hash(); }
  bool equals(const Value& other) const override {
    const auto* zone = other.object_if<OffsetZone>();
    return zone != nullptr && zone->offset_ == offset_;
  }

 private:
  int64_t offset_;
  Value name_;
};

// One stretch of a zone's history.
struct Period {
  int64_t offset = 0;
  int64_t saving = 0;
  std::string abbreviation;
};

// UTC, a fixed offset (which has no name) or a period of a named zone (which has rules, if it ever changed).
class PytzZone final : public WithMethods<PytzZone, ZoneMethods> {
 public:
  PytzZone(std::string name, Period period, std::optional<cctz::time_zone> rules = std::nullopt)
      : name_(std::move(name)), period_(std::move(period)), rules_(rules) {}

  int64_t offset() const override { return period_.offset; }
  Value saving() const override { return make_timedelta(period_.saving); }
  Value abbreviation() const override { return name_.empty() ? Value() : Value(period_.abbreviation); }
  bool is_constant() const override { return !rules_; }
  Value at(Instant instant) const override {
    return rules_ ? make_object<PytzZone>(name_, period_at(*rules_, instant), rules_) : Value(this);
  }
  Value for_wall(int64_t wall, const Value& is_dst) const override;

  std::string_view type_name() const override {
    return name_.empty() ? "_FixedOffset" : std::string_view(name_);
  }
  std::string str() const override { return name_.empty() ? repr() : name_; }
  std::string repr() const override {
    if (name_.empty()) return cat("pytz.FixedOffset(", period_.offset / kMinute, ")");
    if (!rules_) return name_ == "UTC" ? "<UTC>" : cat("<StaticTzInfo '", name_, "'>");
    return cat("<DstTzInfo '", name_, "' ", period_.abbreviation, period_.offset > 0 ? "+" : "",
               make_timedelta(period_.offset).str(), period_.saving != 0 ? " DST>" : " STD>");
  }
  uint64_t hash() const override { return Value(name_).hash(); }
  bool equals(const Value& other) const override {
    return other.object_if<PytzZone>() && other.repr() == repr();
  }
  std::optional<Value> attribute(std::string_view name) override {
    if (name != "zone") return std::nullopt;
    return name_.empty() ? Value() : Value(name_);
  }

  static Period period_at(const cctz::time_zone& rules, Instant instant);

  static std::span<const Method<PytzZone>> methods() {
    static constexpr auto kMethods =
        std::to_array<Method<PytzZone>>({{"localize", localize}, {"normalize", normalize}});
    return kMethods;
  }

 private:
  static Value localize(PytzZone& self, const Args& args) {
    args.allow("localize", {"dt", "is_dst"});
    const Moment& moment = datetime_argument(args);
    if (!moment.zone.is_none()) throw Error("Not naive datetime (tzinfo is already set)");
    return make_moment(moment.form, moment.wall,
                       self.for_wall(moment.wall, args.optional(1, "is_dst", false)));
  }

  static Value normalize(PytzZone& self, const Args& args) {
    const Moment& moment = datetime_argument(args);
    if (moment.zone.is_none()) throw Error("Naive time - no tzinfo set");
    return datetime_in(moment.instant(), self);
  }

  std::string name_;
  Period period_;
  std::optional<cctz::time_zone> rules_;
};

// pytz rounds offsets to minutes, and its tables span only the years that 32 bits of seconds do.
Period PytzZone::period_at(const cctz::time_zone& rules, Instant instant) {
  constexpr Instant kEndOfTables = int64_t{INT32_MAX} * kSecond;
  const auto rounded = [](int seconds) { return floor_divide(seconds + 30, 60) * kMinute; };
  TimePoint when = time_point_of(instant < -kEndOfTables ? kFirstWall : std::min(instant, kEndOfTables));
  const cctz::time_zone::absolute_lookup found = rules.lookup(when);
  cctz::time_zone::absolute_lookup standard = found;
  for (cctz::time_zone::civil_transition change;
       standard.is_dst && rules.prev_transition(when + cctz::seconds(1), &change);) {
    when = rules.lookup(change.to).trans - cctz::seconds(1);
    standard = rules.lookup(when);
  }
  return {rounded(found.offset), rounded(found.offset - standard.offset), found.abbr};
}

Value PytzZone::for_wall(int64_t wall, const Value& is_dst) const {
  const Value before = at(wall - kDay);
  const Value after = at(wall + kDay);
  const auto fits = [&](const Value& zone) { return at(wall - as_zone(zone).offset()) == zone; };
  if (before == after || fits(before) != fits(after)) return fits(before) ? before : after;
  const bool is_repeated = fits(before);
  if (is_dst.is_none()) {
    throw Error(cat(make_naive_datetime(wall).str(),
                    is_repeated ? " is ambiguous in " : " does not exist in ", name_));
  }
  if (!is_repeated) return is_dst.truthy() ? after : before;
  const bool before_saves = as_zone(before).saving().truthy();
  if (before_saves == as_zone(after).saving().truthy()) return is_dst.truthy() ? before : after;
  return before_saves == is_dst.truthy() ? before : after;
}

}  // namespace

const Zone& as_zone(const Value& value) {
  if (const Zone* zone = value.object_if<Zone>()) return *zone;
  value.require_defined();
  throw Error(cat("expected a time zone, got ", value.type_name()));
}

Value make_offset_zone(int64_t offset, const Value& name) {
  if (std::abs(offset) >= kDay) throw Error("a time zone's offset must be less than 24 hours");
  return make_object<OffsetZone>(offset, name);
}

Value pytz_utc() {
  static const Value kUtc = make_object<PytzZone>("UTC", Period{0, 0, "UTC"}).make_immortal();
  return kUtc;
}

Value make_pytz_offset(int64_t minutes) {
  if (minutes <= -kDay / kMinute || minutes >= kDay / kMinute) throw Error("absolute offset is too large");
  return minutes == 0 ? pytz_utc() : make_object<PytzZone>("", Period{minutes * kMinute});
}

std::optional<Value> find_pytz_zone(std::string_view name) {
  if (equals_ignoring_case(name, "UTC")) return pytz_utc();
  // cctz would take other text for the path of a file.
  const bool is_name =
      !name.empty() && name[0] >= 'A' && name[0] <= 'Z' && name.find_first_of(".:") == std::string_view::npos;
  cctz::time_zone rules;
  if (!is_name || !cctz::load_time_zone(std::string(name), &rules)) return std::nullopt;
  cctz::time_zone::civil_transition change;
  const bool ever_changed = rules.next_transition(time_point_of(kFirstWall), &change);
  return make_object<PytzZone>(std::string(name), PytzZone::period_at(rules, kFirstWall),
                               ever_changed ? std::optional(rules) : std::nullopt);
}

Value local_zone_at(Instant instant) {
  const cctz::time_zone::absolute_lookup found = cctz::local_time_zone().lookup(time_point_of(instant));
  return make_offset_zone(found.offset * kSecond, found.abbr);
}

Instant instant_of_local_wall(int64_t wall) {
  const TimePoint when =
      cctz::local_time_zone().lookup(cctz::civil_second() + floor_divide(wall, kSecond)).pre;
  return (when.time_since_epoch().count() * kSecond) + floor_modulo(wall, kSecond);
}

std::string format_offset(int64_t offset, std::string_view separator) {
  const Civil size = Civil::at(std::abs(offset));
  std::string text =
      cat(offset < 0 ? "-" : "+", zero_padded(size.hour, 2), separator, zero_padded(size.minute, 2));
  if (offset % kMinute != 0) append(text, separator, zero_padded(size.second, 2));
  if (offset % kSecond != 0) append(text, ".", zero_padded(size.microsecond, 6));
  return text;
}

}  // namespace plait

#pragma once

#include "value/scanner.h"
#include "value/time/calendar.h"
#include "value/time/zone.h"

namespace plait {

// A date, a time or a datetime.
struct Moment {
  enum class Form : uint8_t { kDate, kTime, kDatetime };

  Form form;
  int64_t wall;  // A date is at midnight, and a time is on the first day of 1970.
  Value zone;    // None when naive.

  bool has_date() const { return form != Form::kTime; }
  bool has_time() const { return form != Form::kDate; }
  std::optional<int64_t> offset() const;
  Instant instant() const;  // A naive one is taken as local time.

  std::string iso_format(std::string_view separator, std::string_view timespec = "auto") const;
  std::string strftime(std::string_view pattern) const;
};

std::string_view name_of(Moment::Form form);

// Keeps the part of `wall` that the form has. Throws outside the years 1 to 9999.
Value make_moment(Moment::Form form, int64_t wall, Value zone = {});
Value datetime_in(Instant instant, const Zone& zone);
// `base` with the fields that the arguments give, which are those of Python's constructor for its form.
Value with_fields(const Moment& base, std::string_view function, const Args& args);

const Moment* moment_if(const Value& value);
// Throws for a value that lacks a part of `form`.
const Moment& as_moment(const Value& value, Moment::Form form);

std::optional<Value> parse_iso(Moment::Form form, std::string_view text);
int64_t take_microseconds(Scanner& text);  // The digits after a point; those past the sixth are dropped.

}  // namespace plait

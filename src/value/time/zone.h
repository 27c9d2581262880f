#pragma once

#include "base/clock.h"
#include "value/object.h"

namespace plait {

// A tzinfo. As with pytz, each has one offset: a named zone gives another of itself for each of its periods.
class Zone : public Object {
 public:
  virtual int64_t offset() const = 0;  // Microseconds ahead of UTC.
  virtual Value abbreviation() const = 0;
  virtual Value saving() const = 0;  // dst()
  // What a time with no date can know; a zone that changes cannot tell it an offset.
  virtual bool is_constant() const { return true; }
  virtual Value at(Instant /*instant*/) const { return Value(this); }
};

const Zone& as_zone(const Value& value);  // Throws for any other value.

Value make_offset_zone(int64_t offset, const Value& name = {});  // datetime.timezone
Value pytz_utc();
Value make_pytz_offset(int64_t minutes);
std::optional<Value> find_pytz_zone(std::string_view name);  // Spelt exactly.

Value local_zone_at(Instant instant);
Instant instant_of_local_wall(int64_t wall);

std::string format_offset(int64_t offset, std::string_view separator);  // "+05:30"

}  // namespace plait

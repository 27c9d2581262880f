#include "value/time/calendar.h"

#include <cctz/civil_time.h>

#include "base/diagnostic.h"
#include "base/text.h"

namespace plait {
namespace {

cctz::civil_day day_at(int64_t wall) { return cctz::civil_day() + floor_divide(wall, kDay); }

void check_range(std::string_view name, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most)
    throw Error(cat(name, " must be in ", least, "..", most, ", not ", value));
}

}  // namespace

Civil Civil::at(int64_t wall) {
  const cctz::civil_day date = day_at(wall);
  const int64_t time = floor_modulo(wall, kDay);
  return {date.year(),   date.month(),           date.day(),
          time / kHour,  time % kHour / kMinute, time % kMinute / kSecond,
          time % kSecond};
}

int64_t Civil::wall() const {
  check_range("year", year, 1, 9999);
  check_range("month", month, 1, 12);
  check_range("day", day, 1, cctz::civil_day(year, month + 1, 0).day());
  check_range("hour", hour, 0, 23);
  check_range("minute", minute, 0, 59);
  check_range("second", second, 0, 59);
  check_range("microsecond", microsecond, 0, kSecond - 1);
  return ((cctz::civil_day(year, month, day) - cctz::civil_day()) * kDay) + (hour * kHour) +
         (minute * kMinute) + (second * kSecond) + microsecond;
}

// 1970 began on a Thursday.
int64_t weekday_of(int64_t wall) { return floor_modulo(floor_divide(wall, kDay) + 3, 7); }

int64_t year_day_of(int64_t wall) { return cctz::get_yearday(day_at(wall)); }

// A week belongs to the year of its Thursday.
IsoWeekDate IsoWeekDate::at(int64_t wall) {
  const int64_t thursday = wall + ((3 - weekday_of(wall)) * kDay);
  return {day_at(thursday).year(), ((year_day_of(thursday) - 1) / 7) + 1, weekday_of(wall) + 1};
}

int64_t IsoWeekDate::wall() const {
  check_range("week", week, 1, at(Civil{year, 12, 28}.wall()).week);
  check_range("weekday", weekday, 1, 7);
  const int64_t in_first_week = Civil{year, 1, 4}.wall();
  return in_first_week + ((((week - 1) * 7) + weekday - 1 - weekday_of(in_first_week)) * kDay);
}

}  // namespace plait

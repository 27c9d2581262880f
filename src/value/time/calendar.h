#pragma once

#include <cstdint>

// The proleptic Gregorian calendar. A "wall" time is microseconds since 1970 on a clock with no zone.
namespace plait {

inline constexpr int64_t kSecond = 1'000'000;
inline constexpr int64_t kMinute = 60 * kSecond;
inline constexpr int64_t kHour = 60 * kMinute;
inline constexpr int64_t kDay = 24 * kHour;
inline constexpr int64_t kOrdinalOf1970 = 719'163;  // 0001-01-01 is 1.
inline constexpr int64_t kFirstWall = (1 - kOrdinalOf1970) * kDay;
inline constexpr int64_t kLastWall = ((3'652'060 - kOrdinalOf1970) * kDay) - 1;

// For a positive divisor.
constexpr int64_t floor_divide(int64_t a, int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }
constexpr int64_t floor_modulo(int64_t a, int64_t b) { return (a % b) + (a % b < 0 ? b : 0); }

struct Civil {
  int64_t year = 1970;
  int64_t month = 1;
  int64_t day = 1;
  int64_t hour = 0;
  int64_t minute = 0;
  int64_t second = 0;
  int64_t microsecond = 0;

  static Civil at(int64_t wall);
  int64_t wall() const;  // Throws, naming a field that is out of range.
};

int64_t weekday_of(int64_t wall);   // Monday is 0.
int64_t year_day_of(int64_t wall);  // From 1.

struct IsoWeekDate {
  int64_t year;
  int64_t week;
  int64_t weekday;  // Monday is 1.

  static IsoWeekDate at(int64_t wall);
  int64_t wall() const;
};

}  // namespace plait

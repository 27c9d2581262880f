#include "adapter/seed/moment_text.h"

#include <cctz/civil_time.h>

#include "base/text.h"
#include "value/temporal.h"

namespace plait {
namespace {

constexpr int64_t kSecond = 1'000'000;
constexpr int64_t kSecondsInDay = 86'400;

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  bool failed() const { return failed_; }
  bool at_digit() const { return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; }
  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  int number(int fewest_digits, int most_digits, int highest) {
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits, rest_.remove_prefix(1))
      value = value * 10 + (rest_[0] - '0');
    failed_ = failed_ || digits < fewest_digits || value > highest;
    return value;
  }
  std::string_view digits() {
    const std::string_view from = rest_;
    while (at_digit()) rest_.remove_prefix(1);
    failed_ = failed_ || from.size() == rest_.size();
    return from.substr(0, from.size() - rest_.size());
  }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

bool read_date(Scanner& in, MomentText& moment) {
  const int year = in.number(4, 4, 9999);
  moment.dashed = in.take('-');
  const int month = in.number(moment.dashed ? 1 : 2, 2, 12);
  if (moment.dashed && !in.take('-')) return false;
  const int day = in.number(moment.dashed ? 1 : 2, 2, 31);
  if (in.failed() || year == 0) return false;
  const cctz::civil_day date(year, month, day);
  moment.days = date - cctz::civil_day(1970, 1, 1);
  return date.month() == month && date.day() == day;
}

void read_time(Scanner& in, MomentText& moment) {
  const int fewest = moment.separator == ' ' ? 1 : 2;
  moment.seconds = int64_t{in.number(fewest, 2, 23)} * 3600;
  for (moment.clock_fields = 1; moment.clock_fields < 3; ++moment.clock_fields) {
    if (!in.take(':') && (moment.separator == ' ' || !in.at_digit())) break;
    moment.seconds += int64_t{in.number(fewest, 2, 59)} * (moment.clock_fields == 1 ? 60 : 1);
  }
  if (moment.clock_fields == 3 && in.take('.')) {
    const std::string_view digits = in.digits();
    moment.fraction = digits.substr(0, digits.find_last_not_of('0') + 1);
  }
  if (moment.separator == ' ') in.take(' ');
  if (in.take('Z')) {
    moment.offset_seconds = 0;
  } else if (const bool west = in.take('-'); west || in.take('+')) {
    int64_t offset = int64_t{in.number(2, 2, 23)} * 3600;
    if (in.take(':') || in.at_digit()) offset += int64_t{in.number(2, 2, 59)} * 60;
    moment.offset_seconds = west ? -offset : offset;
  }
}

}  // namespace

Instant MomentText::instant() const {
  int64_t microseconds = 0;
  const std::string_view digits = fraction.value_or("");
  for (size_t place = 0; place < 6; ++place)
    microseconds = microseconds * 10 + (place < digits.size() ? digits[place] - '0' : 0);
  return (days * kSecondsInDay + seconds - offset_seconds.value_or(0)) * kSecond + microseconds;
}

std::string MomentText::utc_text() const {
  const std::string whole =
      make_naive_datetime((days * kSecondsInDay + seconds - offset_seconds.value_or(0)) * kSecond).str();
  return fraction && !fraction->empty() ? cat(whole, '.', *fraction) : whole;
}

std::optional<MomentText> parse_moment(std::string_view text) {
  Scanner in(text);
  MomentText moment;
  if (!read_date(in, moment)) return std::nullopt;
  if (in.take('T')) {
    moment.separator = 'T';
  } else if (in.take(' ')) {
    moment.separator = ' ';
  }
  if (moment.separator != 0) read_time(in, moment);
  return in.done() && !in.failed() ? std::optional(moment) : std::nullopt;
}

}  // namespace plait

#include <array>
#include <ctime>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/format.h"
#include "value/temporal.h"
#include "value/time/moment.h"

namespace plait {
namespace {

using Form = Moment::Form;

std::string clock_text(const Civil& civil, std::string_view timespec) {
  if (timespec == "auto") timespec = civil.microsecond != 0 ? "microseconds" : "seconds";
  const std::string full = cat(zero_padded(civil.hour, 2), ":", zero_padded(civil.minute, 2), ":",
                               zero_padded(civil.second, 2), ".", zero_padded(civil.microsecond, 6));
  for (const auto& [name, size] : {std::pair{"hours", 2U},
                                   {"minutes", 5U},
                                   {"seconds", 8U},
                                   {"milliseconds", 12U},
                                   {"microseconds", 15U}}) {
    if (timespec == name) return full.substr(0, size);
  }
  throw Error(cat("unknown timespec value '", timespec, "'"));
}

tm broken_down(int64_t wall) {
  const time_t seconds = floor_divide(wall, kSecond);
  tm parts{};
  gmtime_r(&seconds, &parts);
  parts.tm_isdst = -1;
  return parts;
}

// These three may throw for a field that is out of range.
std::optional<int64_t> take_date(Scanner& text) {
  const std::optional<int> year = text.take_number(4, 4);
  const bool dashed = text.take("-");
  const bool by_week = text.take("W");
  const std::optional<int> part = text.take_number(2, 2);
  if (!year || !part) return std::nullopt;
  const bool has_day = dashed ? text.take("-") : is_one_of(text.peek(), kDigits);
  if (by_week) return IsoWeekDate{*year, *part, has_day ? text.take_number(1, 1).value_or(0) : 1}.wall();
  if (!has_day) return std::nullopt;
  return Civil{*year, *part, text.take_number(2, 2).value_or(0)}.wall();
}

int64_t take_clock(Scanner& text) {
  Civil clock;
  clock.hour = text.take_number(2, 2).value_or(-1);
  const bool has_colons = text.peek() == ':';
  for (int64_t* field : {&clock.minute, &clock.second}) {
    if (has_colons ? text.take(":") : is_one_of(text.peek(), kDigits))
      *field = text.take_number(2, 2).value_or(-1);
  }
  if (text.take_one_of(".,") != 0)
    clock.microsecond = is_one_of(text.peek(), kDigits) ? take_microseconds(text) : -1;
  return clock.wall();
}

Value take_zone(Scanner& text) {
  if (text.take("Z")) return make_offset_zone(0);
  const char sign = text.take_one_of("+-");
  return sign == 0 ? Value() : make_offset_zone(take_clock(text) * (sign == '-' ? -1 : 1));
}

}  // namespace

std::string Moment::iso_format(std::string_view separator, std::string_view timespec) const {
  const Civil civil = Civil::at(wall);
  std::string text;
  if (has_date())
    append(text, zero_padded(civil.year, 4), "-", zero_padded(civil.month, 2), "-",
           zero_padded(civil.day, 2));
  if (has_time()) append(text, has_date() ? separator : "", clock_text(civil, timespec));
  if (const std::optional<int64_t> ahead = offset()) text += format_offset(*ahead, ":");
  return text;
}

std::string Moment::strftime(std::string_view pattern) const {
  const tm parts = broken_down(has_date() ? wall : Civil{1900}.wall() + wall);
  const std::optional<int64_t> ahead = offset();
  std::string out;
  for (Scanner text(pattern); out += text.take_until("%"), !text.done();) {
    std::string directive(text.take_bytes(1));
    directive += text.take_while("-_^#EO0123456789");
    directive += text.take_bytes(1);
    if (directive == "%f") {
      out += zero_padded(floor_modulo(wall, kSecond), 6);
    } else if (directive == "%z") {
      if (ahead) out += format_offset(*ahead, "");
    } else if (directive == "%Z") {
      if (!zone.is_none()) out += ahead ? as_zone(zone).abbreviation().string_or() : zone.str();
    } else {
      std::array<char, 256> piece{};
      out.append(piece.data(), std::strftime(piece.data(), piece.size(), directive.c_str(), &parts));
    }
  }
  return out;
}

int64_t take_microseconds(Scanner& text) {
  const std::string digits = cat(text.take_while(kDigits), "000000");
  return Scanner(digits).take_number(6, 6).value_or(0);
}

std::optional<Value> parse_iso(Form form, std::string_view whole) try {
  Scanner text(whole);
  std::optional<int64_t> wall = form == Form::kTime ? 0 : take_date(text);
  if (!wall) return std::nullopt;
  Value zone;
  if (form == Form::kTime) text.take("T");
  if (form == Form::kTime || (form == Form::kDatetime && !text.take_bytes(1).empty())) {
    *wall += take_clock(text);
    zone = take_zone(text);
  }
  return text.done() ? std::optional(make_moment(form, *wall, zone)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

std::optional<Value> parse_datetime(std::string_view text) { return parse_iso(Form::kDatetime, text); }

}  // namespace plait

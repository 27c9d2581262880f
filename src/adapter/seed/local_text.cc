#include "adapter/seed/local_text.h"

#include <algorithm>
#include <charconv>

#include "adapter/number_text.h"
#include "adapter/seed/moment_text.h"
#include "base/text.h"

namespace plait {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::array<std::string_view, 23> kCurrencySigns = {"$", "¢", "£", "¥", "ƒ", "؋", "฿", "៛",
                                                             "₡", "₤", "₦", "₩", "₪", "₫", "€", "₭",
                                                             "₮", "₱", "₴", "₹", "₺", "₽", "﷼"};

std::string_view take_sign(std::string_view& text) {
  const std::string_view sign = text.substr(0, text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  text.remove_prefix(sign.size());
  return sign;
}

std::string_view without_unit(std::string_view text) {
  if (text.ends_with('%')) return text.substr(0, text.size() - 1);
  for (const std::string_view sign : kCurrencySigns) {
    if (text.starts_with(sign)) return text.substr(sign.size());
    if (text.ends_with(sign)) return text.substr(0, text.size() - sign.size());
  }
  return text;
}

bool is_grouped_in_thousands(std::string_view whole) {
  const Strings groups = split(whole, ',');
  if (groups.empty() || groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0') return false;
  return std::all_of(groups.begin() + 1, groups.end(),
                     [](const std::string& group) { return group.size() == 3; });
}

// Takes the leading digits into `value`, and gives how many there were.
size_t take_digits(std::string_view& text, int& value) {
  const size_t count = std::min(text.find_first_not_of(kDigits), text.size());
  const std::string digits(text.substr(0, count));
  std::from_chars(digits.data(), digits.data() + count, value);
  text.remove_prefix(count);
  return count;
}

std::string on_24_hour_clock(std::string_view time) {
  const std::string lower = to_lower(time);
  if (!lower.ends_with("am") && !lower.ends_with("pm")) return std::string(time);
  std::string_view rest = trim(time.substr(0, time.size() - 2));
  int hour = 0;
  take_digits(rest, hour);
  if (hour < 1 || hour > 12) return std::string(time);
  return cat(hour % 12 + (lower.ends_with("pm") ? 12 : 0), rest);
}

}  // namespace

std::optional<std::string> plain_number(std::string_view text) {
  const std::string_view outer_sign = take_sign(text);
  text = trim(without_unit(text));
  const std::string_view inner_sign = take_sign(text);
  const std::string_view whole = text.substr(0, text.find_first_not_of("0123456789,"));
  if (contains(whole, ",") && !is_grouped_in_thousands(whole)) return std::nullopt;
  std::string plain = cat(outer_sign, inner_sign, replace_all(whole, ",", ""), text.substr(whole.size()));
  if (!parse_number(plain)) return std::nullopt;
  return plain;
}

std::optional<std::string> LocalDate::iso_text(DateOrder order) const {
  auto [month, day, year] = fields;
  if (order == DateOrder::kDayFirst) std::swap(month, day);
  if (order == DateOrder::kYearFirst) {
    if (!short_year) return std::nullopt;
    year = fields[0];
    month = fields[1];
    day = fields[2];
  }
  if (short_year) year += year < 69 ? 2000 : 1900;  // As strptime has it.
  const std::string date = cat(year, '-', month, '-', day);
  if (!parse_moment(date)) return std::nullopt;
  return time.empty() ? date : cat(date, ' ', on_24_hour_clock(time));
}

std::optional<LocalDate> parse_local_date(std::string_view text) {
  LocalDate date;
  for (size_t field = 0; field < 2; ++field) {
    const size_t digits = take_digits(text, date.fields[field]);
    if (digits < 1 || digits > 2 || text.find_first_of("/-.") != 0) return std::nullopt;
    text.remove_prefix(1);
  }
  const size_t digits = take_digits(text, date.fields[2]);
  if ((digits != 2 && digits != 4) || (!text.empty() && text[0] != ' ' && text[0] != 'T'))
    return std::nullopt;
  date.short_year = digits == 2;
  if (!text.empty()) date.time = trim(text.substr(1));
  return date;
}

}  // namespace plait

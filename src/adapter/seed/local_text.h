#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers and dates as spreadsheets show them, which are read only where a column's type is declared.
namespace plait {

// "-$1,200.50" as "-1200.50", and "10%" as "10". Nothing unless it is a well-formed number.
std::optional<std::string> plain_number(std::string_view text);

enum class DateOrder : uint8_t { kMonthFirst, kDayFirst, kYearFirst };

// 1/31/2026, 31.01.2026 or 01-31-26, perhaps with a time. It points into the text.
struct LocalDate {
  std::array<int, 3> fields{};
  bool short_year = false;
  std::string_view time;

  // With a 24-hour clock. Nothing if there is no such day in that order.
  std::optional<std::string> iso_text(DateOrder order) const;
};

std::optional<LocalDate> parse_local_date(std::string_view text);

}  // namespace plait

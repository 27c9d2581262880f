#pragma once

#include "value/value.h"

// Python's ways of turning values into text.
namespace plait {

std::string float_repr(double number);
std::string zero_padded(int64_t natural, size_t width);

// A parsed format specification: [[fill]align][sign][z][#][0][width][grouping][.precision][type]
struct FormatSpec {
  std::string fill = " ";
  char align = 0;
  char sign = 0;
  bool no_negative_zero = false;
  bool alternate = false;
  size_t width = 0;
  char grouping = 0;
  int precision = -1;
  char type = 0;
};

std::string format_text(std::string_view text, const FormatSpec& spec);
// An integer's precision is its least number of digits, as `%` has it.
std::string format_number(const Value& number, const FormatSpec& spec);

std::string format_value(const Value& value, std::string_view spec);                // format()
std::string format_with_percent(std::string_view pattern, const Value& arguments);  // pattern % arguments

}  // namespace plait

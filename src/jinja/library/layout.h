#pragma once

#include "base/text.h"
#include "value/value.h"

// Laying text and values out in lines.
namespace plait::jinja {

struct WrapStyle {
  int64_t width;
  bool break_long_words;
  bool break_on_hyphens;
};

// The lines that Python's textwrap.wrap gives, with tabs and other spaces kept as they are.
Strings wrap_line(std::string_view line, const WrapStyle& style);

// The text that Python's pprint.pformat gives.
std::string pretty_print(const Value& value);

}  // namespace plait::jinja

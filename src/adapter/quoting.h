#pragma once

#include <string>
#include <string_view>

namespace plait {

// How a warehouse quotes an identifier.
struct Quotes {
  char mark = '"';
  bool escapes_with_backslash = false;  // Otherwise a mark in the name is doubled.
  bool trusts_marked_names = false;     // A column's name with a mark in it counts as quoted already.

  std::string around(std::string_view name) const;
  std::string around_column(std::string_view name) const;  // As adapter.quote() does.
};

}  // namespace plait

#include "adapter/quoting.h"

namespace plait {

std::string Quotes::around(std::string_view name) const {
  std::string quoted(1, mark);
  for (const char c : name) {
    if (c == mark || (c == '\\' && escapes_with_backslash)) quoted += escapes_with_backslash ? '\\' : mark;
    quoted += c;
  }
  return quoted += mark;
}

std::string Quotes::around_column(std::string_view name) const {
  return trusts_marked_names && name.find(mark) != std::string_view::npos ? std::string(name) : around(name);
}

}  // namespace plait

#pragma once

#include "value/object.h"

namespace plait::jinja {

// A name in a module or class: a function, or a value that is made each time it is asked for.
struct Export {
  std::string_view name;
  Value (*function)(const Args& args) = nullptr;
  Value (*make)() = nullptr;
};

// Read-only and immortal, so that all renders share it. It reads as the dict that dbt has in its place.
Value make_module(std::string_view name, std::span<const Export> exports);

// Immortal. A method of `specimen` is also a function of the class, with the instance as its first argument.
Value make_class(std::string_view name, Value (*construct)(const Args& args), std::span<const Export> exports,
                 Value specimen = {});

Value datetime_module();
Value pytz_module();
Value re_module();
Value itertools_module();

Value parse_by_format(std::string_view text, std::string_view format);  // datetime.strptime

}  // namespace plait::jinja

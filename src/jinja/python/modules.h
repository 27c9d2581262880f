#pragma once

#include "value/value.h"

namespace plait::jinja {

// A new dict of the modules datetime, pytz, re and itertools.
Value python_modules();

// Whether this thread has read the clock through those modules since the last call.
bool take_clock_was_read();

// Python's re.search(pattern, text), for C++ callers.
bool regex_search(std::string_view pattern, std::string_view text);

}  // namespace plait::jinja

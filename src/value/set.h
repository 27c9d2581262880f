#pragma once

#include "value/value.h"

namespace plait {

// Python's set, except that it iterates in insertion order.
Value make_set(const List& items);
bool is_set(const Value& value);

}  // namespace plait

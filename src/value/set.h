#pragma once

#include "value/value.h"

namespace plait {

// Python's set, except that it iterates in insertion order.
Value make_set(const List& items);

}  // namespace plait

#pragma once

#include "value/value.h"

namespace plait {

// A tuple whose items are also attributes. `fields` is a dict; `type_name` must outlive the value.
Value make_named_tuple(std::string_view type_name, Value fields);

}  // namespace plait

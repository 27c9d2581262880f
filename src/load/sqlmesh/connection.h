#pragma once

#include "load/yaml/yaml_place.h"
#include "value/value.h"

namespace plait {

// A gateway's `connection` as the output of a profile, with `type` and `threads`.
Value connection_as_output(const Value& connection, const std::string& project_root, const YamlPlace& place);

}  // namespace plait

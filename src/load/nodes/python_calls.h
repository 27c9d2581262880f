#pragma once

#include <string>

#include "base/source.h"

namespace plait {

// A Python model is not run to find what it depends on. Its dbt.ref(), dbt.source() and dbt.config()
// calls take only literals, which Jinja reads as Python does; so this gives them as a template, each on
// its own line of the file. It also checks the model() function.
std::string python_calls_as_template(const SourceSlice& code);

}  // namespace plait

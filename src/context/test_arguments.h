#pragma once

#include "context/render_context.h"

namespace plait {

// A generic test's arguments, rendered as dbt renders them: a dict.
Value render_test_arguments(RenderContext& context);

std::vector<Keyword> as_keywords(const Value& dict);

}  // namespace plait

#pragma once

#include "context/render_context.h"

namespace plait {

// A generic test's arguments, rendered as dbt renders them: a dict.
Value render_test_arguments(RenderContext& context);

// Calls the ref() or source() in the test's `model` argument, and nothing else. False when that argument
// is not in the form that the loader writes.
bool refer_to_tested_node(RenderContext& context);

std::vector<Keyword> as_keywords(const Value& dict);

}  // namespace plait

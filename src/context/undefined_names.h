#pragma once

#include "context/render_context.h"

namespace plait {

// dbt prints nothing for `{{ name }}` when the name is undefined. So does plait, with a warning, once for
// each place in the root project.
void warn_of_undefined_name(RenderContext& context, std::string_view name, const Location& location);

}  // namespace plait

#pragma once

#include "base/text.h"

namespace plait {

// The lines that differ, after "- " or "+ ", with a little context. Blank lines and the space at either end
// of a line are not compared.
Strings diff_lines(std::string_view before, std::string_view after);

}  // namespace plait

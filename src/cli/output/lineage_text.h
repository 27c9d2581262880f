#pragma once

#include "analysis/lineage.h"

namespace plait {

// `form` is text, json, tree, dot or mermaid. There is no final newline.
std::string format_lineage(const Manifest& manifest, const Lineage& lineage, Direction direction,
                           std::string_view form);

}  // namespace plait

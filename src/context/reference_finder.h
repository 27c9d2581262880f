#pragma once

#include "manifest/manifest.h"

namespace plait {

// The node that "ref('orders')" or "source('shop', 'orders')" names in `from`'s properties.
const Node& find_referenced(const Manifest& manifest, std::string_view expression, const Node& from);

}  // namespace plait

#pragma once

#include "context/services.h"

namespace plait {

// Unpacks a tar file, compressed or not, into the new folder `scratch`, and gives the one folder at its top.
// Nothing is written elsewhere, and a link that leads out of the package is left out with a warning.
std::string unpack_package(std::string_view bytes, const std::string& scratch, std::string_view what,
                           Messages& messages);

}  // namespace plait

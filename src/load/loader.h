#pragma once

#include <memory>

#include "context/services.h"

namespace plait {

struct Loaded {
  std::unique_ptr<Services> services;
  std::vector<Diagnostic> errors;
};

// Reads every file of the configured projects into `manifest`, on all cores, and links it. A mistake
// costs only the node or file that has it, so that one run reports them all.
Loaded load_manifest(const Configuration& configuration, Adapter& adapter, Messages& messages,
                     Manifest& manifest, const std::optional<std::string>& inline_sql);

}  // namespace plait

#pragma once

#include "cli/options/flags.h"
#include "manifest/selection/methods.h"
#include "run/run.h"

// The nodes that each command can use, after --resource-type and --exclude-resource-type.
namespace plait {

NodeTest nodes_to_list(const Flags& flags);
NodeTest nodes_to_run(Command command, const Flags& flags);

}  // namespace plait

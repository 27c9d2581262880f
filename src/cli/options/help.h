#pragma once

#include "cli/options/command_table.h"

namespace plait {

// Of the program as a whole when `command` is null.
std::string help_text(const CommandSpec* command);

std::string version_text();

}  // namespace plait

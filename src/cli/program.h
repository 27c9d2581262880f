#pragma once

#include "base/text.h"

namespace plait {

// Runs one command line, given without the program's name, and returns its exit code: 0 for success,
// 1 if a node, test or query failed, and 2 if the command could not start or was refused or interrupted.
// One call at a time. With `process_ends`, the project's memory is not freed.
int run_program(const Strings& words, bool process_ends);

}  // namespace plait

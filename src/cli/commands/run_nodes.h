#pragma once

#include "run/run.h"

namespace plait {

class CommandCall;

// What the flags ask of `command`, but for the nodes. Call it before the project is loaded.
RunRequest make_run_request(CommandCall& call, Command command);

// Adds what is deferred to, runs it and reports the outcome.
bool execute_request(CommandCall& call, RunRequest request);

}  // namespace plait

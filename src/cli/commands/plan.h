#pragma once

#include "run/publish/apply.h"
#include "run/run.h"

namespace plait {

class CommandCall;

bool plan_changes(CommandCall& call);
bool diff_tables(CommandCall& call);

// For one who is about to be asked whether to go ahead.
void show_plan(CommandCall& call, const RunRequest& run, const ApplyRequest& request);

}  // namespace plait

#pragma once

#include "run/publish/apply.h"

namespace plait {

class CommandCall;

// Before the project is loaded: templates that look at flags.WHICH must do what they do in `build`.
void pose_as_build(CommandCall& call);

// Empty for production. Warns of a name that was probably meant otherwise.
std::string chosen_environment(CommandCall& call);

bool has_terminal();
// Asks on the terminal, unless --yes was given. Refuses the command on any answer but yes.
void require_consent(CommandCall& call, std::string_view question);

bool execute_apply(CommandCall& call, RunRequest run, const ApplyRequest& request);

}  // namespace plait

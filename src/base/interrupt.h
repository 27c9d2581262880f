#pragma once

namespace plait {

// Set by Ctrl-C, so that long work stops at its next check. Safe to call from a signal handler.
void set_interrupted(bool value);
bool interrupted();
void throw_if_interrupted();  // An Error of kind kInterrupted.

}  // namespace plait

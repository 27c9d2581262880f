#pragma once

#include "run/run.h"

// What a program that embeds plait hears beside the exit code. python/plait/api.py is the other side.
// Without such a program, these functions do nothing.
namespace plait {

struct Embedder {
  // `kind` is "event", "error", "verdict", "lines", "manifest", "results" or "catalog". Called from any
  // thread.
  void (*receive)(const char* kind, const char* json) = nullptr;
  bool wants_events = false;
};

// For the commands that start from now on.
void set_embedder(Embedder embedder);

bool embedder_wants_events();
void hand_over_event(const std::string& json);
void hand_over_error(const Diagnostic& error);
void hand_over_verdict(bool passed);
void hand_over_lines(const Strings& listed);
void hand_over_manifest(const Snapshot& snapshot);
void hand_over_outcome(const Snapshot& snapshot, const RunOutcome& outcome);

// Where the lines go that a Python model prints.
void set_python_printer(std::function<void(std::string_view)> printer);
void print_for_python(std::string_view line);

}  // namespace plait

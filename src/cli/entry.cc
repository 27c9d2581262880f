// The entry points of libplait.so.

#include "cli/embedding.h"
#include "cli/program.h"
#include "engine/python_host.h"

#pragma GCC visibility push(default)
extern "C" {

// `words` holds `size` bytes: each argument, followed by a zero byte. See run_program for the rest.
int plait_main(const char* words, int size, int process_ends) {
  plait::Strings arguments = plait::split(std::string_view(words, static_cast<size_t>(size)), '\0');
  arguments.pop_back();
  return plait::run_program(arguments, process_ends != 0);
}

void plait_set_python_host(plait::PythonHost host) { plait::set_python_host(host); }

void plait_print(const char* line) { plait::print_for_python(line); }

void plait_set_embedder(void (*receive)(const char* kind, const char* json), int wants_events) {
  plait::set_embedder({receive, wants_events != 0});
}
}
#pragma GCC visibility pop

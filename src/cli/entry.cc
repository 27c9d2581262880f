#include "cli/program.h"

// The entry point of libplait.so. `words` holds `size` bytes: each argument, followed by a zero byte.
// See run_program for the rest.
extern "C" __attribute__((visibility("default"))) int plait_main(const char* words, int size,
                                                                 int process_ends) {
  plait::Strings arguments = plait::split(std::string_view(words, static_cast<size_t>(size)), '\0');
  arguments.pop_back();
  return plait::run_program(arguments, process_ends != 0);
}

#pragma once

#include "cli/options/command_table.h"
#include "value/value.h"

// Reading the words of a command line. A mistake throws a usage Error.
namespace plait {

struct Arguments {
  const CommandSpec* command = nullptr;  // Null where none was named.
  std::string which;                     // The last word of its name, as typed.
  Dict given;                            // By flag name.
  bool help = false;
  bool version = false;
  std::string line;  // All of it.
};

Arguments parse_arguments(const Strings& words);

// `origin` names the flag or variable in messages.
Value convert_flag(const FlagSpec& flag, std::string_view text, std::string_view origin);

[[noreturn]] void refuse_usage(std::string message);

}  // namespace plait

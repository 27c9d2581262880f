#include "cli/command_call.h"
#include "cli/commands/commands.h"
#include "packages/install.h"

namespace plait {

bool install_dependencies(CommandCall& call) {
  const Flags& flags = call.flags();
  const auto report = [&](std::string_view event, std::string_view code, const std::string& text) {
    call.log().emit({event, code}, text);
  };
  install_packages({.upgrade = flags.on("upgrade"),
                    .lock_only = flags.on("lock"),
                    .add_package = flags.text("add_package"),
                    .source = flags.text("source"),
                    .report = report},
                   call.load_options(), call.reporter());
  return true;
}

}  // namespace plait

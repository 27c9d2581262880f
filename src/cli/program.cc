#include "cli/program.h"

#include <unistd.h>

#include <csignal>

#include "base/interrupt.h"
#include "base/secrets.h"
#include "cli/command_call.h"
#include "cli/embedding.h"
#include "cli/options/help.h"
#include "cli/output/console.h"

namespace plait {
namespace {

constexpr int kRefusedCode = 2;

// The first signal stops the command in good order, and a second ends the process.
void on_stop_signal(int /*number*/) {
  if (interrupted()) _exit(kRefusedCode);
  set_interrupted(true);
}

class SignalHandler {
 public:
  SignalHandler(int number, void (*handler)(int)) : number_(number) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, &earlier_);
  }
  SignalHandler(const SignalHandler&) = delete;
  SignalHandler& operator=(const SignalHandler&) = delete;
  ~SignalHandler() { sigaction(number_, &earlier_, nullptr); }

 private:
  int number_;
  struct sigaction earlier_{};
};

int run_words(const Strings& words, bool process_ends) {
  Arguments arguments = parse_arguments(words);
  if (arguments.version || arguments.help || arguments.command == nullptr) {
    write_to_stream(STDOUT_FILENO, arguments.version ? version_text() : help_text(arguments.command));
    return 0;
  }
  return CommandCall(std::move(arguments), process_ends).run();
}

}  // namespace

int run_program(const Strings& words, bool process_ends) {
  set_interrupted(false);
  reset_secrets();
  const SignalHandler interrupt(SIGINT, on_stop_signal);
  const SignalHandler termination(SIGTERM, on_stop_signal);
  const SignalHandler closed_pipe(SIGPIPE, SIG_IGN);
  try {
    return run_words(words, process_ends);
  } catch (const Error& error) {
    hand_over_error(error.diagnostic());
    const bool is_usage = error.diagnostic().kind == ErrorKind::kUsage;
    write_to_stream(STDERR_FILENO,
                    cat(format_diagnostic(error.diagnostic()), is_usage ? "\nTry 'plait --help'.\n" : "\n"));
  } catch (const std::exception& error) {
    hand_over_error(make_error(ErrorKind::kRuntime, error.what()));
    write_to_stream(STDERR_FILENO, mask_secrets(cat("Internal Error: ", error.what(), "\n")));
  }
  return kRefusedCode;
}

}  // namespace plait

#include "cli/output/console.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/clock.h"
#include "base/environment.h"
#include "base/text.h"

namespace plait {
namespace {

constexpr size_t kFullBuffer = size_t{64} * 1024;
constexpr std::string_view kClearLine = "\r\033[K";

// A line that wrapped could not be erased. Counting bytes leaves room for wide characters.
std::string fit_to_terminal(std::string text, int descriptor) {
  text.resize(std::min<size_t>(text.size(), terminal_width(descriptor) - 1));
  return text.substr(0, find_invalid_utf8(text));
}

}  // namespace

size_t terminal_width(int descriptor) {
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void write_to_stream(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = ::write(descriptor, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(static_cast<size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd ready{.fd = descriptor, .events = POLLOUT};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

Console::Console(int descriptor)
    : descriptor_(descriptor),
      is_terminal_(isatty(descriptor) != 0 && environment_variable("TERM") != "dumb"),
      started_(steady_seconds()) {}

void Console::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= kFullBuffer) flush();
}

void Console::flush() {
  if (status_shown_) buffer_.insert(0, kClearLine);
  status_shown_ = !status_.empty();
  if (status_shown_) {
    constexpr std::string_view kSpinner = "|/-\\";
    const double elapsed = steady_seconds() - started_;
    const char spinner = kSpinner[static_cast<size_t>(elapsed * 10) % kSpinner.size()];
    buffer_ += fit_to_terminal(cat(spinner, " ", format_fixed(elapsed, 1), "s  ", status_), descriptor_);
  }
  write_to_stream(descriptor_, buffer_);
  buffer_.clear();
}

}  // namespace plait

#pragma once

#include <string>
#include <string_view>

namespace plait {

// Unbuffered. Output that nobody reads any more, as after `| head`, is dropped.
void write_to_stream(int descriptor, std::string_view text);

size_t terminal_width(int descriptor);

// Buffered output above an optional status line. Not for several threads at once.
class Console {
 public:
  explicit Console(int descriptor);

  int descriptor() const { return descriptor_; }
  bool is_terminal() const { return is_terminal_; }

  void write(std::string_view text);
  void set_status(std::string text) { status_ = std::move(text); }
  void flush();

 private:
  int descriptor_;
  bool is_terminal_;
  double started_;
  std::string buffer_;
  std::string status_;
  bool status_shown_ = false;
};

}  // namespace plait

#pragma once

#include "context/services.h"

namespace plait {

// While one exists, what this thread's templates log, print or warn of is dropped. For renders that are
// only looked at, and that are made again if they matter.
class QuietRenders final : public Messages {
 public:
  QuietRenders() : outer_(std::exchange(current(), this)) {}
  QuietRenders(const QuietRenders&) = delete;
  QuietRenders& operator=(const QuietRenders&) = delete;
  ~QuietRenders() override { current() = outer_; }

  static Messages*& current() {
    thread_local Messages* messages = nullptr;
    return messages;
  }

  void log(std::string_view /*text*/, bool /*info*/) override {}
  void print(std::string_view /*text*/) override {}
  void warn(Diagnostic /*warning*/) override {}

 private:
  Messages* outer_;
};

}  // namespace plait

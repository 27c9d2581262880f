#include "run/result.h"

#include <array>

namespace plait {

std::string_view status_name(Status status) {
  constexpr std::array<std::string_view, 9> kNames = {
      "success", "pass", "warn", "fail", "error", "runtime error", "skipped", "partial success", "no-op"};
  return kNames.at(static_cast<size_t>(status));
}

bool is_failure(Status status) {
  return status == Status::kFail || status == Status::kError || status == Status::kRuntimeError ||
         status == Status::kPartialSuccess;
}

}  // namespace plait

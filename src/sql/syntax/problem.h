#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace plait::sql {

// Bytes of the SQL text.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
};

inline constexpr size_t kMostProblems = 100;  // From the parser, and as many from the binder.

// A diagnostic without a file: whoever rendered the text knows where it came from.
struct Problem {
  Severity severity = Severity::kError;
  std::string_view code;  // Stable, and listed in docs/sql.md.
  std::string message;
  Span span;
};

}  // namespace plait::sql

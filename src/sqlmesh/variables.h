#pragma once

#include "intervals/grain.h"
#include "sql/dialect/dialect.h"

// The values of macro variables, and their SQL.
namespace plait::sqlmesh {

struct Times {
  std::optional<Window> window;
  Instant execution = 0;
};

inline constexpr std::array<std::string_view, 9> kTimeForms{"dt",   "dtntz", "date",   "ds",  "ts",
                                                            "tstz", "epoch", "millis", "hour"};

enum class TimeRead : uint8_t { kNone, kWindow, kExecution };

// Whether the name is one such as start_ds or execution_ts.
TimeRead time_read_by(std::string_view name);
// Its value. That of an end_ variable is the last microsecond of the window.
Value time_variable(std::string_view name, const Times& times);

std::string to_literal(const Value& value, const sql::Dialect& dialect);

}  // namespace plait::sqlmesh

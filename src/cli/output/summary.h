#pragma once

#include "cli/output/event_log.h"
#include "run/run.h"

// What is printed once a command has ended.
namespace plait {

// What ran, each failure and warning with its cause, and the totals.
void report_summary(EventLog& log, const RunOutcome& outcome);

struct NodePreview {
  std::string name;
  std::string unique_id;
  bool is_inline = false;
  const Rows* rows = nullptr;  // Null for compiled SQL.
  std::string sql;
};

// The result of `show` or `compile`. As JSON, several make one list.
void report_previews(EventLog& log, const Flags& flags, const std::vector<NodePreview>& previews);

}  // namespace plait

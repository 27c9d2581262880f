#pragma once

#include "cli/output/event_log.h"
#include "run/publish/preview.h"

namespace plait {

// Without `whole`, long SQL differences are cut, and unchanged nodes and tests are only counted.
std::string plan_text(const Preview& preview, const EventLog& log, bool whole);
Value plan_value(const Preview& preview);

}  // namespace plait

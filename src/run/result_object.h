#pragma once

#include "run/invocation.h"

namespace plait {

// One item of `results` in an on-run-end hook. It must not outlive `run`.
Value make_result_object(const Invocation& run, const NodeResult& result);

}  // namespace plait

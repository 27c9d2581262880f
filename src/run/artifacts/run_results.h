#pragma once

#include "run/invocation.h"

namespace plait {

inline constexpr std::string_view kRunResultsFile = "run_results.json";

// The fields of a result that do not come from its node.
void describe_result(const NodeResult& result, DataSink& sink);
void describe_batches(const std::optional<Batches>& batches, DataSink& sink);

void write_run_results(const Invocation& run, const RunOutcome& outcome);
void write_source_results(const Invocation& run, const RunOutcome& outcome);

}  // namespace plait

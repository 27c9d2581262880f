#include "base/path.h"
#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/commands.h"
#include "local/data/samples.h"
#include "local/data/sources.h"
#include "value/json.h"

namespace plait {
namespace {

std::string describe(const local::Sample& sample, const local::SampleRequest& request) {
  if (sample.error) return cat("not pulled. ", sample.error->message);
  if (sample.was_kept) return "kept. --full-refresh pulls it anew";
  return cat(
      plural(sample.rows, "row"), sample.rows == request.most_rows ? ", which is the --limit" : "",
      request.window && !sample.is_windowed ? ", of any time: it has no event_time or loaded_at_field" : "");
}

}  // namespace

bool pull_samples(CommandCall& call) {
  const Flags& flags = call.flags();
  if (flags["limit"].as_int() < 0) refuse_usage("A sample is bounded, so --limit must be 0 or more.");
  local::SampleRequest request{.nodes = call.select(is_table),
                               .most_rows = static_cast<size_t>(flags["limit"].as_int()),
                               .again = flags.on("full_refresh"),
                               .listener = &call.reporter()};
  if (flags.on("sample")) {
    const Window window = parse_sample_window(flags.text("sample"), now());
    request.window = {window.start, window.end};
  }
  List samples;
  bool succeeded = true;
  local::pull_samples(call.snapshot(), request, [&](const local::Sample& sample) {
    succeeded = succeeded && !sample.error;
    call.log().note(cat(local::source_label(*sample.source), ": ", describe(sample, request)),
                    sample.error ? Level::kError : Level::kInfo);
    samples.push_back(Value::dict(
        {{"node", sample.source->unique_id},
         {"status", sample.error      ? "error"
                    : sample.was_kept ? "kept"
                                      : "pulled"},
         {"rows", sample.error || sample.was_kept ? Value() : Value(sample.rows)},
         {"file", sample.error ? Value() : Value(relative_path(sample.path, call.project().root))}}));
  });
  if (samples.empty())
    call.reporter().warn(make_warning("NothingToDo", "Nothing to do: the selection reads no source."));
  if (flags.text("output") == "json") print_result(call, to_json(Value::list(std::move(samples))));
  return succeeded;
}

}  // namespace plait

#include "cli/output/run_reporter.h"

#include <unistd.h>

#include <algorithm>

#include "base/path.h"
#include "cli/options/flags.h"
#include "cli/output/console.h"
#include "cli/output/node_events.h"
#include "local/local.h"

namespace plait {
namespace {

using Type = ResourceType;
constexpr EventKind::Role kProgress = EventKind::Role::kProgress;
constexpr int64_t kWidestLine = 1000;

bool is_test(const Node& node) { return node.type == Type::kTest || node.type == Type::kUnitTest; }

Level level_of(Status status) {
  if (is_failure(status) && status != Status::kSkipped) return Level::kError;
  return status == Status::kWarn ? Level::kWarn : Level::kInfo;
}

Color color_of(Status status) {
  if (level_of(status) == Level::kError) return Color::kRed;
  return status == Status::kSuccess || status == Status::kPass ? Color::kGreen : Color::kYellow;
}

// "FAIL 3", "SELECT 5"
std::string outcome_of(const NodeResult& result) {
  if (result.status == Status::kSuccess && local::was_left_out(result.adapter_response)) return "NOT RUN";
  if (result.status == Status::kSuccess)
    return result.node->type == Type::kOperation ? "OK" : result.message.value_or("OK");
  if (result.status == Status::kSkipped) return "SKIP";
  if (result.status == Status::kRuntimeError) return "ERROR";
  if (result.status == Status::kError && result.age) return "ERROR STALE";
  const bool counted = result.failures && (result.status == Status::kFail || result.status == Status::kWarn);
  return cat(to_upper(status_name(result.status)), counted ? cat(" ", result.failures.value_or(0)) : "");
}

// "OK created", "ERROR loading"
std::string verdict_of(const NodeResult& result) {
  const Type type = result.node->type;
  if (result.status == Status::kPartialSuccess) return "PARTIALLY created";
  const bool ok = result.status == Status::kSuccess;
  if (!ok && result.status != Status::kError) return outcome_of(result);
  if (type == Type::kSeed) return ok ? "OK loaded" : "ERROR loading";
  if (type == Type::kSnapshot) return ok ? "OK snapshotted" : "ERROR snapshotting";
  if (type == Type::kModel || type == Type::kFunction) return ok ? "OK created" : "ERROR creating";
  return outcome_of(result);
}

EventKind result_event(const NodeResult& result) {
  const Level level = level_of(result.status);
  if (result.status == Status::kSkipped) return {"SkippingDetails", "Q034"};
  if (result.status == Status::kNoOp) return {"LogNodeNoOpResult", "Q019"};
  if (is_test(*result.node)) return {"LogTestResult", "Q007", level};
  switch (result.node->type) {
    case Type::kSeed:
      return {"LogSeedResult", "Q016", level};
    case Type::kSnapshot:
      return {"LogSnapshotResult", "Q015", level};
    case Type::kSource:
      return {"LogFreshnessResult", "Q018", level};
    case Type::kFunction:
      return {"LogFunctionResult", "Q047", level};
    default:
      return {"LogModelResult", "Q012", level};
  }
}

Value result_data(const NodeResult& result, Progress progress, std::string_view subject) {
  const Node& node = *result.node;
  const bool tells_response = node.type == Type::kModel && result.status == Status::kSuccess;
  Value data =
      Value::dict({{"node_info", finished_node_info(result)},
                   {"status", tells_response ? outcome_of(result) : std::string(status_name(result.status))},
                   {"index", progress.index},
                   {"total", progress.total},
                   {"execution_time", result.execution_time},
                   {"description", subject}});
  Value more;
  if (result.status == Status::kSkipped) {
    more = Value::dict({{"resource_type", resource_type_name(node.type)},
                        {"schema", node.schema},
                        {"node_name", node.name}});
  } else if (is_test(node)) {
    more = Value::dict({{"name", subject},
                        {"num_models", progress.total},
                        {"num_failures", result.failures.value_or(0)},
                        {"attached_node", node.details["attached_node"].string_or()}});
  } else if (node.type == Type::kSource) {
    more = Value::dict({{"source_name", node.details["source_name"]}, {"table_name", node.name}});
  } else if (node.type != Type::kModel) {
    more = Value::dict(
        {{"result_message", result.message.value_or("")}, {"schema", node.schema}, {"relation", node.alias}});
  }
  data.as_dict().update(more.entries());
  return data;
}

void report_start(EventLog& log, const Node& node) {
  log.emit({"NodeStart", "Q024", Level::kDebug}, "Began running node " + node.unique_id,
           [&] { return Value::dict({{"node_info", started_node_info(node)}}); });
}

// On a terminal, the time before the dots and the status after them must fit too.
size_t dotted_width(const EventLog& log, const Flags& flags) {
  constexpr int64_t kRoomAround = 36;
  const int64_t most =
      log.is_live() ? static_cast<int64_t>(terminal_width(STDOUT_FILENO)) - kRoomAround : kWidestLine;
  return static_cast<size_t>(std::max<int64_t>(0, std::min(flags["printer_width"].as_int(), most)));
}

// "shop.on-run-start.0"
std::string hook_label(const Node& hook) {
  const size_t dash = hook.name.rfind('-');
  const size_t kind = hook.package_name.size() + 1;
  if (dash == std::string::npos || dash < kind) return hook.name;
  return cat(hook.package_name, ".", hook.name.substr(kind, dash - kind), ".", hook.name.substr(dash + 1));
}

}  // namespace

RunReporter::RunReporter(EventLog& log, const Flags& flags, std::string usual_database,
                         std::string target_name, bool builds)
    : log_(log),
      width_(dotted_width(log, flags)),
      usual_database_(std::move(usual_database)),
      target_name_(std::move(target_name)),
      builds_(builds) {}

std::string RunReporter::status_line(Progress progress, std::string_view text,
                                     std::string_view status) const {
  std::string line =
      progress.index == 0 ? cat(text, " ") : cat(progress.index, " of ", progress.total, " ", text, " ");
  line.append(width_ - std::min(width_, count_code_points(line)), '.');
  append(line, " [", status, "]");
  return line;
}

std::string RunReporter::result_line(const NodeResult& result, Progress progress,
                                     std::string_view subject) const {
  std::string status = log_.paint(color_of(result.status), outcome_of(result));
  if (result.status != Status::kSkipped) append(status, " in ", format_fixed(result.execution_time, 2), "s");
  return status_line(progress, cat(verdict_of(result), " ", subject), status);
}

void RunReporter::track(const Node& node, const NodeResult* result, Progress progress) {
  if (!log_.is_live() || progress.index == 0) return;
  const std::lock_guard lock(mutex_);
  if (result == nullptr) {
    running_.push_back(&node);
  } else {
    std::erase(running_, &node);
    ++finished_;
    if (level_of(result->status) == Level::kError) ++failed_;
  }
  std::string status =
      cat(finished_, " of ", progress.total, " done", failed_ > 0 ? cat(", ", failed_, " failed") : "");
  for (const Node* each : running_)
    append(status, each == running_.front() ? "; running " : ", ", each->name);
  log_.set_status(std::move(status));
}

void RunReporter::run_started(size_t node_count, int threads) {
  log_.emit({"ConcurrencyLine", "Q027"},
            cat("Concurrency: ", threads, " threads (target='", target_name_, "')"), [&] {
              return Value::dict(
                  {{"num_threads", threads}, {"target_name", target_name_}, {"node_count", node_count}});
            });
  log_.blank_line();
  log_.set_status("Starting");
}

void RunReporter::node_started(const Node& node, Progress progress, std::string_view thread_id) {
  EventLog::name_thread(thread_id);
  track(node, nullptr, progress);
  set_running_node(&node);
  report_start(log_, node);
  if (!builds_ || node.is_ephemeral()) return;
  const std::string description = describe_node_for_log(node, usual_database_);
  log_.emit({"LogStartLine", "Q011", Level::kInfo, kProgress},
            status_line(progress, "START " + description, "RUN"), [&] {
              return Value::dict({{"node_info", started_node_info(node)},
                                  {"description", description},
                                  {"index", progress.index},
                                  {"total", progress.total}});
            });
}

void RunReporter::report_result(const NodeResult& result, Progress progress) {
  const Node& node = *result.node;
  const bool ran_test = is_test(node) && result.status != Status::kSkipped;
  const std::string subject = ran_test ? test_label(node) : describe_node_for_log(node, usual_database_);
  log_.emit(result_event(result), result_line(result, progress, subject),
            [&] { return result_data(result, progress, subject); });
}

void RunReporter::node_finished(const NodeResult& result, const CompiledNode& /*compiled*/,
                                Progress progress) {
  track(*result.node, &result, progress);
  // Readers of events pair each end with a start, that of a skipped node too.
  if (running_node() != result.node) report_start(log_, *result.node);
  set_running_node(nullptr);
  if (result.error) {
    const std::string cause = format_diagnostic(*result.error);
    log_.emit({"CatchableExceptionOnRun", "W002", Level::kDebug}, cause, [&] {
      return Value::dict({{"node_info", finished_node_info(result)}, {"exc", cause}, {"exc_info", ""}});
    });
  }
  if (builds_) report_result(result, progress);
  log_.emit({"NodeFinished", "Q025", Level::kDebug}, "Finished running node " + result.unique_id, [&] {
    return Value::dict({{"node_info", finished_node_info(result)}, {"run_result", run_result_data(result)}});
  });
}

void RunReporter::hook_started(const Node& hook, Progress progress) {
  const std::string label = hook_label(hook);
  set_running_node(&hook);
  log_.set_status("Running hook " + label);
  log_.emit({"LogHookStartLine", "Q032", Level::kInfo, kProgress},
            status_line(progress, "START hook: " + label, "RUN"), [&] {
              return Value::dict({{"node_info", started_node_info(hook)},
                                  {"statement", label},
                                  {"index", progress.index},
                                  {"total", progress.total}});
            });
}

void RunReporter::hook_finished(const NodeResult& result, Progress progress) {
  const std::string label = hook_label(*result.node);
  set_running_node(nullptr);
  log_.emit({"LogHookEndLine", "Q033"}, result_line(result, progress, "hook: " + label), [&] {
    Value data = result_data(result, progress, label);
    data.as_dict().set("statement", label);
    return data;
  });
}

void RunReporter::batch_started(const Node& model, std::string_view label, Progress progress) {
  const std::string description = cat("batch ", label, " of ", model.schema, ".", model.alias);
  log_.emit({"LogStartBatch", "Q045", Level::kInfo, kProgress},
            "Batch " + status_line(progress, "START " + description, "RUN"), [&] {
              return Value::dict({{"node_info", started_node_info(model)},
                                  {"description", description},
                                  {"batch_index", progress.index},
                                  {"total_batches", progress.total}});
            });
}

void RunReporter::batch_finished(const NodeResult& result, std::string_view label, Progress progress) {
  const std::string description = cat("batch ", label, " of ", result.node->schema, ".", result.node->alias);
  log_.emit({"LogBatchResult", "Q046", level_of(result.status)},
            "Batch " + result_line(result, progress, description), [&] {
              Value data = result_data(result, progress, description);
              data.as_dict().set("batch_index", progress.index);
              data.as_dict().set("total_batches", progress.total);
              return data;
            });
  if (result.error) log_.note(format_diagnostic(*result.error), Level::kError);
}

void RunReporter::cancelling() { log_.note(log_.paint(Color::kYellow, "Cancelling the running queries.")); }

void RunReporter::artifact_written(std::string_view path) {
  log_.emit({"ArtifactWritten", "P001", Level::kDebug}, cat("Wrote artifact ", path),
            [&] { return Value::dict({{"artifact_type", file_stem(path)}, {"artifact_path", path}}); });
}

}  // namespace plait

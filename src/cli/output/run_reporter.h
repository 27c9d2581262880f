#pragma once

#include <mutex>

#include "cli/output/event_log.h"
#include "run/observer.h"

namespace plait {

// Tells of a run as it goes: a line for each node, and a terminal's status line.
class RunReporter final : public RunObserver {
 public:
  // `builds` is false for commands that only compile, whose nodes get no line.
  RunReporter(EventLog& log, const Flags& flags, std::string usual_database, std::string target_name,
              bool builds);

  void run_started(size_t node_count, int threads) override;
  void node_started(const Node& node, Progress progress, std::string_view thread_id) override;
  void node_finished(const NodeResult& result, const CompiledNode& compiled, Progress progress) override;
  void hook_started(const Node& hook, Progress progress) override;
  void hook_finished(const NodeResult& result, Progress progress) override;
  void batch_started(const Node& model, std::string_view label, Progress progress) override;
  void batch_finished(const NodeResult& result, std::string_view label, Progress progress) override;
  void cancelling() override;
  void artifact_written(std::string_view path) override;

 private:
  std::string status_line(Progress progress, std::string_view text, std::string_view status) const;
  std::string result_line(const NodeResult& result, Progress progress, std::string_view subject) const;
  void report_result(const NodeResult& result, Progress progress);
  void track(const Node& node, const NodeResult* result, Progress progress);

  EventLog& log_;
  size_t width_;
  std::string usual_database_;
  std::string target_name_;
  bool builds_;

  std::mutex mutex_;
  std::vector<const Node*> running_;
  size_t finished_ = 0;
  size_t failed_ = 0;
};

}  // namespace plait

#pragma once

#include "run/compile/step.h"

namespace plait {

// One node's work, on one thread and one connection. A runner fills in `result`, or throws an Error.
struct Job {
  Invocation& run;
  const Node& node;
  Session& session;
  CompiledNode& compiled;
  NodeResult& result;
};

// Adds the time until its end to a result's `timing`.
class Phase {
 public:
  Phase(NodeResult& result, std::string_view name) : result_(result), timing_{name, now()} {}
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase() {
    timing_.completed_at = now();
    result_.timing.push_back(timing_);
  }

 private:
  NodeResult& result_;
  Timing timing_;
};

// Times `work`, and turns what it throws into the result's error.
void attempt(NodeResult& result, const std::function<void()>& work);

// The "compile" phase. Nodes without code of their own pass straight through.
void compile_node(const Job& job);

// Takes the message and adapter_response from what load_result() gave.
void take_response(NodeResult& result, const Value& stored);

Rows to_rows(const Value& table, size_t most = SIZE_MAX);

// The runner for the job's command and node.
void run_job(const Job& job);

void run_model(const Job& job);  // Also a seed or a snapshot.
void run_function(const Job& job);
void clone_node(const Job& job);
void show_node(const Job& job);
void run_data_test(const Job& job);
void run_unit_test(const Job& job);
void run_sqlmesh_test(const Job& job);
void check_freshness(const Job& job);

bool runs_in_batches(const Invocation& run, const Node& model);
void run_batches(const Job& job);

}  // namespace plait

#include "run/nodes/job.h"

#include <algorithm>

#include "adapter/table.h"
#include "base/secrets.h"
#include "local/local.h"
#include "value/operations.h"

namespace plait {
namespace {

// The lines that follow an error's message where it is printed: its place, excerpt and call chain.
std::string describe_place(Diagnostic error) {
  error.message.clear();
  const std::string text = format_diagnostic(error);
  return text.substr(std::min(text.find('\n'), text.size()));
}

void record_error(NodeResult& result, Diagnostic error) {
  const Node* node = result.node;
  const std::string place = describe_place(error);
  if (node != nullptr && !error.location) error.location = node->location;
  std::string message(kind_name(error.kind));
  if (node != nullptr) {
    append(message, " in ", resource_type_name(node->type), ' ', node->name, " (", node->original_file_path,
           ')');
  }
  append(message, "\n  ", replace_all(error.message, "\n", "\n  "));
  message += place;
  const bool is_source = node != nullptr && node->type == ResourceType::kSource;
  result.status = is_source ? Status::kRuntimeError : Status::kError;
  result.message = mask_secrets(std::move(message));
  result.error = std::move(error);
}

void pass_over(const Job& job) {
  const Phase phase(job.result, "execute");
  job.result.status = Status::kNoOp;
  job.result.message = "NO-OP";
  job.result.failures = 0;
}

void build_node(const Job& job) {
  switch (job.node.type) {
    case ResourceType::kModel:
    case ResourceType::kSeed:
    case ResourceType::kSnapshot:
      run_model(job);
      break;
    case ResourceType::kTest:
      run_data_test(job);
      break;
    case ResourceType::kUnitTest:
      (job.node.config["sqlmesh"].is_dict() ? run_sqlmesh_test : run_unit_test)(job);
      break;
    case ResourceType::kFunction:
      run_function(job);
      break;
    default:
      compile_node(job);
      pass_over(job);
  }
}

}  // namespace

void attempt(NodeResult& result, const std::function<void()>& work) {
  result.started_at = now();
  const double started = steady_seconds();
  try {
    work();
  } catch (const Error& error) {
    record_error(result, error.diagnostic());
  } catch (const std::exception& error) {
    record_error(result, make_error(ErrorKind::kRuntime, cat("Internal error: ", error.what())));
  }
  result.execution_time = steady_seconds() - started;
  result.finished_at = now();
}

void compile_node(const Job& job) {
  if (job.run.request.staging != nullptr && job.compiled.compiled && !job.node.is_ephemeral()) return;
  const Phase phase(job.result, "compile");
  if (job.node.type == ResourceType::kSeed || job.node.type > ResourceType::kFunction) return;
  if (job.node.is_refable() && job.node.is_ephemeral()) {
    compile_ephemeral(job.run, job.node, job.session);
  } else {
    Step(job.run, job.node, job.session, job.compiled).compile();
  }
}

void take_response(NodeResult& result, const Value& stored) {
  const Value response = get_item(stored, "response").value_or(Value());
  result.message = mask_secrets(response.str());
  if (!response.is_string()) result.adapter_response = Response::from_value(response).to_dict();
  if (local::was_left_out(result.adapter_response))
    throw Error(ErrorKind::kRuntime,
                "This cannot run locally: its main statement needs the warehouse itself.");
}

Rows to_rows(const Value& table, size_t most) {
  const Table& cells = as_table(table);
  Rows rows{cells.column_names(), std::vector<List>(std::min(most, cells.row_count()))};
  for (size_t row = 0; row < rows.values.size(); ++row) {
    for (size_t column = 0; column < rows.columns.size(); ++column) {
      rows.values[row].push_back(cells.cell(row, column));
    }
  }
  return rows;
}

void run_job(const Job& job) {
  const Command command = job.run.request.command;
  if (command == Command::kShow) {
    show_node(job);
  } else if (command == Command::kFreshness) {
    check_freshness(job);
  } else if (job.node.is_refable() && job.node.is_ephemeral()) {
    if (command != Command::kClone) compile_node(job);
  } else if (command == Command::kCompile || command == Command::kDocsGenerate) {
    compile_node(job);
    const Phase phase(job.result, "execute");
  } else if (command == Command::kClone) {
    clone_node(job);
  } else {
    build_node(job);
  }
}

}  // namespace plait

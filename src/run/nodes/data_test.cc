#include <algorithm>

#include "run/nodes/job.h"
#include "value/operations.h"

namespace plait {
namespace {

constexpr size_t kFailingRowsShown = 5;

// The one row that the test materialization selects.
struct Count {
  int64_t failures = 0;
  bool should_warn = false;
  bool should_error = false;
};

// Warehouses without a boolean type give text.
bool read_flag(const Value& cell) {
  if (!cell.is_string()) return cell.truthy();
  const std::string text = to_lower(cell.as_string());
  if (includes({"y", "yes", "t", "true", "on", "1"}, text)) return true;
  if (includes({"n", "no", "f", "false", "off", "0"}, text)) return false;
  throw Error(ErrorKind::kRuntime, cat("get_test_sql must give true or false, but gave '", text, "'."));
}

Count read_count(const Value& table) {
  const Rows rows = to_rows(table);
  const auto cell = [&rows](std::string_view name) -> const Value& {
    const auto found = std::ranges::find_if(
        rows.columns, [name](const std::string& column) { return equals_ignoring_case(column, name); });
    if (rows.values.size() != 1 || found == rows.columns.end()) {
      throw Error(ErrorKind::kRuntime,
                  cat("A test must select one row of failures, should_warn and should_error, but gave ",
                      plural(rows.values.size(), "row"), " of ", join(rows.columns, ", "), '.'));
    }
    return rows.values[0][found - rows.columns.begin()];
  };
  const Value& failures = cell("failures");
  if (!is_number(failures) || to_int(failures) != failures) {
    throw Error(ErrorKind::kRuntime,
                cat("A test's fail_calc must give a whole number, but gave ", failures.repr(), '.'));
  }
  return {to_int(failures).as_int(), read_flag(cell("should_warn")), read_flag(cell("should_error"))};
}

void judge(const Job& job, const Count& count) {
  const Value& config = job.node.config;
  const bool is_error =
      count.should_error && equals_ignoring_case(config["severity"].string_or("error"), "error");
  if (!is_error && !count.should_warn) {
    job.result.status = Status::kPass;
    job.result.message.reset();
    job.result.failures = 0;
    return;
  }
  const bool fails = is_error || job.run.request.warn_error;
  job.result.status = fails ? Status::kFail : Status::kWarn;
  job.result.failures = count.failures;
  job.result.message =
      cat("Got ", count.failures, count.failures == 1 ? " result" : " results", ", configured to ",
          fails ? "fail" : "warn", " if ", config[is_error ? "error_if" : "warn_if"].str());
}

void sample_failing_rows(const Job& job) {
  const std::string rows = job.result.stored_failures ? job.result.relation_name
                                                      : cat("(\n", job.compiled.code, "\n) failing_rows");
  try {
    const std::string sql = cat("select * from ", rows, " limit ", kFailingRowsShown);
    job.result.rows = to_rows(job.session.execute(sql, {.fetch = true}).table);
  } catch (const Error& error) {
    // A custom materialization may run SQL that cannot be a subquery. The verdict stands.
    job.run.services.messages().log(cat("No failing rows can be shown: ", error.what()), false);
  }
}

}  // namespace

void run_data_test(const Job& job) {
  compile_node(job);
  const Phase phase(job.result, "execute");
  Step step(job.run, job.node, job.session, job.compiled);
  step.materialize(job.node.materialized());
  const Value stored = step.main_result();
  take_response(job.result, stored);
  judge(job, read_count(get_item(stored, "table").value_or(Value())));
  if (job.run.builds_relation(job.node)) {
    job.result.stored_failures = true;
    job.result.relation_name = relation_of(job.run.services, job.node).str();
  }
  const bool shows_rows = job.run.configuration.options.flags["show_failed_rows"].truthy();
  if (job.result.status == Status::kFail && shows_rows) sample_failing_rows(job);
}

}  // namespace plait

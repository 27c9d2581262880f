#include "run/nodes/job.h"
#include "value/operations.h"
#include "value/temporal.h"

namespace plait {
namespace {

constexpr Instant kYearOne = -62'135'596'800'000'000;  // dbt's answer for a table with no rows.

bool exceeds(double seconds, const Value& threshold) {
  static const Value kSeconds = Value::dict({{"minute", 60}, {"hour", 3600}, {"day", 86400}});
  const Value& unit = kSeconds[threshold["period"].str()];
  if (threshold["count"].is_none() || unit.is_none()) return false;
  return seconds > threshold["count"].as_float() * unit.as_float();
}

Value collect(const Job& job) {
  const Value& details = job.node.details;
  Step step(job.run, job.node, job.session, job.compiled, {.checks_dependencies = false});
  const Value source = relation_of(job.run.services, job.node);
  if (details["loaded_at_query"].truthy()) {
    const std::string sql = step->render(details["loaded_at_query"].str(), job.node.original_file_path);
    return MacroStep(job.run, job.session, "collect_freshness_custom_sql")
        .call(Value::dict({{"source", source}, {"loaded_at_query", sql}}));
  }
  if (!details["loaded_at_field"].truthy()) {
    throw Error(
        ErrorKind::kRuntime,
        cat("Could not compute freshness for source ", job.node.name, ": ", job.session.adapter().type(),
            " does not record when a table changed. Set loaded_at_field or loaded_at_query."));
  }
  return MacroStep(job.run, job.session, "collect_freshness")
      .call(Value::dict({{"source", source},
                         {"loaded_at_field", details["loaded_at_field"]},
                         {"filter", details["freshness"]["filter"]}}));
}

Instant read_timestamp(const Value& cell, std::string_view column) {
  if (const std::optional<Instant> instant = instant_of(cell)) return *instant;
  throw Error(ErrorKind::kDatabase, cat("Expected a timestamp value when querying field '", column,
                                        "' but received value of type '", cell.type_name(), "' instead."));
}

}  // namespace

void check_freshness(const Job& job) {
  compile_node(job);
  const Phase phase(job.result, "execute");
  const Value collected = collect(job);
  // An override of the macro may give the bare table.
  const bool is_table = collected.type_name() == "Table";
  const Rows rows = to_rows(is_table ? collected : get_item(collected, "table").value_or(Value()));
  if (rows.values.size() != 1 || rows.columns.size() != 2) {
    throw Error(ErrorKind::kRuntime,
                "A freshness query must give one row: when it was loaded, and the time now.");
  }
  if (!is_table) take_response(job.result, collected);
  job.result.message.reset();

  const List& row = rows.values.front();
  SourceAge& age = job.result.age.emplace();
  age.max_loaded_at = row[0].is_none() ? kYearOne : read_timestamp(row[0], "last_modified");
  age.snapshotted_at = read_timestamp(row[1], "snapshotted_at");
  age.seconds = static_cast<double>(age.snapshotted_at - age.max_loaded_at) / 1e6;

  const Value& criteria = job.node.details["freshness"];
  job.result.status = Status::kPass;
  if (exceeds(age.seconds, criteria["warn_after"])) job.result.status = Status::kWarn;
  if (exceeds(age.seconds, criteria["error_after"])) job.result.status = Status::kError;
}

}  // namespace plait

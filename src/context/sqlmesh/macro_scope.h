#pragma once

#include "context/render_context.h"
#include "sqlmesh/expander.h"
#include "sqlmesh/variables.h"

namespace plait {

// The table that @this_model stands for in an audit.
inline constexpr std::string_view kAuditedTable = "plait_audited";

// The names under which a run gives a context its window, as {start, end}, and its time. Without them both
// are the first day of 1970, so that an offline render is the same on every day.
inline constexpr std::string_view kWindowName = "plait_window";
inline constexpr std::string_view kExecutionTimeName = "plait_execution_time";

// What SQLMesh's macros see in one render of one node.
class MacroScope {
 public:
  using Columns = decltype(sqlmesh::Surroundings::columns);

  // `file` holds the SQL to expand. The node's own variables and @DEFs are defined first.
  MacroScope(RenderContext& context, const Node& node, const sql::Dialect& dialect, SourceRef file,
             Columns columns);

  sqlmesh::Expander& expander() { return expander_; }
  sqlmesh::Fragment expand(const SourceSlice& code, bool is_jinja);
  bool read_window() const { return read_window_; }
  bool read_clock() const { return read_clock_; }

 private:
  std::optional<std::string> variable(std::string_view name);
  std::optional<Value> value_of(std::string_view name);

  RenderContext& context_;
  const Node& node_;
  const sql::Dialect& dialect_;
  sqlmesh::Expander expander_;
  bool read_window_ = false;
  bool read_clock_ = false;
};

// For a dbt model whose strategy is incremental_by_time_range: it has start_ds and its kin, and is told to
// use them in place of is_incremental().
void set_time_range_names(RenderContext& context);

const sql::Dialect& engine_dialect(const Adapter& adapter);
const sql::Dialect& written_dialect(const Adapter& adapter, const Node& node);

// How well a table's name in SQL fits the node; 0 for not at all.
int fit_of_name(const Adapter& adapter, const Strings& name, const Node& node);

}  // namespace plait

#include <algorithm>

#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/commands.h"
#include "value/json.h"

namespace plait {
namespace {

using Outcome = NodeAnalysis::Outcome;

struct Totals {
  size_t models = 0;
  size_t analyzed = 0;
  size_t need_warehouse = 0;
  size_t open = 0;
  size_t columns = 0;
  size_t typed_columns = 0;
  List unanalyzed;
};

Totals count(const Manifest& manifest, const ProjectAnalysis& analysis, const std::vector<NodeId>& selected) {
  Totals totals;
  for (const NodeId id : selected) {
    if (manifest.nodes[id].type != ResourceType::kModel) continue;
    const NodeAnalysis& model = analysis.nodes[id];
    ++totals.models;
    if (model.outcome == Outcome::kNeedsWarehouse) ++totals.need_warehouse;
    if (!model.cause.empty()) {
      totals.unanalyzed.push_back(
          Value::dict({{"node", manifest.nodes[id].unique_id}, {"cause", model.cause}}));
    }
    if (model.outcome != Outcome::kAnalyzed) continue;
    ++totals.analyzed;
    if (model.schema.open) ++totals.open;
    totals.columns += model.schema.columns.size();
    totals.typed_columns += std::ranges::count_if(
        model.schema.columns, [](const sql::ColumnSchema& column) { return column.type.wholly_known(); });
  }
  return totals;
}

Value diagnostic_value(const Diagnostic& diagnostic) {
  const Location& place = diagnostic.location;
  const Position at = place ? place.position() : Position();
  return Value::dict({{"severity", diagnostic.severity == Severity::kError ? "error" : "warning"},
                      {"code", diagnostic.code},
                      {"message", diagnostic.message},
                      {"file", place ? Value(place.file->path) : Value()},
                      {"line", std::max(at.line, 1U)},
                      {"column", std::max(at.column, 1U)}});
}

void print_json(CommandCall& call, const std::vector<Diagnostic>& diagnostics, Totals totals) {
  List listed;
  for (const Diagnostic& diagnostic : diagnostics) listed.push_back(diagnostic_value(diagnostic));
  print_result(call, to_json(Value::dict({{"diagnostics", Value::list(std::move(listed))},
                                          {"models", totals.models},
                                          {"analyzed", totals.analyzed},
                                          {"need_warehouse", totals.need_warehouse},
                                          {"open", totals.open},
                                          {"columns", totals.columns},
                                          {"typed_columns", totals.typed_columns},
                                          {"unanalyzed", Value::list(std::move(totals.unanalyzed))}}),
                             {.ascii_only = false}));
}

void print_text(CommandCall& call, const std::vector<Diagnostic>& diagnostics, const Totals& totals,
                size_t errors) {
  EventLog& log = call.log();
  for (const Diagnostic& diagnostic : diagnostics) print_diagnostic(call, diagnostic);
  for (const Value& model : totals.unanalyzed) {
    log.note(cat(model["node"].str(), " was not analysed: ", model["cause"].str(), '.'), Level::kDebug);
  }
  log.note(cat("Analysed ", totals.analyzed, " of ", plural(totals.models, "model"), "; ",
               totals.typed_columns, " of their ", plural(totals.columns, "column"), " have a type."));
  if (totals.need_warehouse > 0) {
    log.note(cat(plural(totals.need_warehouse, "model"),
                 " cannot be rendered without an answer from the warehouse; --debug says which."));
  }
  const Color color = diagnostics.empty() ? Color::kGreen : Color::kYellow;
  log.note(
      log.paint(errors > 0 ? Color::kRed : color,
                cat(plural(errors, "error"), ", ", plural(diagnostics.size() - errors, "warning"), '.')));
}

// A template that failed while it was parsed fails again here, and what it lacks is missed downstream.
void add_load_errors(const Snapshot& snapshot, std::vector<Diagnostic>& diagnostics) {
  if (snapshot.errors.empty()) return;
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.code == "template"; });
  for (Diagnostic error : snapshot.errors) {
    if (error.code.empty()) error.code = error.kind == ErrorKind::kCompilation ? "template" : "project";
    diagnostics.push_back(std::move(error));
  }
}

}  // namespace

bool check_project(CommandCall& call) {
  const Snapshot& snapshot = call.snapshot_with_errors();
  const std::vector<NodeId> selected = call.select(is_analyzable);
  if (selected.empty() && snapshot.errors.empty()) {
    call.reporter().warn(
        make_warning("NothingToDo", "Nothing to do: no node with SQL or columns is selected."));
  }
  const ProjectAnalysis analysis = analyze_nodes(call, snapshot, selected);
  std::vector<Diagnostic> diagnostics =
      under_warning_policy(call, analysis.diagnostics(snapshot.manifest, selected));
  add_load_errors(snapshot, diagnostics);
  const size_t errors = std::ranges::count(diagnostics, Severity::kError, &Diagnostic::severity);
  Totals totals = count(snapshot.manifest, analysis, selected);
  if (call.flags().text("output") == "json") {
    print_json(call, diagnostics, std::move(totals));
  } else {
    print_text(call, diagnostics, totals, errors);
  }
  return errors == 0;
}

}  // namespace plait

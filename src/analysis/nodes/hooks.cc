#include "analysis/nodes/hooks.h"

#include <algorithm>

#include "analysis/nodes/rendering.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

// The parser only skims other statements, and so cannot judge them.
bool is_in_a_checked_statement(std::string_view sql, size_t offset) {
  static const Strings kChecked = {"select ", "with ", "insert ", "update ", "delete ", "merge "};
  std::string_view last;
  for (const std::string_view statement : split_statements(sql)) {
    if (statement.data() <= sql.data() + offset) last = statement;
  }
  return includes(kChecked, leading_words(last, 1));
}

void check_hook(Scope& scope, Tables& tables, const std::string& text, std::vector<Diagnostic>& found) {
  const Node& node = tables.node();
  const Rendering rendering = render_hook(scope, tables, SourceSlice::whole(make_source("<hook>", text)));
  if (rendering.error || rendering.record.guessed || !rendering.record.unanswered.empty()) return;
  const bool is_own = node.type == ResourceType::kOperation;
  for (const sql::Problem& problem : tables.bind(rendering.sql, true).problems) {
    const bool is_syntax = problem.code == "syntax" || problem.code == "not-in-dialect";
    if (problem.severity != Severity::kError ||
        (is_syntax && !is_in_a_checked_statement(rendering.sql, problem.span.begin))) {
      continue;
    }
    // The first hooks of a run meet the tables of the run before.
    const bool meets_old_tables = is_own && !is_syntax && includes(node.tags, "on-run-start");
    found.push_back({.severity = meets_old_tables ? Severity::kWarning : Severity::kError,
                     .code = std::string(problem.code),
                     .message = cat("In a hook", is_own ? "" : " of " + node.name, ": ", problem.message),
                     .location = scope.places.hook(node, rendering.locate(problem.span, node))});
  }
}

}  // namespace

std::vector<Diagnostic> check_hooks(Scope& scope, const Node& node) {
  std::vector<Diagnostic> found;
  if (node.type == ResourceType::kOperation) {
    // One that only calls macros is mostly a package's, and about the results of the run.
    const std::string_view text = trim(node.code.text());
    Tables tables(scope, node, nullptr);
    if (!text.starts_with("{{") || !text.ends_with("}}")) check_hook(scope, tables, std::string(text), found);
    return found;
  }
  if (!node.is_refable() || node.is_ephemeral()) return found;
  Tables tables(scope, node, &scope.nodes[node.id]);
  for (const std::string_view moment : {"pre-hook", "post-hook"}) {
    for (const Value& hook : node.config[moment].items()) {
      const std::string text = hook["sql"].string_or();
      if (scope.hooks.may_alter(node, text)) return found;  // Later ones may then know other columns.
      check_hook(scope, tables, text, found);
    }
  }
  return found;
}

}  // namespace plait

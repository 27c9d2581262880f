#include "analysis/nodes/branch.h"

#include <algorithm>

#include "analysis/nodes/doubt.h"
#include "sql/syntax/lexer.h"

namespace plait {
namespace {

using Outcome = NodeAnalysis::Outcome;

constexpr size_t kLongestExcerpt = 160;

// An ephemeral model reaches the engine only inside its readers.
bool is_ever_sent(const Manifest& manifest, const Node& node) {
  std::unordered_set<NodeId> seen;
  for (std::vector<NodeId> pending = {node.id}; !pending.empty();) {
    const Node& next = manifest.nodes[pending.back()];
    pending.pop_back();
    if (!next.is_ephemeral() && next.enabled() && next.type <= ResourceType::kTest) return true;
    if (next.is_ephemeral() && seen.insert(next.id).second)
      std::ranges::copy(next.children, std::back_inserter(pending));
  }
  return false;
}

// Any other materialization may treat the text as it likes, and dbt never runs an analysis.
bool runs_as_a_query(const Node& node) {
  static const Strings kKnown = {"view",     "table", "incremental", "ephemeral",     "materialized_view",
                                 "snapshot", "test",  "external",    "dynamic_table", "streaming_table"};
  return node.type != ResourceType::kAnalysis && includes(kKnown, node.materialized());
}

std::string excerpt_around(std::string_view sql, size_t offset) {
  const size_t begin = offset == 0 ? 0 : sql.rfind('\n', offset - 1) + 1;
  const std::string_view line = trim(sql.substr(begin, sql.find('\n', offset) - begin));
  return line.empty() || line.size() > kLongestExcerpt ? "" : cat("\n  In the rendered SQL: ", line);
}

Diagnostic diagnostic_of(const sql::Problem& problem, const Rendering& rendering, const Node& node) {
  Diagnostic diagnostic{.severity = problem.severity,
                        .code = std::string(problem.code),
                        .message = problem.message,
                        .location = rendering.locate(problem.span, node)};
  if (rendering.is_generated(problem.span))
    diagnostic.message += excerpt_around(rendering.sql, problem.span.begin);
  return diagnostic;
}

// A bare name may be a table on the search path, but one that is nearly a CTE's is more likely a slip.
void add_slips(sql::Analysis& query) {
  Strings ctes;
  for (const sql::TableRead& table : query.tables) {
    if (table.id != Tables::kNotANode || table.name.size() != 1) continue;
    for (size_t i = ctes.size(); i < query.ctes.size(); ++i) ctes.push_back(to_lower(query.ctes[i].name));
    const std::string name = to_lower(table.name.front());
    const std::string hint = includes(ctes, name) ? "" : did_you_mean(name, ctes);
    if (hint.empty()) continue;
    query.problems.push_back({Severity::kWarning, "unknown-table",
                              cat('\'', name, "' is neither a CTE nor a ref() or source().", hint),
                              table.span});
  }
}

// A query may give a name twice, but a table cannot have it twice.
void add_repeated_names(sql::Analysis& query) {
  std::unordered_set<std::string_view> names;
  for (const sql::OutputColumn& column : query.columns) {
    if (column.name_is_guess || names.insert(column.name).second) continue;
    query.problems.push_back({Severity::kError, "duplicate-column",
                              cat("The table would have two columns named '", column.name, "'."),
                              column.span});
  }
}

// These put the query in parentheses, at least on the engines that plait runs on.
void add_final_semicolon(const Scope& scope, const Node& node, std::string_view text, sql::Analysis& query) {
  const std::string kind = node.config["materialized"].string_or();
  if (!contains(text, ";") || (kind != "table" && kind != "view" && kind != "incremental")) return;
  const std::vector<sql::Token> tokens = sql::tokenize(text, scope.dialect);
  const sql::Token& last = tokens[std::max(tokens.size(), sql::kEndTokens + 1) - sql::kEndTokens - 1];
  if (last.key != sql::key_of(";")) return;
  query.problems.push_back(
      {scope.dialect.has(sql::Feature::kEngineCatalog) ? Severity::kError : Severity::kWarning,
       "syntax",
       "A model cannot end with a semicolon, since its query becomes part of a statement.",
       {last.begin, last.end}});
}

// Problems that go away if doubtful tables have more columns become warnings. Returns whether the query
// would then have more columns too.
bool allow_for_doubt(const Scope& scope, Tables& tables, const Rendering& rendering, sql::Analysis& query) {
  const sql::Analysis lenient = tables.bind(rendering.sql, true);
  bool doubted = false;
  for (sql::Problem& problem : query.problems) {
    const auto is_same = [&](const sql::Problem& other) { return other.span.begin == problem.span.begin; };
    if (std::ranges::any_of(lenient.problems, is_same) || is_beyond_doubt(scope, tables, rendering, problem))
      continue;
    problem.severity = Severity::kWarning;
    doubted = true;
  }
  query.open = query.open || (doubted && lenient.open);
  return lenient.open;
}

class LineageCopier {
 public:
  LineageCopier(const sql::Analysis& query, NodeId own) : query_(query), own_(own) {}

  void add(ColumnOrigin& origin, uint32_t source, sql::LineageKind kind) const {
    const sql::SourceColumn& column = query_.sources[source];
    const NodeId table = query_.tables[column.table].id;
    if (table == Tables::kNotANode) {
      origin.complete = false;
    } else if (table != own_) {
      origin.inputs.push_back({table, column.name, kind});
    }
  }

  void add_table(std::vector<NodeId>& nodes, const sql::TableRead& table) const {
    if (table.id != Tables::kNotANode && table.id != own_ && std::ranges::count(nodes, table.id) == 0) {
      nodes.push_back(table.id);
    }
  }

 private:
  const sql::Analysis& query_;
  NodeId own_;
};

void keep_result(const sql::Analysis& query, const Node& node, NodeAnalysis& analysis) {
  const LineageCopier copier(query, node.id);
  analysis.schema = query.schema();
  analysis.is_volatile = query.is_volatile;
  analysis.origins.resize(query.columns.size());
  for (size_t i = 0; i < query.columns.size(); ++i) {
    const sql::OutputColumn& column = query.columns[i];
    analysis.may_have_more = analysis.may_have_more || column.name_is_guess;
    analysis.origins[i].complete = column.lineage_complete;
    for (const auto [source, kind] : column.lineage) copier.add(analysis.origins[i], source, kind);
  }
  analysis.rows.complete = query.filters_complete;
  for (const uint32_t source : query.filters) copier.add(analysis.rows, source, sql::LineageKind::kFilter);
  for (const sql::TableRead& table : query.tables) copier.add_table(analysis.reads, table);
  for (const uint32_t table : query.open_tables) copier.add_table(analysis.passes_on, query.tables[table]);
}

Branch not_analyzed(const Node& node, Outcome outcome, std::string cause = {}) {
  return {
      {.outcome = outcome, .cause = std::move(cause), .rows = {.complete = false}, .reads = node.parents}};
}

Branch needs_warehouse(const Node& node, std::string_view question = {}) {
  return not_analyzed(node, Outcome::kNeedsWarehouse,
                      question.empty() ? "its template depends on what the warehouse holds when it runs"
                                       : cat("its template needs ", question));
}

Branch failed_render(const Node& node, const Introspection::Record& record, Diagnostic error) {
  if (record.guessed || record.read_data) return needs_warehouse(node);
  Branch branch = not_analyzed(node, Outcome::kBroken);
  error.code = "template";
  if (!error.location) error.location = node.location;
  if (node.type == ResourceType::kAnalysis) error.severity = Severity::kWarning;
  branch.analysis.diagnostics.push_back(std::move(error));
  return branch;
}

}  // namespace

Branch analyze_branch(Scope& scope, Tables& tables, const Rendering& rendering) {
  const Node& node = tables.node();
  const Introspection::Record& record = rendering.record;
  if (!record.unanswered.empty()) return needs_warehouse(node, record.unanswered);
  if (rendering.error) return failed_render(node, record, *rendering.error);

  sql::Analysis query = tables.bind(rendering.sql);
  const bool is_query = runs_as_a_query(node);
  const bool is_blank = query.columns.empty() && query.tables.empty();
  const bool lacks_data = record.guessed || record.got_no_rows || record.got_null || record.saw_a_part;
  if ((!query.parsed || is_blank) && lacks_data && !is_broken_with_any_data(scope, tables, rendering, query))
    return needs_warehouse(node);
  if (!query.parsed && !is_query) return not_analyzed(node, Outcome::kOpaque, "its text is not a query");
  const bool had_errors = query.has_errors();
  const NamesFromData from_data = find_names_from_data(scope, tables, rendering, query);
  if (from_data.inside || record.saw_a_part) scope.has_names_from_data[node.id] = 1;
  if (from_data.in_result && record.saw_a_part && record.got_no_rows) return needs_warehouse(node);
  const bool passes_doubt = tables.read_doubtful() && allow_for_doubt(scope, tables, rendering, query);
  add_slips(query);
  if (query.parsed) add_final_semicolon(scope, node, rendering.sql, query);
  if (!had_errors && node.is_refable() && !node.is_ephemeral()) add_repeated_names(query);

  Branch branch = not_analyzed(node, Outcome::kBroken);
  NodeAnalysis& analysis = branch.analysis;
  if (query.parsed) {
    analysis = {.outcome = Outcome::kAnalyzed,
                .may_have_more =
                    passes_doubt || from_data.in_result || record.saw_a_part || record.guessed || !is_query};
    keep_result(query, node, analysis);
    // So that one mistake is not reported again by everything downstream.
    if (had_errors || !rendering.is_wrapped || query.columns.empty()) analysis.schema.open = true;
  }
  const bool lacks_declarations = outgrows_declared_source(scope, node, query);
  const bool may_never_run = !is_query || (query.has_errors() && !is_ever_sent(scope.manifest, node));
  for (sql::Problem& problem : query.problems) {
    const bool is_doubted = record.guessed || (record.got_null && rendering.is_generated(problem.span)) ||
                            ((from_data.inside || record.saw_a_part) && problem.code == "unknown-column");
    if (may_never_run || (lacks_declarations && problem.code == "unknown-column") ||
        (is_doubted && !is_beyond_doubt(scope, tables, rendering, problem)))
      problem.severity = Severity::kWarning;
    analysis.diagnostics.push_back(diagnostic_of(problem, rendering, node));
  }
  if (node.config["contract"]["enforced"].truthy()) {
    for (const sql::OutputColumn& column : query.columns)
      branch.places.push_back(rendering.locate(column.span, node));
  }
  return branch;
}

}  // namespace plait

#include "sql/plan/analysis.h"

#include <algorithm>

#include "sql/plan/binder.h"
#include "sql/plan/restrictions.h"

namespace plait::sql {
namespace {

std::vector<CteSpan> outer_ctes(const Plan& plan, const Dialect& dialect) {
  const Tree& tree = plan.tree;
  NodeId query = plan.result_query;
  while (tree[tree.first(query)].is(NodeKind::kQuery)) query = tree.first(query);
  std::vector<CteSpan> ctes;
  for (const NodeId cte : tree.children(tree.child(query, NodeKind::kWith))) {
    const NodeId name = tree.first(cte);
    ctes.push_back(
        {spelled_name(tree, name, dialect), tree[name].span, tree[cte].span, tree[tree.last(cte)].span});
  }
  return ctes;
}

}  // namespace

bool Analysis::has_errors() const {
  return std::ranges::any_of(problems,
                             [](const Problem& problem) { return problem.severity == Severity::kError; });
}

TableSchema Analysis::schema() const {
  TableSchema schema{.open = open};
  schema.columns.reserve(columns.size());
  for (const OutputColumn& column : columns)
    schema.columns.push_back({column.name, column.type, column.name_is_guess});
  return schema;
}

Plan make_plan(std::string_view text, const Dialect& dialect, const Environment& environment) {
  Plan plan{parse_script(text, dialect)};
  plan.outputs.emplace();
  Binder(plan, dialect, environment).script();
  return plan;
}

Analysis analyze(std::string_view text, const Dialect& dialect, const Environment& environment) {
  Plan plan{parse_script(text, dialect)};
  Binder(plan, dialect, environment).script();
  check_restrictions(plan, dialect);
  Analysis analysis;
  analysis.parsed = plan.tree.problems.empty();
  analysis.is_volatile = plan.is_volatile;
  trace_lineage(plan, analysis);
  analysis.ctes = outer_ctes(plan, dialect);
  analysis.tables = std::move(plan.tables);
  analysis.unknowns = std::move(plan.unknowns);
  analysis.problems = std::move(plan.tree.problems);
  std::ranges::move(plan.problems, std::back_inserter(analysis.problems));
  std::ranges::stable_sort(analysis.problems, {}, [](const Problem& problem) { return problem.span.begin; });
  return analysis;
}

Type parse_type(std::string_view text, const Dialect& dialect) {
  text = trim(text);
  if (text.empty()) return {};
  if (const TypeName* plain = dialect.catalog().type_named(key_of(text))) return plain->type;
  const Tree tree = parse_type_name(text, dialect);
  return tree.problems.empty() ? resolve_type(tree, tree.root, dialect, true) : Type::named(text);
}

std::string fold_name(std::string_view name, const Dialect& dialect) {
  name = dialect.kept_part(name);
  if (dialect.folding == Folding::kNone) return std::string(name);
  return dialect.folding == Folding::kLower ? to_lower(name) : to_upper(name);
}

}  // namespace plait::sql

#include "analysis/nodes/tests.h"

#include <algorithm>

#include "analysis/nodes/rendering.h"
#include "context/reference_finder.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

std::string_view text_at(std::string_view text, sql::Span span) {
  return text.substr(std::min<size_t>(span.begin, text.size()), span.end - span.begin);
}

bool is_certain(const NodeAnalysis* table) {
  return table != nullptr && !table->schema.open && !table->may_have_more;
}

// Most tests are these, and a look at the schema saves rendering them.
bool is_plainly_sound(const Scope& scope, const Node& test, const Tables& tables) {
  const Value& metadata = test.details["test_metadata"];
  if ((metadata["name"] != "not_null" && metadata["name"] != "unique") || test.parents.size() != 1 ||
      test.config["where"].truthy()) {
    return false;
  }
  const NodeAnalysis* table = tables.analysis_of(scope.manifest.nodes[test.parents.front()]);
  return !is_certain(table) || table->find_column(metadata["kwargs"]["column_name"].string_or());
}

Diagnostic placed(Diagnostic diagnostic, std::string_view code, std::string_view test, Location place) {
  diagnostic.code = code;
  diagnostic.message = cat("In the test ", test, ": ", diagnostic.message);
  diagnostic.location = std::move(place);
  return diagnostic;
}

class FixtureChecker {
 public:
  FixtureChecker(Scope& scope, const Node& test)
      : scope_(scope), test_(test), tables_(scope, test, nullptr) {}

  std::vector<Diagnostic> check() {
    const Node& model = scope_.manifest.nodes[test_.parents.front()];
    const std::span<const Value> given = test_.details["given"].items();
    for (size_t i = 0; i < given.size(); ++i) {
      const List path = {"given", i};
      const std::string input(trim(given[i]["input"].str()));
      const Node* table = &model;
      try {
        if (input != "this") table = &find_referenced(scope_.manifest, input, test_);
      } catch (const Error&) {
        continue;  // A run knows more names than are given here.
      }
      check_fixture(given[i], table, path);
    }
    check_fixture(test_.details["expect"], has_its_usual_columns() ? &model : nullptr, {"expect"});
    return std::move(found_);
  }

 private:
  bool has_its_usual_columns() const {
    const Value& overrides = test_.details["overrides"];
    const auto is_branch = [](const Dict::Entry& macro) { return macro.key == "is_incremental"; };
    const auto is_sql = [](const Value& fixture) { return fixture["format"] == "sql"; };
    return !overrides["vars"].truthy() && !overrides["env_vars"].truthy() &&
           std::ranges::all_of(overrides["macros"].entries(), is_branch) &&
           std::ranges::none_of(test_.details["given"].items(), is_sql);
  }

  void report(std::string_view code, std::string message, const List& path, std::string_view word) {
    found_.push_back(placed({.message = std::move(message)}, code, test_.name,
                            scope_.places.unit_test(test_, path, word)));
  }

  void check_fixture(const Value& fixture, const Node* table, const List& path) {
    if (fixture["format"] == "sql") return check_query(fixture["rows"].str(), path);
    const NodeAnalysis* known = table != nullptr ? tables_.analysis_of(*table) : nullptr;
    if (!is_certain(known)) return;
    Strings missing;
    for (const Value& row : fixture["rows"].items()) {
      for (const auto& cell : row.entries()) {
        if (!known->find_column(cell.key.str())) add_once(missing, cell.key.str());
      }
    }
    for (const std::string& name : missing) {
      report("unknown-column", cat(table->name, " has no column '", name, "'.", known->suggest_column(name)),
             path, name);
    }
  }

  void check_query(const std::string& text, const List& path) {
    if (contains(text, "{{") || contains(text, "{%") || contains(text, "{#")) return;
    for (const sql::Problem& problem : tables_.bind(text, true).problems) {
      if (problem.severity == Severity::kError)
        report(problem.code, problem.message, path, text_at(text, problem.span));
    }
  }

  Scope& scope_;
  const Node& test_;
  Tables tables_;
  std::vector<Diagnostic> found_;
};

}  // namespace

NodeAnalysis analyze_generic_test(Scope& scope, const Node& test) {
  NodeAnalysis analysis{.outcome = NodeAnalysis::Outcome::kAnalyzed};
  Tables tables(scope, test, nullptr);
  if (is_plainly_sound(scope, test, tables)) return analysis;
  const Rendering rendering = render_node(scope, tables);
  if (rendering.record.guessed || !rendering.record.unanswered.empty()) return analysis;
  const std::string name = test.details["test_metadata"]["name"].str();
  if (rendering.error) {
    analysis.diagnostics.push_back(
        placed(*rendering.error, "template", name, scope.places.generic_test(test, "")));
    return analysis;
  }
  // A package may do its work while it renders, and give its own materialization something else than a query.
  const std::string start = leading_words(rendering.sql, 1);
  if (test.materialized() != "test" || (start != "select " && start != "with ")) return analysis;
  const std::string column = test.details["column_name"].string_or();
  for (const sql::Problem& problem : tables.bind(rendering.sql, true).problems) {
    if (problem.severity != Severity::kError) continue;
    const std::string_view word = without_quotes(text_at(rendering.sql, problem.span));
    const bool is_documented =
        problem.code == "unknown-column" && equals_ignoring_case(word, without_quotes(column));
    analysis.diagnostics.push_back(placed(
        {.severity = is_documented ? Severity::kWarning : Severity::kError, .message = problem.message},
        is_documented ? "documented-column" : problem.code, name, scope.places.generic_test(test, word)));
    break;  // A macro repeats its arguments, and so their mistakes.
  }
  return analysis;
}

NodeAnalysis analyze_unit_test(Scope& scope, const Node& test) {
  NodeAnalysis analysis{.outcome = NodeAnalysis::Outcome::kAnalyzed};
  if (!test.parents.empty()) analysis.diagnostics = FixtureChecker(scope, test).check();
  return analysis;
}

}  // namespace plait

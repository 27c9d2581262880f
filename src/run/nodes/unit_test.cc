#include <algorithm>

#include "adapter/relation.h"
#include "base/path.h"
#include "base/secrets.h"
#include "run/nodes/job.h"
#include "run/nodes/row_diff.h"
#include "value/operations.h"

namespace plait {
namespace {

struct Input {
  const Node* node;
  Value given;

  std::string cte_identifier() const {
    return node->type == ResourceType::kSource ? cat(node->details["source_name"].str(), "__", node->name)
                                               : node->alias;
  }
};

// Even for an ephemeral model or a source in a file.
Value plain_relation(const Services& services, const Node& node) {
  return services.adapter().make_relation({node.database, node.schema, node.alias, node.config["quoting"]});
}

// Makes each input, `this` included, a CTE of its fixture.
class FixtureResolver final : public Resolver {
 public:
  FixtureResolver(const Job& job, const Node& model)
      : test_(job.node), model_(model), functions_(job.run, &job.node, job.session, std::nullopt) {
    for (const Value& given : test_.details["given"].items()) {
      const std::string input(trim(given["input"].str()));
      inputs_.push_back({input == "this" ? &model : &find_referenced(job.run.manifest, input, test_), given});
    }
  }

  Value own_relation(const Services& /*services*/, const Node& /*node*/) override {
    const Input* input = use(model_);
    return input == nullptr ? Value() : Value(ephemeral_cte_name(input->cte_identifier()));
  }

  Value relation(const Services& services, const Node& target) override {
    if (target.type == ResourceType::kFunction) return functions_.relation(services, target);
    const Input* input = use(target);
    if (input == nullptr) {
      throw Error(cat("Unit test '", test_.name, "' depends on a node named '", target.name,
                      "' which was not found among its inputs. Add it under `given`."));
    }
    return make_ephemeral_relation(
        relation_data(services.adapter().make_relation({.identifier = input->cte_identifier()})));
  }

  const std::vector<const Input*>& used() const { return used_; }

 private:
  const Input* use(const Node& node) {
    const auto found = std::ranges::find(inputs_, &node, &Input::node);
    if (found == inputs_.end()) return nullptr;
    if (std::ranges::find(used_, &*found) == used_.end()) used_.push_back(&*found);
    return &*found;
  }

  const Node& test_;
  const Node& model_;
  RunResolver functions_;
  std::vector<Input> inputs_;
  std::vector<const Input*> used_;
};

// The model's code under the test's name, as the `unit` materialization expects it.
Node make_runnable(const Node& test, const Node& model) {
  Node node = model;
  node.type = ResourceType::kUnitTest;
  node.unique_id = test.unique_id;
  node.name =
      model.details["version"].is_none() ? test.name : cat(test.name, "_v", model.details["version"].str());
  node.alias = node.name;
  node.package_name = test.package_name;
  node.original_file_path = test.original_file_path;
  node.path = join_path(parent_path(test.original_file_path), node.name + ".sql");
  node.fqn = split(test.unique_id, '.');
  node.details = Value::dict({{"database", node.database},
                              {"alias", node.alias},
                              {"tested_node_unique_id", model.unique_id},
                              {"overrides", test.details["overrides"]}});
  const Value& expect = test.details["expect"];
  const bool is_sql = expect["format"] == "sql";
  node.config =
      Value::dict({{"enabled", true},
                   {"materialized", "unit"},
                   {"tags", Value::list()},
                   {"meta", Value::dict()},
                   {"contract", Value::dict({{"enforced", false}, {"alias_types", true}})},
                   {"expected_rows", is_sql || expect["rows"].is_none() ? Value::list() : expect["rows"]},
                   {"expected_sql", is_sql ? expect["rows"] : Value()}});
  return node;
}

// Under --local no table is needed to learn columns from.
void answer_columns(Step& step, std::function<Value()> columns) {
  constexpr std::string_view kMacro = "get_columns_for_unit_tests";
  step->set(kMacro, make_function(
                        kMacro, [columns = std::move(columns)](const Args& /*args*/) { return columns(); }));
}

CompiledNode::Cte compile_fixture(const Job& job, const Input& input) {
  Node fixture = *input.node;
  fixture.original_file_path = job.node.original_file_path;
  fixture.path = fixture.name + ".sql";
  CompiledNode unused;
  Step step(job.run, fixture, job.session, unused, {.checks_dependencies = false});
  step->set("this", job.session.redirected(plain_relation(job.run.services, fixture)));
  const Value& rows = input.given["rows"];
  if (job.run.local)
    answer_columns(step, [&] { return job.run.local->fixture_columns(job.session, *input.node, rows); });
  const List arguments = {rows.is_none() ? Value::list() : rows.deep_copy(), Value()};
  const std::string sql = input.given["format"] == "sql"
                              ? step->render(rows.str(), job.node.original_file_path)
                              : step->call("get_fixture_sql", {.positional = arguments}).str();
  job.run.target.write_sql("compiled", fixture, sql);
  return make_cte(fixture.unique_id, input.cte_identifier(), sql);
}

void compile_unit_test(const Job& job, const Node& runnable, const Node& model) {
  const Phase phase(job.result, "compile");
  FixtureResolver resolver(job, model);
  Step step(
      job.run, runnable, job.session, job.compiled,
      {.resolver = &resolver, .overrides = job.node.details["overrides"], .checks_dependencies = false});
  std::string sql = step->render_code();
  std::vector<CompiledNode::Cte> ctes;
  for (const Input* input : resolver.used()) ctes.push_back(compile_fixture(job, *input));
  step.finish_compiling(std::move(sql), std::move(ctes));
}

struct Sides {
  Strings columns;
  std::vector<List> expected;
  std::vector<List> actual;
};

Sides split_sides(Rows rows) {
  for (std::string& column : rows.columns) column = to_lower(column);
  const auto marker = std::ranges::find(rows.columns, "actual_or_expected") - rows.columns.begin();
  if (marker == std::ssize(rows.columns)) {
    throw Error(ErrorKind::kRuntime,
                "The unit materialization must select a column named actual_or_expected.");
  }
  Sides sides{std::move(rows.columns)};
  sides.columns.erase(sides.columns.begin() + marker);
  for (List& row : rows.values) {
    std::vector<List>& side = row[marker] == "actual" ? sides.actual : sides.expected;
    row.erase(row.begin() + marker);
    side.push_back(std::move(row));
  }
  return sides;
}

Value select_both_sides(const Job& job, const Node& runnable) {
  Step step(job.run, runnable, job.session, job.compiled);
  step->set("this", plain_relation(job.run.services, runnable));
  if (job.run.local)
    answer_columns(step, [&] { return local::query_columns(job.session, job.compiled.code); });
  try {
    step.materialize("unit");
  } catch (Error& error) {
    std::string& message = error.diagnostic().message;
    message = cat("An error occurred during execution of unit test '", job.node.name,
                  "'. Check the columns and data types of its fixtures.\n", message);
    throw;
  }
  return step.main_result();
}

}  // namespace

void run_unit_test(const Job& job) {
  const Node& model = job.run.manifest.nodes[job.node.parents.at(0)];
  const Node runnable = make_runnable(job.node, model);
  compile_unit_test(job, runnable, model);

  const Phase phase(job.result, "execute");
  const Value stored = select_both_sides(job, runnable);
  take_response(job.result, stored);
  const Sides sides = split_sides(to_rows(get_item(stored, "table").value_or(Value())));
  const std::optional<std::string> diff = diff_rows(sides.columns, sides.expected, sides.actual);
  job.result.status = diff ? Status::kFail : Status::kPass;
  job.result.failures = diff ? 1 : 0;
  job.result.message.reset();
  if (diff) job.result.message = mask_secrets(cat("\n\nactual differs from expected:\n\n", *diff));
}

}  // namespace plait

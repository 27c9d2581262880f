// A unit test in SQLMesh's form. Its inputs need not exist, and it may check the model's CTEs.

#include <algorithm>
#include <cmath>

#include "adapter/relation.h"
#include "analysis/cte_query.h"
#include "analysis/project_analysis.h"
#include "base/secrets.h"
#include "context/sqlmesh/macro_scope.h"
#include "run/compile/times.h"
#include "run/nodes/job.h"
#include "run/nodes/row_diff.h"
#include "sqlmesh/query.h"
#include "value/json.h"
#include "value/operations.h"
#include "value/time/calendar.h"

namespace plait {
namespace {

constexpr double kRelativeTolerance = 1e-5;
constexpr double kAbsoluteTolerance = 1e-8;

bool are_close(const Value& expected, const Value& actual) {
  if (!actual.is_float() || !is_number(expected)) return expected == actual;
  return std::abs(to_float(expected) - actual.as_float()) <=
         kAbsoluteTolerance + (kRelativeTolerance * std::abs(actual.as_float()));
}

// Makes each expected row that is close enough to an actual one equal to it.
void forgive_rounding(std::vector<List>& expected, const std::vector<List>& actual) {
  std::vector<bool> taken(actual.size());
  for (List& row : expected) {
    for (size_t i = 0; i < actual.size(); ++i) {
      if (taken[i] || !std::ranges::equal(row, actual[i], are_close)) continue;
      taken[i] = true;
      row = actual[i];
      break;
    }
  }
}

class SqlmeshTest final : public Resolver {
 public:
  explicit SqlmeshTest(const Job& job)
      : job_(job),
        model_(job.run.manifest.nodes[job.node.parents.at(0)]),
        settings_(job.node.config["sqlmesh"]),
        dialect_(dialect_of(job.run.services.adapter())) {
    runnable_.type = ResourceType::kUnitTest;
    runnable_.name = runnable_.alias = job.node.name;
    runnable_.original_file_path = job.node.original_file_path;
    runnable_.path = job.node.name + ".sql";
  }

  Value relation(const Services& services, const Node& target) override {
    const std::string identifier = cat(target.schema, "__", target.alias);
    if (!fixtures_.contains(identifier)) fixtures_.set(identifier, fixture_of(target));
    return make_ephemeral_relation(
        relation_data(services.adapter().make_relation({.identifier = identifier})));
  }

  void run() {
    compile();
    const Phase phase(job_.result, "execute");
    std::string report;
    for (const Value& output : settings_["outputs"].items()) {
      const bool is_cte = output["cte"].is_string();
      const std::optional<std::string> difference = check(
          is_cte ? cte_query(job_.compiled.code, output["cte"].str(), dialect_) : job_.compiled.code, output);
      if (difference)
        append(report, "\n\n", is_cte ? cat("In the CTE ", output["cte"].str(), ", ") : "",
               "actual differs from expected:\n\n", *difference);
    }
    job_.result.status = report.empty() ? Status::kPass : Status::kFail;
    job_.result.failures = report.empty() ? 0 : 1;
    job_.result.message.reset();
    if (!report.empty()) job_.result.message = mask_secrets(report);
  }

 private:
  Value call(std::string_view macro, const List& arguments) {
    return (*helper_)->call(macro, {.positional = arguments});
  }

  void compile() {
    const Phase phase(job_.result, "compile");
    helper_.emplace(job_.run, runnable_, job_.session, unused_);
    Step step(job_.run, runnable_, job_.session, job_.compiled,
              {.resolver = this, .overrides = job_.node.details["overrides"], .checks_dependencies = false});
    const auto time = [&](std::string_view key) { return read_instant(settings_[key]); };
    const bool ends_on_a_date = settings_["end"].string_or().size() <= std::string_view("2024-01-31").size();
    set_times(*step, {time("start").value_or(0), time("end").value_or(0) + (ends_on_a_date ? kDay : 0)},
              time("execution_time").value_or(0));
    step->set("get_columns_in_relation", make_function("get_columns_in_relation", [this](const Args& args) {
                const std::string name =
                    relation_data(args.required(0, "relation")).identifier().value_or("");
                const auto fixture = std::ranges::find_if(fixtures_, [&](const Dict::Entry& entry) {
                  return ephemeral_cte_name(entry.key.str()) == name;
                });
                return call("get_column_schema_from_query", {fixture->value});
              }));
    std::string sql = step->render_code();
    if (time("execution_time")) sql = with_frozen_clock(sql, *time("execution_time"));
    std::vector<CompiledNode::Cte> ctes;
    for (const auto& [identifier, fixture] : fixtures_)
      ctes.push_back(make_cte(identifier.str(), identifier.str(), fixture.str()));
    step.finish_compiling(std::move(sql), std::move(ctes));
  }

  std::string with_frozen_clock(std::string_view sql, Instant instant) const {
    const sqlmesh::Fragment tokens = sqlmesh::generate(sql, dialect_);
    sqlmesh::Fragment out;
    for (size_t at = 0; at < tokens.size(); ++at) {
      const sqlmesh::Lexeme& token = tokens[at];
      const bool is_called = at + 2 < tokens.size() && tokens[at + 1].is("(") && tokens[at + 2].is(")");
      const bool is_date = token.is("current_date") || (is_called && token.is("today"));
      if (!is_date && !token.is("current_timestamp") && !(is_called && token.is("now"))) {
        out.push_back(token);
        continue;
      }
      const Value moment =
          sqlmesh::time_variable(is_date ? "execution_date" : "execution_dtntz", {.execution = instant});
      sqlmesh::splice(out, sqlmesh::generate(sqlmesh::to_literal(moment, dialect_), dialect_), token.before);
      at += is_called ? 2 : 0;
    }
    return sqlmesh::print(out);
  }

  // By name, with None for a type that is not known.
  Dict columns_of(const Node& table) {
    Dict types;
    if (!analysis_) {
      std::vector<NodeId> wanted = model_.parents;
      if (model_.config["sqlmesh"]["reads_itself"].truthy()) wanted.push_back(model_.id);
      analysis_ = analyze_project(job_.run.configuration, job_.run.manifest, wanted, {.may_connect = false});
    }
    for (const sql::ColumnSchema& column : analysis_->nodes[table.id].schema.columns)
      types.set(column.name, dialect_.catalog().spell(column.type));
    return types;
  }

  std::string fixture_of(const Node& table) {
    const std::span<const Value> inputs = settings_["inputs"].items();
    const auto input =
        std::ranges::find(inputs, Value(table.unique_id), [](const Value& other) { return other["node"]; });
    if (input == inputs.end() && table.id != model_.id)
      throw Error(
          cat("The unit test ", job_.node.name, " has no input for ", table.schema, '.', table.alias, '.'));
    const Value data = input == inputs.end() ? Value() : *input;
    Dict types = columns_of(table);
    for (const auto& [name, type] : data["columns"].entries()) types.set(name_among(types, name.str()), type);
    for (const Value& row : data["rows"].items()) {
      for (const auto& cell : row.entries()) {
        if (const std::string name = name_among(types, cell.key.str()); !types.contains(name))
          types.set(name, Value());
      }
    }
    if (data["query"].is_none()) return rows_sql(data["rows"].items(), types);
    const Value given = call("plait_types_of_query", {data["query"]});
    Strings items{"*"};
    for (const auto& [name, type] : types) {
      if (!given.entries().contains(name_among(given.entries(), name.str())))
        items.push_back(cat(typed({}, type), " as ", sqlmesh::quote_name(name.str(), dialect_)));
    }
    return cat("select ", join(items, ", "), " from (\n", data["query"].str(), "\n) as given");
  }

  static std::string name_among(const Dict& named, const std::string& name) {
    const auto found = std::ranges::find_if(
        named, [&](const Dict::Entry& entry) { return equals_ignoring_case(entry.key.str(), name); });
    return found == named.end() ? name : found->key.str();
  }

  std::string literal(const Value& cell) const {
    if (cell["@date"].is_string()) return cat("date '", cell["@date"].str(), '\'');
    if (cell["@timestamp"].is_string()) return cat("timestamp '", cell["@timestamp"].str(), '\'');
    if (cell.is_float()) return cat("cast('", cell.str(), "' as double precision)");
    Strings items;
    for (const Value& item : cell.items()) items.push_back(literal(item));
    for (const auto& [key, item] : cell.entries())
      items.push_back(cat(sqlmesh::quote_string(key.str(), dialect_), ": ", literal(item)));
    if (cell.is_dict()) return cat('{', join(items, ", "), '}');
    return cell.is_list() ? cat("array[", join(items, ", "), ']') : sqlmesh::to_literal(cell, dialect_);
  }

  std::string typed(const Value& cell, const Value& type) const {
    if (type.is_none()) return literal(cell);
    if (to_lower(type.str()).starts_with("json") && (cell.is_dict() || cell.is_list()))
      return cat("cast(", sqlmesh::quote_string(to_json(cell), dialect_), " as ", type.str(), ')');
    const Value& moment = cell["@date"].is_none() ? cell["@timestamp"] : cell["@date"];
    return cat("cast(", cell.is_float() ? cell.str() : literal(moment.is_none() ? cell : moment), " as ",
               type.str(), ')');
  }

  std::string rows_sql(std::span<const Value> rows, const Dict& types) const {
    if (types.empty())
      throw Error(cat("An input of ", job_.node.name, " has no rows, so it needs 'columns'."));
    const Value blank{};
    Strings tuples;
    for (const Value& row : rows.empty() ? std::span(&blank, 1) : rows) {
      Strings cells;
      for (const auto& [name, type] : types) cells.push_back(typed(row[to_lower(name.str())], type));
      tuples.push_back(cat('(', join(cells, ", "), ')'));
    }
    Strings names;
    for (const auto& entry : types) names.push_back(sqlmesh::quote_name(entry.key.str(), dialect_));
    return cat("select * from (values\n", join(tuples, ",\n"), "\n) as given (", join(names, ", "), ')',
               rows.empty() ? " where false" : "");
  }

  std::optional<std::string> check(const std::string& query, const Value& output) {
    const Dict all = call("plait_types_of_query", {query}).entries();
    const bool is_query = output["query"].is_string();
    const Value given = is_query ? call("plait_types_of_query", {output["query"]}) : Value();
    Strings named;
    for (const Value& row : is_query ? std::span(&given, 1) : output["rows"].items()) {
      for (const auto& cell : row.entries()) add_once(named, name_among(all, cell.key.str()));
    }
    for (const std::string& name : named) {
      if (!all.contains(name))
        throw Error(ErrorKind::kRuntime,
                    cat("The test expects a column '", name, "', which the query does not give."));
    }
    Dict types;
    Strings items;
    Strings expected_items;
    for (const auto& [name, type] : all) {
      if (output["partial"].truthy() && !named.empty() && !includes(named, name.str())) continue;
      // A fraction must not be rounded into agreement.
      const bool has_fraction = std::ranges::any_of(
          output["rows"].items(),
          [&, &name = name](const Value& row) { return row[to_lower(name.str())].is_float(); });
      const bool widens = has_fraction && sql::parse_type(type.str(), dialect_).is_number();
      types.put(name, widens ? Value("double precision") : type);
      const std::string column = sqlmesh::quote_name(name.str(), dialect_);
      items.push_back(widens ? cat("cast(", column, " as double precision) as ", column) : column);
      expected_items.push_back(
          cat("cast(", includes(named, name.str()) ? column : "null", " as ", type.str(), ')'));
    }
    const auto fetch = [&](const std::string& sql) {
      return to_rows(job_.session.execute(sql, {.fetch = true}).table);
    };
    const Rows actual = fetch(cat("select ", join(items, ", "), " from (\n", query, "\n) as actual"));
    Rows expected = fetch(is_query ? cat("select ", join(expected_items, ", "), " from (\n",
                                         output["query"].str(), "\n) as expected")
                                   : rows_sql(output["rows"].items(), types));
    forgive_rounding(expected.values, actual.values);
    std::optional<std::string> difference = diff_rows(actual.columns, expected.values, actual.values);
    const bool is_ordered = sqlmesh::Query(sqlmesh::generate(query, dialect_), dialect_).is_ordered();
    if (!difference && is_ordered && expected.values != actual.values)
      return "The rows are the same, but not in the order of the query's ORDER BY.";
    return difference;
  }

  const Job& job_;
  const Node& model_;
  const Value& settings_;
  const sql::Dialect& dialect_;
  Node runnable_ = model_;
  CompiledNode unused_;
  std::optional<Step> helper_;
  std::optional<ProjectAnalysis> analysis_;
  Dict fixtures_;
};

}  // namespace

void run_sqlmesh_test(const Job& job) { SqlmeshTest(job).run(); }

}  // namespace plait

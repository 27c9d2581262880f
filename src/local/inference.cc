#include "local/inference.h"

#include "adapter/table.h"
#include "analysis/nodes/analyze_node.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "engine/duckdb/database.h"
#include "local/store/types.h"
#include "local/store/words.h"

namespace plait::local {
namespace {

// A query that reads no table, as a date spine's does, needs no warehouse.
std::function<Executed(std::string_view)> constant_queries(const sql::Dialect& dialect) {
  return [&dialect, database = std::shared_ptr<DuckDatabase>()](std::string_view query) mutable {
    const sql::Translation translation = sql::translate(query, {dialect, duckdb_dialect()});
    if (translation.statements.size() != 1 || !sql::analyze(query, dialect).tables.empty())
      refuse_warehouse_question("the query");
    if (!database) {
      database = std::make_shared<DuckDatabase>(
          ":memory:", Value::dict({{"autoinstall_known_extensions", false}}).entries());
      database->connect()->execute(
          {.sql = "set global TimeZone = 'UTC'; set enable_external_access = false"});
    }
    ResultSet result = database->connect()->execute({.sql = translation.statements[0].sql, .fetch = true});
    Strings names;
    for (ResultColumn& column : result.columns) names.push_back(std::move(column.name));
    return Executed{{.message = "OK"}, make_table(std::move(names), std::move(result.rows))};
  };
}

}  // namespace

std::unique_ptr<Scope> infer_schemas(const Configuration& configuration, const Manifest& manifest,
                                     const std::vector<NodeId>& wanted, const SourceColumns& local_columns) {
  auto scope =
      std::make_unique<Scope>(configuration, manifest, wanted, AnalysisOptions{.may_connect = false});
  scope->reader.answer_with(constant_queries(scope->dialect));
  scope->sources.load(scope->order.sources);
  for (const std::vector<NodeId>& wave : scope->order.waves) {
    parallel_for(wave.size(), [&](size_t i) {
      throw_if_interrupted();
      scope->nodes[wave[i]] = analyze_node(*scope, manifest.nodes[wave[i]]);
    });
    for (const NodeId id : wave) {
      NodeAnalysis& analysis = scope->nodes[id];
      if (manifest.nodes[id].type != ResourceType::kSource) continue;
      analysis.schema = local_columns(manifest.nodes[id], analysis.schema).value_or(analysis.schema);
      analysis.origins.resize(analysis.schema.columns.size());
    }
  }
  return scope;
}

}  // namespace plait::local

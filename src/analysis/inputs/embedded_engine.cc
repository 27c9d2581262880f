#include "analysis/inputs/embedded_engine.h"

#include "adapter/adapter.h"
#include "context/graph.h"
#include "sql/emit/translate.h"

namespace plait {

Executed EmbeddedEngine::query(std::string_view sql) {
  const GraphLockPause pause;
  const std::lock_guard lock(mutex_);
  if (const auto found = answered_.find(sql); found != answered_.end()) return found->second;
  const sql::Analysis analysis = sql::analyze(sql, dialect_);
  const sql::Translation translation = analysis.tables.empty()
                                           ? sql::translate(sql, {dialect_, *sql::find_dialect("duckdb")})
                                           : sql::Translation();
  if (translation.statements.size() != 1 || !translation.statements.front().is_query) {
    throw Error(ErrorKind::kRuntime, "Only the warehouse can answer this.");
  }
  if (!session_) {
    const Value options =
        Value::dict({{"enable_external_access", false}, {"autoinstall_known_extensions", false}});
    adapter_ = make_adapter(
        {"duckdb", Value::dict({{"type", "duckdb"}, {"path", ":memory:"}, {"config_options", options}})});
    session_ = std::make_unique<Session>(*adapter_, "analysis");
  }
  session_->execute("set timezone = 'UTC'");
  return answered_.emplace(sql, session_->execute(translation.statements.front().sql, {.fetch = true}))
      .first->second;
}

}  // namespace plait

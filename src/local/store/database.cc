#include "local/store/database.h"

#include "base/path.h"
#include "engine/sql_text.h"
#include "local/store/information_schema.h"
#include "local/store/translating.h"

namespace plait::local {
namespace {

// Views hold this name, so the file keeps it.
constexpr std::string_view kCatalog = "plait_local";

}  // namespace

std::string table_key(const Strings& name) { return to_lower(join(name, "\n")); }

std::string schema_place(const Strings& name) {
  return cat(kCatalog, '.', quote_identifier(cat(name[0], '.', name[1])));
}

std::string place_of(const Table& table) {
  const std::string own = quote_identifier(table.name[2]);
  return table.is_temporary ? own : cat(schema_place(table.name), '.', own);
}

Database::Database(const std::string& folder, const sql::Dialect& dialect, SearchPath search_path,
                   LeftOut left_out)
    : dialect_(dialect),
      search_path_(std::move(search_path)),
      left_out_(std::move(left_out)),
      file_(join_path(folder, cat(kCatalog, ".duckdb"))) {
  const std::unique_ptr<Connection> connection = file_.connect();
  connection->execute({.sql = "set global TimeZone = 'UTC'"});
  // Now, because two transactions that made them at once would conflict.
  connection->execute({.sql = information_schema_sql(search_path_.database, "")});
  for (const List& row : connection->execute({.sql = described_tables_sql(), .fetch = true}).rows) {
    Table table = read_table(row[0].str(), dialect);
    if (!table.function.empty()) has_functions_ = true;
    std::string key = table_key(table.name);
    if (!key.empty()) tables_.emplace(std::move(key), seal(std::move(table)));
  }
}

std::unique_ptr<LocalConnection> Database::connect() {
  return std::make_unique<TranslatingConnection>(*this, file_.connect());
}

TableRef Database::find(const std::string& key) const {
  const std::lock_guard lock(mutex_);
  const auto found = tables_.find(key);
  return found != tables_.end() ? found->second : nullptr;
}

TableChanges Database::with_prefix(const std::string& prefix) const {
  const std::lock_guard lock(mutex_);
  TableChanges found;
  for (auto at = tables_.lower_bound(prefix); at != tables_.end() && at->first.starts_with(prefix); ++at)
    found.insert(*at);
  return found;
}

bool Database::note_function(const Strings& name) {
  const std::lock_guard lock(mutex_);
  has_functions_ = true;
  return defined_functions_.insert(table_key(name)).second;
}

void Database::apply(const TableChanges& committed) {
  const std::lock_guard lock(mutex_);
  for (const auto& [key, table] : committed) {
    if (table) {
      tables_[key] = table;
    } else {
      tables_.erase(key);
    }
  }
}

}  // namespace plait::local

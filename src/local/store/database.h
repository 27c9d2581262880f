#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "engine/duckdb/database.h"
#include "local/store/connection.h"

namespace plait::local {

// What a name that leaves out its first parts means.
struct SearchPath {
  std::string database;
  Strings schemas;
};

// By table_key. Null stands for a dropped table.
using TableChanges = std::map<std::string, TableRef>;

std::string table_key(const Strings& name);

// One DuckDB file that stands in for a whole warehouse, whose schema `b` of database `a` is the schema "a.b".
// For any thread.
class Database {
 public:
  Database(const std::string& folder, const sql::Dialect& dialect, SearchPath search_path, LeftOut left_out);

  std::unique_ptr<LocalConnection> connect();

  // The rest is for its connections.
  const sql::Dialect& dialect() const { return dialect_; }
  const SearchPath& search_path() const { return search_path_; }
  void report_left_out(std::string_view statement) const { left_out_(statement); }

  TableRef find(const std::string& key) const;
  TableChanges with_prefix(const std::string& prefix) const;
  bool has_functions() const { return has_functions_; }
  bool note_function(const Strings& name);  // Whether this command has not defined it before.
  bool ignores_quoted_case() const { return ignores_quoted_case_; }
  void ignore_quoted_case(bool ignores) { ignores_quoted_case_ = ignores; }
  void apply(const TableChanges& committed);

 private:
  const sql::Dialect& dialect_;
  SearchPath search_path_;
  LeftOut left_out_;
  DuckDatabase file_;
  mutable std::mutex mutex_;
  TableChanges tables_;
  StringSet defined_functions_;
  std::atomic<bool> has_functions_ = false;
  std::atomic<bool> ignores_quoted_case_ = false;
};

// DuckDB's names.
std::string schema_place(const Strings& name);
std::string place_of(const Table& table);

}  // namespace plait::local

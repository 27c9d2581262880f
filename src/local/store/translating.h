#pragma once

#include "local/store/database.h"
#include "local/store/words.h"

namespace plait::local {

// Runs a warehouse's SQL on the local database. The translator writes what computes values; this class
// keeps track of which tables there are.
class TranslatingConnection final : public LocalConnection {
 public:
  TranslatingConnection(Database& database, std::unique_ptr<Connection> engine);

  ResultSet execute(const Query& query) override;
  void load(std::string_view table, const Strings& columns, TextRows& rows) override;
  std::string bind(std::string_view sql, const Value& bindings) const override;
  TableRef find(const Strings& name) override;
  Columns describe(std::string_view query) override;
  void replace(Table table, std::string_view query) override;

  TableRef find_written(std::string_view name) { return find(Words(name, dialect_).path()); }
  std::vector<TableRef> tables_in(const Strings& schema) const;
  Strings schemas_in(const std::string& database);
  Strings full_name(Strings name, size_t parts) const;

 private:
  struct Translated {
    sql::TranslatedStatement statement;
    std::vector<TableRef> read;
  };

  // translating.cc
  std::optional<ResultSet> run(std::string_view statement, const Query& query);
  bool change_session(Words& words);
  void end_transaction(bool commits);
  void atomically(const std::function<void()>& work);
  TableRef find_exact(const Strings& name, bool is_temporary) const;
  TableRef find_information(const Strings& name);
  TableRef require(const Strings& name);
  void require_current(const Table& view, StringSet& checked) const;
  // `created` is the table that the statement makes, if any. Its name there is kCreatedName.
  Translated translate(std::string_view statement, const Table* created = nullptr);
  void restore_loose_types(std::string_view statement, Translated& translated);
  void note(Table table);
  void forget(const Table& table);

  // definitions.cc. Those that give a bool give false for a statement that is not run.
  bool create(Words& words);
  bool create_function(Words& words, Table entry, bool replaces);
  void create_table(Words& words, Table table);
  void create_from_query(Table table, std::string_view column_list, std::string_view query);
  void create_empty(Table table, std::string_view definitions);
  std::string define_column(Words& words, Table& table);
  std::string define_constraint(Words& words);
  bool drop(Words& words);
  void drop_table(const Table& table);
  void truncate(Words& words);

  // alterations.cc
  bool alter(Words& words);
  bool alter_table(Words& action, Table table);
  bool alter_column(Words& action, Table table);
  bool widen_decimals(Words& statement, const std::vector<TableRef>& read);
  void rename(const Table& table, Strings name);

  static constexpr std::string_view kFunctionMark =
      "()";  // After a function's name, to tell it from a table.
  static constexpr std::string_view kCreatedName = "plait_created";

  Database& database_;
  const sql::Dialect& dialect_;
  SearchPath search_path_;
  std::optional<int64_t> created_rows_;  // Of the statement that is running.
  TableChanges uncommitted_;
  TableChanges temporary_;
  TableChanges temporary_at_commit_;
};

// The table's name in the warehouse's SQL.
std::string written_name(const Table& table, const sql::Dialect& dialect);

}  // namespace plait::local

#pragma once

#include "adapter/session.h"
#include "local/store/table.h"

namespace plait::local {

// A CSV, Parquet or JSON file that holds a source's rows.
class SourceFile {
 public:
  using Ask = std::function<std::vector<List>(const std::string& duckdb_query)>;

  // `known` has the columns that the source is known to have. Throws where the file cannot be read.
  SourceFile(std::string path, std::string shown_path, Table known, const sql::Dialect& dialect,
             const Ask& ask);

  const Table& table() const { return table_; }
  const Strings& absent_columns() const { return absent_; }  // Known, but not in the file.

  void load(Session& session, const Value& relation) const;

 private:
  void read_csv();
  void read_with_duckdb(const Ask& ask);
  sql::TranslatedColumn& column_for(const std::string& header);
  void arrange(size_t known_columns);

  std::string path_;
  std::string shown_path_;
  const sql::Dialect& dialect_;
  Table table_;
  Strings present_;  // The file's columns, in its order.
  Strings absent_;
  Value csv_;
  std::string reader_;             // For the other formats, DuckDB's table function,
  StringMap<std::string> values_;  // and each column's expression.
};

void make_empty(Session& session, const Table& table);

}  // namespace plait::local

#pragma once

#include "analysis/inputs/warehouse_reader.h"

namespace plait {

class Connection;
class DuckDatabase;

// Sources' columns, as a Parquet file without rows for each: target/db/DATABASE/SCHEMA/TABLE.parquet.
class SchemaCache {
 public:
  static std::string folder_in(std::string_view target_path);
  static Strings list(std::string_view target_path);  // Relative to the folder.

  SchemaCache(std::string_view target_path, const sql::Dialect& dialect);
  ~SchemaCache();

  std::optional<DescribedTable> find(const Node& source) const;
  void store(const Node& source, const DescribedTable& table);

 private:
  std::string path_of(const Node& source) const;
  void write(const Node& source, const DescribedTable& table, bool with_types);

  std::string folder_;
  const sql::Dialect& dialect_;
  std::unique_ptr<DuckDatabase> database_;
  std::unique_ptr<Connection> connection_;
};

// The file of source schemas that a team commits, in the project's folder.
inline constexpr std::string_view kExportedSchemas = "source_schemas.yml";

// By unique id. Empty without the file, or where it was made for another kind of warehouse.
StringMap<DescribedTable> read_exported_schemas(const std::string& project_root, const sql::Dialect& dialect);
void write_exported_schemas(const std::string& project_root, const sql::Dialect& dialect,
                            const std::map<std::string, DescribedTable>& tables);

}  // namespace plait

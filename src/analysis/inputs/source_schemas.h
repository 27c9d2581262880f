#pragma once

#include "analysis/inputs/schema_files.h"
#include "analysis/nodes/property_places.h"

namespace plait {

// What is known of the tables that the project does not build. The first of these to know a source
// decides: the cache, the exported file, the warehouse, its YAML.
class SourceSchemas {
 public:
  struct Source {
    std::optional<DescribedTable> table;
    bool was_fetched = false;  // The warehouse has been asked, whatever came of it.
    bool is_absent = false;    // It answered, and has no such table.
    std::string failure;
  };

  SourceSchemas(Services& services, const sql::Dialect& dialect, WarehouseReader& reader);

  void load(const std::vector<NodeId>& sources);
  // Asks the warehouse about those of the nodes that are sources, unless it has been. Returns whether that
  // changed anything.
  bool refresh(const std::vector<NodeId>& nodes);

  const Source& operator[](NodeId source) const;  // For any thread, between loads.
  NodeAnalysis analyze(const Node& source) const;
  void add_warnings(PropertyPlaces& places, std::vector<NodeAnalysis>& nodes) const;

 private:
  bool fetch_schema(const Node& member);
  bool fetch_external(const Node& source, const std::string& location);
  bool settle(const Node& source, const DescribedTable* table);
  std::string external_location(const Node& source) const;

  Services& services_;
  const sql::Dialect& dialect_;
  WarehouseReader& reader_;
  SchemaCache cache_;
  std::map<NodeId, Source> sources_;
};

// The table of that name, or else one whose name differs in case; or null.
const DescribedTable* find_described(const std::vector<DescribedTable>& tables, std::string_view name);

sql::TableSchema schema_of(const DescribedTable& table, const sql::Dialect& dialect);

}  // namespace plait

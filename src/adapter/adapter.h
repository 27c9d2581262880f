#pragma once

#include <memory>

#include "value/object.h"

namespace plait {

// Where a relation is, and which of its parts are quoted.
struct RelationName {
  std::optional<std::string> database;
  std::optional<std::string> schema;
  std::optional<std::string> identifier;
  Value quoting;  // A dict with any of database, schema and identifier, over the project's; or None.
};

// How one warehouse behaves in dbt. One per command, shared by all threads; it connects only when a
// Session first needs the warehouse.
class Adapter {
 public:
  virtual ~Adapter() = default;

  virtual std::string_view type() const = 0;  // "duckdb"
  // The profile's entry as templates see it in `target`: defaults filled in, no secrets.
  // The caller adds name, target_name, profile_name and threads.
  virtual Value target() const = 0;
  virtual const std::string& default_database() const = 0;
  virtual const std::string& default_schema() const = 0;

  virtual Value make_relation(const RelationName& name) const = 0;
  virtual std::string render_relation(const RelationName& name) const = 0;
};

struct AdapterSettings {
  std::string type;
  Value output;   // The target's rendered entry in profiles.yml.
  Value quoting;  // `quoting:` of dbt_project.yml, or None.
  std::string project_root;
  int threads = 1;
};

// Checks the profile's keys and registers its secrets. A type that plait lacks is refused by name.
std::unique_ptr<Adapter> make_adapter(const AdapterSettings& settings);

}  // namespace plait

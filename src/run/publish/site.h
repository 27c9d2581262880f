#pragma once

#include "state/store/store.h"

namespace plait {

// A target's database and what `apply` knows of it. For one thread at a time.
class Site {
 public:
  enum class Access : uint8_t {
    kReading,  // Changes nothing, and waits for nobody.
    kWriting,  // Holds the lease.
  };

  // With kReading the state has been through adopt(). A writer calls that once others can change no more.
  Site(Services& services, Access access);

  // Brings the state, in memory, into line with the database: what something other than `apply` has built
  // or rewritten under a name of the project becomes production's version, and what is gone is forgotten.
  void adopt();
  // PostgreSQL then counts their writes, and its signs can be trusted.
  void end_idle_sessions() const;
  // Spares the next adopt() reading the tables, unless the DuckDB file is written to again.
  void remember_stamps();

  // Of a node that has a relation or is a source; any other has its unique id for a key.
  Place place_of(const Node& node) const;
  // What can follow FROM to give the version's rows.
  std::string rows_of(const NodeVersion& version) const;
  Place table_of(const NodeVersion& table) const;

  Services& services;
  Session session;
  const std::unique_ptr<Storage> storage;
  Store store;
  State state;
  Listing listing;  // Of production's schemas and the environments', as adopt() found them.
};

// Makes `copy` a table in its home: like `root`, with `rows`. Its foreign keys wait until it goes live.
void copy_rows(const Site& site, const Storage& storage, const NodeVersion& root, std::string_view rows,
               NodeVersion& copy);

bool owns_relation(const Node& node);
// Whether building the node may keep rows that its table has.
bool accumulates(const Node& node);

std::string schema_in(std::string_view environment, std::string_view schema);
std::string describe_environment(std::string_view environment);  // "production", "the environment 'dev'"
void require_environment_name(std::string_view name);

}  // namespace plait

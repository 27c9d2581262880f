#pragma once

#include <memory>

#include "adapter/session.h"
#include "state/store/state.h"

namespace plait {

struct Listed {
  Place place;
  std::string kind;   // "table", "view" or "materialized view"
  std::string shape;  // A table's columns, or a view's query, where listing them costs nothing.
  int64_t cells = 0;  // Likewise, and roughly.
};
using Listing = std::map<std::string, Listed>;  // By the key of the place.

// What the engine can tell of a relation without reading its rows. Every write gives it another text, and
// so may a mere reorganisation.
struct WriteSign {
  std::string text;         // Empty where there is none.
  bool is_current = false;  // Otherwise a write of the last seconds may not show in it yet.
};

struct Stamp {
  std::string text;  // The same while nothing writes to the relation, and when it is moved.
  std::string sign;  // As it was before the rows were read.
};

// A view that must make way when what it reads is replaced.
struct Dependent {
  Place place;
  std::string removal;
  std::string creation;  // With its owner, grants and comments.
};

struct ForeignKey {
  Place table;
  std::string removal;
  std::string creation;
};

// A relation that is, for now, in another schema.
struct Displaced {
  Place place;
  std::string location;
  bool poses_as_table = false;
};

struct Move {
  Place from;
  std::string to;  // A schema.
};

// A database's relations, as publishing needs them. Here a Place may be in any schema. Statements reach the
// engine as they are, whatever the session redirects.
class Storage {
 public:
  explicit Storage(Session& session) : session_(session) {}
  virtual ~Storage() = default;

  Session& session() const { return session_; }
  Place place(std::string schema, std::string name) const;
  virtual std::string sql(std::string_view schema, std::string_view name) const = 0;
  std::string sql(const Place& place) const { return sql(place.schema, place.name); }
  virtual std::string schema_sql(std::string_view schema) const = 0;

  void run(const Strings& statements) const;  // In one round trip.
  std::vector<List> query(std::string_view sql) const;
  Strings columns_of(std::string_view rows) const;  // Of anything that can follow FROM.
  void transact(const std::function<void()>& work) const;

  virtual Listing list(const Strings& schemas) const = 0;
  virtual bool has_schema(std::string_view schema) const = 0;
  virtual bool has_table(const Place& table) const = 0;
  virtual StringMap<WriteSign> write_signs(const std::vector<const Listed*>& relations) const = 0;  // By key.
  // By key. A relation is not read if it has the sign of the live version in `state`.
  StringMap<Stamp> stamps(const std::vector<const Listed*>& relations, const State& state) const;
  // By key: the statements that make each view again, with its grants and comments.
  virtual StringMap<std::string> view_definitions(const std::vector<Place>& views) const = 0;

  // A query for information_schema's `tables` or `columns`, with each stand-in under its published name and
  // without the hidden schemas.
  std::string catalog_with(std::string_view view, const std::vector<Displaced>& stand_ins) const;

  // Makes `to` like the table `model` and fills it from `rows`, which can follow FROM. Foreign keys are left
  // out.
  virtual void copy(const Place& model, std::string_view rows, const Place& to) const = 0;
  // The statement for an empty table with the columns and defaults of `model`.
  virtual std::string empty_like(const Place& model, const Place& to) const = 0;
  // Whether moving a table leaves it where it was, too.
  virtual bool moves_by_copying() const = 0;
  virtual void move(const std::vector<Move>& moves) const = 0;

  // The views among `relations` and all that are bound to any of them, each after those that it reads.
  virtual std::vector<Dependent> dependents(const std::vector<Place>& relations) const = 0;
  // What may need the relation: views, and tables with a foreign key.
  virtual std::vector<Place> readers(const Place& relation) const = 0;
  // Those that lead to or from any of the tables.
  virtual std::vector<ForeignKey> foreign_keys(const std::vector<Place>& /*tables*/) const { return {}; }
  // Keeps others from writing to them until the transaction ends. False where nobody else can.
  virtual bool lock(const std::vector<Place>& /*tables*/) const { return false; }
  // The statement that keeps others from reading them until then.
  virtual std::string shut_out_readers(const std::vector<Place>& /*relations*/) const { return {}; }
  // The statement that gives a table what one created in its schema would have been granted.
  virtual std::string default_grants(const Place& /*table*/) const { return {}; }
  // The statements that give a relation of this name the grants that it has now, and no others.
  virtual std::string present_grants(const Place& /*relation*/) const { return {}; }
  // `creation`, failing with the view's name or, if `optional`, not at all where the engine allows that.
  virtual std::string guarded(const std::string& creation, const Place& /*view*/, bool /*optional*/) const {
    return creation;
  }

  // A condition under which NULL equals NULL if `null_type` is not empty.
  virtual std::string same_key(std::string_view left, std::string_view right,
                               std::string_view null_type) const = 0;
  virtual std::string row_text(std::string_view alias) const = 0;  // Equal exactly for equal rows.
  virtual std::string row_address(std::string_view alias) const = 0;
  virtual std::string fields_of(std::string_view row) const = 0;  // Of a whole row that is one value.
  virtual std::string analyze(std::string_view /*table*/) const { return {}; }
  virtual std::string_view type_of_function() const = 0;

 protected:
  virtual StringMap<std::string> shapes(const std::vector<const Listed*>& relations) const;  // By key.
  virtual std::string_view rows_stamp() const = 0;  // An aggregate of a table that gives one text.
  // `select ... from rows`: all of the row `listed`, but for the columns that are given other values.
  virtual std::string select_replacing(const std::vector<std::pair<std::string, std::string>>& columns,
                                       std::string_view rows) const = 0;
  static std::string text_list(const Strings& texts);

 private:
  Session& session_;
};

// Refuses an engine that `apply` does not know.
std::unique_ptr<Storage> make_storage(Session& session);
std::unique_ptr<Storage> make_duckdb_storage(Session& session);
std::unique_ptr<Storage> make_postgres_storage(Session& session);

}  // namespace plait

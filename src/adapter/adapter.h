#pragma once

#include <memory>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/object.h"

namespace plait {

class Session;
class Warehouse;

// Where a relation is, and which of its parts are quoted.
struct RelationName {
  std::optional<std::string> database;
  std::optional<std::string> schema;
  std::optional<std::string> identifier;
  Value quoting;  // A dict with any of database, schema and identifier, over the project's; or None.
};

struct StatementReport {
  std::string_view session;  // Its name: a node's unique id, or "master".
  std::string_view sql;      // Secrets are masked.
  std::string_view outcome;  // "OK", "SELECT 5", or the error's message.
  bool failed = false;
  double seconds = 0;
};

struct CacheReport {
  std::string_view database;
  std::string_view schema;
  size_t relations = 0;
  double seconds = 0;
};

struct PythonJob {
  std::string_view name;
  std::string_view code;  // Defines model(), dbtObj and materialize().
  std::string_view path;  // Of the file that the code starts with, line for line.
};

struct PythonFailure {
  std::string traceback;
  std::optional<int64_t> line;
};

// Called from many threads.
class AdapterListener {
 public:
  virtual ~AdapterListener() = default;

  virtual void statement_ended(const StatementReport& /*report*/) {}
  virtual void schema_cached(const CacheReport& /*report*/) {}
  // For the terminal: "Waiting for ...", a table's print_table().
  virtual void inform(std::string_view /*text*/) {}
  virtual void warn(Diagnostic /*warning*/) {}
};

struct NamePair {
  std::string_view from;
  std::string_view to;
};

// What a warehouse changes about how a project is read. Instances are static.
struct ProjectRules {
  std::string_view parent_type;  // Its macros serve where this type has none of its own.
  // Other spellings of keys in profiles, configs, `quoting` and sources.
  std::span<const NamePair> key_aliases;
  std::span<const std::string_view> merged_configs;  // Mappings that layers add to, as they do to `meta`.
  std::string_view now_sql = "now()";
  bool has_javascript_functions = false;

  // Shares what needs no change. Throws if a mapping has a key under two of its names.
  Value without_aliases(const Value& settings, bool at_every_depth = false) const;
};

// How one warehouse behaves in dbt. One per command, shared by all threads; it connects only when a
// Session first needs the warehouse. Destroying it closes the connections and the database.
class Adapter {
 public:
  virtual ~Adapter() = default;

  virtual std::string_view type() const = 0;  // "duckdb"
  Strings type_names() const;                 // In the order of dispatch: "redshift", "postgres".
  virtual const ProjectRules& project_rules() const = 0;
  // The profile's entry as templates see it in `target`: defaults filled in, no secrets.
  // The caller adds name, target_name, profile_name and threads.
  virtual Value target() const = 0;
  virtual const std::string& default_database() const = 0;  // Empty where there are no databases.
  virtual const std::string& default_schema() const = 0;
  virtual bool ignores_identifier_case() const = 0;  // Even in quotes.

  virtual std::string quote(std::string_view identifier) const = 0;
  // Dicts of database, schema and identifier: the warehouse's own choices, and the project's over those.
  virtual Value default_quoting() const = 0;
  virtual Value quoting() const = 0;
  virtual Value make_relation(const RelationName& name) const = 0;  // Holds a Relation.
  virtual std::string render_relation(const RelationName& name) const = 0;
  // `source` is the source table's dict in the manifest. Honours `external_location`.
  virtual Value make_source_relation(const RelationName& name, const Value& source) const = 0;
  virtual Value api() const = 0;  // `api`, with Relation and Column.

  // Throws where plait knows the warehouse's SQL and macros, but cannot connect to it.
  virtual void require_connection() const {}
  // The listener must outlive every Session.
  virtual void set_listener(AdapterListener* listener) = 0;
  // `flags:` of dbt_project.yml, for adapter.behavior.
  virtual void set_behavior_flags(const Value& flags) = 0;
  // Stops the statements that are running. From any thread, but not from a signal handler.
  virtual void cancel_all() = 0;

  // Before the first statement of a command that will call run_python().
  virtual void expect_python_models() {}
  virtual std::optional<PythonFailure> run_python(Session& /*session*/, const PythonJob& /*job*/) {
    throw Error(ErrorKind::kRuntime, "Python models run on DuckDB only.");
  }

  virtual Warehouse& warehouse() = 0;  // For this layer's own use.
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

// Whether a profile of this type serves without its credentials. Then a key that cannot be rendered may be
// given as unset_setting(), which throws `cause` if anything uses it.
bool loads_without_credentials(std::string_view type);
Value unset_setting(const Error& cause);

}  // namespace plait

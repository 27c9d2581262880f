#pragma once

#include <map>
#include <set>

#include "base/clock.h"
#include "base/text.h"
#include "value/value.h"

// What `apply` knows of a target. docs/state.md has the stored form, which every later release must open.
namespace plait {

// A relation under its production name, spelt as the engine stores it. A test's has only a key.
struct Place {
  std::string schema;
  std::string name;
  std::string key;  // Equal for two places exactly when the engine takes them for one.

  bool operator==(const Place&) const = default;
};

enum class Form : uint8_t {
  kNone,  // A test that passed, or a materialization that leaves no relation.
  kTable,
  kPatch,  // The rows of another version, with some replaced.
  kView,   // Materialized or not. Like a routine, it is kept as its definition.
  kRoutine,
};

// Three small tables in `schema`: some keys, and the rows that had them before and after a load.
// Without a key there are only the rows that were appended.
struct RowPatch {
  std::string base;  // The id of the version that it applies to.
  std::string schema;
  std::string tag;
  Strings key;            // Columns, as SQL.
  Strings null_types;     // By column: its type where one of the keys has NULL there, and else empty.
  bool reversed = false;  // The base has the rows of after the load.

  std::string keys() const { return "plait_keys_" + tag; }
  std::string before() const { return "plait_before_" + tag; }
  std::string after() const { return "plait_after_" + tag; }
  bool operator==(const RowPatch&) const = default;
};

// One build of a node.
struct NodeVersion {
  std::string id;
  std::string node;  // Its unique id.
  Place place;
  Form form = Form::kNone;
  Value record;        // Of change detection. None for what plait did not build.
  Value ledger;        // Of the intervals that it holds, or None.
  std::string origin;  // The version whose rows it went on from.

  bool adopted = false;      // Something other than `apply` made it.
  bool accumulates = false;  // A rebuild might not bring its rows back.
  bool live = false;         // It is what production has under the name.
  bool was_live = false;
  bool at_home = false;  // Its table is in `home`. On DuckDB a live one may be there too.
  bool lost = false;     // Something other than `apply` overwrote its rows.

  std::string home;        // A hidden schema.
  RowPatch patch;          // Of kPatch.
  std::string definition;  // Of a view or routine: statements under production's names.
  Strings finishing;       // Statements that are owed when it next goes live, under production's names.
  std::string stamp;       // Of the live relation, as it was published.
  std::string sign;        // While the relation has this WriteSign, it has that stamp.
  std::string presented;   // Record::presentation() of the grants and comments that it carries.

  bool has_rows() const { return form == Form::kTable || form == Form::kPatch; }
  bool operator==(const NodeVersion&) const = default;
};

struct Publication {
  int64_t number = 0;
  Instant time = 0;
  std::map<std::string, std::string> entries;  // A version's id, by the key of its place.

  bool operator==(const Publication&) const = default;
};

// A view that plait has made in an environment's schemas.
struct EnvironmentView {
  Place place;
  std::string digest;  // Of its definition.

  bool operator==(const EnvironmentView&) const = default;
};

struct Environment {
  std::vector<Publication> history;  // The current one is last.
  std::set<std::string> spare;  // Versions that failed a test or were rolled back, kept for the next apply.
  std::map<std::string, EnvironmentView> views;

  bool operator==(const Environment&) const = default;
};

constexpr std::string_view kProduction;  // The name of the environment that has the target's real names.

struct State {
  std::map<std::string, NodeVersion, std::less<>> versions;
  std::map<std::string, Environment, std::less<>> environments;
  std::set<std::string> schemas;  // The hidden ones, each noted before it is made.

  const Publication& publication(std::string_view environment) const;  // An empty one if it has none.
  const NodeVersion* current(std::string_view environment, const std::string& key) const;
  // The table that a patch's chain starts from; any other version is its own.
  const NodeVersion& root_of(const NodeVersion& version) const;
  size_t depth_of(const NodeVersion& version) const;

  // Forgets all but `earlier` publications before each current one, and the versions that nothing needs.
  void prune(size_t earlier);

  bool operator==(const State&) const = default;
};

// Bodies in JSON, by kind and name.
using StateRows = std::map<std::pair<std::string, std::string>, std::string>;

StateRows to_rows(const State& state);
State from_rows(const StateRows& rows);  // Throws for a format that a later release wrote.

}  // namespace plait

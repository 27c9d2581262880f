#pragma once

#include <memory>
#include <span>

#include "context/node_context.h"
#include "state/change/record.h"

// Whether a node must be built, or a version that exists will do. docs/changes.md has the rules.
namespace plait {

class Walk;

enum class Cause : uint8_t {
  kUnchanged,
  kNew,
  kForced,
  kCode,
  kConfig,
  kParent,
  kSource,
  kVolatile,
  kUnknown,  // Something that it reads or does cannot be shown to be as it was.
};

std::string_view cause_name(Cause cause);  // "unchanged", "code"

struct ColumnChanges {
  Strings added;
  Strings removed;
  Strings changed;
  bool rows = false;    // Its set of rows may differ, and so every column.
  bool others = false;  // Columns whose names plait does not know may differ.
};

struct Question {
  const Node& node;  // A model, seed, snapshot, function, data test or unit test.
  Session& session;  // Only read from.
  // What ref() and source() mean now, so that introspection sees the chosen versions. `this` should be the
  // table that an incremental model or snapshot would add to. Null for the published names.
  Resolver* resolver = nullptr;
  // The versions that the caller is able to use, the environment's current one first (an empty record if it
  // has none). For a test, those that passed.
  std::span<const Record> candidates;
  // If not empty, it is built whatever has changed, and this is the reason: "3 intervals are due".
  std::string forced;
  // Its compiled code, ephemeral parents included. Without it, it is rendered.
  std::optional<std::string_view> sql;
  // Turns the names of hidden schemas and of environments, in rendered text, into the published ones.
  std::function<std::string(std::string)> as_published;
};

struct Decision {
  std::optional<size_t> reuse;  // In Question::candidates. Without it, build the node or run the test.
  Cause cause = Cause::kNew;
  std::string reason;  // "reads orders.amount, which changed"
  Record record;       // To keep with the version, whether that is reused or built.
  // If not empty, `record` supposes that the new table has the rows of the first candidate, in all but the
  // columns that are listed below. Should it not, keep this record instead, and assume() it.
  Record unless_ties_hold;

  // Against the first candidate. The texts are set only where its own SQL differs.
  ColumnChanges columns;
  std::string old_sql;
  std::string new_sql;
};

// One walk down the graph: ask about a node after all its parents. Any number of threads may do so at once.
// Make it after on-run-start, which may load sources.
class ChangeDetector {
 public:
  enum class Mode : uint8_t {
    kApplying,    // A node's parents have been built by the time that it is asked about.
    kPredicting,  // Nothing is built, so a template that asks about a parent may get an outdated answer.
  };

  ChangeDetector(Services& services, Mode mode, Session& session);  // The only one in use.
  ~ChangeDetector();

  // What it renders cannot write. Throws only for an interruption: a node that does not
  // render is to be built, which reports the error. The decision's record is what its children then read.
  Decision decide(const Question& question);
  // For a node that is not asked about, such as an unselected one. One that is neither counts as changed.
  void assume(const Node& node, Record record);

 private:
  std::unique_ptr<Walk> walk_;
};

}  // namespace plait

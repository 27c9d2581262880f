#pragma once

#include <map>
#include <mutex>

#include "state/change/detector.h"

namespace plait {

struct Hooks {
  Strings before;  // Single statements.
  Strings after;

  bool operator==(const Hooks&) const = default;
};

// All the SQL that a node's templates give. Vars, environment variables, macros and the warehouse's answers
// count through this alone.
struct Rendered {
  std::string sql;        // With its ephemeral parents. An incremental model's is that of a full build.
  std::string increment;  // What an incremental model would run instead, if its table exists.
  std::string header;
  Hooks hooks;
  Hooks increment_hooks;  // Empty unless they differ.

  std::string failure;  // Why the rest is missing.
  bool asked_for_columns = false;
  Strings queries;  // But for those of the catalog.
};

// Renders nodes without letting them write or log.
class Renderer {
 public:
  explicit Renderer(Services& services);

  Rendered render(const Node& node, const Question& question);

 private:
  struct Ephemeral {
    std::string sql;
    std::vector<NodeId> uses;
    bool asked_for_columns = false;
    Strings queries;
  };

  bool may_send_statements(const Node& node) const;
  std::string render_query(NodeContext& context, const Question& question, Rendered& result);
  void add_cte(NodeId id, const Question& question, Rendered& result, std::vector<NodeId>& added,
               std::string& ctes);

  Services& services_;
  std::vector<bool> sends_statements_;  // By MacroId: it may, itself or through another.
  std::mutex mutex_;
  std::map<NodeId, Ephemeral> ephemerals_;
};

}  // namespace plait

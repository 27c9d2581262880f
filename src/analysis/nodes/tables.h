#pragma once

#include "analysis/scope.h"

namespace plait {

// The tables and functions that one render of a node sees.
class Tables {
 public:
  static constexpr uint32_t kNotANode = UINT32_MAX;

  // `own` is the node's own table as an earlier build left it, or null before the first.
  Tables(const Scope& scope, const Node& node, const NodeAnalysis* own)
      : scope_(scope), node_(node), own_(own) {}

  const Node& node() const { return node_; }
  const NodeAnalysis* own() const { return own_; }
  // Null for a node whose turn has not come.
  const NodeAnalysis* analysis_of(const Node& table) const;

  // With `doubting`, a table that may have more columns is open.
  sql::Analysis bind(std::string_view text, bool doubting = false);
  bool read_doubtful() const { return read_doubtful_; }

 private:
  sql::TableAnswer find_table(const Strings& name, bool doubting);
  std::optional<sql::FunctionSignature> find_function(const Strings& name) const;

  const Scope& scope_;
  const Node& node_;
  const NodeAnalysis* own_;
  bool read_doubtful_ = false;
  std::map<NodeId, sql::TableSchema> opened_;
};

}  // namespace plait

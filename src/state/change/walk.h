#pragma once

#include "analysis/relation_index.h"
#include "sql/dialect/dialect.h"
#include "state/change/description.h"
#include "state/change/freshness/tables.h"
#include "state/change/overrides.h"
#include "state/change/rendering.h"

namespace plait {

// What a node's children need of its decision.
struct Settled {
  Record record;
  Record replaced;  // Of the version in use so far.
  ColumnChanges changes;
  bool is_to_be_built = false;
  bool is_outdated = false;     // A view that was assumed, and has not been looked through.
  bool follows_writes = false;  // It, or a node before it, is built with effects on other tables or files.
  std::string doubt;            // Why its record does not tell what it holds.

  const Signature& signature() const;

 private:
  mutable std::once_flag parsed_;
  mutable Signature signature_;
};

// What the nodes of one walk share.
class Walk {
 public:
  Walk(Services& services, ChangeDetector::Mode mode);

  Services& services;
  const Manifest& manifest;
  const sql::Dialect& dialect;
  const bool is_predicting;
  const RelationIndex relations;
  const std::vector<bool> written_by_hooks;  // By NodeId.
  Renderer renderer;
  Overrides overrides;
  FileFreshness files;
  DatabaseMemo memo;
  TableFreshness tables{memo};

  std::shared_ptr<const Settled> settled(const Node& node);  // Null until it is.
  void settle(const Node& node, std::shared_ptr<const Settled> outcome);
  // Through ephemeral models, and from a source to the node that builds it.
  std::vector<const Node*> inputs_of(const Node& node) const;
  bool comes_after(const Node& node, const Node& earlier) const;
  Digest session_settings(Session& session);

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<const Settled>> settled_;
  std::mutex session_mutex_;
  std::optional<Digest> session_;
};

}  // namespace plait

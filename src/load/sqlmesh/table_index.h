#pragma once

#include "load/nodes/draft.h"

namespace plait {

// The drafts that stand for a table, by the names that SQL gives them.
class TableIndex {
 public:
  TableIndex(const Adapter& adapter, const std::vector<Draft*>& drafts) : adapter_(adapter) {
    for (const Draft* draft : drafts) add(*draft);
  }

  void add(const Draft& draft) {
    if (!draft.absorbed && draft.node.enabled()) by_alias_[to_lower(draft.node.alias)].push_back(&draft.node);
  }
  const Node* find(const Strings& name) const;

 private:
  const Adapter& adapter_;
  StringMap<std::vector<const Node*>> by_alias_;
};

// Makes `node` depend on `target`, as a call of ref() or source() would.
void add_reference(Node& node, const Node& target, const Location& location);

}  // namespace plait

#pragma once

#include "context/node_context.h"
#include "context/reference_finder.h"
#include "run/invocation.h"

namespace plait {

// ref() and source() under --defer, --empty, --sample and a microbatch window.
class RunResolver final : public Resolver {
 public:
  RunResolver(const Invocation& run, const Node* reader, Session& session, std::optional<Window> batch)
      : run_(run), reader_(reader), session_(session), batch_(batch) {}

  Value relation(const Services& services, const Node& target) override;

 private:
  bool defers(const Node& target) const;
  std::optional<Window> window() const;

  const Invocation& run_;
  const Node* reader_;  // Null for run-operation.
  Session& session_;
  std::optional<Window> batch_;
};

// The node's `event_time` column as SQL, or empty.
std::string event_time_column(const Adapter& adapter, const Node& node);

}  // namespace plait

#pragma once

#include "adapter/session.h"
#include "analysis/project_analysis.h"
#include "local/data/sources.h"

namespace plait::local {

// What one local command must see to besides running its nodes.
class LocalRun {
 public:
  // Without a selection, as for run-operation, any source may be read.
  LocalRun(Services& services, const std::vector<NodeId>& selected);

  // Gives the sources their tables. The first hooks may make some of them, so where those `follow`, a source
  // without rows waits for a second call.
  void provide_sources(bool hooks_follow);

  // A list of `api.Column` for an input of a unit test, whether or not it is built. For any thread.
  Value fixture_columns(Session& session, const Node& input, const Value& rows) const;

 private:
  void report_sources() const;
  void infer_fixtures(Session& session);

  Services& services_;
  std::vector<NodeId> selected_;
  std::vector<NodeId> hooks_;
  std::optional<std::vector<NodeId>> pending_sources_;
  std::map<NodeId, SourceRows> provided_;
  std::vector<NodeAnalysis> inferred_;  // By NodeId; empty without unit tests.
};

// Likewise, for the query that a unit test runs.
Value query_columns(Session& session, std::string_view query);

}  // namespace plait::local

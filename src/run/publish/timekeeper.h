#pragma once

#include "intervals/timetable.h"
#include "run/publish/apply.h"
#include "run/publish/definitions.h"
#include "run/publish/workbench.h"
#include "state/change/detector.h"

namespace plait {

// What a node does in one apply.
struct Turn {
  Decision decision;
  const NodeVersion* reused = nullptr;  // Null if it is built.
  bool waits = false;                   // Its cron holds it back.
  Value ledger;                         // Of the version that it ends with, or None.

  // For a model that loads by interval.
  std::optional<Timetable> timetable;
  RangeSet ranges;
  bool from_nothing = false;
  std::string inherited;  // SQLMesh's table, whose rows it then starts with.
};

// Adds time to change detection: ledgers, `cron` and restatement. Ask about a node after all its parents, on
// any thread. It writes nothing. docs/intervals.md has the rules.
class Timekeeper {
 public:
  Timekeeper(Workbench& bench, ChangeDetector& detector, const ApplyRequest& request, bool full_refresh);

  // Fills in the question's candidates, and what forces a build.
  Turn decide(const Slot& slot, Question question);
  // Of the version that the node ends with, or None.
  const Value& ledger_for(const Node& node) const { return ledgers_[node.id]; }

 private:
  void ask(Turn& turn, Question& question, const std::vector<const NodeVersion*>& versions);
  void keep_base(Turn& turn, const Slot& slot, std::string reason);
  void decide_by_cron(Turn& turn, const Slot& slot, Question& question);
  void decide_by_ledger(Turn& turn, const Slot& slot, Question& question);
  RangeSet ledger_of(const Slot& slot, const Timetable& timetable, Session& session) const;
  void spare_purged_batches(Turn& turn, const RangeSet& ledger, const Question& question) const;
  std::vector<const NodeVersion*> loaded_elsewhere(const Turn& turn, const Slot& slot) const;
  std::optional<Window> restated_window(const Node& node);

  Workbench& bench_;
  ChangeDetector& detector_;
  const ApplyRequest& request_;
  const bool full_refresh_;
  const Manifest& manifest_;
  const Instant now_;
  Definitions definitions_;
  std::vector<Value> ledgers_;

  std::recursive_mutex mutex_;
  std::unordered_map<NodeId, std::optional<Window>> restated_;  // What each node passes on to its children.
};

}  // namespace plait

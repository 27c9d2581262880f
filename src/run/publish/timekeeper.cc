#include "run/publish/timekeeper.h"

#include <algorithm>

#include "run/history.h"
#include "run/nodes/batches.h"
#include "run/publish/candidates.h"

namespace plait {
namespace {

bool is_stored(const Node& node) { return node.is_refable() && node.materialized() != "view"; }

Window hull_of(Window a, Window b) { return {std::min(a.start, b.start), std::max(a.end, b.end)}; }

}  // namespace

Timekeeper::Timekeeper(Workbench& bench, ChangeDetector& detector, const ApplyRequest& request,
                       bool full_refresh)
    : bench_(bench),
      detector_(detector),
      request_(request),
      full_refresh_(full_refresh),
      manifest_(bench.site().services.manifest()),
      now_(execution_time_of(bench.site().services.configuration())),
      definitions_(bench.site().services),
      ledgers_(manifest_.nodes.size()) {
  for (const Slot& slot : bench.slots()) {
    if (slot.base != nullptr) definitions_.note(*slot.node, Record(slot.base->record));
  }
}

Turn Timekeeper::decide(const Slot& slot, Question question) {
  const Node& node = question.node;
  Turn turn;
  if (question.forced.empty()) question.forced = forced_reason(slot, full_refresh_);
  if (has_ledger(bench_.site().services, node)) {
    decide_by_ledger(turn, slot, question);
  } else {
    if (question.forced.empty() && is_stored(node) && !accumulates(node) && restated_window(node))
      question.forced = "a range above it is restated";
    decide_by_cron(turn, slot, question);
  }
  ledgers_[node.id] = turn.ledger;
  return turn;
}

void Timekeeper::ask(Turn& turn, Question& question, const std::vector<const NodeVersion*>& versions) {
  std::vector<Record> records;
  for (const NodeVersion* version : versions)
    records.push_back(version == nullptr ? Record() : Record(version->record));
  question.candidates = records;
  turn.decision = detector_.decide(question);
  question.candidates = {};
  turn.reused = turn.decision.reuse ? versions[*turn.decision.reuse] : nullptr;
  definitions_.note(question.node, turn.decision.record);
}

// Its record stays as it is, so that what has changed since is still seen when its time comes.
void Timekeeper::keep_base(Turn& turn, const Slot& slot, std::string reason) {
  Dict record = slot.base->record.entries();
  record.set("presentation", turn.decision.record.presentation());
  turn.decision = {.reuse = 0,
                   .cause = Cause::kUnchanged,
                   .reason = std::move(reason),
                   .record = Record(std::move(record))};
  turn.reused = slot.base;
  detector_.assume(*slot.node, turn.decision.record);
}

void Timekeeper::decide_by_cron(Turn& turn, const Slot& slot, Question& question) {
  const Node& node = question.node;
  const Value before = slot.base != nullptr ? slot.base->ledger : Value();
  const bool is_on_time = before["checked_at"].is_int() && !is_due(node, before["checked_at"].as_int(), now_);
  if (question.forced.empty() && !is_on_time && node.config["sqlmesh"]["reads_clock"].truthy() &&
      slot.base != nullptr)
    question.forced = "it reads the execution time";
  ask(turn, question, candidates_for(bench_, slot));
  if (!node.is_refable() || node.config["cron"].is_none()) return;

  const std::string code = definitions_.code_of(node);
  if (!turn.decision.reuse && question.forced.empty() && !full_refresh_ && is_on_time && is_stored(node) &&
      before["code"] == code) {
    keep_base(turn, slot, cat("is not due, by its cron ", node.config["cron"].str()));
    turn.waits = true;
  }
  const bool is_same = is_on_time && turn.reused == slot.base;
  turn.ledger = Value::dict({{"checked_at", is_same ? before["checked_at"] : now_}, {"code", code}});
}

RangeSet Timekeeper::ledger_of(const Slot& slot, const Timetable& timetable, Session& session) const {
  if (slot.base->ledger["ranges"].is_list()) return RangeSet::from_value(slot.base->ledger["ranges"]);
  const Services& services = bench_.site().services;
  const Value recorded = slot.base->has_rows() ? History(services).find(*slot.node)["ledger"] : Value();
  if (recorded.is_list()) return RangeSet::from_value(recorded);
  const SessionInUtc in_utc(session);
  return guess_ledger(session, *slot.node, relation_of(services, *slot.node), timetable, now_);
}

// After missed runs, a stored batch is loaded again only while the inputs still reach back to it.
void Timekeeper::spare_purged_batches(Turn& turn, const RangeSet& ledger, const Question& question) const {
  const RangeSet open = open_ranges(*turn.timetable, now_);
  if (open.empty() || turn.ranges.within({INT64_MIN, open.hull().start}).empty()) return;
  const SessionInUtc in_utc(question.session);
  const Instant first = first_batch_with_inputs(bench_.site().services, question.session, question.node,
                                                turn.timetable->grain, now_);
  turn.ranges.remove(ledger.within({INT64_MIN, std::min(first, open.hull().start)}));
}

// The versions, of another environment or of an apply that failed, that hold what this turn would load.
std::vector<const NodeVersion*> Timekeeper::loaded_elsewhere(const Turn& turn, const Slot& slot) const {
  std::vector<const NodeVersion*> found;
  for (const NodeVersion* version : bench_.versions_of(slot)) {
    const bool has_same_past = turn.from_nothing ? !version->was_live : version->origin == slot.base->id;
    if (version != slot.base && !version->lost && has_same_past &&
        version->ledger["ranges"] == turn.ledger["ranges"] &&
        version->ledger["definition"] == turn.ledger["definition"]) {
      found.push_back(version);
    }
  }
  return found;
}

void Timekeeper::decide_by_ledger(Turn& turn, const Slot& slot, Question& question) {
  const Node& node = question.node;
  const Timetable& timetable = turn.timetable.emplace(timetable_of(manifest_, node, now_));
  const bool has_rows = slot.base != nullptr && slot.base->has_rows();
  const Value before = has_rows ? slot.base->ledger : Value();
  const bool is_refreshed = starts_anew(node, full_refresh_);
  std::string reason = std::exchange(question.forced, "");
  ask(turn, question, {slot.base});

  const std::string code = definitions_.code_of(node);
  const bool is_same_code = before["code"] == code;
  const Value definition = is_same_code ? before["definition"] : definitions_.definition_of(node);
  const bool is_redefined = !timetable.keeps_rows_on_change && before["definition"].is_string() &&
                            !Record(slot.base->record).empty() && before["definition"] != definition;
  const std::optional<Window> wanted = timetable.may_be_restated ? restated_window(node) : std::nullopt;
  // A table that was built in full has no rows of its own to keep.
  const bool was_whole = has_rows && !slot.base->accumulates && !slot.base->adopted;
  turn.from_nothing =
      !has_rows || was_whole || is_refreshed || is_redefined || (wanted && !timetable.restates_in_part);

  if (!has_rows && slot.base != nullptr && slot.base->adopted && !is_refreshed && !wanted)
    turn.inherited = find_sqlmesh_table(question.session, node);
  const bool starts_empty = turn.from_nothing && turn.inherited.empty();
  const RangeSet ledger = starts_empty ? RangeSet() : ledger_of(slot, timetable, question.session);
  if (starts_empty) {
    Timetable whole = timetable;
    if (whole.start_moves && before["ranges"].truthy())
      whole.start = RangeSet::from_value(before["ranges"]).hull().start;
    turn.ranges = whole_history(whole, now_);
  } else if (wanted) {
    turn.ranges = restated_ranges(timetable, ledger, *wanted, now_);
  } else if (!request_.restatement) {
    turn.ranges = missing_ranges(timetable, ledger, now_);
    if (timetable.is_microbatch) spare_purged_batches(turn, ledger, question);
    const bool is_on_time = is_same_code && !is_due(node, before["checked_at"].as_int(), now_);
    if (!turn.decision.reuse && !is_on_time) turn.ranges.add(open_ranges(timetable, now_));
  }
  if (wanted && !turn.ranges.empty()) {
    const std::lock_guard lock(mutex_);
    restated_[node.id] = hull_of(*wanted, turn.ranges.hull());
  }
  turn.ledger =
      Value::dict({{"ranges", with_loaded(timetable, ledger, turn.ranges).to_value()},
                   {"checked_at", is_same_code && turn.ranges.empty() ? before["checked_at"] : now_},
                   {"code", code},
                   {"definition", definition}});

  // With nothing to load, changed code may still add columns to the table.
  if (!turn.from_nothing && turn.ranges.empty()) {
    const Record stored(slot.base->record);
    if (!turn.decision.reuse && !stored.empty() && Definitions::have_same_code(stored, turn.decision.record))
      keep_base(turn, slot, "has no interval due");
    return;
  }
  if (is_redefined) reason = cat(turn.decision.reason, ", so it is loaded anew");
  if (wanted) reason = "is restated";
  if (reason.empty())
    reason = turn.decision.reuse || is_same_code ? "has intervals due" : turn.decision.reason;
  const Decision first = turn.decision;
  if (const auto others =
          is_refreshed || wanted ? std::vector<const NodeVersion*>() : loaded_elsewhere(turn, slot);
      !others.empty()) {
    ask(turn, question, others);
    if (turn.reused != nullptr) {
      turn.decision.reason = "has been loaded with this code and these inputs";
      return;
    }
  } else if (!first.reuse) {
    turn.decision.reason = std::move(reason);
    return;
  }
  question.forced = std::move(reason);
  ask(turn, question, {slot.base});
}

std::optional<Window> Timekeeper::restated_window(const Node& node) {
  if (!request_.restatement) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (const auto known = restated_.find(node.id); known != restated_.end()) return known->second;
  std::optional<Window> window;
  if (std::ranges::count(request_.restatement->nodes, node.id) > 0) window = request_.restatement->window;
  for (const NodeId parent : node.parents) {
    if (const std::optional<Window> above = restated_window(manifest_.nodes[parent]))
      window = hull_of(window.value_or(*above), *above);
  }
  return restated_[node.id] = window;
}

}  // namespace plait

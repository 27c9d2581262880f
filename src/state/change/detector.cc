#include "state/change/detector.h"

#include <algorithm>
#include <array>

#include "state/change/awaited.h"
#include "state/change/hooks.h"
#include "state/change/reasons.h"

namespace plait {
namespace {

std::optional<size_t> find_reusable(Subject& subject, std::span<const Record> candidates, Record& record) {
  const auto first = std::ranges::find_if_not(candidates, &Record::empty);
  if (first != candidates.end() && subject.is_exactly(*first)) {
    record = *first;
    if (record.presentation() != subject.description.presentation.text()) {
      subject.description.reads = record.json()["reads"];
      record = refreshed(record, subject.description);
    }
    return first - candidates.begin();
  }
  subject.reads.forget();
  subject.describe();
  const auto found =
      std::ranges::find_if(candidates, [&](const Record& each) { return subject.matches(each); });
  if (found == candidates.end()) return std::nullopt;
  record = refreshed(*found, subject.description);
  return found - candidates.begin();
}

bool is_table_with_readers(const Manifest& manifest, const Node& node) {
  return node.materialized() == "table" &&
         std::ranges::any_of(node.children, [&](NodeId child) { return manifest.nodes[child].is_refable(); });
}

// The record of a view that was only assumed tells what its inputs held at the time. Its stored SQL tells
// what it shows now. Two threads may do this at once, and find the same.
void look_through_views(Walk& walk, const Question& reader) {
  for (const Node* input : walk.inputs_of(reader.node)) {
    const std::shared_ptr<const Settled> assumed = walk.settled(*input);
    if (!assumed || !assumed->is_outdated) continue;
    const std::string sql = assumed->record.json()["sql"].string_or();
    const Question question{
        .node = *input, .session = reader.session, .sql = sql, .as_published = reader.as_published};
    look_through_views(walk, question);
    Subject view(walk, question);
    auto settled = std::make_shared<Settled>();
    if (!find_reusable(view, {&assumed->record, 1}, settled->record))
      settled->record = view.description.to_record({});
    settled->changes = compare_columns(assumed->record, settled->record);
    settled->follows_writes = view.reads.follows_writes();
    if (view.description.holding != Holding::kView) settled->doubt = "is still a view, and is not selected";
    walk.settle(*input, std::move(settled));
  }
}

bool is_filled_from_outside(const Walk& walk, const Subject& subject, const Record& record) {
  return subject.description.holding == Holding::kHistory && record.json()["reads"].entries().empty() &&
         gives_no_rows(subject.rendered.sql, walk.dialect);
}

}  // namespace

std::string_view cause_name(Cause cause) {
  constexpr std::array kNames = {"unchanged", "new",    "forced",   "code",   "config",
                                 "parent",    "source", "volatile", "unknown"};
  return kNames.at(static_cast<size_t>(cause));
}

ChangeDetector::ChangeDetector(Services& services, Mode mode, Session& session)
    : walk_(std::make_unique<Walk>(services, mode)) {
  walk_->tables.read_signs(session);
}

ChangeDetector::~ChangeDetector() {
  walk_->files.save();
  walk_->memo.save();
}

void ChangeDetector::assume(const Node& node, Record record) {
  auto settled = std::make_shared<Settled>();
  if (const std::shared_ptr<const Settled> decided = walk_->settled(node)) {
    if (decided->record.contents() == record.contents()) return;
    settled->follows_writes = decided->follows_writes;
  }
  settled->is_outdated = holding_in(record) == Holding::kView;
  settled->record = std::move(record);
  walk_->settle(node, std::move(settled));
}

Decision ChangeDetector::decide(const Question& question) {
  Decision decision;
  // Its readers hold its SQL.
  if (question.node.is_ephemeral()) return {.cause = Cause::kUnchanged, .reason = "is ephemeral"};
  look_through_views(*walk_, question);
  Subject subject(*walk_, question);
  const Node* awaited = walk_->is_predicting ? find_awaited(*walk_, subject.node, subject.rendered) : nullptr;
  const Record current = question.candidates.empty() ? Record() : question.candidates[0];
  const bool must_build = !question.forced.empty() || awaited != nullptr;
  decision.reuse =
      find_reusable(subject, must_build ? std::span<const Record>() : question.candidates, decision.record);
  if (!decision.reuse) decision.record = subject.description.to_record(unique_digest());
  if (!decision.reuse && is_table_with_readers(walk_->manifest, question.node)) {
    if (Record hoped = with_same_choices(current, decision.record); !hoped.empty())
      decision.unless_ties_hold = std::exchange(decision.record, std::move(hoped));
  }

  if (decision.reuse != 0) {
    decision.columns = compare_columns(current, decision.record);
    if (!current.empty() && digest_in(current, "code") != digest_in(decision.record, "code")) {
      decision.old_sql = current.json()["sql"].string_or();
      decision.new_sql = decision.record.json()["sql"].string_or();
    }
  }
  if (decision.reuse) {
    decision.cause = Cause::kUnchanged;
    decision.reason = decision.reuse == 0 ? "unchanged" : "has been built with this code and these inputs";
  } else if (!question.forced.empty()) {
    decision.cause = Cause::kForced;
    decision.reason = question.forced;
  } else if (awaited != nullptr && subject.matches(current)) {
    decision.cause = Cause::kParent;
    decision.reason = cat("its template asks the warehouse, and ", awaited->name, " is built first");
  } else {
    explain_build(subject, current, decision);
  }

  auto settled = std::make_shared<Settled>();
  settled->record = decision.record;
  settled->replaced = current;
  settled->changes = decision.columns;
  settled->changes.others = decision.columns.others || awaited != nullptr;
  settled->is_to_be_built = !decision.reuse;
  settled->follows_writes = subject.reads.follows_writes() || (!decision.reuse && subject.writes_elsewhere);
  if (awaited != nullptr) settled->doubt = "is not known until its parents are built";
  if (is_filled_from_outside(*walk_, subject, decision.record))
    settled->doubt = "is filled by something else";
  walk_->settle(question.node, std::move(settled));
  return decision;
}

}  // namespace plait

#include "run/publish/preview.h"

#include <algorithm>

#include "adapter/warehouse.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "run/publish/timekeeper.h"
#include "run/schedule/plan.h"
#include "run/schedule/worker_pool.h"

namespace plait {
namespace {

class Previewer {
 public:
  Previewer(Services& services, const RunRequest& run, const ApplyRequest& request)
      : run_(run),
        nodes_(services.manifest().nodes),
        site_(services, Site::Access::kReading),
        bench_(site_, request.environment),
        detector_(services, ChangeDetector::Mode::kPredicting, site_.session),
        timekeeper_(bench_, detector_, request, run.full_refresh),
        previewed_(nodes_.size()),
        shown_in_(nodes_.size()) {}

  Preview walk() {
    assume_unselected(bench_, run_.selected, detector_);
    const TaskGraph graph = plan_tasks(nodes_, run_.selected, Ordering::kTestsFirst);
    ReadyQueue queue(graph, rank_by_critical_path(graph, nodes_));
    const size_t threads = std::max(site_.services.configuration().profile.threads, 1);
    drain(queue, std::min(threads, core_count()), [this](size_t /*worker*/, const ReadyQueue::Ready& ready) {
      try {
        if (Slot* slot = bench_.slot_of(nodes_[ready.task])) look_at(*slot);
        return Verdict::kProceed;
      } catch (const std::exception&) {
        const std::lock_guard lock(mutex_);
        failure_ = std::current_exception();
        return Verdict::kStop;
      }
    });
    throw_if_interrupted();
    if (failure_) std::rethrow_exception(failure_);

    Preview preview{.environment = bench_.environment(), .left_behind = find_left_behind()};
    for (PreviewedNode& each : previewed_) {
      if (each.node != nullptr) preview.nodes.push_back(std::move(each));
    }
    const std::vector<uint32_t> levels = path_lengths_above(graph);
    std::ranges::sort(preview.nodes, {}, [&](const PreviewedNode& each) {
      return std::pair<uint32_t, std::string_view>(levels[each.node->id], each.node->unique_id);
    });
    return preview;
  }

 private:
  // Leads to a version that another environment shows, where `apply` would make a view of its own.
  class Names final : public Redirection {
   public:
    Names(Previewer& previewer, Session& session)
        : Redirection(previewer.bench_, session), previewer_(previewer) {}

   private:
    std::optional<std::string> schema_for(const Mention& mention) override {
      const Slot* slot = bench().find(mention);
      if (slot == nullptr) return std::nullopt;
      const std::lock_guard lock(previewer_.mutex_);
      const std::string& schema = previewer_.shown_in_[slot->node->id];
      return schema.empty() ? bench().location_of(*slot) : schema;
    }

    Previewer& previewer_;
  };

  void look_at(Slot& slot) {
    const Node& node = *slot.node;
    Session session(site_.services.adapter(), node.unique_id);
    attach_macros(site_.services, session);
    const Names names(*this, session);
    Question question{.node = node, .session = session};
    question.as_published = [this](std::string text) { return bench_.as_published(std::move(text)); };

    PreviewedNode& result = previewed_[node.id];
    const Turn turn = timekeeper_.decide(slot, question);
    result = {.node = &node, .decision = turn.decision};
    result.hazards = hazards_of(bench_, slot, run_.full_refresh);
    if (turn.reused != nullptr) {
      note_origin(slot, *turn.reused, result, session);
    } else {
      result.intervals = turn.ranges.ranges();
      const bool loses_rows =
          turn.from_nothing && slot.base != nullptr && slot.base->accumulates && bench_.environment().empty();
      if (loses_rows && result.hazards.empty())
        result.hazards.push_back(
            {cat(node.relation_name, " is loaded anew, with only what its inputs hold now.")});
    }
    if (!owns_relation(node)) return;
    if (result.decision.cause == Cause::kNew) explain_new(slot, result.decision.reason);
    result.notes = notes_on(slot, turn);
  }

  void explain_new(const Slot& slot, std::string& reason) const {
    const auto was_applied = [](const NodeVersion* version) {
      return version->was_live && !version->adopted;
    };
    const bool is_first = std::ranges::none_of(bench_.versions_of(slot), was_applied);
    if (slot.base == nullptr && !is_first) reason = "is not in the database any more";
    if (slot.base == nullptr) return;
    if (!slot.base->adopted) {
      if (slot.base->record.is_none()) reason = "a hook writes to it, or its own hook to another model";
    } else if (accumulates(*slot.node)) {
      reason = is_first ? "adopts the table that is there, and goes on from its rows"
                        : "goes on from a table that something else wrote";
    } else if (!is_first) {
      reason = "something other than `apply` wrote it";
    }
  }

  Strings notes_on(const Slot& slot, const Turn& turn) const {
    const Node& node = *slot.node;
    const std::string& environment = bench_.environment();
    if (slot.base == nullptr) return {};
    Strings notes;
    if (turn.waits) notes.emplace_back("its inputs have changed, and it waits for its next tick");
    if (environment.empty() && turn.reused == slot.base && has_grants_or_comments(node) &&
        slot.base->presented != turn.decision.record.presentation())
      notes.emplace_back("its grants or comments are brought up to date");
    if (!slot.base->accumulates || turn.from_nothing || starts_anew(node, run_.full_refresh)) return notes;
    if (!turn.decision.old_sql.empty() && node.type != ResourceType::kSnapshot)
      notes.emplace_back("its stored rows keep the earlier logic; --full-refresh computes them anew");
    const NodeVersion* shared = site_.state.current(kProduction, slot.place.key);
    if (shared != nullptr && shared != slot.base && slot.base->origin != shared->id)
      notes.push_back(
          cat("its rows have parted from production's; `plait env drop ", environment, "` returns to those"));
    return notes;
  }

  void note_origin(Slot& slot, const NodeVersion& version, PreviewedNode& result, Session& session) {
    const State& state = site_.state;
    if (!owns_relation(*slot.node) || state.current(bench_.environment(), slot.place.key) == &version) return;
    result.reused_from = version.was_live ? "an earlier publication" : "an earlier apply";
    if (version.form == Form::kTable) bench_.reuse(slot, version, session);
    for (const auto& [name, environment] : state.environments) {
      if (state.current(name, slot.place.key) != &version) continue;
      result.reused_from = describe_environment(name);
      const std::lock_guard lock(mutex_);
      if (version.form != Form::kTable) shown_in_[slot.node->id] = schema_in(name, slot.place.schema);
      break;
    }
  }

  Strings find_left_behind() {
    Strings names;
    for (const auto& [key, id] : site_.state.publication(bench_.environment()).entries) {
      const NodeVersion& version = site_.state.versions.at(id);
      if (version.form == Form::kNone || bench_.find({version.place.schema, version.place.name}) != nullptr)
        continue;
      names.push_back(cat(schema_in(bench_.environment(), version.place.schema), '.', version.place.name));
    }
    return names;
  }

  const RunRequest& run_;
  const std::vector<Node>& nodes_;
  Site site_;
  Workbench bench_;
  ChangeDetector detector_;
  Timekeeper timekeeper_;
  std::vector<PreviewedNode> previewed_;  // By NodeId, like the next.
  Strings shown_in_;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

}  // namespace

Preview preview_apply(Services& services, const RunRequest& run, const ApplyRequest& request) {
  services.adapter().require_connection();
  Strings selected;
  for (const NodeId id : run.selected) selected.push_back(services.manifest().nodes[id].unique_id);
  services.set_selected_resources(std::move(selected));
  Preview preview = Previewer(services, run, request).walk();
  // An apply that follows must look again, once it has the lease.
  services.adapter().warehouse().forget_relations();
  return preview;
}

}  // namespace plait

#include "run/publish/stage_node.h"

#include <algorithm>

#include "run/nodes/batches.h"
#include "run/publish/candidates.h"
#include "run/publish/node_build.h"
#include "run/publish/timekeeper.h"
#include "sqlmesh/node.h"

namespace plait {
namespace {

// Each patch makes reading the table a little slower.
constexpr size_t kLongestChain = 8;

NodeBuild::Options choose_options(const Job& job, const StageContext& context, const Slot& slot) {
  const Node& node = job.node;
  const auto has_ended = [&job, &context](const Slot& other) {
    return !job.run.is_selected(*other.node) || context.bench.is_settled(other);
  };
  if (!owns_relation(node)) return {.is_built_in = true, .has_ended = has_ended};
  NodeBuild::Options options{
      .is_built_in = find_materialization(job.run.services, node, node.materialized()).built_in,
      .has_ended = has_ended};
  // A materialization of the project's own decides for itself what a full refresh means.
  const bool anew = options.is_built_in && starts_anew(node, job.run.request.full_refresh);
  options.continues = accumulates(node) && slot.base != nullptr && slot.base->has_rows() && !anew;
  const auto needs_a_table = [&](NodeId child) { return has_foreign_keys(job.run.manifest.nodes[child]); };
  options.may_patch = options.continues && options.is_built_in && context.has_built_in_strategies &&
                      context.bench.site().state.depth_of(*slot.base) < kLongestChain &&
                      std::ranges::none_of(node.children, needs_a_table);
  return options;
}

class NodeStage {
 public:
  NodeStage(const Job& job, StageContext& context, Slot& slot)
      : job_(job),
        context_(context),
        slot_(slot),
        options_(choose_options(job, context, slot)),
        build_(context.bench, slot, job.session, options_) {}

  void run() {
    try {
      settle();
    } catch (Error& error) {
      error.diagnostic().message = build_.in_published_terms(error.diagnostic().message);
      throw;
    }
    for (const NodeId id : build_.amended()) {
      context_.detector.assume(job_.run.manifest.nodes[id], Record());
      context_.records[id] = {};
    }
  }

 private:
  void settle() {
    const Node& node = job_.node;
    // SQLMesh's SQL has the time in it, so the detector renders that itself, without.
    const bool compiles = !has_ledger(job_.run.services, node) && node.type != ResourceType::kSeed &&
                          node.type != ResourceType::kUnitTest;
    if (compiles && !is_sqlmesh_node(node)) compile();
    std::string code = context_.bench.as_published(job_.compiled.code);

    Question question{.node = node, .session = job_.session};
    if (job_.compiled.compiled) question.sql = code;
    question.as_published = [&](std::string text) { return context_.bench.as_published(std::move(text)); };
    if (node.type == ResourceType::kTest && job_.run.request.store_failures)
      question.forced = "it stores its failures";
    if (build_.is_open()) question.forced = "its template writes to its table";
    const Turn turn = context_.timekeeper.decide(slot_, question);
    const Decision& verdict = turn.decision;

    if (verdict.reuse) {
      context_.bench.reuse(slot_, *turn.reused, job_.session);
      context_.records[node.id] = verdict.record.json();
      job_.result.status = Status::kNoOp;
      job_.result.message = "REUSED";
      // Packages that log results expect both phases.
      if (job_.result.timing.empty()) job_.result.timing.push_back({"compile", now(), now()});
      job_.result.timing.push_back({"execute", now(), now()});
    } else {
      job_.run.services.messages().log(cat(node.unique_id, " is built: ", verdict.reason), false);
      if (compiles && is_sqlmesh_node(node)) {
        compile();
        code = context_.bench.as_published(job_.compiled.code);
      }
      write_compiled(job_.run, node, job_.compiled);
      build(turn, code);
    }
    if (job_.compiled.compiled) job_.compiled.code = code;
  }

  void compile() {
    const Phase phase(job_.result, "compile");
    Step step(job_.run, job_.node, job_.session, job_.compiled, {.writes_compiled = false});
    if (job_.node.is_refable()) step->set("this", build_.relation(relation_of(job_.run.services, job_.node)));
    step.compile();
  }

  void build(const Turn& turn, const std::string& code) {
    if (turn.from_nothing) build_.forget_base();
    build_.open();
    Node hidden = job_.node;
    if (build_.is_open()) {
      hidden.schema = build_.home();
    } else if (job_.run.builds_relation(hidden)) {
      hidden.schema = schema_in(context_.bench.environment(), hidden.schema);
    }
    if (hidden.is_python && options_.continues) {
      job_.compiled = {};  // Its names are strings, which nothing can redirect.
    } else if (hidden.is_refable() && !hidden.is_python) {
      job_.compiled.code = build_.reading_the_base(job_.compiled.code);
    }
    const Job job{job_.run, hidden, job_.session, job_.compiled, job_.result};
    if (turn.timetable) {
      load_ranges(job, *turn.timetable, turn.ranges, !turn.from_nothing, turn.inherited);
    } else {
      run_job(job);
    }
    if (job_.result.status != Status::kSuccess && job_.result.status != Status::kPass) return;

    NodeVersion version = build_.finish();
    const Record record = confirmed_record(turn.decision);
    version.record = record.json();
    version.ledger = turn.ledger;
    version.presented = record.presentation();
    if (is_only_its_query()) {
      version.definition =
          cat("create view ", context_.bench.site().storage->sql(slot_.place), " as (\n", code, "\n)");
    }
    context_.bench.add_built(slot_, std::move(version));
  }

  // Its children may keep their tables only if the engine has broken its ties as it did for them.
  Record confirmed_record(const Decision& decision) {
    if (decision.unless_ties_hold.empty()) return decision.record;
    Strings others = decision.columns.changed;
    for (const Strings* names : {&decision.columns.added, &decision.columns.removed})
      others.insert(others.end(), names->begin(), names->end());
    if (build_.has_rows_of_base(others)) return decision.record;
    context_.detector.assume(job_.node, decision.unless_ties_hold);
    return decision.unless_ties_hold;
  }

  // Then the text itself is kept. DuckDB's catalog would give a printing of its parse tree.
  bool is_only_its_query() const {
    const Value& config = job_.node.config;
    return job_.node.materialized() == "view" && options_.is_built_in &&
           context_.bench.site().storage->moves_by_copying() && !config["post-hook"].truthy() &&
           !config["persist_docs"].truthy();
  }

  const Job& job_;
  StageContext& context_;
  Slot& slot_;
  const NodeBuild::Options options_;
  NodeBuild build_;
};

}  // namespace

void stage_node(const Job& job, StageContext& context) {
  context.bench.settle_parents(
      job.node, [&](const Node& node) { return job.run.is_selected(node); }, job.session);
  if (Slot* slot = context.bench.slot_of(job.node)) return NodeStage(job, context, *slot).run();
  const Redirection redirection(context.bench, job.session);
  run_job(job);
}

}  // namespace plait

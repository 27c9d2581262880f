#include "run/publish/apply.h"

#include <algorithm>

#include "base/interrupt.h"
#include "run/hooks.h"
#include "run/node_runs.h"
#include "run/publish/candidates.h"
#include "run/publish/node_build.h"
#include "run/publish/presentation.h"
#include "run/publish/publication.h"
#include "run/publish/stage_node.h"
#include "run/publish/sweep.h"
#include "run/publish/timekeeper.h"
#include "run/publish/unselected_views.h"
#include "run/refusals.h"
#include "state/change/detector.h"

namespace plait {
namespace {

// Reads from the catalog what the materializations have made, and gives those versions to the state.
void take_built(Site& site, Workbench& bench) {
  const Storage& storage = *site.storage;
  const bool has_hidden_views = std::ranges::any_of(site.listing, [&](const auto& entry) {
    return entry.second.kind != "table" && site.state.schemas.contains(entry.second.place.schema);
  });
  const bool looks = has_hidden_views || !bench.homes().empty();
  const Listing listing =
      looks ? storage.list({site.state.schemas.begin(), site.state.schemas.end()}) : Listing();
  StringMap<NodeVersion*> made;
  std::vector<Place> new_tables;
  std::vector<Place> views;
  for (NodeVersion& version : bench.built()) {
    const auto found = listing.find(storage.place(version.home, version.place.name).key);
    if (version.form != Form::kNone || found == listing.end()) continue;
    made[found->first] = &version;
    version.at_home = found->second.kind == "table";
    version.form = version.at_home ? Form::kTable : Form::kView;
    version.accumulates = version.accumulates && version.at_home;
    if (version.definition.empty()) (version.at_home ? new_tables : views).push_back(found->second.place);
  }
  for (const auto& [key, definition] : storage.view_definitions(views))
    made.at(key)->definition = bench.as_published_definition(definition);
  // Out of sight a table must not hold back the published ones.
  Strings removals;
  for (const ForeignKey& key : storage.foreign_keys(new_tables)) {
    if (!made.contains(key.table.key)) continue;
    removals.push_back(key.removal);
    made.at(key.table.key)->finishing.push_back(bench.as_published_definition(key.creation));
  }
  storage.run(removals);
  drop_hidden_views(site, listing);

  const Strings homes = bench.homes();
  for (const auto& [key, found] : listing) {
    if (!includes(homes, found.place.schema) || is_working_name(found.place.name) ||
        bench.find({found.place.schema, found.place.name}) != nullptr)
      continue;
    throw Error(ErrorKind::kRuntime,
                cat("A materialization made the ", found.kind, " '", found.place.name,
                    "' beside its own relation, and `apply` publishes only one for each node."));
  }
  for (const NodeVersion& version : bench.built()) site.state.versions.emplace(version.id, version);
}

class Apply final : public StagedBuild {
 public:
  Apply(const ApplyRequest& request, ApplyOutcome& outcome) : request_(request), outcome_(outcome) {}

  void build(Invocation& run, const std::vector<NodeId>& nodes, RunOutcome& outcome) override {
    outcome.errors = find_clashing_relations(run);
    if (!outcome.errors.empty()) return;
    Site site(run.services, Site::Access::kWriting);
    if (!start(run, site, nodes, outcome)) return;

    Workbench bench(site, request_.environment);
    outcome.errors = find_refusals(run, bench, site.session);
    if (!outcome.errors.empty()) return;
    ChangeDetector detector(run.services, ChangeDetector::Mode::kApplying, site.session);
    assume_unselected(bench, run.request.selected, detector);
    Timekeeper timekeeper(bench, detector, request_, run.request.full_refresh);
    StageContext context{request_,
                         bench,
                         detector,
                         timekeeper,
                         has_built_in_strategies(run.manifest),
                         std::vector<Value>(run.manifest.nodes.size())};
    context_ = &context;
    run_nodes(run, nodes, nullptr, outcome.results);
    context_ = nullptr;
    if (interrupted()) return;

    site.end_idle_sessions();
    take_built(site, bench);
    note_results(outcome);
    if (outcome.succeeded()) {
      publish_chosen(run, context);
      site.remember_stamps();
      if (in_production()) run_end_hooks(run, outcome.results);
    } else {
      advise(bench, outcome);
      keep_for_later(site, bench);
      site.remember_stamps();
    }
  }

  void run_job(const Job& job) override { stage_node(job, *context_); }
  Redirect* hook_redirect() override { return hook_redirect_; }

 private:
  bool in_production() const { return request_.environment.empty(); }

  // In production the first hooks may write anywhere, so the database is looked at after them.
  bool start(Invocation& run, Site& site, const std::vector<NodeId>& nodes, RunOutcome& outcome) {
    create_schemas(run, site.session, nodes);
    std::optional<Workbench> bench;
    std::optional<Redirection> redirection;
    if (!in_production()) {
      site.adopt();
      hook_redirect_ = &redirection.emplace(bench.emplace(site, request_.environment));
    }
    const bool started = run_start_hooks(run, outcome.results);
    hook_redirect_ = nullptr;
    if (!started) skip_nodes(run, nodes, outcome.results);
    site.end_idle_sessions();
    if (started && in_production()) site.adopt();
    return started;
  }

  // Those that are written to before anything is published: by hooks, and for a test's failures.
  void create_schemas(const Invocation& run, Session& session, const std::vector<NodeId>& nodes) const {
    const bool has_hooks = std::ranges::any_of(run.manifest.nodes, [](const Node& node) {
      return node.type == ResourceType::kOperation || node.config["pre-hook"].truthy() ||
             node.config["post-hook"].truthy();
    });
    std::set<std::string> names;
    for (const NodeId id : nodes) {
      const Node& node = run.manifest.nodes[id];
      if (!run.builds_relation(node)) continue;
      if (node.type == ResourceType::kTest) {
        names.insert(schema_in(request_.environment, node.schema));
      } else if (has_hooks) {
        names.insert(node.schema);
      }
    }
    std::vector<SchemaName> schemas;
    for (const std::string& name : names) schemas.push_back({std::nullopt, name});
    session.create_schemas(schemas);
  }

  std::vector<Diagnostic> find_refusals(const Invocation& run, Workbench& bench, Session& session) const {
    std::vector<Diagnostic> errors;
    for (const Slot& slot : bench.slots()) {
      if (!run.is_selected(*slot.node)) continue;
      for (const Hazard& hazard : hazards_of(bench, slot, run.request.full_refresh)) {
        if (hazard.refused)
          errors.push_back(make_error(ErrorKind::kRuntime, hazard.message, slot.node->location));
      }
    }
    return errors.empty() && in_production() ? find_endangered_history(run, session) : errors;
  }

  void note_results(const RunOutcome& outcome) {
    for (const NodeResult& result : outcome.results) {
      if (!owns_relation(*result.node)) continue;
      if (result.status == Status::kSuccess) outcome_.built.push_back(result.unique_id);
      if (result.status == Status::kNoOp) outcome_.reused.push_back(result.unique_id);
    }
  }

  void advise(Workbench& bench, const RunOutcome& outcome) const {
    const Site& site = bench.site();
    for (const NodeResult& result : outcome.results) {
      const Node& node = *result.node;
      if (in_production() && node.type == ResourceType::kSnapshot && result.status == Status::kSuccess) {
        outcome_.advice.push_back(cat("The snapshot ", node.name,
                                      " records no history until an apply succeeds. "
                                      "`plait apply --select ",
                                      node.name, "` would publish it alone."));
      }
      if (result.status != Status::kFail || node.type != ResourceType::kTest) continue;
      for (const NodeId id : node.parents) {
        const Slot* read = bench.slot_of(site.services.manifest().nodes[id]);
        if (read == nullptr || read->chosen == read->base || !read->chosen->has_rows()) continue;
        const RowPatch& patch = read->chosen->patch;
        add_once(outcome_.advice,
                 cat("The rejected rows of ", read->node->name, " are in ",
                     read->chosen->form == Form::kPatch ? site.storage->sql(patch.schema, patch.after())
                                                        : site.rows_of(*read->chosen),
                     '.'));
      }
    }
  }

  // So that mending one test does not mean building everything again.
  void keep_for_later(Site& site, Workbench& bench) const {
    std::set<std::string>& spare = site.state.environments[request_.environment].spare;
    std::erase_if(spare, [&](const std::string& id) {
      const NodeVersion& old = site.state.versions.at(id);
      return !old.was_live && std::ranges::any_of(bench.built(), [&](const NodeVersion& fresh) {
        return fresh.place.key == old.place.key;
      });
    });
    for (const NodeVersion& version : bench.built()) spare.insert(version.id);
    site.state.prune(site.store.earlier_publications());
    site.store.save(site.state);
    sweep(site);
  }

  Publication next_publication(const State& state, Workbench& bench) const {
    Publication next{.number = state.publication(request_.environment).number + 1, .time = now()};
    // What a deleted model left stays in production until `env clean`.
    for (const auto& [key, id] : state.publication(request_.environment).entries) {
      if (in_production() && state.versions.at(id).form != Form::kNone) next.entries.emplace(key, id);
    }
    for (const Slot& slot : bench.slots()) {
      if (slot.chosen != nullptr) next.entries[slot.place.key] = slot.chosen->id;
    }
    return next;
  }

  static bool shows_the_same(const State& state, Publication a, Publication b) {
    const auto is_unseen = [&](const auto& entry) {
      return state.versions.at(entry.second).form == Form::kNone;
    };
    std::erase_if(a.entries, is_unseen);
    std::erase_if(b.entries, is_unseen);
    return a.entries == b.entries;
  }

  void publish_chosen(Invocation& run, StageContext& context) {
    Site& site = context.bench.site();
    State& state = site.state;
    const std::vector<Place> readers = find_unchecked_views(run, context.bench);
    const std::vector<Unpresented> unpresented = find_unpresented(run, context);
    for (const Slot& slot : context.bench.slots()) {
      const Value& record = context.records[slot.node->id];
      if (record.is_none()) continue;
      state.versions.at(slot.chosen->id).record = record;
      state.versions.at(slot.chosen->id).ledger = context.timekeeper.ledger_for(*slot.node);
    }
    Publication next = next_publication(state, context.bench);
    Environment& environment = state.environments[request_.environment];
    const bool had_spare = !std::exchange(environment.spare, {}).empty();
    outcome_.changed =
        environment.history.empty() || !shows_the_same(state, environment.history.back(), next);
    if (outcome_.changed) {
      environment.history.push_back(std::move(next));
    } else {
      environment.history.back().entries = std::move(next.entries);
    }
    outcome_.publication = environment.history.back().number;

    try {
      if (outcome_.changed || !in_production() || !unpresented.empty()) {
        publish(site, request_.environment, [&] {
          for (const Place& view : readers) require_fit(site, view);
          for (const Unpresented& each : unpresented) present(run, site, each);
        });
      } else {
        state.prune(site.store.earlier_publications());
        site.store.save(state);
      }
    } catch (Error& error) {
      if (error.diagnostic().kind == ErrorKind::kInterrupted) throw;
      std::string& message = error.diagnostic().message;
      message = cat("Publishing failed. ", message.substr(0, message.find("\nCONTEXT:")));
      throw;
    }
    outcome_.published = true;
    outcome_.presented = std::ranges::count(unpresented, true, &Unpresented::stays);
    if (outcome_.changed || had_spare || !context.bench.homes().empty()) sweep(site);
    if (!in_production()) return;
    // A rollback would outdate a ledger in the project's folder.
    const Value without_ledger = Value::dict({{"ledger", Value()}});
    const History history(run.services);
    for (const NodeId id : run.request.selected) {
      if (owns_relation(run.manifest.nodes[id])) history.note(run.manifest.nodes[id], without_ledger);
    }
  }

  const ApplyRequest& request_;
  ApplyOutcome& outcome_;
  StageContext* context_ = nullptr;
  Redirect* hook_redirect_ = nullptr;
};

}  // namespace

std::unique_ptr<StagedBuild> make_apply(const ApplyRequest& request, ApplyOutcome& outcome) {
  require_environment_name(request.environment);
  return std::make_unique<Apply>(request, outcome);
}

}  // namespace plait

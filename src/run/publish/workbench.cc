#include "run/publish/workbench.h"

#include <algorithm>

#include "adapter/warehouse.h"
#include "context/node_context.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

bool has_versions(const Node& node) {
  return owns_relation(node) || node.type == ResourceType::kTest || node.type == ResourceType::kUnitTest;
}

// An environment follows production's history until it has gathered rows of its own.
const NodeVersion* find_base(const State& state, std::string_view environment, const Node& node,
                             const Place& place) {
  const NodeVersion* own = state.current(environment, place.key);
  const NodeVersion* shared = state.current(kProduction, place.key);
  if (own == nullptr || own->lost) return shared;
  return accumulates(node) && own->was_live && shared != nullptr ? shared : own;
}

}  // namespace

Value in_schema(const Value& relation, const std::string& schema) {
  RelationData data = relation_data(relation);
  data.path[RelationData::kSchema] = schema;
  return make_relation(std::move(data));
}

Workbench::Workbench(Site& site, std::string environment)
    : site_(site), environment_(std::move(environment)) {
  const std::vector<Node>& nodes = site.services.manifest().nodes;
  slots_.reserve(nodes.size());
  by_node_.resize(nodes.size());
  visited_.resize(nodes.size());
  std::set<std::string> schemas;
  for (const Node& node : nodes) {
    if (!has_versions(node)) continue;
    Slot& slot = slots_.emplace_back(Slot{&node, site.place_of(node)});
    slot.chosen = slot.base = find_base(site.state, environment_, node, slot.place);
    slot.location = slot.base == nullptr ? slot.place.schema : published_location(*slot.base);
    has_news_ =
        has_news_ || (owns_relation(node) && slot.base != site.state.current(environment_, slot.place.key));
    by_key_[slot.place.key] = by_node_[node.id] = &slot;
    if (owns_relation(node)) schemas.insert(slot.place.schema);
    if (slot.base != nullptr && slot.base->has_rows()) pose_as_table(slot, slot.location, site.session);
  }
  for (const auto& [id, version] : site.state.versions) {
    versions_[version.place.key].push_back(&version);
    if (version.at_home) published_schemas_[version.home] = version.place.schema;
  }
  for (const std::string& schema : schemas) {
    published_schemas_[home_of(schema)] = published_schemas_[second_home_of(schema)] = schema;
    if (!environment_.empty()) published_schemas_[schema_in(environment_, schema)] = schema;
  }
}

Slot* Workbench::slot_of(const Node& node) { return by_node_[node.id]; }

Slot* Workbench::find(const Mention& mention) {
  const auto found = by_key_.find(site_.storage->place(published_schema(mention.schema), mention.name).key);
  return found == by_key_.end() ? nullptr : found->second;
}

const std::vector<const NodeVersion*>& Workbench::versions_of(const Slot& slot) const {
  static const std::vector<const NodeVersion*> kNone;
  const auto found = versions_.find(slot.place.key);
  return found == versions_.end() ? kNone : found->second;
}

std::string Workbench::location_of(const Slot& slot) const {
  const std::lock_guard lock(mutex_);
  return slot.location;
}

bool Workbench::is_settled(const Slot& slot) const {
  const std::lock_guard lock(mutex_);
  return slot.settled;
}

std::vector<Displaced> Workbench::stand_ins() const {
  std::vector<Displaced> found;
  const std::lock_guard lock(mutex_);
  for (const Slot& slot : slots_) {
    if (slot.location == slot.place.schema || !owns_relation(*slot.node) || slot.chosen == nullptr) continue;
    found.push_back({slot.place, slot.location, slot.chosen->has_rows()});
  }
  return found;
}

std::string Workbench::make_schema(std::string home) {
  const std::lock_guard lock(homes_mutex_);
  if (!homes_.contains(home)) site_.store.add_schema(site_.state, home);
  homes_.insert(home);
  return home;
}

const std::string& Workbench::published_schema(const std::string& schema) const {
  const auto found = published_schemas_.find(schema);
  return found == published_schemas_.end() ? schema : found->second;
}

std::string Workbench::as_published(std::string sql) const {
  if (!contains(sql, "__")) return sql;
  for (const auto& [stand_in, schema] : published_schemas_)
    sql = replace_word(std::move(sql), stand_in, schema);
  return sql;
}

std::string Workbench::as_published_definition(std::string_view sql) const {
  return as_published(rename_schemas(sql, site_.services.adapter(), [&](const Mention& mention) {
    const std::string& schema = published_schema(mention.schema);
    return schema == mention.schema ? std::nullopt : std::optional(quote_identifier(schema));
  }));
}

// This environment or production, if the version is to be found under its names.
std::optional<std::string_view> Workbench::publisher_of(const NodeVersion& version) const {
  const State& state = site_.state;
  const std::string& key = version.place.key;
  const bool is_shown = !environment_.empty() && state.current(environment_, key) == &version &&
                        state.environments.at(environment_).views.contains(key);
  if (is_shown) return environment_;
  return version.live ? std::optional(kProduction) : std::nullopt;
}

std::string Workbench::published_location(const NodeVersion& version) const {
  if (version.form == Form::kTable) return version.live ? version.place.schema : version.home;
  return schema_in(publisher_of(version).value_or(environment_), version.place.schema);
}

bool Workbench::reads_as_published(const NodeVersion& view, std::string_view environment) {
  if (const std::lock_guard lock(mutex_); environment == environment_ && !has_news_) return true;
  const std::vector<Mention> mentions = find_mentions(view.definition, site_.services.adapter());
  const std::lock_guard lock(mutex_);
  return std::ranges::all_of(mentions, [&](const Mention& mention) {
    const Slot* read = find(mention);
    return read == nullptr || read->place.key == view.place.key ||
           (!read->restaged && read->chosen == site_.state.current(environment, read->place.key));
  });
}

void Workbench::reuse(Slot& slot, const NodeVersion& version, Session& session) {
  const std::optional<std::string_view> publisher = publisher_of(version);
  const bool is_ready =
      version.form == Form::kNone || version.form == Form::kTable ||
      (publisher && (version.form == Form::kPatch || reads_as_published(version, *publisher)));
  if (!is_ready) stage(slot, version, session);
  std::string location = is_ready ? published_location(version) : home_of(slot.place.schema);
  if (version.has_rows()) pose_as_table(slot, location, session);
  settle(slot, version, std::move(location), !is_ready);
}

void Workbench::stage(const Slot& slot, const NodeVersion& version, Session& session) {
  session.commit();
  const std::string home = make_home(slot.place.schema);
  const std::unique_ptr<Storage> storage = make_storage(session);
  if (version.form == Form::kPatch) {
    storage->run({cat("create view ", storage->sql(home, slot.place.name), " as select * from ",
                      site_.rows_of(version), " as plait_row")});
    return;
  }
  storage->run({rename_schemas(version.definition, session.adapter(),
                               [&](const Mention& mention) -> std::optional<std::string> {
                                 const Slot* named = find(mention);
                                 if (named == nullptr) return std::nullopt;
                                 return quote_identifier(named == &slot ? home : location_of(*named));
                               })});
  RelationData view = relation_data(in_schema(relation_of(site_.services, *slot.node), home));
  view.type = "view";
  if (version.form == Form::kView) session.cache_added(make_relation(std::move(view)));
}

// A view may stand for a table, and templates must not notice.
void Workbench::pose_as_table(const Slot& slot, const std::string& location, Session& session) const {
  if (location == slot.place.schema) return;
  RelationData table = relation_data(in_schema(relation_of(site_.services, *slot.node), location));
  table.type = "table";
  session.cache_added(make_relation(std::move(table)));
}

void Workbench::settle(Slot& slot, const NodeVersion& version, std::string location, bool restaged) {
  const std::lock_guard lock(mutex_);
  has_news_ = has_news_ || restaged || (&version != slot.base && owns_relation(*slot.node));
  slot.chosen = &version;
  slot.location = std::move(location);
  slot.settled = true;
  slot.restaged = restaged;
}

void Workbench::add_built(Slot& slot, NodeVersion version) {
  if (slot.writes_elsewhere) version.record = {};
  std::unique_lock lock(mutex_);
  const NodeVersion& kept = built_.emplace_back(std::move(version));
  lock.unlock();
  settle(slot, kept, kept.home, false);
}

bool Workbench::amend(Slot& slot, Session& session) {
  const std::lock_guard settling(settling_);
  std::unique_lock lock(mutex_);
  if (slot.chosen == nullptr) return false;
  NodeVersion& chosen = site_.state.versions.contains(slot.chosen->id)
                            ? site_.state.versions.at(slot.chosen->id)
                            : *std::ranges::find(built_, slot.chosen->id, &NodeVersion::id);
  const bool is_new = !site_.state.versions.contains(chosen.id);
  if (is_new) chosen.record = {};
  if (is_new && chosen.form != Form::kPatch) return !slot.node->materialized().ends_with("view");
  if (!chosen.has_rows()) return false;
  lock.unlock();

  session.commit();
  NodeVersion copy{.id = random_token(),
                   .node = chosen.node,
                   .place = chosen.place,
                   .ledger = chosen.ledger,
                   .origin = is_new ? chosen.origin : chosen.id,
                   .accumulates = chosen.accumulates,
                   .home = make_schema(second_home_of(slot.place.schema)),
                   .finishing = is_new ? chosen.finishing : Strings()};
  copy_rows(site_, *make_storage(session), site_.state.root_of(chosen), site_.rows_of(chosen), copy);
  pose_as_table(slot, copy.home, session);
  add_built(slot, std::move(copy));
  return true;
}

void Workbench::settle_parents(const Node& node, const std::function<bool(const Node&)>& is_selected,
                               Session& session) {
  const std::lock_guard lock(settling_);
  for (const NodeId id : node.parents) {
    const Node& parent = site_.services.manifest().nodes[id];
    Slot* slot = slot_of(parent);
    if (visited_[id] || (slot != nullptr && is_selected(parent))) continue;
    const bool passes_through = slot == nullptr || (slot->base != nullptr && !slot->base->has_rows());
    if (passes_through) settle_parents(parent, is_selected, session);
    if (slot != nullptr && slot->base != nullptr) reuse(*slot, *slot->base, session);
    visited_[id] = true;
  }
}

}  // namespace plait

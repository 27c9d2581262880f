#include "run/publish/site.h"

#include <algorithm>
#include <cctype>

#include "adapter/warehouse.h"
#include "context/node_context.h"
#include "run/publish/patches.h"
#include "state/change/freshness/database_file.h"

namespace plait {
namespace {

DatabaseMemo memo_of_stamps(const Site& site) {
  return {site.services.adapter(), site.services.configuration().root().target_path, "published"};
}

class Adoption {
 public:
  explicit Adoption(Site& site) : site_(site), state_(site.state) {}

  void run() {
    for (const Node& node : site_.services.manifest().nodes) {
      if (!owns_relation(node) || node.type == ResourceType::kFunction) continue;
      const Place place = site_.place_of(node);
      watched_[place.key] = {place, node.unique_id, accumulates(node)};
    }
    for (const auto& [key, id] : state_.publication(kProduction).entries) {
      const NodeVersion& version = state_.versions.at(id);
      if (version.form == Form::kNone || version.form == Form::kRoutine) continue;
      watched_.try_emplace(key, Watched{version.place, version.node, version.accumulates});
    }
    site_.listing = site_.storage->list(schemas());
    compare();
    define_views();
    mark_lost();
  }

 private:
  struct Watched {
    Place place;
    std::string node;
    bool accumulates = false;
  };

  Strings schemas() const {
    std::set<std::string> names(state_.schemas);
    for (const auto& [key, watched] : watched_) names.insert(watched.place.schema);
    for (const auto& [name, environment] : state_.environments) {
      for (const auto& [key, view] : environment.views) names.insert(schema_in(name, view.place.schema));
    }
    return {names.begin(), names.end()};
  }

  // By key: the text and the sign.
  Value read_stamps() {
    std::vector<const Listed*> present;
    Strings keys;
    for (const auto& [key, watched] : watched_) {
      const auto found = site_.listing.find(key);
      if (found == site_.listing.end()) continue;
      present.push_back(&found->second);
      keys.push_back(key);
    }
    DatabaseMemo memo = memo_of_stamps(site_);
    Value stamps = memo.recall(site_.session, join(keys, "\n"), [&] {
      Dict found;
      for (const auto& [key, stamp] : site_.storage->stamps(present, state_))
        found.set(key, Strings{stamp.text, stamp.sign});
      return Value(std::move(found));
    });
    memo.save();
    return stamps;
  }

  void compare() {
    const Value stamps = read_stamps();
    for (const auto& [key, watched] : watched_) {
      const Strings found = stamps[key].strings();
      const Stamp stamp = found.size() == 2 ? Stamp{found[0], found[1]} : Stamp();
      const NodeVersion* known = state_.current(kProduction, key);
      if (stamp.text == (known == nullptr ? "" : known->stamp)) {
        if (known != nullptr) state_.versions.at(known->id).sign = stamp.sign;
        continue;
      }
      if (known != nullptr) state_.versions.at(known->id).live = false;
      if (stamp.text.empty()) {
        state_.environments.at("").history.back().entries.erase(key);
      } else {
        take(watched, site_.listing.at(key), stamp, known);
      }
    }
  }

  void take(const Watched& watched, const Listed& found, const Stamp& stamp, const NodeVersion* known) {
    const bool is_table = found.kind == "table";
    const std::string id = random_token();
    state_.versions[id] = {
        .id = id,
        .node = watched.node,
        .place = {watched.place.schema, found.place.name, watched.place.key},
        .form = is_table ? Form::kTable : Form::kView,
        .adopted = true,
        .accumulates = is_table && (watched.accumulates || (known != nullptr && known->accumulates)),
        .live = true,
        .was_live = true,
        .home = hidden_schema(watched.place.schema, token_),
        .stamp = stamp.text,
        .sign = stamp.sign};
    if (!is_table) views_.push_back(found.place);
    std::vector<Publication>& history = state_.environments[""].history;
    if (history.empty()) history.push_back({.time = now()});
    history.back().entries[watched.place.key] = id;
    // A rollback must not take away what plait never made.
    if (known != nullptr) return;
    for (Publication& earlier : history) earlier.entries.try_emplace(watched.place.key, id);
  }

  void define_views() {
    for (auto& [key, definition] : site_.storage->view_definitions(views_))
      state_.versions.at(state_.current(kProduction, key)->id).definition = std::move(definition);
  }

  bool is_listed(std::string schema, std::string name) const {
    return site_.listing.contains(site_.storage->place(std::move(schema), std::move(name)).key);
  }

  bool is_lost(const NodeVersion& version) const {
    if (version.form == Form::kPatch)
      return !is_listed(version.patch.schema, version.patch.after()) ||
             is_lost(state_.versions.at(version.patch.base));
    return version.form == Form::kTable && !version.live && !version.at_home;
  }

  void mark_lost() {
    for (auto& [id, version] : state_.versions)
      version.at_home = version.at_home && is_listed(version.home, version.place.name);
    for (auto& [id, version] : state_.versions) version.lost = is_lost(version);
    for (auto& [name, environment] : state_.environments) {
      std::erase_if(environment.views, [&, &name = name](const auto& entry) {
        const NodeVersion* version = state_.current(name, entry.first);
        const Place& place = entry.second.place;
        return (version == nullptr || version->form != Form::kRoutine) &&
               !is_listed(schema_in(name, place.schema), place.name);
      });
    }
  }

  Site& site_;
  State& state_;
  const std::string token_ = random_token();
  std::map<std::string, Watched> watched_;
  std::vector<Place> views_;
};

}  // namespace

Site::Site(Services& services, Access access)
    : services(services),
      session(services.adapter(), "master"),
      storage(make_storage(session)),
      store(services, *storage) {
  attach_macros(services, session);
  if (access == Access::kWriting) store.take_lease();
  state = store.load();
  if (access == Access::kReading) adopt();
}

void Site::adopt() { Adoption(*this).run(); }

void Site::end_idle_sessions() const {
  if (services.adapter().type() == "postgres") session.warehouse().pool().close_idle();
}

void Site::remember_stamps() {
  // A Python model may have written anywhere.
  if (!store.has_written() || std::ranges::any_of(services.manifest().nodes, &Node::is_python)) return;
  Strings keys;
  Dict stamps;
  for (const auto& [key, id] : state.publication(kProduction).entries) {
    const NodeVersion& version = state.versions.at(id);
    if (version.form == Form::kNone || version.form == Form::kRoutine) continue;
    keys.push_back(key);
    stamps.set(key, Strings{version.stamp, version.sign});
  }
  DatabaseMemo memo = memo_of_stamps(*this);
  memo.learn(session, join(keys, "\n"), std::move(stamps));
  memo.save();
}

Place Site::place_of(const Node& node) const {
  if (!owns_relation(node) && node.type != ResourceType::kSource) return {.key = node.unique_id};
  const Value relation = relation_of(services, node);
  const RelationData& data = relation_data(relation);
  if (services.adapter().ignores_identifier_case()) return storage->place(node.schema, node.alias);
  const Warehouse& warehouse = session.warehouse();
  return storage->place(warehouse.folded(data, RelationData::kSchema),
                        warehouse.folded(data, RelationData::kIdentifier));
}

std::string Site::rows_of(const NodeVersion& version) const {
  if (version.form != Form::kPatch) return storage->sql(table_of(version));
  return cat('(', patched_rows(*storage, version.patch, rows_of(state.versions.at(version.patch.base))), ')');
}

Place Site::table_of(const NodeVersion& table) const {
  return table.at_home ? storage->place(table.home, table.place.name) : table.place;
}

void copy_rows(const Site& site, const Storage& storage, const NodeVersion& root, std::string_view rows,
               NodeVersion& copy) {
  const Place model = site.table_of(root);
  storage.copy(model, rows, storage.place(copy.home, copy.place.name));
  copy.finishing.insert(copy.finishing.begin(), root.finishing.begin(), root.finishing.end());
  for (const ForeignKey& key : storage.foreign_keys({model})) {
    if (key.table.key == model.key) copy.finishing.push_back(key.creation);
  }
}

bool owns_relation(const Node& node) {
  return node.enabled() &&
         (node.type == ResourceType::kFunction || (node.is_refable() && !node.is_ephemeral()));
}

bool accumulates(const Node& node) {
  static const Strings kReplacing = {"view", "table",          "materialized_view",
                                     "seed", "table_function", "external"};
  return node.is_refable() && !node.is_ephemeral() && !includes(kReplacing, node.materialized());
}

std::string schema_in(std::string_view environment, std::string_view schema) {
  return environment.empty() ? std::string(schema) : cat(schema, "__", environment);
}

std::string describe_environment(std::string_view environment) {
  return environment.empty() ? "production" : cat("the environment '", environment, "'");
}

void require_environment_name(std::string_view name) {
  const auto fits = [](uint8_t c) { return std::islower(c) != 0 || std::isdigit(c) != 0 || c == '_'; };
  if (std::ranges::all_of(name, fits) && !name.starts_with("plait")) return;
  throw Error(ErrorKind::kRuntime,
              cat("'", name,
                  "' cannot name an environment. Use a to z, digits and _, and do not start with 'plait'."));
}

}  // namespace plait

#include "run/publish/publication.h"

#include <algorithm>

#include "adapter/relation.h"
#include "base/hash.h"
#include "engine/sql_text.h"
#include "run/publish/mentions.h"
#include "run/publish/patches.h"

namespace plait {
namespace {

// An environment that production has left this many loads behind gets a table of its own.
constexpr size_t kLongestChain = 16;
constexpr int kAttempts = 5;

struct Creation {
  Place place;
  std::string sql;
  bool optional = false;
};

bool needs_no_transaction(std::string_view statement) {
  const std::string words = leading_words(statement, 4);
  return words.starts_with("vacuum ") || contains(words, " concurrently ");
}

class Publisher {
 public:
  Publisher(Site& site, std::string_view environment)
      : site_(site), storage_(*site.storage), state_(site.state), environment_(environment) {
    for (const auto& [key, id] : state_.publication(kProduction).entries) {
      NodeVersion& version = state_.versions.at(id);
      if (!version.live && version.form != Form::kNone) incoming_.push_back(&version);
    }
    for (auto& [id, version] : state_.versions) {
      if (version.live && state_.current(kProduction, version.place.key) != &version)
        outgoing_.push_back(&version);
    }
  }

  void run() {
    require_untouched();
    const std::vector<ForeignKey> keys = storage_.foreign_keys(places_of(outgoing_, Form::kTable));
    for (const ForeignKey& key : keys) script_.push_back(key.removal);
    for (NodeVersion* version : incoming_) apply_patches(*version);
    std::erase_if(outgoing_, [](const NodeVersion* version) { return !version->live; });
    flatten_long_chains();
    flush();
    // Before any lock that readers would wait for.
    stamp(Form::kTable);

    std::vector<Move> retirements;
    std::vector<Move> arrivals;
    for (NodeVersion* version : outgoing_) retire(*version, retirements);
    for (NodeVersion* version : incoming_) bring_in(*version, arrivals);
    for (auto& [name, environment] : state_.environments) {
      if (name != kProduction) renew_views(name, environment);
    }
    restore(keys);
    clear_the_way();
    move_tables(retirements, arrivals);
    create_in_order();
    for (std::string& statement : finishing_)
      (needs_no_transaction(statement) ? afterwards_ : script_).push_back(std::move(statement));
    flush();
    stamp(Form::kView);
  }

  const Strings& afterwards() const { return afterwards_; }

 private:
  static std::vector<Place> places_of(const std::vector<NodeVersion*>& versions, Form form) {
    std::vector<Place> places;
    for (const NodeVersion* version : versions) {
      if (version->form == form) places.push_back(version->place);
    }
    return places;
  }

  void flush() { storage_.run(std::exchange(script_, {})); }

  void require_schema(const std::string& schema) {
    if (schemas_.insert(schema).second && !storage_.has_schema(schema))
      script_.push_back("create schema " + storage_.schema_sql(schema));
  }

  void require_home(const NodeVersion& version) {
    state_.schemas.insert(version.home);
    require_schema(version.home);
  }

  StringMap<Stamp> read_stamps(const std::vector<Place>& places, const State& known) const {
    Strings schemas;
    for (const Place& place : places) add_once(schemas, place.schema);
    const Listing listing = storage_.list(schemas);
    std::vector<const Listed*> found;
    for (const Place& place : places) {
      if (const auto entry = listing.find(place.key); entry != listing.end()) found.push_back(&entry->second);
    }
    return storage_.stamps(found, known);
  }

  // Rows that another run has added since this one began would be lost or doubled.
  void require_untouched() const {
    std::vector<NodeVersion*> gathering = outgoing_;
    std::erase_if(gathering, [](const NodeVersion* version) { return !version->accumulates; });
    const std::vector<Place> places = places_of(gathering, Form::kTable);
    if (!storage_.lock(places)) return;
    StringMap<Stamp> stamps = read_stamps(places, state_);
    for (const NodeVersion* version : gathering) {
      if (version->form != Form::kTable || stamps[version->place.key].text == version->stamp) continue;
      throw Error(ErrorKind::kRuntime, cat("Something else wrote to ", storage_.sql(version->place),
                                           " in the meantime. Give the command again."));
    }
  }

  // Turns the table at the start of the version's chain into the version. Each on the way becomes a patch of
  // the next.
  void apply_patches(NodeVersion& version) {
    if (version.form != Form::kPatch) return;
    NodeVersion& base = state_.versions.at(version.patch.base);
    apply_patches(base);
    if (base.live && base.at_home) script_.push_back("drop table " + storage_.sql(site_.table_of(base)));
    if (base.live) base.at_home = false;
    for (std::string& statement : apply_patch(storage_, version.patch, site_.table_of(base)))
      script_.push_back(std::move(statement));
    base.patch = std::exchange(version.patch, {});
    base.patch.base = version.id;
    base.patch.reversed = !base.patch.reversed;
    std::swap(base.form, version.form);
    std::swap(base.home, version.home);
    std::swap(base.live, version.live);
    std::swap(base.at_home, version.at_home);
    version.place = base.place;
    version.finishing.insert(version.finishing.begin(), base.finishing.begin(), base.finishing.end());
    base.finishing.clear();
  }

  void flatten_long_chains() {
    for (const auto& [name, environment] : state_.environments) {
      for (const auto& [key, id] : state_.publication(name).entries) {
        NodeVersion& version = state_.versions.at(id);
        if (version.lost || state_.depth_of(version) <= kLongestChain) continue;
        version.home = hidden_schema(version.place.schema, random_token());
        require_home(version);
        flush();
        storage_.copy(site_.table_of(state_.root_of(version)), site_.rows_of(version),
                      storage_.place(version.home, version.place.name));
        version.form = Form::kTable;
        version.at_home = true;
      }
    }
  }

  void stamp(Form form) {
    std::vector<NodeVersion*> versions = incoming_;
    versions.insert(versions.end(), rebound_.begin(), rebound_.end());
    std::erase_if(versions, [&](const NodeVersion* version) { return version->form != form; });
    std::vector<Place> places;
    for (const NodeVersion* version : versions) places.push_back(site_.table_of(*version));
    StringMap<Stamp> stamps = read_stamps(places, {});
    for (size_t i = 0; i < versions.size(); ++i) {
      versions[i]->stamp = stamps[places[i].key].text;
      versions[i]->sign = stamps[places[i].key].sign;
    }
  }

  void retire(NodeVersion& version, std::vector<Move>& moves) {
    version.live = false;
    if (version.form == Form::kRoutine) return;
    replaced_.push_back(version.place);
    if (version.form != Form::kTable) return;
    if (storage_.moves_by_copying()) dropped_.push_back("drop table " + storage_.sql(version.place));
    if (version.at_home) return;
    require_home(version);
    moves.push_back({version.place, version.home});
    version.at_home = true;
  }

  void bring_in(NodeVersion& version, std::vector<Move>& moves) {
    for (std::string& statement : std::exchange(version.finishing, {}))
      finishing_.push_back(std::move(statement));
    version.was_live = true;
    if (std::exchange(version.live, true)) return;
    require_schema(version.place.schema);
    if (version.form == Form::kTable) {
      moves.push_back({site_.table_of(version), version.place.schema});
      version.at_home = storage_.moves_by_copying();
    } else {
      creations_.push_back({version.place, version.definition});
    }
  }

  void restore(const std::vector<ForeignKey>& keys) {
    for (const ForeignKey& key : keys) {
      const auto retired = std::ranges::find(outgoing_, key.table.key,
                                             [](const NodeVersion* version) { return version->place.key; });
      if (retired != outgoing_.end()) {
        (*retired)->finishing.push_back(key.creation);
      } else if (!state_.schemas.contains(key.table.schema)) {
        finishing_.push_back(key.creation);
      }
    }
  }

  std::string view_in(const std::string& name, const NodeVersion& version, const Place& place) const {
    if (version.has_rows())
      return cat("create view ", storage_.sql(place), " as ", read_only_view(site_.rows_of(version)));
    const auto& entries = state_.publication(name).entries;
    return rename_schemas(version.definition, site_.session.adapter(), [&](const Mention& mention) {
      const bool is_there = entries.contains(storage_.place(mention.schema, mention.name).key);
      return is_there ? std::optional(quote_identifier(schema_in(name, mention.schema))) : std::nullopt;
    });
  }

  void renew_views(const std::string& name, Environment& environment) {
    const auto shown_at = [&](const Place& place) {
      return storage_.place(schema_in(name, place.schema), place.name);
    };
    const bool is_other = name != environment_;
    for (const auto& [key, id] : state_.publication(name).entries) {
      const NodeVersion& version = state_.versions.at(id);
      const auto made = environment.views.find(key);
      const bool exists = made != environment.views.end();
      const Place place = shown_at(version.place);
      if (is_other) optional_.insert(place.key);
      if (version.form == Form::kNone || version.lost || (is_other && (!exists || !version.has_rows())))
        continue;
      std::string sql = view_in(name, version, place);
      std::string digest = md5_hex(id + sql).substr(0, 16);
      if (exists && made->second.digest == digest) continue;
      if (exists) replaced_.push_back(place);
      require_schema(place.schema);
      creations_.push_back({place, std::move(sql), is_other});
      environment.views[key] = {version.place, std::move(digest)};
    }
    std::erase_if(environment.views, [&](const auto& entry) {
      const NodeVersion* version = state_.current(name, entry.first);
      const bool goes = version == nullptr || version->form == Form::kNone;
      if (goes) replaced_.push_back(shown_at(entry.second.place));
      return goes;
    });
  }

  void clear_the_way() {
    StringSet replaced;
    for (const Place& place : replaced_) replaced.insert(place.key);
    const std::vector<Dependent> views = storage_.dependents(replaced_);
    std::vector<Place> locked = replaced_;
    for (const Dependent& view : views) locked.push_back(view.place);
    script_.push_back(storage_.shut_out_readers(locked));
    for (size_t i = views.size(); i-- > 0;) script_.push_back(views[i].removal);
    for (const Dependent& view : views) {
      if (replaced.contains(view.place.key) || state_.schemas.contains(view.place.schema)) continue;
      const NodeVersion* own = state_.current(kProduction, view.place.key);
      if (own != nullptr) rebound_.push_back(&state_.versions.at(own->id));
      // The view of a model that was deleted must not hold up its parents for good.
      const bool is_leftover = own != nullptr && site_.services.manifest().find(own->node) == nullptr;
      creations_.push_back({view.place, view.creation, is_leftover || optional_.contains(view.place.key)});
    }
    flush();
  }

  void move_tables(const std::vector<Move>& retirements, const std::vector<Move>& arrivals) const {
    storage_.move(retirements);
    storage_.run(dropped_);
    storage_.move(arrivals);
  }

  void create_in_order() {
    StringMap<const Creation*> waiting;
    for (const Creation& creation : creations_) waiting[creation.place.key] = &creation;
    const std::function<void(const std::string&)> create = [&](const std::string& key) {
      const auto found = waiting.find(key);
      if (found == waiting.end()) return;
      const Creation& creation = *found->second;
      waiting.erase(found);
      for (const Mention& mention : find_mentions(creation.sql, site_.session.adapter()))
        create(storage_.place(mention.schema, mention.name).key);
      script_.push_back(storage_.guarded(creation.sql, creation.place, creation.optional));
    };
    for (const Creation& creation : creations_) create(creation.place.key);
  }

  Site& site_;
  const Storage& storage_;
  State& state_;
  std::string_view environment_;
  std::vector<NodeVersion*> incoming_;
  std::vector<NodeVersion*> outgoing_;
  std::vector<NodeVersion*> rebound_;  // Production's views that stay, over tables that do not.
  std::vector<Place> replaced_;
  std::vector<Creation> creations_;
  StringSet optional_;
  StringSet schemas_;
  Strings script_;
  Strings dropped_;
  Strings finishing_;
  Strings afterwards_;
};

// For the hooks that run afterwards.
void update_relation_cache(Site& site) {
  const Adapter& adapter = site.session.adapter();
  for (const auto& [id, version] : site.state.versions) {
    if (!version.live || version.form == Form::kRoutine) continue;
    RelationData relation = relation_data(
        adapter.make_relation({adapter.default_database(), version.place.schema, version.place.name}));
    relation.quoted = {true, true, true};
    relation.type = version.has_rows()                                      ? "table"
                    : version.definition.starts_with("create materialized") ? "materialized_view"
                                                                            : "view";
    site.session.cache_added(make_relation(std::move(relation)));
  }
}

}  // namespace

void publish(Site& site, std::string_view environment, const std::function<void()>& finish) {
  const State before = site.state;
  Strings afterwards;
  for (int attempt = 1;; ++attempt) {
    try {
      site.store.commit(site.state, [&] {
        Publisher publisher(site, environment);
        publisher.run();
        if (finish) finish();
        afterwards = publisher.afterwards();
        site.state.prune(site.store.earlier_publications());
      });
      break;
    } catch (const Error& error) {
      site.state = before;
      // A reader of several tables may take their locks in any order.
      if (attempt == kAttempts || !contains(error.what(), "deadlock detected")) throw;
    }
  }
  update_relation_cache(site);
  for (const std::string& statement : afterwards) {
    if (const auto failure = site.session.attempt([&] { site.storage->query(statement); }))
      site.services.messages().log(cat("After publishing, a hook's statement failed: ", failure->what()),
                                   true);
  }
}

}  // namespace plait

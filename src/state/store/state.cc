#include "state/store/state.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "value/json.h"

namespace plait {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kForms[] = {"none", "table", "patch", "view", "routine"};

constexpr std::pair<std::string_view, std::string NodeVersion::*> kTexts[] = {
    {"node", &NodeVersion::node},
    {"origin", &NodeVersion::origin},
    {"home", &NodeVersion::home},
    {"stamp", &NodeVersion::stamp},
    {"sign", &NodeVersion::sign},
    {"presented", &NodeVersion::presented},
    {"definition", &NodeVersion::definition}};
constexpr std::pair<std::string_view, bool NodeVersion::*> kFlags[] = {
    {"adopted", &NodeVersion::adopted}, {"accumulates", &NodeVersion::accumulates},
    {"live", &NodeVersion::live},       {"was_live", &NodeVersion::was_live},
    {"at_home", &NodeVersion::at_home}, {"lost", &NodeVersion::lost}};

Value describe(const Place& place) { return Strings{place.schema, place.name, place.key}; }

Place read_place(const Value& body) {
  const Strings parts = body.strings();
  return {parts.at(0), parts.at(1), parts.at(2)};
}

Value describe(const NodeVersion& version) {
  Dict body;
  body.set("place", describe(version.place));
  body.set("form", kForms[static_cast<size_t>(version.form)]);
  for (const auto& [name, field] : kTexts) {
    if (!(version.*field).empty()) body.set(name, version.*field);
  }
  for (const auto& [name, field] : kFlags) {
    if (version.*field) body.set(name, true);
  }
  if (!version.finishing.empty()) body.set("finishing", version.finishing);
  if (version.form == Form::kPatch) {
    const RowPatch& patch = version.patch;
    body.set("patch", Value::dict({{"base", patch.base},
                                   {"schema", patch.schema},
                                   {"tag", patch.tag},
                                   {"key", patch.key},
                                   {"null_types", patch.null_types},
                                   {"reversed", patch.reversed}}));
  }
  body.set("ledger", version.ledger);
  body.set("record", version.record);
  return body;
}

NodeVersion read_version(const std::string& id, const Value& body) {
  const auto* form = std::ranges::find(kForms, body["form"].str());
  if (form == std::end(kForms)) throw Error("it has no known form");
  NodeVersion version{.id = id,
                      .place = read_place(body["place"]),
                      .form = static_cast<Form>(form - kForms),
                      .record = body["record"],
                      .ledger = body["ledger"],
                      .finishing = body["finishing"].strings()};
  for (const auto& [name, field] : kTexts) version.*field = body[name].string_or();
  for (const auto& [name, field] : kFlags) version.*field = body[name].truthy();
  const Value& patch = body["patch"];
  version.patch = {patch["base"].string_or(), patch["schema"].string_or(),   patch["tag"].string_or(),
                   patch["key"].strings(),    patch["null_types"].strings(), patch["reversed"].truthy()};
  return version;
}

Value describe(const Environment& environment) {
  List history;
  for (const Publication& publication : environment.history) {
    Dict entries;
    for (const auto& [key, id] : publication.entries) entries.set(key, id);
    history.push_back(Value::dict(
        {{"number", publication.number}, {"time", publication.time}, {"entries", std::move(entries)}}));
  }
  List views;
  for (const auto& [key, view] : environment.views)
    views.push_back(Value::dict({{"place", describe(view.place)}, {"digest", view.digest}}));
  return Value::dict({{"history", Value::list(std::move(history))},
                      {"spare", Strings(environment.spare.begin(), environment.spare.end())},
                      {"views", Value::list(std::move(views))}});
}

Environment read_environment(const Value& body) {
  Environment environment;
  for (const Value& item : body["history"].items()) {
    Publication& publication = environment.history.emplace_back();
    publication.number = item["number"].as_int();
    publication.time = item["time"].as_int();
    for (const auto& [key, id] : item["entries"].entries()) publication.entries.emplace(key.str(), id.str());
  }
  for (const Value& id : body["spare"].items()) environment.spare.insert(id.str());
  for (const Value& item : body["views"].items()) {
    const Place place = read_place(item["place"]);
    environment.views[place.key] = {place, item["digest"].str()};
  }
  return environment;
}

Error damaged(std::string_view kind, std::string_view name, std::string_view cause) {
  return {ErrorKind::kRuntime,
          cat("The state of `apply` is damaged, so nothing was changed: ", kind, " '", name, "': ", cause)};
}

void require_whole(const State& state) {
  const auto require = [&](const std::string& id) {
    if (!state.versions.contains(id)) throw damaged("version", id, "its row is missing");
  };
  for (const auto& [id, version] : state.versions) {
    if (version.form == Form::kPatch) require(version.patch.base);
  }
  for (const auto& [name, environment] : state.environments) {
    for (const Publication& publication : environment.history) {
      for (const auto& [key, id] : publication.entries) require(id);
    }
    for (const std::string& id : environment.spare) require(id);
  }
}

}  // namespace

const Publication& State::publication(std::string_view environment) const {
  static const Publication kEmpty;
  const auto found = environments.find(environment);
  return found == environments.end() || found->second.history.empty() ? kEmpty : found->second.history.back();
}

const NodeVersion* State::current(std::string_view environment, const std::string& key) const {
  const auto& entries = publication(environment).entries;
  const auto found = entries.find(key);
  return found == entries.end() ? nullptr : &versions.at(found->second);
}

const NodeVersion& State::root_of(const NodeVersion& version) const {
  return version.form == Form::kPatch ? root_of(versions.at(version.patch.base)) : version;
}

size_t State::depth_of(const NodeVersion& version) const {
  return version.form == Form::kPatch ? 1 + depth_of(versions.at(version.patch.base)) : 0;
}

void State::prune(size_t earlier) {
  std::unordered_set<std::string_view> needed;
  const auto need = [&](const std::string& id) {
    const NodeVersion* version = &versions.at(id);
    while (needed.insert(version->id).second && version->form == Form::kPatch)
      version = &versions.at(version->patch.base);
  };
  for (auto& [name, environment] : environments) {
    std::vector<Publication>& history = environment.history;
    if (history.size() > earlier + 1)
      history.erase(history.begin(), history.end() - static_cast<ptrdiff_t>(earlier + 1));
    for (const Publication& publication : history) {
      for (const auto& [key, id] : publication.entries) need(id);
    }
    for (const std::string& id : environment.spare) need(id);
  }
  std::erase_if(versions, [&](const auto& entry) { return !needed.contains(entry.first); });
}

StateRows to_rows(const State& state) {
  StateRows rows{{{"format", ""}, std::to_string(kFormat)}};
  for (const auto& [id, version] : state.versions) rows[{"version", id}] = to_json(describe(version));
  for (const auto& [name, environment] : state.environments)
    rows[{"environment", name}] = to_json(describe(environment));
  for (const std::string& schema : state.schemas) rows[{"schema", schema}] = "{}";
  return rows;
}

State from_rows(const StateRows& rows) {
  if (const auto format = rows.find({"format", ""});
      format != rows.end() && format->second != std::to_string(kFormat)) {
    throw Error(ErrorKind::kRuntime, cat("The state of `apply` has format ", format->second,
                                         ", and this plait reads only ", kFormat, ". Upgrade plait."));
  }
  State state;
  for (const auto& [key, body] : rows) {
    const auto& [kind, name] = key;
    try {
      if (kind == "version") state.versions.emplace(name, read_version(name, parse_json(body)));
      if (kind == "environment") state.environments.emplace(name, read_environment(parse_json(body)));
    } catch (const std::exception& error) {
      throw damaged(kind, name, error.what());
    }
    if (kind == "schema") state.schemas.insert(name);
  }
  require_whole(state);
  return state;
}

}  // namespace plait

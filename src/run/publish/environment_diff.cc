#include "run/publish/environment_diff.h"

#include <algorithm>

#include "adapter/column.h"
#include "adapter/methods.h"
#include "base/secrets.h"

namespace plait {
namespace {

void require_environment(const State& state, const std::string& name) {
  if (name.empty() || !state.publication(name).entries.empty()) return;
  Strings names;
  for (const auto& [known, environment] : state.environments) names.push_back(known);
  std::erase(names, "");
  throw Error(ErrorKind::kRuntime, cat("There is no environment '", name, "'.", did_you_mean(name, names),
                                       " `plait apply ", name, "` would make it."));
}

ComparedRelation describe(Site& site, std::string_view environment, const Place& place) {
  const Adapter& adapter = site.services.adapter();
  const std::string schema = schema_in(environment, place.schema);
  const Value quoted = Value::dict({{"database", true}, {"schema", true}, {"identifier", true}});
  const Value relation = adapter.make_relation({adapter.default_database(), schema, place.name, quoted});
  ComparedRelation described{site.storage->sql(schema, place.name)};
  const Value columns = call_adapter(site.session, "get_columns_in_relation", {relation});
  for (const Value& column : columns.items()) {
    const ColumnData& data = column_data(column);
    const std::string type = column_data_type(data).str();
    const std::string bare = to_lower(type.substr(0, type.find('(')));
    const auto is_among = [&](std::span<const std::string_view> types) {
      return std::ranges::count(types, bare) > 0;
    };
    const bool is_number =
        !type.ends_with(']') && (is_among(data.rules->integer_types) || is_among(data.rules->float_types) ||
                                 is_among(data.rules->numeric_types));
    described.columns.push_back({data.name.str(), type, is_number});
  }
  return described;
}

const NodeVersion* relation_in(const State& state, std::string_view environment, const std::string& key) {
  const NodeVersion* version = state.current(environment, key);
  return version != nullptr && (version->has_rows() || version->form == Form::kView) ? version : nullptr;
}

}  // namespace

std::vector<RelationDiff> diff_environments(Site& site, const DiffRequest& request) {
  using enum RelationDiff::Status;
  const State& state = site.state;
  const Manifest& manifest = site.services.manifest();
  std::map<std::string, const NodeVersion*> all;
  for (const std::string* environment : {&request.left, &request.right}) {
    require_environment(state, *environment);
    for (const auto& [key, id] : state.publication(*environment).entries) {
      if (const NodeVersion* version = relation_in(state, *environment, key)) all[key] = version;
    }
  }
  const auto is_shared = [&](const auto& entry) {
    return relation_in(state, request.left, entry.first) == relation_in(state, request.right, entry.first);
  };
  // One view shows different rows over different tables.
  const bool shares_all = std::ranges::all_of(all, is_shared);
  if (request.selected) {
    StringSet wanted;
    for (const NodeId id : *request.selected) wanted.insert(manifest.nodes[id].unique_id);
    std::erase_if(all, [&](const auto& entry) { return !wanted.contains(entry.second->node); });
  }

  std::vector<RelationDiff> diffs;
  for (const auto& entry : all) {
    const NodeVersion& version = *entry.second;
    RelationDiff& diff = diffs.emplace_back(RelationDiff{version.node, version.place});
    if (relation_in(state, request.left, entry.first) == nullptr) diff.status = kAdded;
    if (relation_in(state, request.right, entry.first) == nullptr) diff.status = kRemoved;
    if (diff.status != kSame || shares_all || (is_shared(entry) && version.has_rows())) continue;
    std::vector<Strings> keys = {request.key};
    const Node* node = manifest.find(version.node);
    if (node != nullptr && request.key.empty()) keys = declared_keys(manifest, *node);
    const std::optional<Error> failure = site.session.attempt([&] {
      diff.comparison =
          compare_relations(site.session, describe(site, request.left, version.place),
                            describe(site, request.right, version.place), keys, request.most_samples);
    });
    site.session.rollback();
    diff.status = failure ? kFailed : diff.comparison->differs() ? kChanged : kSame;
    if (failure) diff.failure = mask_secrets(failure->what());
  }
  return diffs;
}

}  // namespace plait

#include "manifest/selection/state_record.h"

#include "base/diagnostic.h"
#include "base/hash.h"
#include "base/secrets.h"
#include "value/json.h"

namespace plait {
namespace {

constexpr int64_t kRecordVersion = 1;

// Of the text as written, so that a var which reads the environment or the target stays the same.
Value hash_vars(const Configuration& configuration, const Project& project) {
  const Value& own = project.settings["vars"];
  const Value& root = configuration.root().settings["vars"];
  Dict hashes;
  for (const Value* layer :
       {&own, &own[project.name], &root, &root[project.name], &configuration.options.vars}) {
    for (const auto& [name, value] : layer->entries()) {
      if (value.is_dict() && configuration.find_project(name.str()) != nullptr) continue;
      hashes.put(name, cat(hash_bytes(mask_secrets(value.repr()))));
    }
  }
  return hashes;
}

Value hash_seeds(const Manifest& manifest) {
  Dict hashes;
  for (const Node& node : manifest.nodes) {
    if (node.type == ResourceType::kSeed) hashes.set(node.unique_id, node.details["seed_digest"]);
  }
  return hashes;
}

}  // namespace

Value make_state_record(const Configuration& configuration, const Manifest& manifest) {
  Dict vars;
  for (const Project& project : configuration.projects)
    vars.set(project.name, hash_vars(configuration, project));
  return Value::dict(
      {{"version", kRecordVersion}, {"vars", std::move(vars)}, {"seeds", hash_seeds(manifest)}});
}

Value read_state_record(const Value& saved_manifest) {
  const Value& text = saved_manifest["metadata"]["env"][kStateRecordKey];
  if (!text.is_string()) return {};
  Value record = parse_json(text.as_string());
  if (record["version"] != Value(kRecordVersion)) {
    throw Error(ErrorKind::kRuntime,
                "The manifest under --state was written by a later plait. Upgrade plait.");
  }
  return record;
}

}  // namespace plait

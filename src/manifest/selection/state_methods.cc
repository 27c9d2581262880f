#include "manifest/selection/state_methods.h"

#include "base/parallel.h"
#include "manifest/manifest_json.h"
#include "manifest/selection/changed_inputs.h"
#include "manifest/selection/contract_changes.h"
#include "manifest/selection/node_changes.h"
#include "manifest/selection/saved_state.h"
#include "manifest/selection/state_record.h"
#include "value/temporal.h"

namespace plait {
namespace {

using Type = ResourceType;

enum Aspect : uint8_t {
  kBody = 1U << 0U,
  kConfigs = 1U << 1U,
  kDescriptions = 1U << 2U,
  kRelation = 1U << 3U,
  kContract = 1U << 4U,
  kMacros = 1U << 5U,
  kVars = 1U << 6U,
  kWhole = 1U << 7U,  // Not every aspect counts for every type.
};

constexpr std::pair<std::string_view, Aspect> kAspects[] = {
    {"modified", kWhole},
    {"unmodified", kWhole},
    {"modified.body", kBody},
    {"modified.configs", kConfigs},
    {"modified.persisted_descriptions", kDescriptions},
    {"modified.relation", kRelation},
    {"modified.contract", kContract},
    {"modified.macros", kMacros},
    {"modified.vars", kVars},
};

SavedState& state_of(const SelectionScope& scope, const Criterion& criterion) {
  if (scope.state != nullptr) return *scope.state;
  throw Error(ErrorKind::kRuntime, cat("The selector ", criterion.method, ":", criterion.value.str(),
                                       " needs --state, the folder of an earlier command's artifacts."));
}

Aspect find_aspect(const std::string& name) {
  Strings names{"new", "old"};
  for (const auto& [known, aspect] : kAspects) {
    if (known == name) return aspect;
    names.emplace_back(known);
  }
  throw Error(ErrorKind::kRuntime,
              cat("Invalid state selector \"", name, "\": use one of ", join(names, ", "), "."));
}

// The aspects that a node of this type has.
unsigned aspects_of(const Node& node) {
  if (node.type <= Type::kFunction) return kBody | kConfigs | kDescriptions | kRelation | kContract;
  if (node.type == Type::kSource) return kConfigs | kRelation;
  return node.type == Type::kUnitTest ? 0U : unsigned{kConfigs};
}

class Comparison {
 public:
  Comparison(const SelectionScope& scope, SavedState& state)
      : scope_(scope),
        state_(state),
        saved_record_(read_state_record(state.manifest())),
        record_(saved_record_.is_none() ? Value() : make_state_record(scope.configuration, scope.manifest)),
        inputs_(scope.manifest, state.manifest(), saved_record_, record_),
        as_written_(scope.configuration.behavior("state_modified_compare_more_unrendered_values")) {}

  unsigned changes(const Node& node) const {
    unsigned changed = changed_fields(node);
    if (inputs_.uses_changed_macro(node)) changed |= kMacros | kWhole;
    if (inputs_.uses_changed_var(node)) changed |= kVars | kWhole;
    return changed;
  }

  void warn_of_unhashed_seeds() const {
    if (!saved_record_.is_none()) return;
    for (const Node& node : scope_.manifest.nodes) {
      if (node.type != Type::kSeed || state_.earlier(node)["checksum"]["name"] != Value("path")) continue;
      scope_.warn(
          make_warning("SeedExceedsLimitSamePath",
                       cat("dbt kept no checksum of the large seed ", node.package_name, ".", node.name,
                           ", so a change to its rows goes unseen. A manifest that plait writes has one.")));
    }
  }

 private:
  unsigned changed_fields(const Node& node) const {
    const Value& old = state_.earlier(node);
    // As in dbt, a new source, exposure or semantic object is `new` without being `modified`.
    if (old.is_none())
      return aspects_of(node) |
             (node.type <= Type::kFunction || node.type == Type::kUnitTest ? unsigned{kWhole} : 0U);

    const Value current = node_to_value(scope_.manifest, node, nullptr, NodeShape::kManifest);
    unsigned changed = 0;
    if (!same_body(current, old) ||
        saved_record_["seeds"][node.unique_id] != record_["seeds"][node.unique_id]) {
      changed |= kBody;
    }
    if (!same_config(node.type, current, old)) changed |= kConfigs;
    if (!same_persisted_descriptions(current, old)) changed |= kDescriptions;
    if (!same_relation(node.type, current, old, as_written_)) changed |= kRelation;
    if (node.type == Type::kModel && !same_contract(current, old)) changed |= kContract;
    changed &= aspects_of(node);
    const unsigned counted = node.is_generic_test() ? changed & kConfigs : changed;
    return counted != 0 || !same_other_fields(node.type, current, old) ? changed | kWhole : changed;
  }

  const SelectionScope& scope_;
  SavedState& state_;
  Value saved_record_;
  Value record_;
  ChangedInputs inputs_;
  bool as_written_;
};

StringMap<Instant> loading_times(const Value& sources) {
  StringMap<Instant> times;
  for (const Value& result : sources["results"].items()) {
    if (const std::optional<Value> time = parse_datetime(result["max_loaded_at"].string_or())) {
      times[result["unique_id"].str()] = instant_of(*time).value_or(0);
    }
  }
  return times;
}

}  // namespace

NodeTest by_state(const SelectionScope& scope, const Criterion& criterion) {
  SavedState& state = state_of(scope, criterion);
  const std::string name = criterion.value.str();
  if (name == "new" || name == "old") {
    return [&state, wanted = name == "new"](const Node& node) {
      return state.earlier(node).is_none() == wanted;
    };
  }
  const Aspect aspect = find_aspect(name);
  const Comparison comparison(scope, state);
  if (aspect == kWhole || aspect == kContract) check_contracts(scope, state.manifest());
  if (aspect == kWhole || aspect == kBody) comparison.warn_of_unhashed_seeds();
  std::vector<unsigned> changes(scope.manifest.nodes.size());
  parallel_for(changes.size(),
               [&](size_t id) { changes[id] = comparison.changes(scope.manifest.nodes[id]); });
  return [changes = std::move(changes), aspect, wanted = name != "unmodified"](const Node& node) {
    return ((changes[node.id] & aspect) != 0) == wanted;
  };
}

NodeTest by_result(const SelectionScope& scope, const Criterion& criterion) {
  StringSet ids;
  const Value& results = state_of(scope, criterion).run_results();
  if (results["args"]["local"].truthy() && !scope.configuration.options.flags["local"].truthy()) {
    throw Error(ErrorKind::kRuntime,
                "The results in --state are those of a --local run, and say nothing of the target.");
  }
  for (const Value& result : results["results"].items()) {
    if (result["status"] == criterion.value) ids.insert(result["unique_id"].str());
  }
  return [ids = std::move(ids)](const Node& node) { return ids.contains(node.unique_id); };
}

NodeTest by_source_status(const SelectionScope& scope, const Criterion& criterion) {
  const StringMap<Instant> before = loading_times(state_of(scope, criterion).sources());
  StringSet ids;
  for (const auto& [id, time] : loading_times(SavedState(scope.configuration.root().target_path).sources())) {
    const auto earlier = before.find(id);
    if (criterion.value == Value("fresher") && (earlier == before.end() || time > earlier->second))
      ids.insert(id);
  }
  return [ids = std::move(ids)](const Node& node) { return ids.contains(node.unique_id); };
}

}  // namespace plait

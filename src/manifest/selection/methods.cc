#include "manifest/selection/methods.h"

#include <algorithm>

#include "base/path.h"
#include "manifest/selection/patterns.h"
#include "manifest/selection/state_methods.h"

namespace plait {
namespace {

using Type = ResourceType;

[[noreturn]] void refuse_value(const Criterion& criterion, std::string_view wanted) {
  throw Error(ErrorKind::kRuntime, cat("Invalid ", criterion.method, " selector \"", criterion.value.str(),
                                       "\": use ", wanted, "."));
}

NodeTest by_fqn(const SelectionScope& /*scope*/, const Criterion& criterion) {
  return [pattern = NamePattern(criterion.value.str())](const Node& node) {
    return node.type != Type::kSource && pattern.matches(node);
  };
}

NodeTest by_tag(const SelectionScope& /*scope*/, const Criterion& criterion) {
  return [pattern = criterion.value.str()](const Node& node) {
    return std::ranges::any_of(node.tags,
                               [&](const std::string& tag) { return matches_pattern(tag, pattern); });
  };
}

NodeTest by_group(const SelectionScope& /*scope*/, const Criterion& criterion) {
  return [pattern = criterion.value.str()](const Node& node) {
    const Value& group = node.config["group"];
    return (is_parsed_node(node) || node.type == Type::kMetric) && group.truthy() &&
           matches_pattern(group.str(), pattern);
  };
}

NodeTest by_access(const SelectionScope& /*scope*/, const Criterion& criterion) {
  return [access = criterion.value.str()](const Node& node) {
    return node.type == Type::kModel && node.details["access"].string_or("protected") == access;
  };
}

NodeTest by_source(const SelectionScope& /*scope*/, const Criterion& criterion) {
  Strings parts = split(criterion.value.str(), '.');
  if (parts.size() > 3) refuse_value(criterion, "SOURCE, SOURCE.TABLE or PACKAGE.SOURCE.TABLE");
  if (parts.size() == 1) parts.emplace_back("*");
  if (parts.size() == 2) parts.insert(parts.begin(), "*");
  return [parts](const Node& node) {
    return node.type == Type::kSource && matches_pattern(node.name, parts[2]) &&
           matches_pattern(node.package_name, parts[0]) &&
           matches_pattern(node.details["source_name"].str(), parts[1]);
  };
}

template <Type kType>
NodeTest by_name(const SelectionScope& /*scope*/, const Criterion& criterion) {
  Strings parts = split(criterion.value.str(), '.');
  if (parts.size() > 2) refuse_value(criterion, "NAME or PACKAGE.NAME");
  if (parts.size() == 1) parts.insert(parts.begin(), "*");
  return [parts](const Node& node) {
    return node.type == kType && matches_pattern(node.package_name, parts[0]) &&
           matches_pattern(node.name, parts[1]);
  };
}

NodeTest by_path(const SelectionScope& scope, const Criterion& criterion) {
  return [&scope,
          pattern = PathPattern(criterion.value.str(), scope.configuration.root().root)](const Node& node) {
    return pattern.matches(node, node.package_name == scope.manifest.root_package);
  };
}

NodeTest by_file(const SelectionScope& /*scope*/, const Criterion& criterion) {
  return [pattern = criterion.value.str()](const Node& node) {
    return matches_pattern(std::string(file_name(node.original_file_path)), pattern) ||
           matches_pattern(std::string(file_stem(node.original_file_path)), pattern);
  };
}

NodeTest by_package(const SelectionScope& scope, const Criterion& criterion) {
  const std::string name = criterion.value.str();
  return [pattern = name == "this" ? scope.manifest.root_package : name](const Node& node) {
    return matches_pattern(node.package_name, pattern);
  };
}

NodeTest by_config(const SelectionScope& /*scope*/, const Criterion& criterion) {
  const bool any_case = criterion.arguments == Strings{"severity"};
  const auto is_wanted = [any_case, wanted = criterion.value,
                          text = criterion.value.str()](const Value& value) {
    if (value.is_bool() || (any_case && value.is_string())) return equals_ignoring_case(value.str(), text);
    return value == wanted;
  };
  return [is_wanted, keys = criterion.arguments](const Node& node) {
    if (!is_parsed_node(node) && node.type != Type::kSource) return false;
    const Value* value = &node.config;
    for (const std::string& key : keys) value = &(*value)[key];
    return value->is_list() ? std::ranges::any_of(value->items(), is_wanted) : is_wanted(*value);
  };
}

NodeTest by_resource_type(const SelectionScope& /*scope*/, const Criterion& criterion) {
  Strings names{"macro", "doc"};  // Types that dbt knows but never selects.
  for (int type = 0; type <= static_cast<int>(Type::kGroup); ++type) {
    names.emplace_back(resource_type_name(static_cast<Type>(type)));
  }
  const std::string name = criterion.value.str();
  if (!includes(names, name)) refuse_value(criterion, cat("one of ", join(names, ", ")));
  return [name](const Node& node) { return resource_type_name(node.type) == name; };
}

NodeTest by_test_name(const SelectionScope& /*scope*/, const Criterion& criterion) {
  return [pattern = criterion.value.str()](const Node& node) {
    if (node.type == Type::kUnitTest) return matches_pattern(node.name, pattern);
    return node.is_generic_test() && matches_pattern(node.details["test_metadata"]["name"].str(), pattern);
  };
}

NodeTest by_test_type(const SelectionScope& /*scope*/, const Criterion& criterion) {
  const std::string kind = criterion.value.str();
  if (kind == "generic" || kind == "schema") return [](const Node& node) { return node.is_generic_test(); };
  if (kind == "data") return [](const Node& node) { return node.type == Type::kTest; };
  if (kind == "unit") return [](const Node& node) { return node.type == Type::kUnitTest; };
  if (kind != "singular") refuse_value(criterion, "generic, singular, unit or data");
  return [](const Node& node) { return node.type == Type::kTest && !node.is_generic_test(); };
}

NodeTest by_version(const SelectionScope& /*scope*/, const Criterion& criterion) {
  const std::string kind = criterion.value.str();
  if (!includes({"latest", "prerelease", "old", "none"}, kind)) {
    refuse_value(criterion, "latest, prerelease, old or none");
  }
  return [kind](const Node& node) {
    if (node.type != Type::kModel) return false;
    if (node.details["version"].is_none()) return kind == "none";
    if (node.is_latest_version()) return kind == "latest";
    return kind ==
           (version_precedes(node.details["version"], node.details["latest_version"]) ? "old" : "prerelease");
  };
}

struct SelectionMethod {
  std::string_view name;
  NodeTest (*make)(const SelectionScope& scope, const Criterion& criterion);
};

constexpr SelectionMethod kMethods[] = {
    {"access", by_access},
    {"config", by_config},
    {"exposure", by_name<Type::kExposure>},
    {"file", by_file},
    {"fqn", by_fqn},
    {"group", by_group},
    {"metric", by_name<Type::kMetric>},
    {"package", by_package},
    {"path", by_path},
    {"resource_type", by_resource_type},
    {"result", by_result},
    {"saved_query", by_name<Type::kSavedQuery>},
    {"selector", nullptr},
    {"semantic_model", by_name<Type::kSemanticModel>},
    {"source", by_source},
    {"source_status", by_source_status},
    {"state", by_state},
    {"tag", by_tag},
    {"test_name", by_test_name},
    {"test_type", by_test_type},
    {"unit_test", by_name<Type::kUnitTest>},
    {"version", by_version},
};

const SelectionMethod& find_method(std::string_view name) {
  const auto* found = std::ranges::find(kMethods, name, &SelectionMethod::name);
  if (found != std::end(kMethods)) return *found;
  Strings names;
  for (const SelectionMethod& method : kMethods) names.emplace_back(method.name);
  throw Error(ErrorKind::kRuntime, cat("'", name, "' is not a valid method name.", did_you_mean(name, names),
                                       " The selection methods are ", join(names, ", "), "."));
}

}  // namespace

void check_method_name(std::string_view name) { find_method(name); }

NodeTest make_node_test(const SelectionScope& scope, const Criterion& criterion) {
  return find_method(criterion.method).make(scope, criterion);
}

}  // namespace plait

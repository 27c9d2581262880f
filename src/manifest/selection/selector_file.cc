#include "manifest/selection/selector_file.h"

#include "base/diagnostic.h"
#include "manifest/selection/spec.h"
#include "value/yaml.h"

namespace plait {
namespace {

// The long form of a definition that parse_definition has accepted.
Value normalize_definition(const Value& definition) {
  if (definition.is_string()) return expand_criterion(definition.as_string());
  const Dict& keys = definition.entries();
  for (const std::string_view key : {"union", "intersection", "exclude"}) {
    if (!keys.contains(key) || (key == "exclude" && keys.size() > 1)) continue;
    List parts;
    for (const Value& part : keys[key].items()) parts.push_back(normalize_definition(part));
    return Value::dict({{key, Value::list(std::move(parts))}});
  }
  if (keys.size() == 1) return Value::dict({{"method", keys.begin()->key}, {"value", keys.begin()->value}});
  return definition;
}

Value normalize_selector(const Value& selector) {
  if (!selector["name"].is_string() || selector["definition"].is_none()) {
    throw Error("Each selector needs a 'name' and a 'definition'.");
  }
  const Dict& keys = selector["definition"].entries();
  if (keys.size() > 1 && (keys.contains("union") || keys.contains("intersection"))) {
    throw Error("At the top of a definition, 'union' or 'intersection' must be the only key.");
  }
  if (!selector["default"].is_none() && !selector["default"].is_bool()) {
    throw Error("A selector's 'default' must be true or false. After Jinja, add the filter as_bool.");
  }
  parse_definition(selector["definition"], Indirect::kEager);
  Value normal = selector.deep_copy();
  normal.as_dict().set("definition", normalize_definition(selector["definition"]));
  return normal;
}

}  // namespace

Value normalize_selectors(const Value& rendered_selectors_yml, const SourceRef& file) {
  const auto fail = [&](std::string message, const List& path) {
    return Error(ErrorKind::kParsing, std::move(message), file ? locate_in_yaml(file, path) : Location());
  };
  const Value& listed = rendered_selectors_yml["selectors"];
  if (rendered_selectors_yml.truthy() && !listed.is_list()) {
    throw fail("selectors.yml must have a list under 'selectors'.", {"selectors"});
  }
  Dict selectors;
  std::string default_name;
  for (size_t i = 0; i < listed.items().size(); ++i) {
    const Value& selector = listed.items()[i];
    try {
      selectors.set(selector["name"].str(), normalize_selector(selector));
    } catch (const Error& error) {
      throw fail(error.what(), {"selectors", i});
    }
    if (!selector["default"].truthy()) continue;
    if (!default_name.empty()) {
      throw fail(cat("Only one selector may be the default, but ", default_name, " and ",
                     selector["name"].str(), " both are."),
                 {"selectors", i, "default"});
    }
    default_name = selector["name"].str();
  }
  return selectors;
}

}  // namespace plait

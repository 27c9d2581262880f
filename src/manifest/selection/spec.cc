#include "manifest/selection/spec.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/diagnostic.h"
#include "manifest/selection/methods.h"

namespace plait {
namespace {

using Form = SelectionSpec::Form;

constexpr std::string_view kDigits = "0123456789";

[[noreturn]] void refuse(std::string message) { throw Error(ErrorKind::kRuntime, std::move(message)); }

std::string_view default_method(std::string_view value) {
  if (contains(value, "/")) return "path";
  const std::string lower = to_lower(value);
  return lower.ends_with(".sql") || lower.ends_with(".py") || lower.ends_with(".csv") ? "file" : "fqn";
}

bool is_method_text(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80;
  });
}

size_t parse_depth(const Value& wanted, const Value& depth) {
  if (!wanted.truthy()) return 0;
  if (!depth.truthy()) return Criterion::kAnyDepth;
  const std::string text = depth.str();
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    refuse(cat("A selector's depth must be a whole number, not '", text, "'."));
  }
  return number;
}

SelectionSpec make_criterion(const Value& fields, Indirect indirect) {
  SelectionSpec spec{.form = Form::kCriterion};
  Criterion& criterion = spec.criterion;
  criterion.arguments = split(fields["method"].str(), '.');
  criterion.method = criterion.arguments.front();
  criterion.arguments.erase(criterion.arguments.begin());
  check_method_name(criterion.method);
  criterion.value = fields["value"].is_none() ? Value("") : fields["value"];
  criterion.childrens_parents = fields["childrens_parents"].truthy();
  criterion.parents_depth = parse_depth(fields["parents"], fields["parents_depth"]);
  criterion.children_depth = parse_depth(fields["children"], fields["children_depth"]);
  if (criterion.childrens_parents && fields["children"].truthy()) {
    refuse(cat("The selector '", criterion.value.str(), "' cannot have both the @ prefix and the + suffix."));
  }
  const Value& own = fields["indirect_selection"];
  spec.indirect = own.is_none() ? indirect : parse_indirect(own.str());
  return spec;
}

SelectionSpec parse_words(const Strings& arguments, Indirect indirect, bool expected) {
  SelectionSpec any{.form = Form::kUnion, .indirect = indirect};
  for (const std::string& argument : arguments) {
    for (const std::string& word : split(argument, ' ')) {
      if (word.empty() && !trim(argument).empty()) continue;
      SelectionSpec all{.form = Form::kIntersection, .indirect = indirect, .expected = expected ? word : ""};
      for (const std::string& part : split(word, ',')) {
        all.parts.push_back(make_criterion(expand_criterion(part), indirect));
      }
      any.parts.push_back(std::move(all));
    }
  }
  return any;
}

SelectionSpec difference(SelectionSpec kept, SelectionSpec removed) {
  SelectionSpec spec{.form = Form::kDifference};
  spec.parts.push_back(std::move(kept));
  spec.parts.push_back(std::move(removed));
  return spec;
}

std::span<const Value> listed(const Value& definition, std::string_view key) {
  if (!definition[key].is_list()) refuse(cat("In a selector, '", key, "' must be a list."));
  return definition[key].items();
}

SelectionSpec parse_exclusions(const Value& definition, Indirect indirect) {
  SelectionSpec any;
  for (const Value& part : listed(definition, "exclude"))
    any.parts.push_back(parse_definition(part, indirect));
  return any;
}

SelectionSpec parse_set_operation(const Value& definition, std::string_view key, Form form,
                                  Indirect indirect) {
  SelectionSpec group{.form = form};
  std::optional<SelectionSpec> excluded;
  for (const Value& part : listed(definition, key)) {
    if (!part.entries().contains("exclude")) {
      group.parts.push_back(parse_definition(part, indirect));
    } else if (excluded) {
      refuse(cat("A selector's '", key, "' may have only one 'exclude'."));
    } else {
      excluded = parse_exclusions(part, indirect);
    }
  }
  return excluded ? difference(std::move(group), std::move(*excluded)) : group;
}

}  // namespace

Indirect parse_indirect(std::string_view name) {
  if (name == "eager") return Indirect::kEager;
  if (name == "cautious") return Indirect::kCautious;
  if (name == "buildable") return Indirect::kBuildable;
  if (name == "empty") return Indirect::kEmpty;
  refuse(cat("indirect_selection must be eager, cautious, buildable or empty, not '", name, "'."));
}

Value expand_criterion(std::string_view text) {
  Dict fields;
  if (text.starts_with('@')) {
    fields.set("childrens_parents", true);
    text.remove_prefix(1);
  }
  if (const size_t plus = text.find_first_not_of(kDigits); plus < text.size() && text[plus] == '+') {
    fields.set("parents", true);
    if (plus > 0) fields.set("parents_depth", text.substr(0, plus));
    text.remove_prefix(plus + 1);
  }
  std::string_view method;
  if (const size_t colon = text.find(':'); colon < text.size() && is_method_text(text.substr(0, colon))) {
    method = text.substr(0, colon);
    text.remove_prefix(colon + 1);
  }
  const size_t plus = text.find_last_not_of(kDigits);
  const bool children = plus < text.size() && text[plus] == '+';
  const std::string_view value = children ? text.substr(0, plus) : text;
  fields.set("method", method.empty() ? default_method(value) : method);
  fields.set("value", value);
  if (children) fields.set("children", true);
  if (children && plus + 1 < text.size()) fields.set("children_depth", text.substr(plus + 1));
  return fields;
}

SelectionSpec parse_selection(const Strings& select, const Strings& exclude, Indirect indirect) {
  SelectionSpec kept = select.empty() ? parse_words({"fqn:*", "source:*"}, Indirect::kEmpty, false)
                                      : parse_words(select, indirect, true);
  return exclude.empty() ? kept : difference(std::move(kept), parse_words(exclude, indirect, true));
}

SelectionSpec parse_definition(const Value& definition, Indirect indirect) {
  if (definition.is_string()) return make_criterion(expand_criterion(definition.as_string()), indirect);
  if (!definition.is_dict()) {
    refuse(cat("A selector's definition must be a string or a dictionary, not ", definition.repr(), "."));
  }
  const Dict& keys = definition.entries();
  if (keys.contains("union")) return parse_set_operation(definition, "union", Form::kUnion, indirect);
  if (keys.contains("intersection")) {
    return parse_set_operation(definition, "intersection", Form::kIntersection, indirect);
  }
  if (keys.size() == 1) {
    return make_criterion(Value::dict({{"method", keys.begin()->key}, {"value", keys.begin()->value}}),
                          indirect);
  }
  if (!keys.contains("method") || !keys.contains("value")) {
    refuse(cat("A selector needs one key, or both 'method' and 'value', but has ", definition.repr(), "."));
  }
  SelectionSpec spec = make_criterion(definition, indirect);
  return keys.contains("exclude") ? difference(std::move(spec), parse_exclusions(definition, indirect))
                                  : spec;
}

}  // namespace plait

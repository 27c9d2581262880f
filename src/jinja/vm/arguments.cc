#include "jinja/vm/arguments.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/vm/access.h"
#include "jinja/vm/iteration.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

[[noreturn]] void reject_keyword(const Function& function, std::string_view name) {
  const std::string macro = cat("macro '", shown_name(function), "'");
  if (name == "caller") throw Error(cat(macro, " was used in a call block, but never calls caller()"));
  Strings parameters;
  for (const Name* parameter : function.parameters) parameters.emplace_back(parameter->text);
  if (includes(parameters, name)) throw Error(cat(macro, " got multiple values for argument '", name, "'"));
  throw Error(cat(macro, " takes no keyword argument '", name, "'.", did_you_mean(name, parameters)));
}

void bind_keyword(const Function& function, const Keyword& keyword, size_t first_free, Value* slots) {
  const std::string_view name = keyword.name.as_string();
  for (size_t slot = first_free; slot < function.parameters.size(); ++slot) {
    if (function.parameters[slot]->text == name) {
      slots[slot] = keyword.value;
      return;
    }
  }
  if (function.caller_slot != Function::kNoSlot && name == "caller") {
    if (!keyword.value.is_none()) slots[function.caller_slot] = keyword.value;
  } else if (function.kwargs_slot != Function::kNoSlot) {
    slots[function.kwargs_slot].as_dict().put(keyword.name, keyword.value);
  } else {
    reject_keyword(function, name);
  }
}

}  // namespace

void OwnedArgs::spread_positional(const Value& iterable) {
  for (Value& item : collect(iterable)) positional_.push_back(std::move(item));
}

void OwnedArgs::spread_keywords(const Value& mapping) {
  if (!is_mapping(mapping) && !mapping.is_undefined())
    throw Error(cat("argument after ** must be a mapping, not ", mapping.type_name()));
  const size_t written = keywords_.size();
  for (Value& key : iterate(mapping.is_dict() ? mapping : call_method(mapping, "keys"))) {
    if (!key.is_string()) throw Error("keywords must be strings");
    if (Args{{}, {keywords_.data(), written}}.keyword(key.as_string()) != nullptr) {
      throw Error(cat("got multiple values for keyword argument '", key.as_string(), "'"));
    }
    Value value = read_item(mapping, key);
    keywords_.push_back({std::move(key), std::move(value)});
  }
}

void bind_arguments(const Function& function, const Args& args, Value* slots) {
  const size_t given = std::min(args.positional.size(), function.parameters.size());
  std::copy_n(args.positional.begin(), given, slots);
  if (function.varargs_slot != Function::kNoSlot) {
    const std::span<const Value> extra = args.positional.subspan(given);
    slots[function.varargs_slot] = Value::tuple({extra.begin(), extra.end()});
  } else if (given < args.positional.size()) {
    throw Error(cat("macro '", shown_name(function), "' takes not more than ", plural(given, "argument")));
  }
  if (function.kwargs_slot != Function::kNoSlot) slots[function.kwargs_slot] = Value::dict();
  for (const Keyword& keyword : args.keywords) bind_keyword(function, keyword, given, slots);
}

std::string_view shown_name(const Function& function) {
  if (function.name == nullptr) return "caller";
  const std::string_view name = function.name->text;
  return name.substr(name.find("__") + 2);
}

}  // namespace plait::jinja

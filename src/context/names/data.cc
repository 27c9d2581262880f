// Functions that convert and combine values, and need nothing of the context.

#include <algorithm>

#include "base/hash.h"
#include "context/mapping_object.h"
#include "context/names/names.h"
#include "jinja/python/members.h"
#include "jinja/python/modules.h"
#include "value/json.h"
#include "value/operations.h"
#include "value/set.h"
#include "value/yaml.h"

namespace plait {
namespace {

template <typename Attempt>
Value or_default(const Value& fallback, const Attempt& attempt) {
  try {
    return attempt();
  } catch (const Error& error) {
    if (error.diagnostic().kind == ErrorKind::kInterrupted) throw;
    return fallback;
  }
}

Value from_json(const Args& args) {
  const std::string_view text = args.required(0, "string").as_string();
  return or_default(args.optional(1, "default"), [&] { return parse_json(text); });
}

Value to_json_text(const Args& args) {
  return to_json(args.required(0, "value"), {.sort_keys = args.optional(2, "sort_keys").truthy()});
}

Value from_yaml(const Args& args) {
  const Value& text = args.required(0, "value");
  return or_default(args.optional(1, "default"), [&] { return parse_yaml(text.as_string()); });
}

Value to_yaml_text(const Args& args) {
  const Value& value = args.required(0, "value");
  return or_default(args.optional(1, "default"),
                    [&] { return Value(to_yaml(value, args.optional(2, "sort_keys").truthy())); });
}

Value strict_set(const Args& args) { return make_set(iterate(args.required(0, "value"))); }

Value strict_zip(const Args& args) {
  std::vector<List> columns;
  size_t count = args.positional.empty() ? 0 : SIZE_MAX;
  for (const Value& iterable : args.positional) {
    columns.push_back(iterate(iterable));
    count = std::min(count, columns.back().size());
  }
  List rows(count);
  for (size_t i = 0; i < count; ++i) {
    List row;
    for (const List& column : columns) row.push_back(column[i]);
    rows[i] = Value::tuple(std::move(row));
  }
  return Value::list(std::move(rows));
}

Value folded(const Value& text) {
  return jinja::call_member(text.as_string(), "casefold", {}).value_or(text);
}

// The items of each list in the first dict that the second lacks under the same key, whatever their case.
Value difference_of_dicts(const Args& args) {
  const Value wanted = as_plain_dict(args.required(0, "dict_a"));
  const Value present = as_plain_dict(args.required(1, "dict_b"));
  Dict folded_present;
  for (const auto& [key, items] : present.entries()) {
    List folded_items = iterate(items);
    for (Value& item : folded_items) item = folded(item);
    folded_present.put(folded(key), Value::list(std::move(folded_items)));
  }
  Dict difference;
  for (const auto& [key, items] : wanted.entries()) {
    const Value* there = folded_present.lookup(folded(key));
    if (there == nullptr) {
      difference.put(key, items);
      continue;
    }
    List missing = iterate(items);
    std::erase_if(missing, [&](const Value& item) { return has_item(*there, folded(item)); });
    if (!missing.empty()) difference.put(key, Value::list(std::move(missing)));
  }
  return difference;
}

// validation.any(a, b) gives a function that refuses every other value.
Value any_of(const Args& args) {
  const Value allowed = Value::list(List(args.positional.begin(), args.positional.end()));
  return make_function("any", [allowed](const Args& checked) {
    const Value& value = checked.required(0, "value");
    if (has_item(allowed, value)) return Value();
    Strings texts;
    for (const Value& item : allowed.items()) texts.push_back(item.str());
    throw Error(ErrorKind::kRuntime,
                cat("Expected value \"", value.str(), "\" to be one of ", join(texts, ",")));
  });
}

}  // namespace

void add_data_names(NameTable& table) {
  const auto add = [&](std::string_view name, Value (*body)(const Args&)) {
    table.constant(name, kEverywhere, make_function(name, body));
  };
  add("fromjson", from_json);
  add("tojson", to_json_text);
  add("fromyaml", from_yaml);
  add("toyaml", to_yaml_text);
  add("set_strict", strict_set);
  add("set", [](const Args& args) {
    return or_default(args.optional(1, "default"), [&] { return strict_set(args); });
  });
  add("zip_strict", strict_zip);
  add("zip", [](const Args& args) {
    return or_default(args.optional(SIZE_MAX, "default"), [&] { return strict_zip(args); });
  });
  add("diff_of_two_dicts", difference_of_dicts);
  add("local_md5", [](const Args& args) { return Value(md5_hex(args.required(0, "value").as_string())); });
  table.property("modules", kEverywhere, [](RenderContext&) { return jinja::python_modules(); });
  table.constant("validation", kInMacros,
                 make_record("AttrDict", Value::dict({{"any", make_function("any", any_of)}})));
}

}  // namespace plait

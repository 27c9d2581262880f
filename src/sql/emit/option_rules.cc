#include <algorithm>

#include "sql/emit/java_rules.h"

// The literals that tell Spark how to read or write JSON and CSV: a map of options, and a schema.
namespace plait::sql {

// map(key, value...), which remembers what it was given.
Sql listed_map(Emitter& emitter, const Call& call) {
  Sql map = emitter.expand("@map_of(@alternate(0, $*), @alternate(1, $*))", call, call.arguments);
  map.parts = std::make_shared<Parts>(Parts{map.text, call.arguments});
  return map;
}

// @with_options('rule', 'name name=value...', map, values...): rule(values), within which @option reads the
// map. It may have only those options.
Sql with_options(Emitter& emitter, const Call& call) {
  const Sql& map = call.arguments[2];
  if (map.parts == nullptr || !std::ranges::all_of(map.parts->values, &Sql::is_string_literal))
    return emitter.refuse(call.node, "A map of options that is not written out");
  const Strings known = split(to_lower(call.arguments[1].value), ' ');
  const Modifiers given{.options = map.parts->values};
  for (size_t i = 0; i + 1 < given.options.size(); i += 2) {
    const std::string name = to_lower(given.options[i].value);
    if (!includes(known, name) && !includes(known, cat(name, '=', to_lower(given.options[i + 1].value))))
      return emitter.refuse(call.node,
                            cat("The option ", given.options[i].text, " of ", given.options[i + 1].text));
  }
  Call own = call;
  own.modifiers = &given;
  return emitter.expand(cat('@', call.arguments[0].value, "($4*)"), own, call.arguments);
}

// @option('name', default)
Sql option(Emitter& /*emitter*/, const Call& call) {
  for (size_t i = 0; call.modifiers != nullptr && i + 1 < call.modifiers->options.size(); i += 2) {
    if (equals_ignoring_case(call.modifiers->options[i].value, call.arguments[0].value))
      return call.modifiers->options[i + 1];
  }
  return call.arguments[1];
}

Sql inferred_schema(Emitter& emitter, const Call& call) {
  const std::string schema = schema_of_json(call.arguments[0].value);
  return schema.empty() ? emitter.refuse(call.node, "The schema of this sample")
                        : emitter.string_literal(schema);
}

}  // namespace plait::sql

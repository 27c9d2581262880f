#include "sql/emit/code_rules.h"

// For a target that has no lambdas, and JSON operators of one step.
namespace plait::sql {

// Its arguments are an array, a value and a condition. The last two name each element and its place as
// `plait_item` and `plait_place`.
Sql over_elements(Emitter& emitter, const Call& call) {
  const Fragments& parts = call.arguments;
  if (parts[1].type.is_nested()) return emitter.refuse(call.node, "A list of lists");
  if (parts[1].has(kHoldsAggregate) || parts[2].has(kHoldsAggregate))
    return emitter.refuse(call.node, "An aggregate in a lambda");
  const std::string text = cat(parts[1].text, ' ', parts[2].text, ' ');
  if (contains(text, "plait_elements")) return emitter.refuse(call.node, "A lambda within a lambda");
  Sql result = emitter.expand(
      "CASE WHEN $1 IS NOT NULL THEN ARRAY(SELECT $2 FROM unnest($1) WITH ORDINALITY AS "
      "plait_elements(plait_item, plait_place) "
      "WHERE $3 ORDER BY plait_place) END",
      call, parts);
  result.type = Type::array(parts[1].type);
  result.held = Type::array(parts[1].held);
  return result;
}

// A path such as $.a."b c"[0].
Sql json_steps(Emitter& emitter, const Call& call) {
  Sql value = call.arguments[0];
  for (std::string_view rest = std::string_view(call.arguments[1].value).substr(1); !rest.empty();) {
    const bool is_quoted = rest.starts_with(".\"");
    const size_t begin = is_quoted ? 2 : 1;
    const size_t end = std::min(rest.find_first_of(is_quoted ? "\"" : ".[]", begin), rest.size());
    const std::string_view step = rest.substr(begin, end - begin);
    value = rest[0] == '[' ? emitter.expand(cat("$1 -> ", step), call, {value})
                           : emitter.expand("$1 -> $2", call, {value, emitter.string_literal(step)});
    rest.remove_prefix(end + (is_quoted || rest[0] == '[' ? 1 : 0));
  }
  return value;
}

Sql with_own_size(Emitter& emitter, const Call& call) {
  return emitter.cast_to_held(call.arguments[0], storage_of(call.arguments[0].type, emitter.step()).type,
                              call.node);
}

}  // namespace plait::sql

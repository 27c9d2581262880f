#include "sql/emit/code_rules.h"

// For a target that has no lambdas, and JSON operators of one step.
namespace plait::sql {
namespace {

// The keys and places in a path such as $.a."b c"[0].
Fragments steps_of(std::string_view path, const Emitter& emitter) {
  Fragments steps;
  for (std::string_view rest = path.substr(1); !rest.empty();) {
    const bool is_quoted = rest.starts_with(".\"");
    const size_t begin = is_quoted ? 2 : 1;
    const size_t end = std::min(rest.find_first_of(is_quoted ? "\"" : ".[]", begin), rest.size());
    const std::string step(rest.substr(begin, end - begin));
    steps.push_back(rest[0] == '[' ? emitter.integer_literal(std::atoll(step.c_str()))
                                   : emitter.string_literal(step));
    rest.remove_prefix(end + (is_quoted || rest[0] == '[' ? 1 : 0));
  }
  return steps;
}

Sql with_part(Emitter& emitter, const Call& call, const Sql& whole, std::span<const Sql> steps) {
  if (steps.empty()) return call.arguments[2];
  const Sql part =
      with_part(emitter, call, emitter.expand("$1 -> $2", call, {whole, steps[0]}), steps.subspan(1));
  return emitter.expand(steps[0].is_string_literal() ? "@put_member($1, $2, $3)" : "@put_item($1, $2, $3)",
                        call, {whole, steps[0], part});
}

}  // namespace

// Its arguments are an array, names for each element and its place, and a value and a condition that use
// them.
Sql over_elements(Emitter& emitter, const Call& call) {
  const Fragments& parts = call.arguments;
  if (parts[3].held.is_nested()) return emitter.refuse(call.node, "A list of lists");
  if (parts[3].has(kHoldsAggregate) || parts[4].has(kHoldsAggregate))
    return emitter.refuse(call.node, "An aggregate in a lambda");
  Sql result =
      emitter.expand(cat("CASE WHEN $1 IS NOT NULL THEN ARRAY(SELECT $4 FROM unnest($1) WITH ORDINALITY",
                         " AS _u($2, $3)", parts[4].value == "true" ? "" : " WHERE $5", " ORDER BY $3) END"),
                     call, parts);
  result.type = Type::array(parts[3].type);
  result.held = Type::array(parts[3].held);
  return result;
}

// Its arguments are a document and a path.
Sql json_steps(Emitter& emitter, const Call& call) {
  Sql value = call.arguments[0];
  for (const Sql& step : steps_of(call.arguments[1].value, emitter))
    value = emitter.expand("$1 -> $2", call, {value, step});
  return value;
}

// The document with its third argument at the path, and with whatever was missing on the way there.
Sql json_put(Emitter& emitter, const Call& call) {
  return with_part(emitter, call, call.arguments[0], steps_of(call.arguments[1].value, emitter));
}

Sql with_own_size(Emitter& emitter, const Call& call) {
  return emitter.cast_to_held(call.arguments[0], storage_of(call.arguments[0].type, emitter.step()).type,
                              call.node);
}

}  // namespace plait::sql

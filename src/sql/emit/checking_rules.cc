#include "sql/emit/code_rules.h"
#include "sql/emit/own_offsets.h"

// Rules that turn on a size, or on where a value comes from.
namespace plait::sql {

Sql compared(Emitter& emitter, const Call& call) {
  if (call.arguments[1].has(kHoldsRandom) && call.arguments[0].value == "=")
    return emitter.refuse(call.node, "NULLIF of a random value");
  Sql first = call.arguments[1];
  Sql test = emitter.compare(call.node, call.arguments[0].value, first, call.arguments[2]);
  if (call.type.is(TypeKind::kTimestampTz)) expect_offset_read(emitter, first, call.node);
  return test;
}

Sql within_length(Emitter& emitter, const Call& call) {
  constexpr int kUnbounded = 1 << 24;
  const Sql& original = call.arguments[1];
  const bool fits =
      !call.type.has_size() || call.type.size >= kUnbounded ||
      (original.is_string_literal() &&
       static_cast<int>(count_code_points(original.value)) <= call.type.size) ||
      (original.type.is_string() && original.type.has_size() && original.type.size <= call.type.size);
  return emitter.expand(
      fits ? "$1"
           : "CASE WHEN length($1) > $size THEN @fail('The string is too long for its type') ELSE $1 END",
      call, {call.arguments[0]});
}

Sql within_precision(Emitter& emitter, const Call& call) {
  const bool is_cut = call.type.has_size() && call.type.size < 6;
  return is_cut ? emitter.expand("@cut_fraction($1, $size)", call, call.arguments) : call.arguments[0];
}

Sql drawn(Emitter& emitter, const Call& call) {
  return call.arguments[0].has(kHoldsRandom)
             ? emitter.expand("random()", call, {})
             : emitter.refuse(call.node, "A generator other than RANDOM()",
                              "the values that it gives are the engine's own");
}

Sql generated_number(Emitter& emitter, const Call& call) { return emitter.generated_number(call.node); }

Sql beforehand(Emitter& emitter, const Call& call) {
  return emitter.computed_beforehand(call.arguments[0], call.node);
}

Sql input_number(Emitter& emitter, const Call& call) { return emitter.input_number(call); }

}  // namespace plait::sql

#include "sql/emit/code_rules.h"
#include "sql/emit/own_offsets.h"

// DuckDB does not keep an instant's own offset, nor the type of a date or float in JSON. A value that has
// just been made still has them in `origin`. Once one has been passed on, whatever would read them is
// refused.
namespace plait::sql {
namespace {

constexpr std::string_view kNoOffset = "INTERVAL 0 MINUTE";

Sql zone_part(Emitter& emitter, const Call& call, size_t index, std::string_view in_utc) {
  const Sql& value = call.arguments[0];
  if (has_own_offset(value)) {
    forget_offset(emitter, value);
    return (*value.origin)[index];
  }
  if (value.type.is(TypeKind::kTimestampTz) && !emitter.lost().offsets.empty())
    return emitter.refuse(call.node, "The local time of a TIMESTAMP_TZ",
                          "DuckDB does not keep the offset that this query gave it");
  return emitter.expand(in_utc, call, {value});
}

std::string_view kind_name(Type type) {
  switch (type.kind) {
    case TypeKind::kDate:
      return "DATE";
    case TypeKind::kTime:
      return "TIME";
    case TypeKind::kTimestamp:
      return "TIMESTAMP_NTZ";
    case TypeKind::kTimestampLtz:
      return "TIMESTAMP_LTZ";
    case TypeKind::kTimestampTz:
      return "TIMESTAMP_TZ";
    case TypeKind::kBinary:
      return "BINARY";
    default:
      return "DOUBLE";
  }
}

}  // namespace

Sql zoned(Emitter& emitter, const Call& call) {
  const Sql& clock = call.arguments[0];
  const Sql& offset = call.arguments[1];
  if (offset.text == kNoOffset) return emitter.expand("CAST($1 AS TIMESTAMPTZ)", call, {clock});
  // Stored text is most often in UTC, and then nothing is lost.
  const bool is_checked =
      call.arguments.size() > 2 && call.arguments[2].has(kHoldsColumn) && emitter.lost().is_storing;
  Sql value = emitter.expand(is_checked ? "CASE WHEN $2 <> INTERVAL 0 MINUTE THEN @fail('DuckDB cannot store "
                                          "a TIMESTAMP_TZ with an offset') ELSE CAST($1 AS TIMESTAMPTZ) END"
                                        : "CAST($1 - $2 AS TIMESTAMPTZ)",
                             call, {clock, offset});
  value.origin =
      std::make_shared<Fragments>(Fragments{clock, offset, {.lambda = is_checked ? kNoNode : call.node}});
  if (!is_checked) emitter.lost().offsets.insert(call.node);
  return value;
}

// @in_region(instant, zone): what @zoned made, whose offset is that of a named zone.
Sql in_region(Emitter& /*emitter*/, const Call& call) {
  Sql value = call.arguments[0];
  if (value.origin == nullptr) return value;
  Fragments origin = *value.origin;
  origin.insert(origin.end() - 1, call.arguments[1]);
  value.origin = std::make_shared<Fragments>(std::move(origin));
  return value;
}

// The name of an instant's zone, or else its offset.
Sql own_zone(Emitter& emitter, const Call& call) {
  const Sql& value = call.arguments[0];
  return zone_part(emitter, call, has_own_offset(value) ? value.origin->size() - 2 : 1, kNoOffset);
}

Sql wall_clock(Emitter& emitter, const Call& call) {
  return zone_part(emitter, call, 0, "CAST($1 AS TIMESTAMP)");
}

Sql own_offset(Emitter& emitter, const Call& call) { return zone_part(emitter, call, 1, kNoOffset); }

Sql instant_alone(Emitter& emitter, const Call& call) {
  Sql value = call.arguments[0];
  forget_offset(emitter, value);
  value.origin = nullptr;
  return value;
}

Sql typed_variant(Emitter& emitter, const Call& call) {
  Sql value = call.arguments[0];
  const Sql& original = call.arguments[1];
  (original.type.is_floating() ? emitter.lost().floats : emitter.lost().kinds) = true;
  value.origin = std::make_shared<Fragments>(1, original);
  return value;
}

Sql variant_kind(Emitter& emitter, const Call& call) {
  const Sql value = emitter.convert(call.arguments[0], TypeKind::kVariant, call.node, true);
  if (value.origin != nullptr)
    return emitter.expand(
        cat("CASE WHEN $1 IS NOT NULL THEN '", kind_name(value.origin->front().type), "' END"), call,
        {value});
  // The second argument says whether the caller tells floats from other numbers, or strings from what is held
  // as one.
  const std::string& asked = call.arguments[1].value;
  if (value.has(kHoldsColumn) || call.arguments[0].type.is(TypeKind::kVariant)) {
    if ((emitter.lost().floats && asked != "text") || (emitter.lost().kinds && asked != "number"))
      return emitter.refuse(
          call.node, "The type within a variant",
          "this query puts a float, date, time or binary value in one, and JSON has no such types");
  }
  return emitter.expand("@kind_of_json($1)", call, {value});
}

Sql without_floats(Emitter& emitter, const Call& call) {
  return emitter.lost().floats
             ? emitter.refuse(call.node, "JSON text",
                              "this query puts a float in a variant, which would be written in another way")
             : call.arguments[0];
}

Sql as_variant(Emitter& /*emitter*/, const Call& call) {
  Sql value = call.arguments[0];
  value.type = TypeKind::kVariant;
  value.held = TypeKind::kJson;
  return value;
}

}  // namespace plait::sql

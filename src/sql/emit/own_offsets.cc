#include "sql/emit/own_offsets.h"

#include <algorithm>

namespace plait::sql {

Type carrier_type() {
  return Type::structure({{"instant", TypeKind::kTimestampTz}, {"utc_offset", TypeKind::kInterval}});
}

bool is_carrier(const Sql& value) {
  return value.type.is(TypeKind::kTimestampTz) && value.held.is(TypeKind::kStruct);
}

bool has_own_offset(const Sql& value) {
  return value.type.is(TypeKind::kTimestampTz) && value.origin != nullptr;
}

Sql carried(Emitter& emitter, const Sql& value, NodeId node) {
  if (is_carrier(value) || value.is_refused()) return value;
  forget_offset(emitter, value);
  const bool was_carried = has_own_offset(value) && is_carrier(value.origin->back());
  Sql carrier =
      was_carried
          ? value.origin->back()
          : emitter.expand("CASE WHEN $1 IS NOT NULL THEN {'instant': $1, 'utc_offset': @own_offset($1)} END",
                           {node}, {emitter.convert(value, TypeKind::kTimestampTz, node, true)});
  carrier.type = value.type.is(TypeKind::kTimestampTz) ? value.type : TypeKind::kTimestampTz;
  carrier.held = carrier_type();
  carrier.lambda = kNoNode;
  return carrier;
}

Sql taken_apart(Emitter& emitter, Sql value, NodeId node) {
  if (!is_carrier(value)) return value;
  const auto field = [&](std::string_view name, Type held) {
    const std::string whole = value.value.empty() ? cat('(', value.text, ')') : value.text;
    return Sql{cat(whole, '.', name), held, held, Binding::kAtom, value.holds};
  };
  Sql instant = field("instant", TypeKind::kTimestampTz);
  const Sql offset = field("utc_offset", TypeKind::kInterval);
  const Sql clock = emitter.expand("CAST($1 AS TIMESTAMP) + $2", {node}, {instant, offset});
  instant.origin = std::make_shared<Fragments>(Fragments{clock, offset, std::move(value)});
  expect_offset_read(emitter, instant, node);
  return instant;
}

void carry_offsets(Emitter& emitter, Fragments& values, NodeId node) {
  if (!emitter.may_carry_offsets() || std::ranges::none_of(values, has_own_offset)) return;
  for (Sql& value : values) {
    if (value.type.is_datetime() || value.type.is_string() || value.type.is(TypeKind::kNull))
      value = carried(emitter, value, node);
  }
}

void expect_offset_read(Emitter& emitter, Sql& value, NodeId node) {
  if (!has_own_offset(value)) return;
  Fragments origin = *value.origin;
  origin.back().lambda = node;
  value.origin = std::make_shared<Fragments>(std::move(origin));
  emitter.lost().offsets.insert(node);
}

void forget_offset(Emitter& emitter, const Sql& value) {
  if (has_own_offset(value) && value.origin->back().lambda != kNoNode)
    emitter.lost().offsets.erase(value.origin->back().lambda);
}

}  // namespace plait::sql

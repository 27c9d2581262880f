#include <algorithm>

#include "sql/emit/collations.h"
#include "sql/emit/own_offsets.h"

// Bringing values to a type, as the source would.
namespace plait::sql {
namespace {

bool is_unsized_decimal(Type type) { return type.is(TypeKind::kDecimal) && !type.has_size(); }

// The digits that it may have before the point, and after.
std::pair<int, int> digits_of(Type type, const Sql& value, const Dialect& dialect) {
  if (value.constant == Constant::kInteger)
    return {static_cast<int>(value.value.size()) - (value.value[0] == '-' ? 1 : 0), 0};
  const Type decimal = as_decimal({type}, dialect);
  return {decimal.size - decimal.scale, decimal.scale};
}

}  // namespace

bool Emitter::is_integer(Type type) const {
  return type.is_integer() ||
         (step_.from.has(Feature::kIntegersAreDecimals) && type.is(TypeKind::kDecimal) && type.scale == 0);
}

bool Emitter::is_exact(Type type) const { return type.is_number() && !type.is_floating(); }

Sql Emitter::cast_to_held(Sql value, Type held, NodeId node) {
  if (value.held == held || value.is_refused() ||
      (value.held.is_string() && held.is_string() && !held.has_size()))
    return value;
  // Such a target has one kind of interval for months and one for time, and no cast between them.
  if (value.held.is(TypeKind::kInterval) && held.is(TypeKind::kInterval) && value.held.has_size()) {
    if (value.type.has_size() && (value.type.size <= 2) != (value.type.scale <= 2))
      return refuse(node, "An interval of both months and time");
    value.type = value.held;
    return value;
  }
  value.text = cat("CAST(", value.text, " AS ", spell_target(held, value.type, node), ")");
  value.held = held;
  value.binding = Binding::kAtom;
  if (value.constant != Constant::kInteger || held.is_floating() || !held.is_number()) {
    value.constant = Constant::kNone;
    value.value.clear();
  }
  return value;
}

// Gives it the type that holds its source type, or where that is loose, keeps the one that it has.
Sql Emitter::settle(Sql value, NodeId node) {
  if (!value.type.wholly_known() || value.type.is(TypeKind::kNull) || value.is_refused()) return value;
  if (is_carrier(value)) return taken_apart(*this, std::move(value), node);
  const Storage storage = storage_of(value.type, step_);
  // One that the target cannot hold can still be passed on.
  if (!storage.type.known() && value.has(kHoldsColumn) && !value.value.empty()) return value;
  if (storage.is_loose && value.held.is(TypeKind::kDecimal)) return value;
  if (storage.is_loose && value.held.is_integer())
    return cast_to_held(value, as_decimal({value.held}, step_.to), node);
  if (!storage.type.known()) return refuse(node, cat("The type ", spell_source(value.type)));
  return cast_to_held(std::move(value), storage.type, node);
}

Sql Emitter::as_stored(Sql value, NodeId node) {
  const Type held = storage_of(value.type, step_).type;
  return held.known() && !held.is(TypeKind::kNull) ? cast_to_held(std::move(value), held, node) : value;
}

// Between exact numbers, where no value can change.
std::optional<Sql> Emitter::widened(const Sql& value, Type to, NodeId node) {
  if (!is_exact(value.type) || !is_exact(to)) return std::nullopt;
  const Storage storage = storage_of(to, step_);
  const auto [whole, scale] = digits_of(value.type, value, step_.from);
  Sql result = value;
  if (storage.is_loose && is_unsized_decimal(to)) {
    if (!value.type.is_integer())
      return value.type.is(TypeKind::kDecimal) ? std::optional(value) : std::nullopt;
    result.type = {TypeKind::kDecimal, whole};
    return value.constant == Constant::kInteger ? result : cast_to_held(result, result.type, node);
  }
  const Type room = as_decimal({to}, step_.from);
  const bool is_wider = to.is_integer() && value.constant != Constant::kInteger
                            ? value.type.is_integer() && to.kind > value.type.kind &&
                                  (is_unsigned(value.type.kind) || !is_unsigned(to.kind))
                            : (value.type.is_integer() || value.type.has_size()) && room.has_size() &&
                                  scale <= room.scale &&
                                  whole <= room.size - room.scale - (to.is_integer() ? 1 : 0) &&
                                  !(to.is_integer() && is_unsigned(to.kind));
  if (!is_wider || !storage.type.known()) return std::nullopt;
  result.type = to;
  return value.constant == Constant::kInteger && is_integer(to) &&
                 (value.held.is_integer() || !to.is_integer())
             ? result
             : cast_to_held(result, storage.type, node);
}

Sql Emitter::convert(Sql value, Type to, NodeId node, bool is_explicit) {
  const Type from = value.type;
  if (value.is_refused() || !to.known() || to.is(TypeKind::kNull) || from == to ||
      (!from.known() && !is_explicit))
    return value;
  const bool are_texts =
      from.is_string() && to.is_string() && !to.is(TypeKind::kChar) && (!is_explicit || !to.has_size());
  const bool only_size_differs = from.kind == to.kind && !to.is_number() && !to.is_nested() &&
                                 !to.is(TypeKind::kNamed) && (!is_explicit || !to.has_size());
  if (from.is(TypeKind::kNull) || are_texts || only_size_differs) {
    // An element of an empty list, which the target has given some type.
    if (from.is(TypeKind::kNull) && value.holds == 0) value = default_argument("NULL");
    value.type = to;
    if (value.constant == Constant::kNull && !is_explicit) return value;
    return as_stored(std::move(value), node);
  }
  if (value.constant == Constant::kInteger && to.is(TypeKind::kDouble) && value.value.size() < 16 &&
      step_.shared != nullptr && !is_explicit) {
    value = default_argument(value.value + "e0");
    value.type = to;
    return value;
  }
  if (std::optional<Sql> wider = widened(value, to, node)) return *std::move(wider);
  // A conversion that is only implied keeps the whole of a string.
  if (to.is_string() && !is_explicit) to = to.without_size();
  const std::string what = cat("A cast from ", spell_source(from), " to ", spell_source(to));
  Sql result =
      apply({node, ":cast"_w, {std::move(value), typed("", to)}, to}, from.known() ? what : "A cast");
  result.was_exact = is_exact(from);
  return result;
}

Type Emitter::common_type_of(const Fragments& values, NodeId node) {
  std::vector<Operand> operands;
  const Sql* first = nullptr;
  for (const Sql& value : values) {
    if (!value.type.known() || value.is_refused()) return {};
    operands.push_back(operand_of(value));
    if (value.type.is(TypeKind::kNull)) continue;
    if (first == nullptr) first = &value;
    if (first->type.kind == value.type.kind || step_.rules.rules(":common"_w) == nullptr) continue;
    std::optional<Sql> common = try_apply({node, ":common"_w, {*first, value}});
    if (!common) common = try_apply({node, ":common"_w, {value, *first}});
    if (common) return common->type;
  }
  const Type type = common_type(operands, step_.from).value_or(Type());
  if (type.known() || first == nullptr) return type;
  Strings names;
  for (const Sql& value : values) add_once(names, spell_source(value.type));
  refuse(node, cat("A mix of ", join(names, " and ")));
  return {};
}

void Emitter::unify(Fragments& values, Type wanted, NodeId node) {
  const Type type = wanted.wholly_known() ? wanted : common_type_of(values, node);
  for (Sql& value : values) value = convert(std::move(value), type, node);
  if (!is_unsized_decimal(type) || !storage_of(type, step_).is_loose) return;
  // The target's own common type might drop digits.
  int whole = 1;
  std::vector<int> scales;
  bool are_fixed = true;
  for (const Sql& value : values) {
    if (value.constant == Constant::kNull || value.is_refused()) continue;
    const auto [before, after] = digits_of(value.held, value, step_.to);
    whole = std::max(whole, before);
    scales.push_back(after);
    are_fixed = are_fixed && value.type.has_size() && after == scales[0];
  }
  if (scales.empty()) return;
  const int scale = std::ranges::max(scales);
  const Type held(TypeKind::kDecimal, std::min(whole + scale, kMostDigits), scale);
  for (Sql& value : values) {
    value.type = are_fixed ? held : type;
    if (value.constant != Constant::kNull) value = cast_to_held(std::move(value), held, node);
  }
}

// For GROUP BY and DISTINCT, which compare the values themselves.
void Emitter::require_groupable(const Sql& value, NodeId node) {
  is_collated(value) ? refuse(node, "Grouping by a string that has a collation")
                     : keyed(value, ":equality_key", node);
}

Sql Emitter::keyed(Sql value, Word rule, NodeId node) {
  if (rule.key == ":sort_key"_w || rule.key == ":equality_key"_w) {
    forget_offset(*this, value);
    if (is_collated(value)) {
      Fragments keys = {std::move(value)};
      use_collation_keys(*this, keys, node);
      return keys[0];
    }
  }
  if (value.is_refused() || value.constant == Constant::kNull || step_.rules.rules(rule.key) == nullptr)
    return value;
  std::optional<Sql> key = try_apply({node, rule.key, {value}});
  return key ? *std::move(key) : value;
}

void Emitter::make_comparable(Fragments& values, NodeId node, bool is_ordered) {
  // Every engine compares exact numbers exactly.
  const auto is_plain = [&](const Sql& value) {
    return is_exact(value.type) || value.constant == Constant::kNull;
  };
  if (std::ranges::all_of(values, is_plain)) return;
  use_collation_keys(*this, values, node);
  Type type = common_type_of(values, node);
  for (size_t i = 1; i < values.size() && step_.rules.rules(":compared_as"_w) != nullptr; ++i) {
    std::optional<Sql> model = try_apply({node, ":compared_as"_w, {values[0], values[i]}});
    if (!model) model = try_apply({node, ":compared_as"_w, {values[i], values[0]}});
    if (model && values[i].constant != Constant::kNull && values[0].constant != Constant::kNull)
      type = model->type;
  }
  for (Sql& value : values) {
    forget_offset(*this, value);
    const bool is_same = (is_exact(value.type) && is_exact(type)) ||
                         (value.constant == Constant::kInteger && type.is(TypeKind::kDouble));
    if (!is_same) value = convert(std::move(value), type, node);
    value = is_ordered ? keyed(std::move(value), ":sort_key", node)
                       : keyed(std::move(value), ":equality_key", node);
  }
}

}  // namespace plait::sql

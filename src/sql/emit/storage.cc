#include "sql/emit/storage.h"

#include <algorithm>

#include "sql/plan/typing.h"

namespace plait::sql {
namespace {

using enum TypeKind;

bool fits(Type type, Type pattern) {
  if (pattern.is(kNamed)) return type.is(kNamed) && equals_ignoring_case(type.name(), pattern.name());
  if (type.kind != pattern.kind || !type.fields().empty()) return false;
  return !pattern.has_size() || (type.has_size() && type.size <= pattern.size && type.scale == pattern.scale);
}

// Types are interned, so this stays small.
Type parsed_type(std::string_view spelling, const Dialect& dialect) {
  thread_local std::unordered_map<Key, Type> known;
  const auto [found, is_new] = known.try_emplace(mix_keys(key_of(spelling), key_of(dialect.name)));
  if (is_new) found->second = parse_type(spelling, dialect);
  return found->second;
}

template <typename Map>
Type with_parts(Type type, const Map& map) {
  std::vector<TypeField> fields(type.fields().begin(), type.fields().end());
  for (TypeField& field : fields) {
    field.type = map(field.type);
    if (!field.type.known()) return {};
  }
  if (type.is(kStruct)) return Type::structure(std::move(fields));
  return type.is(kMap) ? Type::map(fields[0].type, fields[1].type) : Type::array(fields[0].type);
}

}  // namespace

std::string held_field_name(std::string_view name, std::span<const TypeField> earlier, const Step& step) {
  const auto is_same = [&](const TypeField& field) { return equals_ignoring_case(field.name, name); };
  const bool is_usable =
      !step.rules.has("fields_by_place"_w) || (!name.empty() && std::ranges::none_of(earlier, is_same));
  return is_usable ? std::string(name) : cat("_field_", earlier.size() + 1);
}

std::string json_field_name(std::string_view name, size_t index) {
  return name.empty() ? cat('f', index + 1) : std::string(name);
}

Storage storage_of(Type type, const Step& step) {
  if (!type.known() || type.is(kNull)) return {type};
  for (const HeldType& held : step.rules.types()) {
    // A line without a size is for decimals without one.
    if (!fits(type, held.pattern) || (type.is(kDecimal) && type.has_size() && !held.pattern.has_size()))
      continue;
    return {held.spelling == "none" ? Type() : parsed_type(held.spelling, step.to), held.is_loose};
  }
  if (step.from.has(Feature::kUntypedContainers) && !type.fields().empty()) {
    // The others of them are held as if they had no types within.
    if (type.is(kStruct) || (type.is(kMap) && !type.key().is_string()) || type.element().is_nested() ||
        type.element().is_floating() || !storage_of(type.element(), step).type.known())
      return {};
    return storage_of(builtin_type(type.is(kMap) ? Word("object") : Word("array"), step.from), step);
  }
  if ((type.is(kStruct) || type.is(kMap)) && step.target.has("structs_as_json"_w)) {
    const Type object = builtin_type("jsonb", step.to);
    const auto is_held = [&](const TypeField& field) { return storage_of(field.type, step).type.known(); };
    if (type.fields().empty() || !std::ranges::all_of(type.fields(), is_held)) return {};
    return {type.is(kMap) ? Type::array(object) : object};
  }
  if (step.to.has(Feature::kUntypedContainers) && type.is_nested()) {
    const Type element = type.is(kArray) ? type.element() : Type();
    const bool is_kept = element.is_integer() || element.is_string() || element.is(kBoolean) ||
                         element.is(kDate) || element.is(kNull);
    return {is_kept ? builtin_type("array", step.to) : Type()};
  }
  if (type.is_string())
    return {step.to.catalog().type_named("string"_w) != nullptr ? builtin_type("string", step.to)
                                                                : builtin_type("text", step.to)};
  if (type.is(kStruct) && !type.fields().empty()) {
    std::vector<TypeField> fields;
    for (const TypeField& field : type.fields())
      fields.push_back({held_field_name(field.name, fields, step), field.type});
    type = Type::structure(std::move(fields));
  }
  if (type.is(kStruct) && !type.fields().empty() && type.fields()[0].name.empty() &&
      step.to.has(Feature::kNumberedFields)) {
    std::vector<TypeField> fields;
    for (const TypeField& field : type.fields())
      fields.push_back({cat("col", fields.size() + 1), field.type});
    type = Type::structure(std::move(fields));
  }
  if (!type.fields().empty()) {
    return {
        with_parts(type, [&](Type part) { return storage_of(part.is(kNull) ? kInt32 : part, step).type; })};
  }
  if (type.is(kDecimal) && type.has_size()) {
    const int scale = std::max<int>(type.scale, 0);
    // The target has two decimals, without sizes. The narrower has nine digits after its point.
    if (builtin_type("bignumeric", step.to).known()) return {scale > 9 ? kBigDecimal : kDecimal};
    return {scale > kMostDigits ? Type() : Type(kDecimal, std::clamp(type.size, scale, kMostDigits), scale)};
  }
  if (type.is(kNamed) || type.is_nested() || type.is(kDecimal) || type.is(kVariant)) return {};
  thread_local std::unordered_map<Key, Type> same_kinds;
  const auto [same, is_new] =
      same_kinds.try_emplace(mix_keys(key_of(step.to.name), static_cast<Key>(type.kind)));
  if (is_new) same->second = parse_type(*step.to.catalog().spell(type.kind), step.to);
  return {same->second.is(type.kind) ? same->second : Type()};
}

std::optional<std::string> spell_target_type(Type type, const Step& step) {
  if (step.to.has(Feature::kRecordTypes) && (type.is(kStruct) || type.is(kMap) || type.element().is_nested()))
    return std::nullopt;
  const std::optional<std::string> spelled = step.to.catalog().spell(type);
  if (!spelled) return std::nullopt;
  return replace_all(replace_all(*spelled, " without time zone", ""), "TIMESTAMP WITH TIME ZONE",
                     "TIMESTAMPTZ");
}

Type source_type_of(Type held, const Step& step) {
  if (held.is_string())
    return builtin_type("text", step.from).known() ? builtin_type("text", step.from)
                                                   : builtin_type("string", step.from);
  if (step.from.has(Feature::kUntypedContainers) && held.element().is(kJson))
    return builtin_type("array", step.from);
  if (!held.fields().empty()) return with_parts(held, [&](Type part) { return source_type_of(part, step); });
  if (!held.is_semistructured()) return held;
  for (const HeldType& each : step.rules.types()) {
    if (parsed_type(each.spelling, step.to) == held) return each.pattern;
  }
  return held;
}

}  // namespace plait::sql

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace plait::sql {

// The same for every dialect. Numbers are in the order in which they widen.
enum class TypeKind : uint8_t {
  kUnknown,
  kNull,
  kBoolean,
  kInt8,
  kUInt8,
  kInt16,
  kUInt16,
  kInt32,
  kUInt32,
  kInt64,
  kUInt64,
  kInt128,
  kUInt128,
  kDecimal,
  kBigDecimal,
  kFloat,
  kDouble,
  kChar,
  kVarchar,
  kText,
  kDate,
  kTimestamp,     // A wall-clock time.
  kTimestampLtz,  // Snowflake's instant, shown in the session's zone.
  kTimestampTz,
  kTime,
  kTimeTz,
  kInterval,
  kBinary,
  kBit,
  kUuid,
  kJson,
  kJsonb,
  kVariant,
  kObject,
  kArray,
  kMap,
  kStruct,
  kNamed,  // One that plait knows by name only.
  // The rest occur only in function signatures.
  kAny,
  kNumber,
  kT,
  kK,
  kV,
  kLambda,
  kDatePart,
};

struct TypeField;
struct TypeParts;

// A small value. What a nested type holds is interned for the life of the process, so == is exact.
struct Type {
  static constexpr int32_t kNoSize = -1;

  TypeKind kind = TypeKind::kUnknown;
  int16_t scale = 0;
  int32_t size = kNoSize;  // A precision or a length.
  const TypeParts* parts = nullptr;

  constexpr Type() = default;
  constexpr Type(TypeKind of, int32_t with_size = kNoSize, int with_scale = 0)
      : kind(of), scale(static_cast<int16_t>(with_scale)), size(with_size) {}

  // These give an unknown type where the result would be too large to spell.
  static Type array(Type element, int32_t size = kNoSize);
  static Type map(Type key, Type value);
  static Type structure(std::vector<TypeField> fields);
  static Type named(std::string_view name, Type held = TypeKind::kNull);

  bool operator==(const Type&) const = default;

  bool is(TypeKind other) const { return kind == other; }
  bool known() const { return kind != TypeKind::kUnknown; }
  bool wholly_known() const;  // At every depth.
  bool has_size() const { return size != kNoSize; }
  bool is_integer() const { return between(TypeKind::kInt8, TypeKind::kUInt128); }
  bool is_number() const { return between(TypeKind::kInt8, TypeKind::kDouble); }
  bool is_floating() const { return between(TypeKind::kFloat, TypeKind::kDouble); }
  bool is_string() const { return between(TypeKind::kChar, TypeKind::kText); }
  bool is_datetime() const { return between(TypeKind::kDate, TypeKind::kTimestampTz); }
  bool is_semistructured() const { return between(TypeKind::kJson, TypeKind::kObject); }
  bool is_nested() const { return between(TypeKind::kArray, TypeKind::kStruct); }

  std::span<const TypeField> fields() const;
  Type element() const;  // Of an array; a map's value.
  Type key() const;
  std::string_view name() const;  // Of kNamed.
  Type held() const;              // Of a kNamed that wraps another, as the state of an aggregate does.
  Type without_size() const;

 private:
  bool between(TypeKind first, TypeKind last) const { return kind >= first && kind <= last; }
};

struct TypeField {
  std::string name;  // Empty for an unnamed one.
  Type type;
  bool operator==(const TypeField&) const = default;
};

uint64_t hash_type(Type type);

}  // namespace plait::sql

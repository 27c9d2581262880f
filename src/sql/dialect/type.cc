#include "sql/dialect/type.h"

#include <mutex>
#include <unordered_set>

#include "sql/dialect/word.h"

namespace plait::sql {

struct TypeParts {
  std::vector<TypeField> fields;
  size_t weight = 1;  // The types in it, at every depth.
  size_t depth = 1;
  bool wholly_known = true;
  bool operator==(const TypeParts&) const = default;
};

namespace {

constexpr size_t kHeaviest = 100'000;
constexpr size_t kDeepest = 200;

struct PartsHash {
  size_t operator()(const TypeParts& parts) const {
    Key key = 0;
    for (const TypeField& field : parts.fields) {
      key = mix_keys(mix_keys(key, key_of(field.name)), hash_type(field.type));
    }
    return key;
  }
};

Type with_parts(Type type, std::vector<TypeField> fields) {
  TypeParts parts{std::move(fields)};
  for (const TypeField& field : parts.fields) {
    const TypeParts* inner = field.type.parts;
    parts.weight += inner != nullptr ? inner->weight : 1;
    if (inner != nullptr && inner->depth >= parts.depth) parts.depth = inner->depth + 1;
    parts.wholly_known = parts.wholly_known && field.type.wholly_known();
  }
  if (parts.weight > kHeaviest || parts.depth > kDeepest) return {};
  static std::mutex mutex;
  static auto& interned = *new std::unordered_set<TypeParts, PartsHash>;
  const std::lock_guard lock(mutex);
  type.parts = &*interned.insert(std::move(parts)).first;
  return type;
}

}  // namespace

Type Type::array(Type element, int32_t size) { return with_parts({TypeKind::kArray, size}, {{"", element}}); }
Type Type::map(Type key, Type value) { return with_parts(TypeKind::kMap, {{"", key}, {"", value}}); }
Type Type::structure(std::vector<TypeField> fields) {
  return with_parts(TypeKind::kStruct, std::move(fields));
}
Type Type::named(std::string_view name, Type held) {
  return with_parts(TypeKind::kNamed, {{std::string(name), held}});
}

bool Type::wholly_known() const { return known() && (parts == nullptr || parts->wholly_known); }

std::span<const TypeField> Type::fields() const {
  return parts != nullptr && is_nested() ? parts->fields : std::span<const TypeField>();
}

Type Type::element() const {
  return parts != nullptr && (is(TypeKind::kArray) || is(TypeKind::kMap)) ? parts->fields.back().type
                                                                          : Type();
}

Type Type::key() const { return parts != nullptr && is(TypeKind::kMap) ? parts->fields[0].type : Type(); }

std::string_view Type::name() const {
  return is(TypeKind::kNamed) ? std::string_view(parts->fields[0].name) : std::string_view();
}

Type Type::held() const {
  return is(TypeKind::kNamed) && !parts->fields[0].type.is(TypeKind::kNull) ? parts->fields[0].type : Type();
}

Type Type::without_size() const {
  if (is(TypeKind::kArray) && parts != nullptr) return array(element().without_size());
  return parts != nullptr ? *this : Type(kind);
}

uint64_t hash_type(Type type) {
  const Key sizes = mix_keys(static_cast<Key>(type.size), static_cast<Key>(type.scale));
  return mix_keys(mix_keys(sizes, static_cast<Key>(type.kind)), reinterpret_cast<uintptr_t>(type.parts));
}

}  // namespace plait::sql

#include <algorithm>
#include <map>

#include "sql/plan/typing.h"

// The type that Spark infers from a sample of JSON.
namespace plait::sql {
namespace {

using enum TypeKind;

constexpr size_t kDeepestSample = 100;
constexpr size_t kMostLongDigits = 18;

using Members = std::map<std::string, Type, std::less<>>;

Type struct_of(const Members& members) {
  std::vector<TypeField> fields;
  for (const auto& [name, type] : members) fields.push_back({name, type});
  return fields.empty() ? Type() : Type::structure(std::move(fields));
}

Type merged(Type left, Type right) {
  if (!left.known() || !right.known()) return {};
  if (left.is(kNull) || right.is(kNull)) return left.is(kNull) ? right : left;
  if (left.kind != right.kind) return left.is_number() && right.is_number() ? kDouble : kText;
  if (left.is(kArray)) return Type::array(merged(left.element(), right.element()));
  if (!left.is(kStruct)) return left;
  Members members;
  for (const TypeField& field : left.fields()) members[field.name] = field.type;
  for (const TypeField& field : right.fields()) {
    Type& type = members.try_emplace(field.name, kNull).first->second;
    type = merged(type, field.type);
  }
  return struct_of(members);
}

// What it does not understand has an unknown type.
class SampleReader {
 public:
  explicit SampleReader(std::string_view text) : rest_(text) {}

  Type whole() {
    const Type type = value(0);
    return trim(rest_).empty() ? type : Type();
  }

 private:
  Type value(size_t depth) {
    if (depth > kDeepestSample) return {};
    if (skip("{")) return object(depth);
    if (skip("[")) return array(depth);
    if (rest_.starts_with('"')) return string() ? kText : kUnknown;
    if (skip("true") || skip("false")) return kBoolean;
    return skip("null") ? kNull : number();
  }

  Type object(size_t depth) {
    Members members;
    do {
      const std::optional<std::string_view> name = string();
      if (!name || !skip(":") || !members.emplace(*name, value(depth + 1)).second) return {};
    } while (skip(","));
    return skip("}") ? struct_of(members) : Type();
  }

  Type array(size_t depth) {
    Type element = kNull;
    if (skip("]")) return Type::array(element);
    do element = merged(element, value(depth + 1));
    while (skip(","));
    return skip("]") ? Type::array(element) : Type();
  }

  Type number() {
    skip("-");
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789.eE+-"));
    rest_.remove_prefix(digits.size());
    const size_t whole = std::min(digits.find_first_not_of("0123456789"), digits.size());
    if (whole == 0 || whole > kMostLongDigits || (whole > 1 && digits[0] == '0')) return {};
    return whole == digits.size() ? kInt64 : kDouble;
  }

  std::optional<std::string_view> string() {
    if (!skip("\"")) return std::nullopt;
    const std::string_view found = rest_.substr(0, rest_.find_first_of("\"\\"));
    rest_.remove_prefix(found.size());
    return skip("\"") ? std::optional(found) : std::nullopt;
  }

  bool skip(std::string_view mark) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  std::string_view rest_;
};

std::string quoted_if_needed(const std::string& name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const bool is_word =
      !name.empty() && std::ranges::all_of(name, is_plain) && (name[0] < '0' || name[0] > '9');
  return is_word ? name : cat('`', replace_all(name, "`", "``"), '`');
}

std::string spelled(Type type) {
  if (type.is(kArray)) return cat("ARRAY<", spelled(type.element()), ">");
  if (!type.is(kStruct))
    return type.is(kInt64)     ? "BIGINT"
           : type.is(kDouble)  ? "DOUBLE"
           : type.is(kBoolean) ? "BOOLEAN"
                               : "STRING";
  Strings fields;
  for (const TypeField& field : type.fields())
    fields.push_back(cat(quoted_if_needed(field.name), ": ", spelled(field.type)));
  return cat("STRUCT<", join(fields, ", "), ">");
}

}  // namespace

std::string schema_of_json(std::string_view sample) {
  const Type type = SampleReader(sample).whole();
  return type.wholly_known() ? spelled(type) : "";
}

}  // namespace plait::sql

#include <algorithm>
#include <array>

#include "sql/dialect/catalog.h"
#include "sql/plan/typing.h"

// Where a catalog lists intervals by their fields, the size of such a type is its first field and the
// scale its last: 1 for years, to 6 for seconds.
namespace plait::sql {
namespace {

using enum TypeKind;

constexpr std::array<std::string_view, 6> kFields = {"year", "month", "day", "hour", "minute", "second"};
constexpr int kMonth = 2;
constexpr int kDay = 3;
constexpr int kSecond = 6;

int field_named(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  if (word == "week") return kDay;
  if (word == "millisecond" || word == "microsecond") return kSecond;
  const auto* found = std::ranges::find(kFields, word);
  return found == kFields.end() ? 0 : static_cast<int>(found - kFields.begin()) + 1;
}

}  // namespace

Type interval_literal_type(const Tree& tree, NodeId interval, const Dialect& dialect) {
  if (dialect.catalog().type_named("interval day"_w) == nullptr) return kInterval;
  int first = kSecond;
  int last = 1;
  for (const NodeId part : tree.children(interval)) {
    const bool is_string = tree[part].is(NodeKind::kString);
    if (!is_string && !tree[part].is(NodeKind::kWord)) continue;
    const std::string words = to_lower(is_string ? string_contents(tree.text(part)) : tree.text(part));
    for (const std::string_view word : split(words, ' ')) {
      if (const int field = field_named(word)) {
        first = std::min(first, field);
        last = std::max(last, field);
      }
    }
  }
  if (first > last) return kInterval;
  const std::string_view from = kFields[static_cast<size_t>(first - 1)];
  const std::string_view to = kFields[static_cast<size_t>(last - 1)];
  const TypeName* name =
      dialect.catalog().type_named(key_of(cat("interval ", from, first < last ? cat(" to ", to) : "")));
  return name != nullptr ? name->type : kInterval;
}

Type common_interval(Type left, Type right) {
  if (!left.has_size() || !right.has_size()) return kInterval;
  return {kInterval, std::min(left.size, right.size), std::max(left.scale, right.scale)};
}

std::optional<Type> interval_rule(Key rule, Operands arguments) {
  const bool is_first = arguments[0].type.is(kInterval);
  const Type interval = (is_first ? arguments[0] : arguments.back()).type;
  switch (rule) {
    case "whole_interval"_w:
      if (!interval.has_size()) return interval;
      return interval.size <= kMonth ? Type(kInterval, 1, kMonth) : Type(kInterval, kDay, kSecond);
    case "shifted_date"_w:
      return interval.has_size() && interval.scale > kDay ? kTimestampTz : kDate;
    case "interval_part"_w: {
      const std::string part = to_lower(arguments[0].text);
      if (part.starts_with('s')) return Type(kDecimal, 8, 6);
      return part.starts_with('y') || part.starts_with('d') ? kInt32 : kInt8;
    }
    default:
      return std::nullopt;
  }
}

}  // namespace plait::sql

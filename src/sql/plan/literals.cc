#include <algorithm>
#include <charconv>
#include <utility>

#include "sql/plan/typing.h"

// What the text of names, literals and types stands for.
namespace plait::sql {
namespace {

using enum TypeKind;

int small_number(std::string_view text) {
  int value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return std::min(value, 1 << 30);
}

Operand integer_literal(std::string_view digits, const Dialect& dialect) {
  Operand result{.literal = Literal::kInteger};
  const bool fits = std::from_chars(digits.begin(), digits.end(), result.number).ec == std::errc();
  const auto length =
      static_cast<int>(digits.size() - std::min(digits.find_first_not_of('0'), digits.size() - 1));
  if (dialect.has(Feature::kIntegersAreDecimals)) {
    result.type = length <= kMostDigits ? Type(kDecimal, length) : kDouble;
  } else if (fits) {
    const bool narrow = result.number <= INT32_MAX && !dialect.has(Feature::kIntegerLiteralsAre64Bit);
    result.type = narrow ? kInt32 : kInt64;
  } else if (dialect.has(Feature::kIntegerLiteralsShrink)) {
    const std::pair value(length, digits.substr(digits.size() - static_cast<size_t>(length)));
    const auto at_most = [&](std::string_view limit) { return value <= std::pair(kMostDigits + 1, limit); };
    return {at_most("170141183460469231731687303715884105727")   ? kInt128
            : at_most("340282366920938463463374607431768211455") ? kUInt128
                                                                 : kUnknown};
  } else {
    return {Type(kDecimal, dialect.decimal_rules == DecimalRules::kUnsized ? Type::kNoSize : length)};
  }
  return result;
}

Type fraction_type(std::string_view digits, const Dialect& dialect) {
  if (dialect.has(Feature::kFractionsAreFloats)) return kDouble;
  if (dialect.decimal_rules == DecimalRules::kUnsized) return kDecimal;
  size_t whole = std::min(digits.find('.'), digits.size());
  if (dialect.decimal_rules == DecimalRules::kScaleFirst && whole < digits.size()) {
    digits = digits.substr(0, digits.find_last_not_of('0') + 1);
  }
  const size_t scale = digits.size() - std::min(whole + 1, digits.size());
  if (dialect.decimal_rules >= DecimalRules::kPrecisionLoss) {
    whole -= std::min(digits.find_first_not_of('0'), whole);
  }
  if (whole + scale > kMostDigits) return kDouble;
  return {kDecimal, std::max(static_cast<int>(whole + scale), 1), static_cast<int>(scale)};
}

Type sized_type(const Tree& tree, NodeId node, const TypeName& name, const Dialect& dialect) {
  Type type = name.type;
  const NodeId first = tree.first(node);
  if (first == kNoNode) return type;
  const int size = small_number(tree.text(first));
  if (tree[node].key == "float"_w && dialect.has(Feature::kSizedFloats)) return size <= 24 ? kFloat : kDouble;
  if (type.is(kNamed)) return {};
  if (!name.takes_size) return type;
  if (!tree[first].is(NodeKind::kNumber)) return type.is_string() ? type : Type();
  if (type.is(kTimestamp) && dialect.has(Feature::kTimestampUnits)) {
    return {kTimestamp, size > 3 && size <= 6 ? Type::kNoSize : (size + 2) / 3 * 3};
  }
  const NodeId second = tree.second(node);
  if (second != kNoNode && !tree[second].is(NodeKind::kNumber)) return {};
  return {type.kind, size, std::min(small_number(tree.text(second)), 1000)};
}

Type type_at(const Tree& tree, NodeId type, const Dialect& dialect, bool keep_strange_names, size_t depth);

Type nested_type(const Tree& tree, NodeId node, const Dialect& dialect, bool keep_strange_names,
                 size_t depth) {
  if (depth > kDeepestNesting) return {};
  std::vector<TypeField> fields;
  std::string name;
  int size = Type::kNoSize;
  for (const NodeId child : tree.children(node)) {
    if (tree[child].is(NodeKind::kName)) name = spelled_name(tree, child, dialect);
    if (tree[child].is(NodeKind::kNumber)) size = small_number(tree.text(child));
    if (!tree[child].is(NodeKind::kType)) continue;
    fields.push_back({std::exchange(name, {}), type_at(tree, child, dialect, keep_strange_names, depth + 1)});
  }
  switch (tree[node].key) {
    case "array"_w:
      return dialect.has(Feature::kOneArrayType) ? array_of(fields[0].type, dialect)
                                                 : Type::array(fields[0].type, size);
    case "map"_w:
      return Type::map(fields.front().type, fields.back().type);
    case "range"_w: {
      const std::optional<std::string> bound = dialect.catalog().spell(fields[0].type);
      return bound ? Type::named(cat("RANGE<", *bound, ">")) : Type();
    }
    default:
      return Type::structure(std::move(fields));
  }
}

Type type_at(const Tree& tree, NodeId type, const Dialect& dialect, bool keep_strange_names, size_t depth) {
  if (tree.child(type, NodeKind::kType) != kNoNode)
    return nested_type(tree, type, dialect, keep_strange_names, depth);
  const TypeName* name = tree[type].has(kPartial) ? nullptr : dialect.catalog().type_named(tree[type].key);
  const Type found = name != nullptr ? sized_type(tree, type, *name, dialect) : Type();
  return found.known() || !keep_strange_names ? found : Type::named(tree.text(type));
}

}  // namespace

std::string spelled_name(const Tree& tree, NodeId name, const Dialect& dialect) {
  const std::string_view text = tree.text(name);
  if (!tree[name].has(kQuoted)) return fold_name(text, dialect);
  const std::string_view quote = text.substr(0, 1);
  const std::string inner = replace_all(text.substr(1, text.size() - 2), cat(quote, quote), quote);
  return dialect.has(Feature::kCaseSensitive) ? std::string(dialect.kept_part(inner))
                                              : fold_name(inner, dialect);
}

std::string_view string_contents(std::string_view literal) {
  const size_t open = literal.find_first_of("'\"");
  if (open == std::string_view::npos || literal.size() < open + 2) return literal;
  return literal.substr(open + 1, literal.size() - open - 2);
}

std::string without_exponent(std::string_view number) {
  const size_t mark = number.find_first_of("eE");
  const std::string_view power = number.substr(mark + 1);
  const int exponent = small_number(power.substr(power.starts_with('+') ? 1 : 0));
  if (std::abs(exponent) > kMostDigits) return "";
  std::string digits = replace_all(number.substr(0, mark), ".", "");
  const int point = static_cast<int>(std::min(number.find('.'), mark)) + exponent;
  digits.resize(std::max(digits.size(), static_cast<size_t>(std::max(point, 0))), '0');
  digits.insert(0, static_cast<size_t>(std::max(1 - point, 0)), '0');
  const auto whole = static_cast<size_t>(std::max(point, 1));
  if (digits.size() > kMostDigits) return "";
  return whole < digits.size() ? digits.insert(whole, ".") : digits;
}

Operand number_literal(std::string_view text, const Dialect& dialect) {
  if (text.find_first_not_of("0123456789") == std::string_view::npos) return integer_literal(text, dialect);
  const std::string plain = to_lower(replace_all(text, "_", ""));
  if (plain.starts_with("0x") || plain.starts_with("0b")) {
    return {dialect.has(Feature::kIntegerLiteralsAre64Bit) ? kInt64 : kUnknown};
  }
  if (dialect.has(Feature::kListedSignatures) && plain.find_first_of(".e") != std::string::npos)
    return {kDouble, Literal::kFraction};
  if (plain.ends_with("bd"))
    return {fraction_type(std::string_view(plain).substr(0, plain.size() - 2), dialect)};
  switch (plain.back()) {
    case 'y':
      return {kInt8};
    case 's':
      return {kInt16};
    case 'l':
      return {kInt64};
    case 'f':
      return {kFloat};
    case 'd':
      return {kDouble};
    default:
      break;
  }
  if (contains(plain, "e")) {
    if (dialect.has(Feature::kIntegersAreDecimals)) {
      const std::string digits = without_exponent(plain);
      return digits.empty() ? Operand{kDouble} : number_literal(digits, dialect);
    }
    return {dialect.has(Feature::kExponentsAreExact) ? kDecimal : kDouble};
  }
  return contains(plain, ".") ? Operand{fraction_type(plain, dialect)} : integer_literal(plain, dialect);
}

Type builtin_type(Word name, const Dialect& dialect) {
  const TypeName* found = dialect.catalog().type_named(name.key);
  return found != nullptr ? found->type : Type();
}

Type resolve_type(const Tree& tree, NodeId type, const Dialect& dialect, bool keep_strange_names) {
  return type_at(tree, type, dialect, keep_strange_names, 0);
}

}  // namespace plait::sql

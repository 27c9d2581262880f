#include <algorithm>
#include <array>
#include <climits>

#include "sql/plan/typing.h"

// Chooses among a function's overloads by what it costs to convert the arguments.
namespace plait::sql {
namespace {

using enum TypeKind;

constexpr int kNoFit = -1;
constexpr int kMayFit = -2;

bool is_variable(Type type) { return type.kind >= kT && type.kind <= kV; }

bool widens(Type from, Type to) {
  if (from.is_integer() && to.is_integer()) {
    return to.kind > from.kind && (is_unsigned(from.kind) || !is_unsigned(to.kind));
  }
  if ((from.is_number() && to.is_number()) || (from.is_datetime() && to.is_datetime()))
    return to.kind >= from.kind;
  return from.is_string() && to.is_string();
}

// DuckDB ranks the types that it converts to.
int rank_of(Type to) {
  switch (to.kind) {
    case kInt64:
      return 101;
    case kInt32:
      return 102;
    case kInt128:
      return 103;
    case kDouble:
      return 104;
    case kDecimal:
      return 105;
    case kTimestamp:
      return to.size == 9 ? 119 : to.has_size() ? 121 : 120;
    case kTimestampTz:
      return 123;
    case kText:
      return 149;
    default:
      return to.is_nested() ? 160 : to.is(kNamed) || to.is_semistructured() ? 150 : 110;
  }
}

int ranked_cost(const Operand& argument, Type to, const Dialect& dialect) {
  const Type from = argument.type;
  if (to.is(kAny) || is_variable(to)) return 5;
  if (argument.literal == Literal::kString) return to.is(kText) ? 1 : 20;
  if (from.is(kNull)) return rank_of(to);
  if (from.kind == to.kind) return from.is(kTimestamp) && from.size != to.size ? rank_of(to) : 0;
  if (shrinks_to(argument, to, dialect)) return rank_of(to) - 90;
  if (widens(from, to) || (from.is(kText) && to.is(kJson))) return rank_of(to);
  // Of the types known by name only, BIGNUM takes numbers, TIME_NS and the like times, and the rest bytes.
  const bool is_kin = from.is_number()                ? to.name() == "BIGNUM"
                      : to.name().starts_with("TIME") ? from.kind >= kDate && from.kind <= kTimeTz
                                                      : to.is(kNamed) && from.is(kBinary);
  return to.is(kVariant) || to.is(kJson) || is_kin ? 1000 : kNoFit;
}

// PostgreSQL counts exact matches, and then each family's preferred type.
int preferring_cost(const Operand& argument, Type to) {
  const Type from = argument.type;
  const bool preferred =
      to.is(kDouble) || to.is(kText) || to.is(kTimestampTz) || to.is(kBoolean) || to.is(kInterval);
  if (argument.literal == Literal::kString || from.is(kNull)) return to.is(kText) ? 1 : preferred ? 2 : 3;
  if (from.kind == to.kind) return 0;
  if (to.is(kAny) || is_variable(to)) return to.is(kAny) && from.is(kArray) ? 3000 : 1010;
  if (widens(from, to) || (from.is(kTime) && (to.is(kTimeTz) || to.is(kInterval))))
    return preferred ? 1000 : 1010;
  return kNoFit;
}

// Where the catalog comes from documentation, everything fits, and the nearest wins.
int lenient_cost(Type from, Type to) {
  if (from.kind == to.kind) return 0;
  if (to.is(kNumber)) return from.is_number() ? 5 : from.is_string() || from.is(kNull) ? 400 : 1000;
  if (to.is(kAny) || is_variable(to)) return 50;
  if (widens(from, to)) return 10 + std::abs(static_cast<int>(to.kind) - static_cast<int>(from.kind));
  return from.is_string() || from.is(kNull) ? 500 : 1000;
}

// A whole number becomes a float sooner than a decimal, and a decimal makes one of a literal fraction.
int listed_cost(const Operand& argument, Type to) {
  const Type from = argument.type;
  if (from.kind == to.kind || to.is(kAny) || is_variable(to) || (to.is(kNumber) && from.is_number()))
    return 0;
  if (from.is(kNull)) return to.is(kInt64) ? 1 : 2;
  if (argument.literal == Literal::kString) return to.is_datetime() || to.is(kTime) ? 5 : kNoFit;
  const int wide = to.is(kBigDecimal) ? 1 : 0;
  if (argument.literal == Literal::kFraction)
    return to.is(kDecimal) || to.is(kBigDecimal) ? 3 + wide : kNoFit;
  if (from.is_integer() && to.is_number()) return to.is(kDouble) ? 10 : 11 + wide;
  if (from.is_number() && widens(from, to)) return 20 - 7 * wide;
  return from.is(kDate) && to.is(kTimestamp) ? 10 : kNoFit;
}

int cost_of(const Operand& argument, Type to, const Dialect& dialect) {
  const Type from = argument.type;
  const bool is_listed = dialect.has(Feature::kListedSignatures);
  if (to.is(kLambda) || to.is(kDatePart) || from == to)
    return argument.literal == Literal::kString && !is_listed ? 1 : 0;
  if (from.is(kVariant) && dialect.has(Feature::kScalarsCoerce))
    return to.is(kAny) || to.is(kNumber) || to.is_string() ? 50 : 200;
  if (is_elusive(from, dialect)) return to.is(kAny) || is_variable(to) ? 5 : kMayFit;
  if (from.is(kArray) && to.is(kArray) && from.parts != nullptr && to.parts != nullptr) {
    const int cost = cost_of({from.element()}, to.element(), dialect);
    return cost == kNoFit && argument.literal == Literal::kConstructor ? 100 : cost;
  }
  if (is_listed) return listed_cost(argument, to);
  if (dialect.has(Feature::kScalarsCoerce) && never_coerces(argument, to)) return kNoFit;
  if (!dialect.has(Feature::kEngineCatalog)) return lenient_cost(from, to);
  return dialect.has(Feature::kIntegerLiteralsShrink) ? ranked_cost(argument, to, dialect)
                                                      : preferring_cost(argument, to);
}

// What T, K and V stand for in one call.
class Variables {
 public:
  explicit Variables(const Dialect& dialect) : dialect_(dialect) {}

  void bind(Type pattern, const Operand& argument) {
    if (is_variable(pattern)) {
      std::optional<Operand>& bound = bound_[index_of(pattern)];
      const std::optional<Type> common =
          bound ? common_type(std::array{*bound, argument}, dialect_) : argument.type;
      clashes_ = clashes_ || !common;
      bound = bound ? Operand{common.value_or(Type())} : argument;
      return;
    }
    if (argument.type.is(kNull) && pattern.is(kArray) && dialect_.has(Feature::kNullIsInteger))
      return bind(pattern.element(), argument);
    if (argument.type.is(kNull) || argument.literal == Literal::kString) return;
    const auto patterns = pattern.fields();
    const auto fields = argument.type.fields();
    const bool alike = pattern.kind == argument.type.kind && patterns.size() == fields.size();
    for (size_t i = 0; i < patterns.size(); ++i) bind(patterns[i].type, {alike ? fields[i].type : Type()});
  }

  Type fill(Type pattern) const {
    if (is_variable(pattern)) return bound_[index_of(pattern)] ? bound_[index_of(pattern)]->type : Type();
    if (pattern.kind >= kAny) return {};
    if (pattern.fields().empty()) return pattern;
    if (pattern.is(kMap)) return Type::map(fill(pattern.key()), fill(pattern.element()));
    if (pattern.is(kArray)) {
      const Type element = fill(pattern.element());
      if (element == pattern.element()) return pattern;
      return array_of(element, dialect_);
    }
    std::vector<TypeField> fields(pattern.fields().begin(), pattern.fields().end());
    for (TypeField& field : fields) field.type = fill(field.type);
    return Type::structure(std::move(fields));
  }

  bool clashes() const { return clashes_; }

 private:
  static size_t index_of(Type variable) {
    return static_cast<size_t>(variable.kind) - static_cast<size_t>(kT);
  }

  const Dialect& dialect_;
  std::array<std::optional<Operand>, 3> bound_;
  bool clashes_ = false;
};

std::optional<Type> result_of(const Overload& overload, Operands arguments, const Dialect& dialect) {
  if (overload.rule != 0) return apply_rule(overload.rule, arguments, dialect);
  Type result = overload.result;
  if (overload.result_argument >= 0) {
    const auto index = static_cast<size_t>(overload.result_argument);
    if (index >= arguments.size()) return Type();
    const Type wanted = overload.parameter(index);
    result = arguments[index].type;
    if (result.is(kNull) && dialect.has(Feature::kNullIsInteger)) result = kInt64;
    if (wanted.is(kNumber) && !result.is_number()) return Type();
    if (wanted.kind < kArray && wanted.kind != result.kind && result.known()) result = wanted;
    if (wanted.is(kArray) && !result.is(kArray)) return Type();
  } else if (result.is_nested() || result.kind >= kAny) {
    Variables variables(dialect);
    for (size_t i = 0; i < arguments.size() && !overload.parameters.empty(); ++i) {
      variables.bind(overload.parameter(i), arguments[i]);
    }
    if (variables.clashes() && dialect.has(Feature::kPreferredTypes)) return std::nullopt;
    result = variables.fill(result);
  }
  if (overload.follows_path && arguments.size() > 1 && arguments[1].text.starts_with('$') &&
      (contains(arguments[1].text, "*") || contains(arguments[1].text, ".."))) {
    return contains(arguments[1].text, "\"") ? Type() : Type::array(result);
  }
  return dialect.has(Feature::kSizesAreConstraints) ? result.without_size() : result;
}

struct Fit {
  int cost = 0;
  bool is_unsure = false;
};

Fit fit_of(const Overload& overload, Operands arguments, CallForm form, const Dialect& dialect) {
  Fit fit;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Type wanted = overload.parameter(i);
    int cost = cost_of(arguments[i], wanted, dialect);
    if (cost == kNoFit) return {kNoFit};
    // An operator's untyped literal is first taken to have the other operand's type.
    if (form.is_operator && arguments.size() == 2 && dialect.has(Feature::kPreferredTypes) &&
        (arguments[i].literal == Literal::kString || arguments[i].type.is(kNull)) &&
        wanted.kind == arguments[1 - i].type.kind) {
      cost = 0;
    }
    fit.is_unsure = fit.is_unsure || cost == kMayFit;
    // What may be text or bytes is taken for text.
    if (cost == kMayFit && dialect.has(Feature::kListedSignatures) &&
        (wanted.is(kBinary) || wanted.element().is(kBinary))) {
      cost = 100;
    }
    fit.cost += std::max(cost, 0);
  }
  return fit;
}

}  // namespace

Resolution resolve_call(const Function& function, Operands arguments, CallForm form, const Dialect& dialect) {
  const auto is_table = [](const Overload& overload) { return overload.kind == FunctionKind::kTable; };
  const bool tables = form.as_table ? std::ranges::any_of(function.overloads, is_table)
                                    : std::ranges::all_of(function.overloads, is_table);
  struct Candidate {
    const Overload* overload;
    Fit fit;
  };
  std::array<Candidate, 64> candidates;
  size_t count = 0;
  int lowest = INT_MAX;
  bool is_unsure = form.loose_arguments;
  Resolution resolution{Resolution::Failure::kCount};
  for (const Overload& overload : function.overloads) {
    if (is_table(overload) != tables || (!form.loose_arguments && !overload.takes(arguments.size())))
      continue;
    resolution.failure = Resolution::Failure::kTypes;
    const Fit fit = form.loose_arguments ? Fit() : fit_of(overload, arguments, form, dialect);
    if (fit.cost == kNoFit) continue;
    if (count == candidates.size()) return {.overload = &overload};
    candidates[count++] = {&overload, fit};
    lowest = std::min(lowest, fit.cost);
    is_unsure = is_unsure || fit.is_unsure;
  }
  // An exact match needs no guessing, even for a type that plait knows by name only.
  const auto is_exact = [](const Candidate& each) { return each.fit.cost <= 1 && !each.fit.is_unsure; };
  const std::span found(candidates.data(), count);
  const bool has_exact = !form.loose_arguments && std::ranges::any_of(found, is_exact);
  // With an unknown argument, the cheapest for the others may not be the engine's choice.
  const int slack = !is_unsure ? 0 : dialect.has(Feature::kEngineCatalog) ? INT_MAX : 50;
  for (const Candidate& each : found) {
    if (each.fit.cost - lowest > slack || (has_exact && !is_exact(each))) continue;
    const std::optional<Type> type = result_of(*each.overload, arguments, dialect);
    if (!type) continue;
    if (resolution.overload == nullptr) {
      resolution = {Resolution::Failure::kNone, each.overload, true, *type};
      if (dialect.has(Feature::kListedSignatures) && (!is_unsure || has_exact)) break;
    } else {
      resolution.is_certain = false;
      if (resolution.type != *type) resolution.type = {};
    }
  }
  return resolution;
}

}  // namespace plait::sql

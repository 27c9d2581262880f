#include <algorithm>
#include <array>
#include <utility>

#include "sql/plan/binder.h"

namespace plait::sql {
namespace {

// As in the standard, DECIMAL '1.5' and TIMESTAMP '2024-01-01 10:00:00.5 UTC' have the digits and the zone of
// their text.
Type type_of_text(Type named, std::string_view text, const Dialect& dialect) {
  if (named.is(TypeKind::kChar)) return {named.kind, static_cast<int32_t>(count_code_points(text))};
  if (named.is(TypeKind::kDecimal)) {
    const std::string_view digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    return contains(digits, ".") ? number_literal(digits, dialect).type
                                 : Type(named.kind, static_cast<int32_t>(digits.size()));
  }
  const bool is_time = named.is(TypeKind::kTime);
  if (!is_time && !named.is(TypeKind::kTimestamp)) return named;
  const std::string_view clock = is_time ? text : text.substr(std::min(text.find(' '), text.size()));
  const size_t end = std::min(clock.find_first_not_of("0123456789:. "), clock.size());
  const size_t point = clock.find('.');
  return {end == clock.size() ? named.kind
          : is_time           ? TypeKind::kTimeTz
                              : TypeKind::kTimestampTz,
          point < end ? static_cast<int32_t>(trim(clock.substr(point + 1, end - point - 1)).size()) : 0};
}

Type struct_named_after(Operands values, const Dialect& dialect) {
  std::vector<TypeField> fields;
  for (const Operand& value : values) {
    const bool is_numbered = value.name.empty() && dialect.has(Feature::kNumberedFields);
    fields.push_back({is_numbered ? cat("col", fields.size() + 1) : std::string(value.name), value.type});
  }
  return Type::structure(std::move(fields));
}

}  // namespace

Operand Binder::expression(NodeId node, Scope& scope) {
  if (node == kNoNode) return {};
  // A long chain of operators is deeper than the parser's own limit.
  if (depth_ >= kDeepestNesting) {
    note_unknown(UnknownKind::kSyntax, node);
    pending_.push_back({kUnknownColumn, LineageKind::kTransform});
    scope.grouping_is_unsure = true;
    return {};
  }
  ++depth_;
  const Operand operand = compute(node, scope);
  --depth_;
  Facts& own = facts(node);
  own.type = operand.type;
  if (own.role == Role::kUnbound) own.role = Role::kPlain;
  if (own.fingerprint != 0) return operand;
  const Node& syntax = tree_[node];
  own.fingerprint = mix_keys(mix_keys(syntax.key, static_cast<Key>(syntax.kind) << 16U | syntax.flags),
                             hash_type(own.type));
  if (syntax.first == kNoNode) own.fingerprint = mix_keys(own.fingerprint, key_of(tree_.text(node)));
  for (const NodeId child : tree_.children(node)) {
    own.fingerprint = mix_keys(own.fingerprint, facts(child).fingerprint);
    if (tree_[child].is_expression()) continue;
    for (const NodeId part : tree_.children(child))
      own.fingerprint = mix_keys(own.fingerprint, facts(part).fingerprint);
  }
  return operand;
}

Operand Binder::compute(NodeId node, Scope& scope) {
  const Node& syntax = tree_[node];
  std::vector<Operand> values;
  const Literal constructor = has(Feature::kListedSignatures) ? Literal::kConstructor : Literal::kNone;
  switch (syntax.kind) {
    case kColumn:
      return column(node, scope);
    case kNumber:
      return number_literal(tree_.text(node), dialect_);
    case kString:
      return {text_type_, Literal::kString, 0, string_contents(tree_.text(node))};
    case kBytes: {
      const bool is_bits = has(Feature::kHexStringsAreBits) ||
                           (has(Feature::kBitStrings) && (tree_.text(node)[0] | 32) == 'b');
      return {is_bits ? TypeKind::kBit : TypeKind::kBinary};
    }
    case kBoolean:
      return {TypeKind::kBoolean};
    case kNull:
      return {TypeKind::kNull};
    case kWord:
      return {text_type_, Literal::kString, 0, tree_.text(node)};
    case kParameter: {
      const auto found = variables_.find(key_of(tree_.text(node).substr(1)));
      if (found == variables_.end() || !tree_.text(node).starts_with('$')) return {};
      facts(node).source = found->second;
      return {facts(tree_.second(found->second)).type};
    }
    case kOperator:
      return operation(node, scope);
    case kCall:
      return call(node, scope);
    case kComparison:
    case kLogical:
    case kIs:
    case kBetween:
    case kIn:
    case kLike:
      return {predicate(node, scope)};
    case kCase:
      return {case_type(node, scope)};
    case kCast:
      return {cast_type(node, scope)};
    case kExists:
    case kSubquery:
    case kArrayQuery:
      return {subquery_type(node, scope)};
    case kStruct:
      return {struct_type(node, scope), tree_[syntax.first].is(kType) ? Literal::kNone : constructor};
    case kIndex:
    case kSlice:
      return {subscript_type(node, scope)};
    case kField:
      return {.type = member_type(expression(syntax.first, scope).type, tree_.second(node)),
              .name = name_of(tree_.second(node))};
    case kCollate:
      return {expression(syntax.first, scope).type};
    case kNamedArgument: {
      Operand value = expression(tree_.second(node), scope);
      value.name = name_of(syntax.first);
      return value;
    }
    case kLambda:
      return {lambda_type(syntax.first, tree_.second(node), {}, scope)};
    case kVariantPath:
      expression(syntax.first, scope);
      return {facts(syntax.first).type.is_string() || !has(Feature::kUntypedContainers)
                  ? facts(syntax.first).type
                  : TypeKind::kVariant};
    case kInterval:
      bind_within(node, scope);
      return {.type = interval_literal_type(tree_, node, dialect_), .text = tree_.text(node)};
    case kQuantified: {
      const Type type = expression(syntax.first, scope).type;
      if (tree_[syntax.first].is(kSubquery)) return {type};
      return {type.is(TypeKind::kArray) && !type.element().is(TypeKind::kArray) ? type.element() : Type()};
    }
    case kRow:
      operands(syntax.first, scope, values);
      for (Operand& value : values) {
        if (value.type.is(TypeKind::kNull) && has(Feature::kListedSignatures)) value.type = TypeKind::kInt64;
      }
      if (has(Feature::kNumberedFields)) return {struct_named_after(values, dialect_)};
      return {*apply_rule("row"_w, values, dialect_), constructor};
    case kMap:
      return {*apply_rule("map"_w, operands(syntax.first, scope, values), dialect_)};
    case kArray: {
      operands(syntax.first, scope, values);
      if (tree_[syntax.first].is(kType)) return {resolve_type(tree_, syntax.first, dialect_)};
      return {array_of(has(Feature::kUntypedContainers) ? Type() : unify(values, node, "An array"), dialect_),
              constructor, 0, tree_.text(node)};
    }
    case kComprehension: {
      const NodeId names = tree_.child(node, kNames);
      const Type list = expression(tree_[names].next, scope).type;
      lambda_type(names, tree_[tree_[names].next].next, list, scope);
      const Type element = lambda_type(names, syntax.first, list, scope);
      return {list.is(TypeKind::kArray) ? Type::array(element) : Type()};
    }
    case kStar:
      star_values(node, scope);
      return {};
    case kColumns:
      if (picked_column_ && scope.clause == Clause::kItems)
        return refer(node, *picked_column_, kNoNode, scope, Role::kUncertain);
      columns_node_ = node;
      [[fallthrough]];
    case kPosition:
      if (const Field* field = syntax.is(kPosition) ? field_at(node, scope) : nullptr)
        return refer(node, *field, kNoNode, scope, Role::kUncertain);
      [[fallthrough]];
    default:  // COLUMNS(), a position, or syntax that was not understood: it may read any column.
      if (!syntax.is(kColumns) || scope.clause != Clause::kItems) note_unknown(UnknownKind::kSyntax, node);
      for (const Source& source : scope.sources)
        pending_.push_back({whole_row(source.relation), LineageKind::kTransform});
      pending_.push_back({kUnknownColumn, LineageKind::kTransform});
      has_column_call_ =
          has_column_call_ || syntax.is(kColumns) || (syntax.is(kOpaque) && has(Feature::kStarExpressions));
      facts(node).role = Role::kUncertain;
      scope.grouping_is_unsure = true;
      return {};
  }
}

Relation Binder::star_values(NodeId star, Scope& scope) {
  Relation all;
  expand_star(star, scope, all);
  if (plan_.outputs) (*plan_.outputs)[star] = all;
  pending_.push_back({whole_row(all), LineageKind::kTransform});
  facts(star).role = Role::kUncertain;
  return all;
}

Operands Binder::operands(NodeId first, Scope& scope, std::vector<Operand>& into) {
  for (const NodeId node : tree_.starting_at(first)) {
    if (tree_[node].is_expression()) into.push_back(expression(node, scope));
  }
  return into;
}

// Binds the expressions under a node that is not one itself.
void Binder::bind_within(NodeId node, Scope& scope) {
  for (const NodeId child : tree_.children(node)) {
    if (tree_[child].is(kName)) continue;
    tree_[child].is_expression() ? void(expression(child, scope)) : bind_within(child, scope);
  }
}

Type Binder::unify(Operands operands, NodeId node, std::string_view what) {
  if (const std::optional<Type> type = common_type(operands, dialect_)) return *type;
  Strings names;
  for (const Operand& operand : operands) {
    if (!operand.type.is(TypeKind::kNull)) add_once(names, spell(operand.type));
  }
  error("type-mismatch", node, cat(what, " cannot mix ", join(names, " and "), "."));
  return {};
}

void Binder::check_comparable(const Operand& left, const Operand& right, NodeId node, bool is_equality) {
  if (!has(Feature::kStrictTypes) || (is_equality && has(Feature::kLooseEquality))) return;
  if (has(Feature::kLooseEquality) && (left.literal == Literal::kString || right.literal == Literal::kString))
    return;
  const auto is_no_number = [](const Operand& number, const Operand& text) {
    return number.type.is_integer() && text.literal == Literal::kString &&
           text.text.find_first_of("0123456789\\") == std::string_view::npos;
  };
  if (is_no_number(left, right) || is_no_number(right, left) || !comparable(left, right, dialect_)) {
    error("type-mismatch", node, cat("Cannot compare ", spell(left.type), " with ", spell(right.type), "."));
  }
}

void Binder::check_boolean(const Operand& operand, NodeId node) {
  if (!has(Feature::kStrictTypes) || has(Feature::kLooseEquality)) return;
  if (!common_type(std::array{operand, Operand{TypeKind::kBoolean}}, dialect_)) {
    error("type-mismatch", node,
          cat("A condition must be true or false, but this is ", spell(operand.type), "."));
  }
}

Type Binder::predicate(NodeId node, Scope& scope) {
  const Node& syntax = tree_[node];
  const Operand subject = expression(syntax.first, scope);
  if (syntax.is(kLogical)) check_boolean(subject, syntax.first);
  const bool is_equality =
      syntax.is(kIn) || syntax.key == "="_w || syntax.key == "<>"_w || syntax.key == "distinct"_w;
  for (const NodeId other : tree_.starting_at(tree_.second(node))) {
    const Operand operand = expression(other, scope);
    if (syntax.is(kLogical)) {
      check_boolean(operand, other);
    } else if (has(Feature::kEngineCatalog) && syntax.is(kIn) && tree_[other].is(kSubquery) &&
               operand.type.is(TypeKind::kStruct) && operand.type.fields().size() > 1 &&
               (subject.type.is_number() || subject.type.is_datetime() ||
                (subject.type.is_string() && subject.literal == Literal::kNone))) {
      error("column-count", tree_.first(tree_.first(other)),
            cat("This query has ", plural(operand.type.fields().size(), "column"), ", but IN compares one."));
    } else if (syntax.is(kLike) && syntax.key != "overlaps"_w && has(Feature::kEngineCatalog) &&
               operand.type.is_number()) {
      error("type-mismatch", other, cat("A pattern must be text, but this is ", spell(operand.type), "."));
    } else if (!syntax.is(kLike)) {
      check_comparable(subject, operand, syntax.is(kIn) ? other : node, is_equality);
    }
  }
  const bool is_text =
      subject.type.is_string() || subject.type.is(TypeKind::kNull) || subject.type.is(TypeKind::kBinary);
  if (syntax.is(kLike) && syntax.key != "overlaps"_w && has(Feature::kStrictTypes) && !is_text &&
      !is_elusive(subject.type, dialect_)) {
    error("type-mismatch", node,
          cat("A pattern can only match text, but this is ", spell(subject.type), "."));
  }
  return TypeKind::kBoolean;
}

Type Binder::case_type(NodeId node, Scope& scope) {
  const NodeId first = tree_.first(node);
  const bool has_subject = !tree_[first].is(kWhen);
  const Operand subject = has_subject ? expression(first, scope) : Operand();
  // The ELSE is weighed first.
  std::vector<Operand> results = {{TypeKind::kNull}};
  for (const NodeId branch : tree_.children(node)) {
    if (tree_[branch].is(kElse)) results[0] = expression(tree_.first(branch), scope);
    if (!tree_[branch].is(kWhen)) continue;
    const NodeId test = tree_.first(branch);
    const Operand value = expression(test, scope);
    has_subject ? check_comparable(subject, value, test, true) : check_boolean(value, test);
    results.push_back(expression(tree_.second(branch), scope));
  }
  return unify(results, node, "CASE");
}

Type Binder::cast_type(NodeId node, Scope& scope) {
  const Type from = expression(tree_.first(node), scope).type;
  const NodeId target = tree_.second(node);
  expression(tree_[target].next, scope);
  const Type type = resolve_type(tree_, target, dialect_);
  if (!type.wholly_known()) note_unknown(UnknownKind::kType, target);
  if (dialect_.decimal_rules == DecimalRules::kStandard &&
      tree_[target].span.begin < tree_[tree_.first(node)].span.begin)
    return type_of_text(type, string_contents(tree_.text(tree_.first(node))), dialect_);
  const auto is_far = [](Type a, Type b) {
    return a.is_datetime() && (b.is_number() || b.is(TypeKind::kBoolean));
  };
  if (has(Feature::kStrictTypes) && !has(Feature::kLooseEquality) &&
      (is_far(from, type) || is_far(type, from))) {
    error("type-mismatch", node, cat("There is no cast from ", spell(from), " to ", spell(type), "."));
  }
  return type;
}

Type Binder::subquery_type(NodeId node, Scope& scope) {
  const std::vector<Field> locals = std::exchange(locals_, {});
  Scope lambda{&scope};
  if (!locals.empty()) lambda.visible = locals;
  const Relation relation = settled_query(tree_.first(node), locals.empty() ? &scope : &lambda);
  locals_ = locals;
  pending_.push_back({relation.rows, LineageKind::kFilter});
  facts(node).fingerprint = key_of(tree_.text(node));
  if (tree_[node].is(kExists)) return TypeKind::kBoolean;
  pending_.push_back({whole_row(relation), LineageKind::kTransform});
  Type type;
  NodeId block = tree_.first(node);
  while (tree_[block].is(kQuery) || tree_[block].is(kWith) || tree_[block].is(kSetOperation))
    block = tree_[block].is(kWith) ? tree_[block].next : tree_.first(block);
  if (relation.open() || (has(Feature::kUnnestExpandsStructs) && !tree_[block].is(kSelect))) {
    type = {};
  } else if (tree_[block].has(kAsValue)) {
    type = facts(tree_.first(tree_.first(tree_.child(block, kItems)))).type;
    if (!type.is(TypeKind::kStruct) && relation.fields.size() == 1) type = relation.fields[0].type;
  } else if (tree_[block].has(kAsStruct) || relation.fields.size() > 1) {
    std::vector<TypeField> fields;
    for (const Field& field : relation.fields)
      fields.push_back({std::string(field.name_is_guess ? "" : field.name), field.type});
    type = Type::structure(std::move(fields));
  } else if (relation.fields.size() == 1) {
    const Field& field = relation.fields[0];
    // Which of two types the engine gives a NULL here depends on where the subquery stands.
    const bool is_null = tree_[tree_.first(field.origin)].is(kNull);
    type = is_null && has(Feature::kNullIsInteger) && !has(Feature::kListedSignatures) ? Type() : field.type;
  }
  return tree_[node].is(kArrayQuery) ? array_of(type, dialect_) : type;
}

Type Binder::struct_type(NodeId node, Scope& scope) {
  std::vector<Operand> values;
  bool is_known = true;
  for (const NodeId item : tree_.children(node)) {
    if (!tree_[item].is(kItem)) continue;
    if (tree_[tree_.first(item)].is(kStar)) {
      const Relation all = star_values(tree_.first(item), scope);
      for (const Field& field : all.fields) values.push_back({.type = field.type, .name = field.name});
      is_known = is_known && !all.open();
      continue;
    }
    Operand value = expression(tree_.first(item), scope);
    if (tree_[tree_.second(item)].is(kName)) value.name = name_of(tree_.second(item));
    if (value.type.is(TypeKind::kNull) && has(Feature::kNullIsInteger)) value.type = TypeKind::kInt64;
    values.push_back(value);
  }
  if (tree_[tree_.first(node)].is(kType)) return resolve_type(tree_, tree_.first(node), dialect_);
  if (has(Feature::kUntypedContainers)) return builtin_type("object", dialect_);
  return is_known && !values.empty() ? struct_named_after(values, dialect_) : Type();
}

Type Binder::subscript_type(NodeId node, Scope& scope) {
  std::vector<Operand> values;
  const Type type = operands(tree_.first(node), scope, values)[0].type;
  if (has(Feature::kUntypedContainers) && type.parts == nullptr) return TypeKind::kVariant;
  if (type.is_semistructured()) return tree_[node].is(kSlice) ? Type() : type;
  if (tree_[node].is(kSlice))
    return type.is(TypeKind::kArray) && type.has_size() ? Type::array(type.element()) : type;
  if (has(Feature::kListedSignatures)) {
    if (type.is(TypeKind::kArray)) return type.element();
    if (tree_[node].key != "ordinal"_w) ++values.back().number;
  }
  if (has(Feature::kOneArrayType) && tree_[tree_.first(node)].is(kIndex)) return type;
  if (has(Feature::kOneArrayType) && tree_[tree_.first(node)].is(kSlice)) return {};
  return apply_rule("extract"_w, values, dialect_).value_or(Type());
}

// The type of a lambda's body. lambda_input() says what `input` is.
Type Binder::lambda_type(NodeId names, NodeId body, Type input, Scope& scope) {
  const size_t outer = locals_.size();
  const size_t count = tree_.count(names);
  for (const NodeId name : tree_.children(names)) {
    const bool is_first = locals_.size() == outer;
    Type type;
    const size_t place = locals_.size() - outer;
    if (input.is(TypeKind::kStruct) && place < input.fields().size()) type = input.fields()[place].type;
    if (input.is(TypeKind::kMap) && count == 2) type = is_first ? input.key() : input.element();
    if (input.is(TypeKind::kArray) && count == 1) type = input.element();
    if (input.is(TypeKind::kArray) && count == 2 && has(Feature::kIndexedLambdas))
      type = is_first ? input.element() : TypeKind::kInt64;
    if (tree_[tree_.first(name)].is(kType)) type = resolve_type(tree_, tree_.first(name), dialect_);
    locals_.push_back({name_of(name), tree_[name].key, type});
  }
  const Type result = expression(body, scope).type;
  locals_.resize(outer);
  return result;
}

}  // namespace plait::sql

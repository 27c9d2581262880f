#include <algorithm>
#include <utility>

#include "sql/plan/binder.h"

// One SELECT: its items, conditions and sort keys.
namespace plait::sql {

Relation Binder::select(NodeId node, Scope* outer, NodeId order) {
  Scope scope{outer, node};
  const size_t mark = pending_.size();
  if (const NodeId from = tree_.child(node, kFrom)) from_table(tree_.first(from), scope);
  items(tree_.child(node, kItems), scope);
  for (const NodeId clause : tree_.children(node)) {
    switch (tree_[clause].kind) {
      case kWhere:
        condition(clause, scope, Clause::kWhere);
        break;
      case kConnectBy:
        condition(clause, scope, Clause::kQualify);
        break;
      case kGroupBy:
        group_by(clause, scope);
        break;
      case kHaving:
        condition(clause, scope, Clause::kHaving);
        break;
      case kQualify:
        condition(clause, scope, Clause::kQualify);
        break;
      case kDistinctOn:
        sort_keys(clause, scope);
        break;
      case kSample:
        plan_.is_volatile = true;
        break;
      default:
        break;
    }
  }
  if (tree_[node].has(kDistinct)) pending_.push_back({whole_row(scope.output), LineageKind::kFilter});
  pending_to_filters(mark, scope);
  sort_keys(order, scope);
  check_grouping(scope, order);

  Relation& output = scope.output;
  output.rows = new_column(scope.filters);
  if (tree_[node].has(kPartial)) return opaque_relation(node);
  if (tree_[node].has(kAsValue) && output.fields.size() == 1 &&
      (output.fields[0].type.is(TypeKind::kStruct) || !output.fields[0].type.known())) {
    Source value;
    unnested_fields(output.fields[0].type, output.fields[0].column, value);
    uint32_t index = 0;
    for (Field& field : value.relation.fields) {
      field.origin = output.fields[0].origin;
      field.place = {kNoNode, index++, output.fields[0].place.expression};
    }
    value.relation.rows = output.rows;
    return std::move(value.relation);
  }
  return std::move(output);
}

void Binder::items(NodeId list, Scope& scope) {
  scope.clause = Clause::kItems;
  scope.output.fields.reserve(tree_.count(list));
  for (const NodeId node : tree_.children(list)) {
    item(node, scope);
    if (scope.output.fields.size() > kMostColumns) {
      scope.output = opaque_relation(node);
      scope.grouping_is_unsure = true;
    }
  }
}

void Binder::item(NodeId node, Scope& scope) {
  const NodeId value = tree_.first(node);
  const NodeId alias = tree_.second(node);
  Relation& output = scope.output;
  if (tree_[value].is(kStar)) {
    const size_t first = output.fields.size();
    expand_star(value, scope, output);
    for (size_t i = first; i < output.fields.size(); ++i) {
      Field& field = output.fields[i];
      if (field.identity != 0) scope.starred.push_back(field);
      field.origin = node;
    }
    if (alias != kNoNode && has(Feature::kStarExpressions)) output = opaque_relation(node);
    return;
  }
  const size_t mark = pending_.size();
  const bool outer_set = std::exchange(has_set_call_, false);
  const bool outer_columns = std::exchange(has_column_call_, false);
  const Operand operand = expression(value, scope);
  const ColumnId column =
      take_pending(mark, tree_[value].is(kColumn) ? LineageKind::kCopy : LineageKind::kTransform);
  if (std::exchange(has_set_call_, outer_set)) scope.filters.push_back({column, LineageKind::kFilter});
  Field field{.type = operand.type,
              .column = column,
              .origin = node,
              .identity = facts(value).fingerprint,
              .literal = operand.literal,
              .place = {.expression = value}};
  const bool is_several = std::exchange(has_column_call_, outer_columns);
  if (tree_[alias].is(kNames)) {
    Source made;
    if (may_be_several(value)) function_columns(value, operand.type, column, made);
    const bool is_known = made.relation.fields.size() == tree_.count(alias);
    if (is_known) field.place = {};
    size_t index = 0;
    for (const NodeId name : tree_.children(alias)) {
      field.type = is_known ? made.relation.fields[index++].type : Type();
      rename(field, name);
      output.fields.push_back(field);
    }
  } else if (is_several || (alias == kNoNode && may_be_several(value))) {
    several_columns(node, column, scope);
  } else {
    alias != kNoNode ? rename(field, alias) : name_item(field, value, output.fields);
    if (alias == kNoNode && tree_[value].is(kColumn) && !operand.name.empty()) field.name = operand.name;
    output.fields.push_back(field);
  }
}

bool Binder::may_be_several(NodeId expression) {
  if (tree_[expression].is(kError) || tree_[expression].is(kOpaque)) return true;
  const Overload* overload = facts(expression).overload;
  if (!tree_[expression].is(kCall) || overload == nullptr || !overload->returns_set) return false;
  return has(Feature::kStructsUnnestToColumns) ? !facts(tree_.second(expression)).type.known()
                                               : !has(Feature::kFreeOperators);
}

// An item that is a generator, or that holds COLUMNS().
void Binder::several_columns(NodeId item, ColumnId column, Scope& scope) {
  const NodeId value = tree_.first(item);
  scope.grouping_is_unsure = true;
  Source made;
  const bool is_call =
      tree_[value].is(kCall) && facts(value).overload != nullptr && facts(value).overload->returns_set;
  const Type input = facts(tree_.second(value)).type;
  if (is_call && !has(Feature::kStructsUnnestToColumns)) {
    function_columns(value, facts(value).type, column, made);
  } else if (is_call && tree_.count(value) == 2 && input.is(TypeKind::kStruct)) {
    for (const TypeField& field : input.fields()) {
      made.relation.fields.push_back(named_field(field.name, field.type, column));
      made.relation.fields.back().name_is_guess = field.name.empty();
    }
  } else if (!(is_call && unnest_deeply(value, column, made.relation)) &&
             !expand_columns(item, scope, made.relation.fields)) {
    note_unknown(UnknownKind::kSyntax, value);
    made.relation.openings.push_back({kNoTable, column});
  }
  std::vector<Field>& fields = made.relation.fields;
  for (Field& field : fields) field.origin = item;
  if (is_call && fields.size() == 1 && fields[0].name.empty() && tree_[tree_.second(item)].is(kName))
    rename(fields[0], tree_.second(item));
  std::ranges::copy(made.relation.fields, std::back_inserter(scope.output.fields));
  std::ranges::copy(made.relation.openings, std::back_inserter(scope.output.openings));
}

// UNNEST(x, recursive := true) and UNNEST(x, max_depth := 2) go through lists first, and then structs.
bool Binder::unnest_deeply(NodeId call, ColumnId column, Relation& into) {
  int64_t depth = 1;
  for (const NodeId option : tree_.starting_at(tree_[tree_.second(call)].next)) {
    const Key name = tree_[option].is(kNamedArgument) ? tree_[tree_.first(option)].key : 0;
    const NodeId value = tree_.second(option);
    if (name == "max_depth"_w && tree_[value].is(kNumber)) {
      depth = number_literal(tree_.text(value), dialect_).number;
    } else if (name != "recursive"_w || !tree_[value].is(kBoolean)) {
      return false;
    } else if (key_of(tree_.text(value)) == "true"_w && depth == 1) {
      depth = INT64_MAX;
    }
  }
  Type type = facts(tree_.second(call)).type;
  if (!type.wholly_known() || !type.is_nested() || type.is(TypeKind::kMap)) return false;
  for (; depth > 0 && type.is(TypeKind::kArray); --depth) type = type.element();
  const auto add = [&](const auto& self, std::string_view name, Type of, int64_t left) -> void {
    if (left > 0 && of.is(TypeKind::kStruct)) {
      for (const TypeField& field : of.fields()) self(self, field.name, field.type, left - 1);
      return;
    }
    into.fields.push_back(named_field(name, of, column));
    into.fields.back().name_is_guess = name.empty();
  };
  add(add, "", type, depth);
  return true;
}

void Binder::condition(NodeId clause, Scope& scope, Clause kind) {
  scope.clause = kind;
  const size_t mark = pending_.size();
  const bool outer_columns = has_column_call_;
  check_boolean(expression(tree_.first(clause), scope), tree_.first(clause));
  has_column_call_ = outer_columns;
  pending_to_filters(mark, scope);
}

// The select item that a number stands for in GROUP BY or ORDER BY, or that a bare name does in ORDER BY.
const Field* Binder::output_reference(NodeId expression, Scope& scope) {
  const Relation& output = scope.output;
  if (tree_[expression].is(kColumn) && scope.clause == Clause::kOrderBy &&
      tree_.second(expression) == kNoNode) {
    return find_field(output.fields, tree_.first(expression)).field;
  }
  if (!tree_[expression].is(kNumber)) return nullptr;
  const Operand number = number_literal(tree_.text(expression), dialect_);
  if (number.literal != Literal::kInteger) return nullptr;
  const auto position = static_cast<size_t>(number.number);
  if (output.open()) {
    pending_.push_back({whole_row(output), LineageKind::kFilter});
    scope.grouping_is_unsure = true;
  } else if (position >= 1 && position <= output.fields.size()) {
    return &output.fields[position - 1];
  } else {
    error("bad-position", expression,
          cat("There is no column ", position, ": the SELECT has ", plural(output.fields.size(), "column"),
              "."));
    scope.grouping_is_unsure = true;
  }
  return nullptr;
}

// Leaves what they read pending.
void Binder::sort_keys(NodeId list, Scope& scope) {
  if (list == kNoNode) return;
  scope.clause = Clause::kOrderBy;
  if (tree_[list].has(kAll)) return pending_.push_back({whole_row(scope.output), LineageKind::kFilter});
  const bool outer_columns = has_column_call_;
  for (const NodeId key : tree_.children(list)) {
    const NodeId value = tree_[key].is(kSortKey) ? tree_.first(key) : key;
    if (const Field* field = output_reference(value, scope)) {
      pending_.push_back({field->column, LineageKind::kFilter});
      facts(value) = {field->type, field->identity, nullptr, field->column, field->origin, Role::kAlias};
      facts(value).place = field->place;
    } else {
      expression(value, scope);
    }
  }
  has_column_call_ = outer_columns;
}

}  // namespace plait::sql

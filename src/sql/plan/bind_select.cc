#include <algorithm>
#include <utility>

#include "sql/plan/binder.h"

// One SELECT: its items, stars, conditions and sort keys.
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
  if (tree_[node].has(kAsValue) && output.fields.size() == 1) {
    Source value;
    unnested_fields(output.fields[0].type, output.fields[0].column, value);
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
    if (alias != kNoNode && has(Feature::kRenamesDuplicates)) output = opaque_relation(node);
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
              .literal = operand.literal};
  const bool is_several = std::exchange(has_column_call_, outer_columns);
  if (tree_[alias].is(kNames)) {
    field.type = {};
    for (const NodeId name : tree_.children(alias)) {
      rename(field, name);
      output.fields.push_back(field);
    }
  } else if (is_several || tree_[value].is(kError) || (tree_[value].is(kOpaque) && alias == kNoNode)) {
    output.openings.push_back({kNoTable, column});
    scope.grouping_is_unsure = true;
  } else {
    alias != kNoNode ? rename(field, alias) : name_item(field, value, output.fields.size());
    if (alias == kNoNode && tree_[value].is(kColumn) && !operand.name.empty()) field.name = operand.name;
    output.fields.push_back(field);
  }
}

void Binder::name_item(Field& field, NodeId expression, size_t position) {
  const Node& node = tree_[expression];
  if (node.is(kColumn) || (node.is(kField) && dialect_.item_naming != ItemNaming::kText)) {
    rename(field, tree_.last(expression));
    field.name_is_guess = node.is(kField) && dialect_.item_naming == ItemNaming::kPrinted;
    return;
  }
  bool is_weak = false;
  switch (dialect_.item_naming) {
    case ItemNaming::kFunction:
      field.name = function_style_name(expression, is_weak);
      break;
    case ItemNaming::kNumberedF:
      field.name = keep(cat("f", position, "_"));
      break;
    case ItemNaming::kNumberedCol:
      field.name = keep(cat("_col", position));
      break;
    default:
      field.name = dialect_.folding == Folding::kNone ? tree_.text(expression)
                                                      : keep(fold_name(tree_.text(expression), dialect_));
      if (node.is(kCall) && node.key == "count"_w && tree_[tree_.second(expression)].is(kStar) &&
          dialect_.item_naming == ItemNaming::kPrinted) {
        field.name = "count_star()";
      }
      if (node.is(kCall) && facts(expression).overload != nullptr &&
          facts(expression).overload->returns_set && dialect_.item_naming == ItemNaming::kText) {
        field.name = "col";
      }
  }
  field.name_is_guess = dialect_.item_naming != ItemNaming::kFunction || is_weak;
  if (field.name.empty()) field.name = "?column?";
  field.key = key_of(field.name);
}

// PostgreSQL's: the column's or function's name. A weak one, from a keyword or a type, yields to a cast.
std::string_view Binder::function_style_name(NodeId expression, bool& is_weak) {
  const Node& node = tree_[expression];
  if (facts(expression).role == Role::kUnbound) return {};
  switch (node.kind) {
    case kColumn:
    case kField:
      return name_of(tree_.last(expression));
    case kCall:
      if (tree_[tree_.last(node.first)].key != "trim"_w) return name_of(tree_.last(node.first));
      return node.key == "ltrim"_w ? "ltrim" : node.key == "rtrim"_w ? "rtrim" : "btrim";
    case kIndex:
    case kSlice:
    case kCollate:
      return function_style_name(node.first, is_weak);
    case kExists:
      return "exists";
    case kArray:
    case kArrayQuery:
      return "array";
    case kRow:
      return "row";
    case kOperator:
      return node.key == "at_time_zone"_w ? "timezone" : "";
    case kInterval:
      is_weak = true;
      return "interval";
    case kSubquery: {
      const NodeId first = tree_.first(tree_.child(tree_.child(node.first, kSelect), kItems));
      is_weak = first == kNoNode || tree_[tree_.first(first)].is(kStar);
      if (is_weak) return {};
      return tree_.second(first) != kNoNode ? name_of(tree_.second(first))
                                            : function_style_name(tree_.first(first), is_weak);
    }
    case kCase:
    case kCast: {
      const std::string_view inner = function_style_name(
          node.is(kCase) ? tree_.first(tree_.child(expression, kElse)) : node.first, is_weak);
      if (!inner.empty() && !is_weak) return inner;
      is_weak = true;
      if (node.is(kCase)) return "case";
      switch (facts(expression).type.kind) {
        case TypeKind::kBoolean:
          return "bool";
        case TypeKind::kInt16:
          return "int2";
        case TypeKind::kInt32:
          return "int4";
        case TypeKind::kInt64:
          return "int8";
        case TypeKind::kDecimal:
          return "numeric";
        case TypeKind::kFloat:
          return "float4";
        case TypeKind::kDouble:
          return "float8";
        case TypeKind::kChar:
          return "bpchar";
        case TypeKind::kVarchar:
          return "varchar";
        case TypeKind::kTimestampTz:
          return "timestamptz";
        default: {
          const std::string_view type = tree_.text(tree_.second(expression));
          return keep(to_lower(type.substr(0, type.find_first_of(" (["))));
        }
      }
    }
    default:
      return {};
  }
}

void Binder::expand_star(NodeId star, Scope& scope, Relation& into) {
  NodeId modifier = tree_.first(star);
  Relation found;
  if (tree_[modifier].is_expression()) {
    star_fields(modifier, scope, found);
    modifier = tree_[modifier].next;
  } else {
    if (scope.sources.empty() && scope.select != kNoNode) {
      error("unknown-table", star, "There is no table for * to take its columns from.");
      found.openings.emplace_back();
    }
    found.fields = scope.visible;
    for (const Source& source : scope.sources) {
      if (source.is_hidden) continue;
      found.openings.insert(found.openings.end(), source.relation.openings.begin(),
                            source.relation.openings.end());
    }
  }
  for (const NodeId each : tree_.starting_at(modifier)) modify_star(each, scope, found);
  into.fields.insert(into.fields.end(), found.fields.begin(), found.fields.end());
  for (const Opening& opening : found.openings) {
    const auto same = [&](const Opening& other) {
      return other.table == opening.table && other.column == opening.column;
    };
    if (std::ranges::none_of(into.openings, same)) into.openings.push_back(opening);
  }
}

// For table.* and struct.*.
void Binder::star_fields(NodeId qualifier, Scope& scope, Relation& into) {
  if (tree_[qualifier].is(kColumn)) {
    if (const Source* source = find_source(tree_.last(qualifier), scope)) {
      into = source->relation;
      return;
    }
  }
  const size_t mark = pending_.size();
  const size_t problems = plan_.problems.size();
  const Type type = expression(qualifier, scope).type;
  if (plan_.problems.size() > problems && tree_[qualifier].is(kColumn) && tree_.count(qualifier) == 1) {
    plan_.problems.pop_back();
    report_unknown_column(tree_.first(qualifier), kNoNode, scope);
  }
  const ColumnId column = take_pending(mark, LineageKind::kTransform);
  for (const TypeField& field : type.is(TypeKind::kStruct) ? type.fields() : std::span<const TypeField>()) {
    into.fields.push_back({field.name, key_of(field.name), field.type, column});
    into.fields.back().name_is_guess = field.name.empty();
  }
  if (!type.is(TypeKind::kStruct)) into.openings.push_back({kNoTable, column});
}

void Binder::modify_star(NodeId modifier, Scope& scope, Relation& relation) {
  std::vector<Field>& fields = relation.fields;
  const NodeKind kind = tree_[modifier].kind;
  if (kind == kPattern) {
    note_unknown(UnknownKind::kSyntax, modifier);
    relation = {.openings = {{kNoTable, whole_row(relation)}}};
    return;
  }
  for (const NodeId entry : tree_.children(modifier)) {
    const NodeId path = kind == kExclude ? entry : tree_.first(entry);
    const NodeId name = kind == kReplace ? tree_.second(entry) : tree_.last(path);
    if (!tree_[name].is(kName)) continue;
    const bool is_qualified = kind != kReplace && tree_.first(path) != name;
    const Source* source = is_qualified ? find_source(tree_.first(path), scope) : nullptr;
    const auto is_meant = [&](const Field& field) {
      return field.key == tree_[name].key && (source == nullptr || field.origin == source->node);
    };
    auto found = std::ranges::find_if(fields, is_meant);
    if (is_qualified && (source == nullptr || found == fields.end())) {
      // It may name a field of a struct, or one side of a USING column.
      relation = {.openings = {{kNoTable, whole_row(relation)}}};
      return;
    }
    if (found == fields.end()) {
      if (!relation.open()) {
        Strings names;
        for (const Field& field : fields) names.emplace_back(field.name);
        error("unknown-column", name,
              cat("This * has no column '", name_of(name), "'.", did_you_mean(name_of(name), names)));
      }
      if (kind == kExclude || !relation.open()) continue;
      found = fields.insert(
          found, {name_of(name), tree_[name].key, {}, guessed_column(relation.openings, name_of(name))});
    }
    if (kind == kExclude) {
      std::erase_if(fields, is_meant);
    } else if (kind == kRename) {
      if (tree_.second(entry) != kNoNode) rename(*found, tree_.second(entry));
    } else {
      const size_t mark = pending_.size();
      found->type = expression(path, scope).type;
      found->column =
          take_pending(mark, tree_[path].is(kColumn) ? LineageKind::kCopy : LineageKind::kTransform);
      found->identity = 0;
      rename(*found, name);
    }
  }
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
    } else {
      expression(value, scope);
    }
  }
  has_column_call_ = outer_columns;
}

}  // namespace plait::sql

#include <algorithm>

#include "sql/plan/binder.h"

// What each engine calls a select item that has no alias.
namespace plait::sql {

void Binder::name_item(Field& field, NodeId expression, std::span<const Field> earlier) {
  const Node& node = tree_[expression];
  if (node.is(kColumn) || (node.is(kField) && dialect_.item_naming != ItemNaming::kText)) {
    rename(field, tree_.last(expression));
    field.name_is_guess = node.is(kField) && dialect_.item_naming == ItemNaming::kPrinted;
    return;
  }
  if (node.is(kCall) && is_time_window(node.key, dialect_)) return rename(field, tree_.last(node.first));
  bool is_weak = false;
  switch (dialect_.item_naming) {
    case ItemNaming::kFunction:
      field.name = function_style_name(expression, is_weak);
      break;
    case ItemNaming::kPrinted:
      field.name = keep(printed(expression));
      break;
    case ItemNaming::kNumberedF:
      field.name = keep(cat("f", std::ranges::count_if(earlier, &Field::name_is_guess), "_"));
      break;
    case ItemNaming::kNumberedCol:
      field.name = keep(cat("_col", earlier.size()));
      break;
    default:
      field.name = dialect_.folding == Folding::kNone ? tree_.text(expression)
                                                      : keep(fold_name(tree_.text(expression), dialect_));
  }
  field.name_is_guess = dialect_.item_naming != ItemNaming::kFunction || is_weak;
  if (field.name.empty()) field.name = "?column?";
  field.key = key_of(field.name);
}

// DuckDB's: the expression as it prints it. Only the plainest forms are exact.
std::string Binder::printed(NodeId expression) const {
  const Node& node = tree_[expression];
  const NodeId second = tree_.second(expression);
  const std::string_view text = tree_.text(expression);
  if (!is_bound_here(expression) || text.size() > 1000) return node.is(kStar) ? "*" : std::string(text);
  if (node.is(kNull)) return "NULL";
  if (node.is(kCast))
    return cat("CAST(", printed(node.first), " AS ", spell(plan_.facts[expression].type), ")");
  if ((node.is(kOperator) || node.is(kComparison)) && second != kNoNode) {
    const std::string_view between = tree_.source.substr(
        tree_[node.first].span.end, tree_[second].span.begin - tree_[node.first].span.end);
    return cat("(", printed(node.first), " ", trim(between), " ", printed(second), ")");
  }
  if (!node.is(kCall) || node.flags != 0 ||
      (second != kNoNode && !tree_[tree_.last(expression)].is_expression()))
    return std::string(text);
  Strings arguments;
  for (const NodeId argument : tree_.starting_at(second)) arguments.push_back(printed(argument));
  const std::string listed = join(arguments, ", ");
  if (node.key == "count"_w && listed == "*") return "count_star()";
  return cat(node.key == "coalesce"_w ? "COALESCE" : to_lower(tree_.text(node.first)), "(", listed, ")");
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

}  // namespace plait::sql

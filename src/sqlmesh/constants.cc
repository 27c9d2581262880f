#include "sqlmesh/constants.h"

#include <fnmatch.h>

#include <algorithm>

#include "sql/plan/analysis.h"
#include "sql/syntax/tree.h"
#include "sqlmesh/fragment.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/temporal.h"
#include "value/time/calendar.h"

namespace plait::sqlmesh {
namespace {

using namespace sql;  // NOLINT(google-build-using-namespace): for its literals.

class Evaluator {
 public:
  Evaluator(const Tree& tree, const Dialect& dialect) : tree_(tree), dialect_(dialect) {}

  Value evaluate(NodeId id) const {
    Value value = affirmed(id);
    if (!tree_[id].has(kNegated) || value.is_none()) return value;
    return !value.truthy();
  }

 private:
  [[noreturn]] void refuse(NodeId id) const {
    throw Error(cat("A macro cannot compute `", tree_.text(id), "` before the query runs."));
  }

  List operands(NodeId id) const {
    List values;
    for (const NodeId child : tree_.children(id)) {
      if (tree_[child].is_expression() && !tree_[child].is(NodeKind::kName))
        values.push_back(evaluate(child));
    }
    return values;
  }

  Value affirmed(NodeId id) const {
    const std::string_view text = tree_.text(id);
    switch (tree_[id].kind) {
      case NodeKind::kNumber:
        return parse_integer(text).value_or(to_float(text));
      case NodeKind::kString:
        return content_of(generate(text, dialect_));
      case NodeKind::kBoolean:
        return equals_ignoring_case(text, "true");
      case NodeKind::kNull:
        return {};
      case NodeKind::kColumn:
        return Value::tuple({to_lower(text)});
      case NodeKind::kArray:
      case NodeKind::kRow:
        return Value::list(operands(id));
      case NodeKind::kLogical:
        return logical(id);
      case NodeKind::kCase:
        return choose(id);
      case NodeKind::kCast:
        return cast(id);
      case NodeKind::kCall:
        return call(id, operands(id));
      default:
        return operate(id, operands(id));
    }
  }

  Value logical(NodeId id) const {
    if (tree_[id].key == "not"_w) return !evaluate(tree_.first(id)).truthy();
    const bool decisive = tree_[id].key == "or"_w;
    for (const NodeId child : tree_.children(id)) {
      if (evaluate(child).truthy() == decisive) return decisive;
    }
    return !decisive;
  }

  Value choose(NodeId id) const {
    const bool has_subject = !tree_[tree_.first(id)].is(NodeKind::kWhen);
    const Value subject = has_subject ? evaluate(tree_.first(id)) : Value();
    for (const NodeId child : tree_.children(id)) {
      if (tree_[child].is(NodeKind::kElse)) return evaluate(tree_.first(child));
      if (!tree_[child].is(NodeKind::kWhen)) continue;
      const Value test = evaluate(tree_.first(child));
      if (has_subject ? test == subject : test.truthy()) return evaluate(tree_.second(child));
    }
    return {};
  }

  Value cast(NodeId id) const {
    Value value = evaluate(tree_.first(id));
    const Type type = parse_type(tree_.text(tree_.second(id)), dialect_);
    if (value.is_none()) return value;
    if (type.is_string()) return value.str();
    if (type.is_number()) return type.is_integer() ? to_int(value) : Value(to_float(value));
    if (type.is(TypeKind::kBoolean)) return value.truthy();
    const std::optional<Instant> instant = instant_of(parse_datetime(value.str()).value_or(Value()));
    if (!type.is_datetime() || !instant) refuse(id);
    return type.is(TypeKind::kDate) ? make_date(floor_divide(*instant, kDay)) : make_naive_datetime(*instant);
  }

  Value call(NodeId id, const List& values) const {
    const Key name = tree_[id].key;
    if (name == "coalesce"_w) {
      const auto found = std::ranges::find_if_not(values, &Value::is_none);
      return found == values.end() ? Value() : *found;
    }
    if (name == "if"_w && values.size() == 3) return values[values[0].truthy() ? 1 : 2];
    if (name == "concat"_w) return concatenate(values);
    if (values.size() != 1) refuse(id);
    if (name == "upper"_w) return to_upper(values[0].as_string());
    if (name == "lower"_w) return to_lower(values[0].as_string());
    if (name == "abs"_w) return absolute(values[0]);
    if (name == "length"_w || name == "len"_w) return length(values[0]);
    refuse(id);
  }

  static Value concatenate(const List& values) {
    std::string text;
    for (const Value& value : values) value.append_str(text);
    return text;
  }

  Value operate(NodeId id, const List& values) const {
    const Node& node = tree_[id];
    if (node.is(NodeKind::kIs) && node.key == "null"_w) return values[0].is_none();
    if (node.is(NodeKind::kIs) && (node.key == "true"_w || node.key == "false"_w))
      return values[0] == Value(node.key == "true"_w);
    if (node.is(NodeKind::kIn)) {
      const bool is_listed = values.size() == 2 && values[1].is_list();
      const std::span<const Value> options = is_listed ? values[1].items() : std::span(values).subspan(1);
      return std::ranges::find(options, values[0]) != options.end();
    }
    if (std::ranges::any_of(values, &Value::is_none)) return {};
    if (node.is(NodeKind::kBetween))
      return compare(values[0], values[1]) != Order::kLess &&
             compare(values[0], values[2]) != Order::kGreater;
    if (node.is(NodeKind::kOperator) && values.size() == 1 && node.key == "-"_w) return negate(values[0]);
    if (values.size() != 2) refuse(id);
    return binary(id, values[0], values[1]);
  }

  Value binary(NodeId id, const Value& left, const Value& right) const {
    switch (tree_[id].key) {
      case "="_w:
      case "=="_w:
        return left == right;
      case "<>"_w:
      case "!="_w:
        return left != right;
      case "<"_w:
        return compare(left, right) == Order::kLess;
      case "<="_w:
        return compare(left, right) <= Order::kEqual;
      case ">"_w:
        return compare(left, right) == Order::kGreater;
      case ">="_w:
        return compare(right, left) <= Order::kEqual;
      case "+"_w:
        return apply(Operator::kAdd, left, right);
      case "-"_w:
        return apply(Operator::kSubtract, left, right);
      case "*"_w:
        return apply(Operator::kMultiply, left, right);
      case "/"_w:
        return apply(Operator::kDivide, left, right);
      case "%"_w:
        return apply(Operator::kModulo, left, right);
      case "||"_w:
        return concatenate({left, right});
      case "like"_w: {
        std::string pattern;
        for (const char c : right.as_string())
          pattern += c == '%' ? "*" : c == '_' ? "?" : contains("*?[\\", {&c, 1}) ? cat('\\', c) : cat(c);
        return fnmatch(pattern.c_str(), left.str().c_str(), 0) == 0;
      }
      default:
        refuse(id);
    }
  }

  const Tree& tree_;
  const Dialect& dialect_;
};

}  // namespace

Value evaluate_constant(std::string_view expression, const sql::Dialect& dialect) {
  const std::string query = cat("select (", expression, ")");
  const Tree tree = parse_script(query, dialect);
  if (!tree.problems.empty())
    throw Error(cat("`", expression, "` is no expression that a macro can compute."));
  const NodeId select = tree.first(tree.first(tree.root));
  return Evaluator(tree, dialect).evaluate(tree.first(tree.first(tree.child(select, NodeKind::kItems))));
}

}  // namespace plait::sqlmesh

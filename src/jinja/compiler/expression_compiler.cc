#include "jinja/compiler/expression_compiler.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/bounds.h"
#include "jinja/library/filters.h"
#include "jinja/vm/undefined.h"

namespace plait::jinja {

uint32_t ExpressionCompiler::emit(const Instruction& instruction, int64_t growth) {
  function_.code.push_back(instruction);
  grow_stack(growth);
  return next_index() - 1;
}

void ExpressionCompiler::grow_stack(int64_t growth) {
  stack_height_ += growth;
  function_.stack_size = std::max(function_.stack_size, static_cast<uint32_t>(stack_height_));
}

uint32_t ExpressionCompiler::add_name(const Name& name) {
  program_.names.push_back(&name);
  return static_cast<uint32_t>(program_.names.size() - 1);
}

void ExpressionCompiler::emit_constant(Value value, uint32_t at) {
  emit({.op = Op::kConstant, .a = static_cast<uint32_t>(program_.constants.size()), .at = at}, 1);
  program_.constants.push_back(std::move(value));
}

void ExpressionCompiler::emit_failure(std::string_view message, uint32_t at) {
  emit({.op = Op::kFail, .a = static_cast<uint32_t>(program_.constants.size()), .at = at}, 0);
  program_.constants.emplace_back(message);
}

void ExpressionCompiler::fail(std::string message, uint32_t at) const {
  throw Error(ErrorKind::kCompilation, std::move(message), {program_.file, at, 0});
}

void ExpressionCompiler::expression(const Node& node, Place place) {
  // clang-format off
  switch (node.kind) {
    case NodeKind::kConstant: emit({.op = Op::kConstant, .a = node.value, .at = node.at}, 1); break;
    case NodeKind::kLoad: load(node, place.scope, false); break;
    case NodeKind::kList: operation(node, place, Op::kList); break;
    case NodeKind::kTuple: operation(node, place, Op::kTuple); break;
    case NodeKind::kDict: operation(node, place, Op::kDict); break;
    case NodeKind::kAttribute: operation(node, place, Op::kAttribute); break;
    case NodeKind::kItem: operation(node, place, Op::kItem); break;
    case NodeKind::kSlice: operation(node, place, Op::kSlice); break;
    case NodeKind::kNegate: operation(node, place, Op::kNegate); break;
    case NodeKind::kPositive: operation(node, place, Op::kPositive); break;
    case NodeKind::kNot: operation(node, place, Op::kNot); break;
    case NodeKind::kConcat: operation(node, place, Op::kConcat); break;
    case NodeKind::kArithmetic: arithmetic(node, place); break;
    case NodeKind::kAnd:
    case NodeKind::kOr: short_circuit(node, place); break;
    case NodeKind::kCompare: compare(node, place); break;
    case NodeKind::kConditional: conditional(node, {place.scope, true}); break;
    case NodeKind::kCall: call(node, place); break;
    case NodeKind::kFilter:
    case NodeKind::kTest: filter_or_test(node, place); break;
    default: emit_constant({}, node.at);  // A slice's absent bound.
  }
  // clang-format on
}

void ExpressionCompiler::load(const Node& node, Scope& scope, bool printed) {
  const Symbol symbol = scope.find_or_global(*node.name);
  const bool warns = printed && symbol.origin == Origin::kGlobal && !symbol.assigned;
  emit({Op::kLoad, static_cast<uint8_t>(warns ? Origin::kPrintedGlobal : symbol.origin),
        static_cast<uint16_t>(level_ - symbol.level), symbol.slot, add_name(*node.name), node.at},
       1);
}

uint32_t ExpressionCompiler::operands(const Node& node, Place place) {
  uint32_t count = 0;
  for (const Node& child : tree_.children(node)) {
    expression(child, place);
    ++count;
  }
  return count;
}

void ExpressionCompiler::operation(const Node& node, Place place, Op op) {
  const uint32_t count = operands(node, place);
  emit({op, node.variant, 0, count, node.name != nullptr ? add_name(*node.name) : 0, node.at},
       1 - int64_t{count});
}

void ExpressionCompiler::arithmetic(const Node& node, Place place) {
  const Node& left = tree_.child(node, 0);
  const Node& right = tree_.child(node, 1);
  // Jinja writes a negative constant into Python without brackets, so `-2 ** n` is `-(2 ** n)` although
  // `-2 ** 2` is 4.
  if (static_cast<Operator>(node.variant) != Operator::kPower || left.kind != NodeKind::kNegate ||
      tree_.child(left).kind != NodeKind::kConstant || is_constant(right)) {
    operation(node, place, Op::kArithmetic);
    return;
  }
  expression(tree_.child(left), place);
  expression(right, place);
  emit({.op = Op::kArithmetic, .mode = node.variant, .at = node.at}, -1);
  emit({.op = Op::kNegate, .at = left.at}, 0);
}

void ExpressionCompiler::short_circuit(const Node& node, Place place) {
  expression(tree_.child(node, 0), place);
  const uint32_t skip = emit({.op = node.kind == NodeKind::kAnd ? Op::kAnd : Op::kOr, .at = node.at}, -1);
  expression(tree_.child(node, 1), place);
  land(skip);
}

uint32_t ExpressionCompiler::jump_unless(const Node& condition, Place place) {
  const bool negated = condition.kind == NodeKind::kNot;
  expression(negated ? tree_.child(condition) : condition, place);
  return emit({.op = negated ? Op::kJumpIfTrue : Op::kJumpIfFalse, .at = condition.at}, -1);
}

void ExpressionCompiler::conditional(const Node& node, Place place) {
  const uint32_t to_else = jump_unless(tree_.child(node, 0), place);
  expression(tree_.child(node, 1), place);
  const uint32_t to_end = emit({.op = Op::kJump, .at = node.at}, -1);
  land(to_else);
  if (const Node& otherwise = tree_.child(node, 2); otherwise.kind == NodeKind::kAbsent) {
    emit_constant(undefined_for_missing_else(), node.at);
  } else {
    expression(otherwise, place);
  }
  land(to_end);
}

std::optional<Value> ExpressionCompiler::constant_tuple(const Node& node) const {
  if (node.kind != NodeKind::kList && node.kind != NodeKind::kTuple) return std::nullopt;
  List items;
  for (const Node& item : tree_.children(node)) {
    if (item.kind != NodeKind::kConstant) return std::nullopt;
    items.push_back(program_.constants[item.value]);
  }
  return Value::tuple(std::move(items));
}

void ExpressionCompiler::compare(const Node& node, Place place) {
  Children rest = tree_.children(node);
  expression(rest.take(), place);
  std::vector<uint32_t> exits;
  for (const Node& operand : rest) {
    const bool last = operand.next == kNoNode;
    const bool searches = static_cast<Comparison>(operand.variant) >= Comparison::kIn;
    if (std::optional<Value> items = last && searches ? constant_tuple(tree_.child(operand)) : std::nullopt) {
      emit({.op = Op::kInConstant,
            .mode = operand.variant,
            .b = static_cast<uint32_t>(program_.constants.size()),
            .at = operand.at},
           0);
      program_.constants.push_back(std::move(*items));
      break;
    }
    expression(tree_.child(operand), place);
    const uint32_t index =
        emit({.op = last ? Op::kCompare : Op::kCompareChain, .mode = operand.variant, .at = operand.at}, -1);
    if (!last) exits.push_back(index);
  }
  for (const uint32_t exit : exits) land(exit);
}

void ExpressionCompiler::call(const Node& node, Place place, std::optional<uint32_t> caller_function) {
  Children arguments = tree_.children(node);
  const Node& callee = arguments.take();
  if (callee.kind == NodeKind::kAttribute) {
    expression(tree_.child(callee), place);
    emit_call({.op = Op::kCallMethod, .b = add_name(*callee.name), .at = node.at}, arguments, place,
              caller_function);
  } else {
    expression(callee, place);
    emit_call({.op = Op::kCall, .at = node.at}, arguments, place, caller_function);
  }
}

void ExpressionCompiler::filter_or_test(const Node& node, Place place) {
  const bool is_filter = node.kind == NodeKind::kFilter;
  Children arguments = tree_.children(node);
  // A block's text is on the stack already.
  if (const Node& subject = arguments.take(); subject.kind != NodeKind::kAbsent) expression(subject, place);
  if (is_filter ? node.name->filter != nullptr : node.name->test != nullptr) {
    emit_call({.op = is_filter ? Op::kFilter : Op::kTest, .b = add_name(*node.name), .at = node.at},
              arguments, place, {});
    return;
  }
  std::string message = cat("No ", is_filter ? "filter" : "test", " named '", node.name->text, "'.");
  if (!place.conditional) fail(std::move(message), node.at);
  emit_failure(message, node.at);
}

void ExpressionCompiler::emit_call(Instruction call, Children arguments, Place place,
                                   std::optional<uint32_t> caller_function) {
  const int64_t height = stack_height_;
  for (; !arguments.empty() && (*arguments).kind < NodeKind::kKeyword; ++arguments, ++call.a) {
    expression(*arguments, place);
  }
  const Children keywords = arguments;
  for (; !arguments.empty() && (*arguments).kind == NodeKind::kKeyword; ++arguments, ++call.count) {
    const Node& keyword = *arguments;
    for (Children earlier = keywords; &*earlier != &keyword; ++earlier) {
      if ((*earlier).name == keyword.name)
        fail(cat("keyword argument repeated: ", keyword.name->text), keyword.at);
    }
    if (call.count == kMostKeywords)
      fail(cat("This call has more named arguments than the limit of ", kMostKeywords), keyword.at);
    emit_constant(keyword.name->value, keyword.at);
    expression(tree_.child(keyword), place);
  }
  if (caller_function) {
    emit_constant(intern_name("caller").value, call.at);
    emit({.op = Op::kClosure, .a = *caller_function, .at = call.at}, 1);
    ++call.count;
  }
  for (const Node& spread : arguments) {
    call.mode |= spread.kind == NodeKind::kSpread ? Spread::kPositional : Spread::kKeywords;
    expression(tree_.child(spread), place);
  }
  emit(call, height - stack_height_);
}

std::optional<bool> ExpressionCompiler::literal_truth(const Node& node) const {
  if (node.kind == NodeKind::kConstant) return program_.constants[node.value].truthy();
  if (node.kind == NodeKind::kList || node.kind == NodeKind::kTuple || node.kind == NodeKind::kDict) {
    for (const Node& item : tree_.children(node)) {
      if (!literal_truth(item).has_value()) return std::nullopt;
    }
    return node.first != kNoNode;
  }
  if (node.kind != NodeKind::kAnd && node.kind != NodeKind::kOr) return std::nullopt;
  const std::optional<bool> left = literal_truth(tree_.child(node));
  return left == (node.kind == NodeKind::kAnd) ? literal_truth(tree_.child(node, 1)) : left;
}

bool ExpressionCompiler::is_constant(const Node& node) const {
  // Jinja folds these without looking at the part that is skipped.
  if (node.kind == NodeKind::kAnd || node.kind == NodeKind::kOr || node.kind == NodeKind::kConditional) {
    if (const std::optional<bool> truth = literal_truth(tree_.child(node))) {
      if (node.kind != NodeKind::kConditional)
        return *truth == (node.kind == NodeKind::kOr) || is_constant(tree_.child(node, 1));
      const Node& chosen = tree_.child(node, *truth ? 1 : 2);
      return chosen.kind != NodeKind::kAbsent && is_constant(chosen);
    }
  }
  if (node.kind == NodeKind::kLoad || node.kind == NodeKind::kCall) return false;
  if (node.kind == NodeKind::kFilter && (node.name->filter == nullptr || node.name->filter->needs_render))
    return false;
  Children children = tree_.children(node);
  while (!children.empty()) {
    if (!is_constant(children.take())) return false;
  }
  return true;
}

}  // namespace plait::jinja

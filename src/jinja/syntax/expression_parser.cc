#include "jinja/syntax/expression_parser.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/bounds.h"
#include "value/number.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

using enum TokenKind;

std::optional<Operator> product_operator(TokenKind kind) {
  if (kind == kStar) return Operator::kMultiply;
  if (kind == kSlash) return Operator::kDivide;
  if (kind == kDoubleSlash) return Operator::kFloorDivide;
  if (kind == kPercent) return Operator::kModulo;
  return std::nullopt;
}

std::optional<Value> integer_of(std::string_view digits) {
  const size_t prefix = digits.size() > 2 ? std::string_view("box").find(static_cast<char>(digits[1] | 0x20))
                                          : std::string_view::npos;
  if (prefix == std::string_view::npos) return parse_integer(digits);
  return parse_integer(digits.substr(2), prefix == 0 ? 2 : static_cast<int>(prefix) * 8);
}

}  // namespace

ExpressionParser::Nesting::Nesting(ExpressionParser& parser) : parser_(parser) {
  if (++parser.depth_ > kDeepestSyntax) {
    parser.fail(cat("This is nested deeper than the limit of ", kDeepestSyntax, " levels"), parser.here());
  }
}

ExpressionParser::ExpressionParser(const SourceSlice& source, SourceForm form)
    : file_(source.file), text_(file_->text.data()), tokens_(tokenize(source, form)), token_(tokens_.data()) {
  tree_.nodes.reserve(tokens_.size());
}

Tree ExpressionParser::parse_lone_expression() {
  expression();
  expect(kEnd, "the end of the expression");
  return std::move(tree_);
}

void ExpressionParser::fail(std::string message, uint32_t offset) const {
  throw Error(ErrorKind::kCompilation, std::move(message), {file_, offset, 0});
}

void ExpressionParser::fail_expecting(std::string_view description) const {
  if (at(kEnd)) fail(cat("Unexpected end of template, expected ", description), here());
  fail(cat("Expected ", description, ", got ", at(kString) ? "a string" : cat("'", text_of(token()), "'")),
       here());
}

const Token& ExpressionParser::expect(TokenKind kind, std::string_view description) {
  if (!at(kind)) fail_expecting(description);
  return advance();
}

const Name& ExpressionParser::expect_name() { return intern_name(text_of(expect(kName, "a name"))); }

void ExpressionParser::append(Siblings& siblings, NodeId id) {
  (siblings.empty() ? siblings.first : node(siblings.last).next) = id;
  siblings.last = id;
  siblings.height = std::max(siblings.height, node(id).height);
}

NodeId ExpressionParser::add(NodeKind kind, uint32_t offset, const Siblings& children, const Name* name) {
  if (children.height >= kTallestTree) {
    fail(cat("This chains more operations than the limit of ", kTallestTree), offset);
  }
  tree_.nodes.push_back(
      {kind, 0, static_cast<uint16_t>(children.height + 1), offset, 0, children.first, kNoNode, name});
  return static_cast<NodeId>(tree_.nodes.size() - 1);
}

NodeId ExpressionParser::add(NodeKind kind, uint32_t offset, std::initializer_list<NodeId> children,
                             const Name* name) {
  Siblings siblings;
  for (const NodeId child : children) append(siblings, child);
  return add(kind, offset, siblings, name);
}

NodeId ExpressionParser::add_constant(Value value, uint32_t offset) {
  const NodeId id = add(NodeKind::kConstant, offset);
  node(id).value = static_cast<uint32_t>(tree_.constants.size());
  tree_.constants.push_back(std::move(value));
  return id;
}

NodeId ExpressionParser::tuple(TupleOf items, bool parenthesized) {
  const uint32_t offset = here();
  Siblings children;
  while (!at(kPrintEnd) && !at(kTagEnd) && !at(kCloseParenthesis)) {
    const NodeId item = tuple_item(items);
    if (children.empty() && !at(kComma)) return item;
    append(children, item);
    if (!accept(kComma)) break;
  }
  if (children.empty() && !parenthesized) fail_expecting("an expression");
  return add(NodeKind::kTuple, offset, children);
}

NodeId ExpressionParser::tuple_item(TupleOf items) {
  if (items == TupleOf::kExpressions) return expression();
  if (items == TupleOf::kUnconditionals) return disjunction();
  const NodeId target = primary();
  if (items == TupleOf::kTargets || node(target).kind != NodeKind::kLoad || !accept(kDot)) return target;
  return add(NodeKind::kStoreAttribute, node(target).at, {target}, &expect_name());
}

NodeId ExpressionParser::expression() {
  const Nesting nesting(*this);
  NodeId result = disjunction();
  while (at("if")) {
    const uint32_t offset = advance().begin;
    const NodeId condition = disjunction();
    const NodeId otherwise = accept("else") ? expression() : add_absent();
    result = add(NodeKind::kConditional, offset, {condition, result, otherwise});
  }
  return result;
}

NodeId ExpressionParser::disjunction() {
  NodeId left = conjunction();
  while (at("or")) {
    const uint32_t offset = advance().begin;
    left = add(NodeKind::kOr, offset, {left, conjunction()});
  }
  return left;
}

NodeId ExpressionParser::conjunction() {
  NodeId left = negation();
  while (at("and")) {
    const uint32_t offset = advance().begin;
    left = add(NodeKind::kAnd, offset, {left, negation()});
  }
  return left;
}

NodeId ExpressionParser::negation() {
  if (!at("not")) return comparison();
  const Nesting nesting(*this);
  const uint32_t offset = advance().begin;
  return add(NodeKind::kNot, offset, {negation()});
}

std::optional<Comparison> ExpressionParser::accept_comparison() {
  if (token().kind >= kEqual && token().kind <= kGreaterEqual) {
    return static_cast<Comparison>(static_cast<int>(advance().kind) - static_cast<int>(kEqual));
  }
  if (accept("in")) return Comparison::kIn;
  if (!at("not") || token_[1].kind != kName || text_of(token_[1]) != "in") return std::nullopt;
  token_ += 2;
  return Comparison::kNotIn;
}

NodeId ExpressionParser::comparison() {
  const NodeId first = sum();
  Siblings operands;
  append(operands, first);
  uint32_t offset = here();
  while (const std::optional<Comparison> kind = accept_comparison()) {
    append(operands, with_variant(add(NodeKind::kOperand, offset, {sum()}), *kind));
    offset = here();
  }
  return operands.last == first ? first : add(NodeKind::kCompare, node(first).at, operands);
}

NodeId ExpressionParser::sum() {
  NodeId left = concatenation();
  while (at(kPlus) || at(kMinus)) {
    const Token& sign = advance();
    left = with_variant(add(NodeKind::kArithmetic, sign.begin, {left, concatenation()}),
                        sign.kind == kPlus ? Operator::kAdd : Operator::kSubtract);
  }
  return left;
}

NodeId ExpressionParser::concatenation() {
  const NodeId first = product();
  if (!at(kTilde)) return first;
  const uint32_t offset = here();
  Siblings parts;
  append(parts, first);
  while (accept(kTilde)) append(parts, product());
  return add(NodeKind::kConcat, offset, parts);
}

NodeId ExpressionParser::product() {
  NodeId left = power();
  while (const std::optional<Operator> op = product_operator(token().kind)) {
    const uint32_t offset = advance().begin;
    left = with_variant(add(NodeKind::kArithmetic, offset, {left, power()}), *op);
  }
  return left;
}

NodeId ExpressionParser::power() {
  NodeId left = filters_and_tests(unary());
  while (at(kDoubleStar)) {
    const uint32_t offset = advance().begin;
    left = with_variant(add(NodeKind::kArithmetic, offset, {left, filters_and_tests(unary())}),
                        Operator::kPower);
  }
  return left;
}

NodeId ExpressionParser::unary() {
  if (!at(kMinus) && !at(kPlus)) return postfix(primary());
  const Nesting nesting(*this);
  const Token& sign = advance();
  return add(sign.kind == kMinus ? NodeKind::kNegate : NodeKind::kPositive, sign.begin, {unary()});
}

NodeId ExpressionParser::filters_and_tests(NodeId subject) {
  while (true) {
    if (accept(kPipe)) {
      subject = filter(subject);
    } else if (accept("is")) {
      subject = test(subject);
    } else if (at(kOpenParenthesis)) {
      subject = call(subject);
    } else {
      return subject;
    }
  }
}

const Name& ExpressionParser::dotted_name() {
  const Name* name = &expect_name();
  if (!at(kDot)) return *name;
  std::string text(name->text);
  while (accept(kDot)) plait::append(text, '.', expect_name().text);
  return intern_name(text);
}

NodeId ExpressionParser::filter(NodeId subject) {
  const uint32_t offset = here();
  const Name& name = dotted_name();
  Siblings children;
  append(children, subject);
  if (at(kOpenParenthesis)) arguments(children);
  return add(NodeKind::kFilter, offset, children, &name);
}

NodeId ExpressionParser::test(NodeId subject) {
  const bool negated = accept("not");
  const uint32_t offset = here();
  const Name& name = dotted_name();
  Siblings children;
  append(children, subject);
  const bool at_value =
      (token().kind >= kName && token().kind <= kFloat) || at(kOpenBracket) || at(kOpenBrace);
  if (at(kOpenParenthesis)) {
    arguments(children);
  } else if (at_value && !at("else") && !at("or") && !at("and")) {
    if (at("is")) fail("You cannot chain multiple tests with is", here());
    append(children, postfix(primary()));
  }
  const NodeId result = add(NodeKind::kTest, offset, children, &name);
  return negated ? add(NodeKind::kNot, offset, {result}) : result;
}

NodeId ExpressionParser::postfix(NodeId subject) {
  while (true) {
    if (accept(kDot)) {
      subject = dotted(subject);
    } else if (at(kOpenBracket)) {
      subject = subscript(subject);
    } else if (at(kOpenParenthesis)) {
      subject = call(subject);
    } else {
      return subject;
    }
  }
}

NodeId ExpressionParser::dotted(NodeId subject) {
  const uint32_t offset = here();
  if (at(kInteger)) return add(NodeKind::kItem, offset, {subject, number()});
  return add(NodeKind::kAttribute, offset, {subject}, &expect_name());
}

NodeId ExpressionParser::subscript(NodeId subject) {
  const uint32_t offset = advance().begin;
  Siblings keys;
  while (!accept(kCloseBracket)) {
    if (!keys.empty()) expect(kComma, "',' or ']'");
    const NodeId key = at(kColon) ? add_absent() : expression();
    if (keys.empty() && accept(kColon)) return slice(subject, key, offset);
    append(keys, key);
  }
  const bool single = !keys.empty() && keys.first == keys.last;
  return add(NodeKind::kItem, offset, {subject, single ? keys.first : add(NodeKind::kTuple, offset, keys)});
}

NodeId ExpressionParser::slice(NodeId subject, NodeId start, uint32_t offset) {
  const NodeId stop = at(kColon) || at(kCloseBracket) ? add_absent() : expression();
  const NodeId step = accept(kColon) && !at(kCloseBracket) ? expression() : add_absent();
  expect(kCloseBracket, "']'");
  return add(NodeKind::kSlice, offset, {subject, start, stop, step});
}

NodeId ExpressionParser::call(NodeId callee) {
  Siblings children;
  append(children, callee);
  arguments(children);
  return add(NodeKind::kCall, node(callee).at, children);
}

// Appends positional arguments, keywords, `*` and `**`, in that order.
void ExpressionParser::arguments(Siblings& into) {
  advance();
  NodeId spread = kNoNode;
  NodeId spread_keywords = kNoNode;
  bool has_keywords = false;
  while (!at(kCloseParenthesis)) {
    const uint32_t offset = here();
    const bool is_keyword = at(kName) && token_[1].kind == kAssign;
    const bool is_positional = !is_keyword && !at(kStar) && !at(kDoubleStar);
    if (spread_keywords != kNoNode || (spread != kNoNode && (is_positional || at(kStar))) ||
        (has_keywords && is_positional)) {
      fail("This argument is out of order: positional ones come first, then named ones and *, then **",
           offset);
    }
    if (is_positional) {
      append(into, expression());
    } else if (is_keyword) {
      const Name& name = expect_name();
      advance();
      append(into, add(NodeKind::kKeyword, offset, {expression()}, &name));
      has_keywords = true;
    } else if (advance().kind == kStar) {
      spread = add(NodeKind::kSpread, offset, {expression()});
    } else {
      spread_keywords = add(NodeKind::kSpreadKeywords, offset, {expression()});
    }
    if (!accept(kComma)) break;
  }
  expect(kCloseParenthesis, "',' or ')'");
  if (spread != kNoNode) append(into, spread);
  if (spread_keywords != kNoNode) append(into, spread_keywords);
}

NodeId ExpressionParser::primary() {
  if (at(kName)) return name_or_constant();
  if (at(kString)) return string();
  if (at(kInteger) || at(kFloat)) return number();
  if (at(kOpenBracket)) return list();
  if (at(kOpenBrace)) return dict();
  expect(kOpenParenthesis, "an expression");
  const NodeId inner = tuple(TupleOf::kExpressions, true);
  expect(kCloseParenthesis, "')'");
  return inner;
}

NodeId ExpressionParser::name_or_constant() {
  const uint32_t offset = here();
  const std::string_view word = text_of(advance());
  if (word == "true" || word == "True") return add_constant(true, offset);
  if (word == "false" || word == "False") return add_constant(false, offset);
  if (word == "none" || word == "None") return add_constant({}, offset);
  return add(NodeKind::kLoad, offset, Siblings(), &intern_name(word));
}

NodeId ExpressionParser::string() {
  const uint32_t offset = here();
  const auto content = [this] { return text_of(token()).substr(1, token().end - token().begin - 2); };
  const auto is_special = [](char c) { return c == '\\' || c == '\r'; };
  if (const std::string_view plain = content();
      token_[1].kind != kString && std::ranges::none_of(plain, is_special)) {
    advance();
    return add_constant(plain, offset);
  }
  std::string text;
  try {
    for (; at(kString); advance()) append_unescaped(text, content());
  } catch (const Error& error) {
    fail(error.what(), here());
  }
  return add_constant(text, offset);
}

NodeId ExpressionParser::number() {
  const Token& literal = advance();
  const std::string digits = replace_all(text_of(literal), "_", "");
  if (literal.kind == kFloat) return add_constant(to_float(digits), literal.begin);
  std::optional<Value> integer = digits.size() > kMostDigits ? std::nullopt : integer_of(digits);
  if (!integer) fail(cat("This number has more digits than the limit of ", kMostDigits), literal.begin);
  return add_constant(std::move(*integer), literal.begin);
}

NodeId ExpressionParser::list() {
  const uint32_t offset = advance().begin;
  Siblings items;
  while (!at(kCloseBracket)) {
    append(items, expression());
    if (!accept(kComma)) break;
  }
  expect(kCloseBracket, "',' or ']'");
  return add(NodeKind::kList, offset, items);
}

NodeId ExpressionParser::dict() {
  const uint32_t offset = advance().begin;
  Siblings items;
  while (!at(kCloseBrace)) {
    append(items, expression());
    expect(kColon, "':'");
    append(items, expression());
    if (!accept(kComma)) break;
  }
  expect(kCloseBrace, "',' or '}'");
  return add(NodeKind::kDict, offset, items);
}

}  // namespace plait::jinja

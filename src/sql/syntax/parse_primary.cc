#include <utility>

#include "sql/dialect/catalog.h"
#include "sql/syntax/parser.h"

// Literals, names and constructors.
namespace plait::sql {
namespace {

bool is_interval_unit(Key key) {
  switch (key) {
    case "year"_w:
    case "years"_w:
    case "quarter"_w:
    case "quarters"_w:
    case "month"_w:
    case "months"_w:
    case "week"_w:
    case "weeks"_w:
    case "day"_w:
    case "days"_w:
    case "hour"_w:
    case "hours"_w:
    case "minute"_w:
    case "minutes"_w:
    case "second"_w:
    case "seconds"_w:
    case "millisecond"_w:
    case "milliseconds"_w:
    case "microsecond"_w:
    case "microseconds"_w:
    case "nanosecond"_w:
    case "decade"_w:
    case "decades"_w:
    case "century"_w:
    case "centuries"_w:
    case "millennium"_w:
    case "millennia"_w:
      return true;
    default:
      return false;
  }
}

}  // namespace

NodeId Parser::primary() {
  switch (at_->kind) {
    case TokenKind::kWord:
      return word_expression();
    case TokenKind::kQuotedName:
      return column_or_call();
    case TokenKind::kNumber:
      return leaf(kNumber);
    case TokenKind::kString:
    case TokenKind::kBytes:
      return string_literal();
    case TokenKind::kParameter: {
      const char after_sign = at_->end - at_->begin > 1 ? tree_.source[at_->begin + 1] : ' ';
      return leaf(has(Feature::kPositionalColumns) && after_sign >= '0' && after_sign <= '9' ? kPosition
                                                                                             : kParameter);
    }
    default:
      break;
  }
  if (at("(")) return parenthesized();
  if (at("[")) return array(open(kArray));
  if (at("{")) return braces(false);
  if (at("*", "columns")) {
    Open unpacked = open(kOpaque);
    advance();
    advance();
    skip_group();
    return close(unpacked);
  }
  if (at("*")) return star(kNoNode);
  if (at("@") && has(Feature::kStages)) return file_name();
  if ((at("#") || at(":")) && at_[1].begin == at_->end &&
      (at_[1].kind == TokenKind::kNumber || at_[1].kind == TokenKind::kString || is_name(at_[1]))) {
    const Open result = open(at("#") ? kPosition : kParameter);
    advance();
    advance();
    return close(result);
  }
  fail("an expression");
  return leaf(kError);
}

// Strings that follow one another are one string.
NodeId Parser::string_literal() {
  const Open result = open(at(TokenKind::kBytes) ? kBytes : kString);
  advance();
  while (at(TokenKind::kString) || eat("uescape")) {
    mark(result, kPartial);
    advance();
  }
  return close(result);
}

NodeId Parser::word_expression() {
  const bool called = next_is("(");
  if (next_is(".")) return column_or_call();
  switch (at_->key) {
    case "null"_w:
      return leaf(kNull);
    case "true"_w:
    case "false"_w:
      return leaf(kBoolean);
    case "case"_w:
      return case_expression();
    case "cast"_w:
    case "try_cast"_w:
    case "safe_cast"_w:
      if (called) return cast();
      break;
    case "exists"_w:
      if (called && starts_query(at_ + 2)) {
        Open result = open(kExists);
        advance();
        add(result, subquery());
        return close(result);
      }
      break;
    case "interval"_w:
      if (const NodeId found = interval()) return found;
      break;
    case "array"_w: {
      const bool typed = next_is("<") && has(Feature::kTypedArrays);
      const bool of_query = called && starts_query(at_ + 2);
      if (!typed && !of_query && !next_is("[")) break;
      Open result = open(of_query ? kArrayQuery : kArray);
      typed ? add(result, base_type()) : advance();
      if (!at_subquery()) return array(result);
      add(result, subquery());
      return close(result);
    }
    case "struct"_w:
      if (has(Feature::kStructConstructors) && (called || next_is("<") || next_is("<>")))
        return struct_constructor();
      break;
    case "map"_w:
      if (!next_is("{")) break;
      advance();
      return braces(true);
    case "columns"_w: {
      if (!called) break;
      Open result = open(kColumns);
      advance();
      advance();
      add(result, argument(false, 0));
      expect(")");
      return close(result);
    }
    case "approximate"_w:
      if (is_name(at_[1]) && at_[2].key == "("_w && !ends_expression(at_ + 1)) {
        advance();
        const NodeId inexact = column_or_call();
        node(inexact).flags |= kPartial;
        return inexact;
      }
      break;
    case "with"_w: {
      if (!called || !has(Feature::kPipes)) break;
      const Token* keyword = at_;
      advance();
      advance();
      const NodeId result = with_expression(keyword);
      expect(")");
      return result;
    }
    case "lambda"_w:
      if (at_lambda(false, 0)) return lambda();
      break;
    default:
      break;
  }
  if (ends_expression(at_) && !(called && (at("offset") || at("minus") || at("limit")))) {
    fail("an expression");
    return leaf(kError);
  }
  return at_typed_literal() ? typed_literal() : column_or_call();
}

bool Parser::at_typed_literal() const {
  const Token* next = at_ + 1;
  if (next->key == "["_w && next[1].key == "]"_w) return next[2].kind == TokenKind::kString;
  if (at("national") && is_name(*next)) ++next;
  if (next->kind == TokenKind::kPunctuation && next->key != "("_w) return false;
  if (at("range", "<")) return at_[3].key == ">"_w && at_[4].kind == TokenKind::kString;
  if (next->key == "precision"_w || next->key == "varying"_w) ++next;
  if (next->key == "("_w) {
    const bool is_sized =
        next[1].kind == TokenKind::kNumber && dialect_.catalog().type_named(at_->key) != nullptr;
    if (!is_sized && !at("struct") && !at("map")) return false;
    next += next->to_closer + 1;
  }
  if ((at("timestamp") || at("time")) && (next->key == "with"_w || next->key == "without"_w)) {
    return next[1].key == "time"_w || next[1].key == "local"_w;
  }
  return next->kind == TokenKind::kString;
}

NodeId Parser::typed_literal() {
  Open result = open(kCast);
  const NodeId target = type();
  if (!at(TokenKind::kString)) fail("a string");
  add(result, string_literal());
  add(result, target);
  return close(result);
}

NodeId Parser::column_or_call() {
  Open result = open(kColumn);
  add(result, name());
  while (at(".") && is_name(at_[1])) {
    advance();
    add(result, name());
  }
  close(result);
  if (!at("(") || (next_is("+") && at_[2].key == ")"_w)) return result.id;
  node(result.id).kind = kPath;
  return call(result.id);
}

NodeId Parser::parenthesized() {
  if (at_subquery()) {
    Open result = open(kSubquery);
    add(result, subquery());
    return close(result);
  }
  const uint32_t begin = at_->begin;
  const bool outer = std::exchange(colon_ends_expression_, false);
  advance();
  NodeId result = at(")") && has(Feature::kEmptyRows) ? close(open(kRow)) : expression();
  if (at(",") || (at("as") && has(Feature::kStructConstructors))) {
    Open row = open_around(kRow, result);
    if (alias() != kNoNode) mark(row, kPartial);
    while (more_items()) {
      add(row, expression());
      if (at("as") && alias() != kNoNode) mark(row, kPartial);
    }
    result = row.id;
  }
  expect(")");
  colon_ends_expression_ = outer;
  // Only an operator's span takes in its parentheses: a literal's is its text.
  const NodeKind kind = node(result).kind;
  if (!failed() && (kind == kRow || (kind >= kOperator && kind <= kLike)))
    node(result).span = {begin, previous_end_};
  return result;
}

NodeId Parser::case_expression() {
  Open result = open(kCase);
  advance();
  if (!at("when")) add(result, expression());
  do {
    Open branch = open(kWhen);
    expect("when");
    add(branch, expression());
    expect("then");
    add(branch, expression());
    add(result, close(branch));
  } while (at("when"));
  if (eat("else")) add(result, wrap(kElse, expression()));
  expect("end");
  return close(result);
}

NodeId Parser::cast() {
  Open result = open(kCast);
  if (!at("cast")) mark(result, kTry);
  advance();
  advance();
  add(result, expression());
  expect("as");
  add(result, type());
  if (eat("format")) add(result, expression());
  if (eat("rename", "fields") || eat("add", "fields")) mark(result, kPartial);
  if (eat("collate")) path();
  expect(")");
  return close(result);
}

// Nothing, where the word is a column's name.
NodeId Parser::interval() {
  const Token& next = at_[1];
  const bool literal = next.kind == TokenKind::kString || next.kind == TokenKind::kNumber ||
                       next.kind == TokenKind::kParameter || next.key == "("_w;
  const bool is_signed = next.key == "-"_w || next.key == "+"_w;
  if (!literal) {
    // Only a unit further on tells an interval from a column of this name.
    const Token* token = at_ + 1;
    if (!is_name(*token) && !is_signed) return kNoNode;
    for (int seen = 0; token == at_ + 1 || !is_interval_unit(token->key); token += token->to_closer + 1) {
      if (++seen > 30 || token->kind == TokenKind::kEnd || token->key == ","_w || token->key == ")"_w ||
          ends_expression(token)) {
        return kNoNode;
      }
    }
  }
  Open result = open(kInterval);
  advance();
  if (at("(") && after_group()->kind == TokenKind::kString) skip_group();
  const bool computed = has(Feature::kComputedIntervals) && !at(TokenKind::kString);
  if (is_signed && at_[1].kind == TokenKind::kString) {
    if (at("-")) mark(result, kNegated);
    advance();
    add(result, primary());
  } else {
    add(result, computed || is_signed ? expression(kOtherPower) : primary());
  }
  while (is_interval_unit(at_->key)) {
    add(result, leaf(kWord));
    if (at("(") && at_[1].kind == TokenKind::kNumber) skip_group();
    const size_t sign = at("-") ? 1 : 0;
    const bool amount = at_[sign].kind == TokenKind::kNumber || at_[sign].kind == TokenKind::kString;
    if (amount && is_interval_unit(at_[sign + 1].key)) {
      add(result, prefixed());
    } else if (!eat("to")) {
      break;
    }
  }
  return close(result);
}

NodeId Parser::array(Open result) {
  expect("[");
  const bool outer = std::exchange(colon_ends_expression_, false);
  if (!at("]")) expressions(result);
  if (eat("for")) {
    node(result.id).kind = kComprehension;
    add(result, bare_names());
    expect("in");
    add(result, expression());
    if (eat("if")) add(result, expression());
  }
  colon_ends_expression_ = outer;
  expect("]");
  return close(result);
}

NodeId Parser::braces(bool is_map) {
  // {fn now()}, {d '2024-01-31'} and {t.*}
  if (!is_map && !next_is("}") && at_[2].key != ":"_w) return opaque_group();
  Open result = open(is_map ? kMap : kStruct);
  advance();
  const bool outer = colon_ends_expression_;
  while (!at("}") && !at_end()) {
    colon_ends_expression_ = true;
    const NodeId key = is_map ? expression() : name();
    colon_ends_expression_ = false;
    expect(":");
    if (is_map) {
      add(result, key);
      add(result, expression());
    } else {
      Open field = open_around(kItem, expression());
      add(field, key);
      add(result, close(field));
    }
    if (!eat(",")) break;
  }
  colon_ends_expression_ = outer;
  expect("}");
  return close(result);
}

NodeId Parser::struct_constructor() {
  Open result = open(kStruct);
  next_is("(") ? advance() : add(result, base_type());
  expect("(");
  while (!at(")") && !at_end()) {
    add(result, item());
    if (!eat(",")) break;
  }
  expect(")");
  return close(result);
}

NodeId Parser::star(NodeId qualifier) {
  Open result = open_around(kStar, qualifier);
  advance();
  while (true) {
    const bool listed = next_is("(") && !starts_query(at_ + 2);
    const bool single = is_name(at_[1]) && !ends_expression(at_ + 1);
    if ((at("exclude") && (listed || single)) || (at("except") && listed)) {
      add(result, star_items(kExclude));
    } else if ((at("replace") || at("rename")) && (listed || single || next_is("("))) {
      add(result, star_items(at("replace") ? kReplace : kRename));
    } else if (infix_power() == kLikePower && !at("in")) {
      const Key word = at_->key;
      eat("not");
      if (!eat("similar", "to")) advance();
      const NodeId pattern = primary();
      add(result, wrap(kPattern, pattern, at("escape") ? 0 : word));
      if (eat("escape")) advance();
    } else {
      return close(result);
    }
  }
}

NodeId Parser::star_items(NodeKind kind) {
  Open list = open(kind);
  advance();
  const bool several = eat("(");
  do add(list, kind == kExclude ? path(kColumn) : item());
  while (several && more_items());
  if (several) expect(")");
  return close(list);
}

}  // namespace plait::sql

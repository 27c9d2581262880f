#include <utility>

#include "sql/syntax/parser.h"

// Operators, by precedence.
namespace plait::sql {
namespace {

bool is_pattern_word(Key key) {
  return key == "like"_w || key == "ilike"_w || key == "rlike"_w || key == "regexp"_w || key == "glob"_w;
}

}  // namespace

NodeId Parser::expression(Power floor) {
  const Level level(*this);
  NodeId left = prefixed();
  for (Power power = infix_power(); power > floor; power = infix_power()) left = infix(left, power);
  return left;
}

void Parser::expressions(Open& parent) {
  do {
    if (!spread(parent)) add(parent, expression());
  } while (more_items());
}

bool Parser::spread(Open& parent) {
  const size_t signs = at("**") ? 1 : at("*", "*") ? 2 : 0;
  if (signs == 0 || !has(Feature::kUntypedContainers) || at_[signs].key != "["_w) return false;
  const Level level(*this);
  for (size_t i = 0; i <= signs; ++i) advance();
  expressions(parent);
  expect("]");
  return true;
}

NodeId Parser::prefixed() {
  if (at("not") || (at("!") && !has(Feature::kFreeOperators))) {
    Open result = open(kLogical, "not"_w);
    advance();
    add(result, expression(kNotPower));
    return close(result);
  }
  const bool hierarchical = (at("prior") || at("connect_by_root")) && is_name(at_[1]) &&
                            !ends_expression(at_ + 1) && !next_is("is") && !next_is("end");
  const bool sign = at("-") || at("+") || at("~");
  const bool other = at(TokenKind::kOperator) && has(Feature::kFreeOperators) && !at("*") && !at("#") &&
                     infix_power() == kOtherPower && !at("||");
  if (!sign && !other && !hierarchical) return postfixed(primary());
  Open result = open(kOperator, at_->key);
  advance();
  add(result, expression(other ? kOtherPower : kSignPower));
  return close(result);
}

Parser::Power Parser::infix_power() const {
  if (at(TokenKind::kPunctuation)) return kLowest;
  const Key next = at_[1].key;
  if (has(Feature::kRankedBitOperators) && at(TokenKind::kOperator)) {
    if (at("^")) return kXorPower;
    if (at("&")) return kBitAndPower;
    if (at("<<") || at(">>")) return kShiftPower;
    if (at("||")) return kMultiplyPower;
  }
  switch (at_->key) {
    case "or"_w:
      return kOrPower;
    case "and"_w:
      return kAndPower;
    case "is"_w:
    case "isnull"_w:
    case "notnull"_w:
      return kIsPower;
    case "="_w:
    case "=="_w:
    case "<>"_w:
    case "!="_w:
    case "<"_w:
    case ">"_w:
    case "<="_w:
    case ">="_w:
      return kComparePower;
    case "<=>"_w:
      return has(Feature::kFreeOperators) ? kOtherPower : kComparePower;
    case "not"_w:
      if (next == "null"_w) return kIsPower;
      return next == "in"_w || next == "between"_w || next == "similar"_w || is_pattern_word(next)
                 ? kLikePower
                 : kLowest;
    case "in"_w:
    case "between"_w:
    case "like"_w:
      return kLikePower;
    case "ilike"_w:
    case "rlike"_w:
    case "regexp"_w:
    case "glob"_w:
    case "overlaps"_w:
      return next == ","_w || next == "from"_w || at_[1].kind == TokenKind::kEnd ? kLowest : kLikePower;
    case "similar"_w:
      return next == "to"_w ? kLikePower : kLowest;
    case "+"_w:
    case "-"_w:
      return kAddPower;
    case "*"_w:
    case "/"_w:
    case "//"_w:
      return kMultiplyPower;
    // LIMIT 10%
    case "%"_w:
      return at_[1].kind == TokenKind::kEnd || next == ")"_w || next == ";"_w || next == "offset"_w
                 ? kLowest
                 : kMultiplyPower;
    case "div"_w:
      return has(Feature::kDivOperator) && next != ","_w && next != "from"_w ? kMultiplyPower : kLowest;
    case "^"_w:
    case "**"_w:
      return has(Feature::kCaretIsPower) ? kRaisePower : kOtherPower;
    case "at"_w:
      return next == "time"_w || next == "local"_w ? kZonePower : kLowest;
    case "collate"_w:
      return kZonePower;
    case "operator"_w:
      return next == "("_w ? kOtherPower : kLowest;
    case "=>"_w:
    case "|>"_w:
      return kLowest;
    default:
      return at(TokenKind::kOperator) ? kOtherPower : kLowest;
  }
}

NodeId Parser::infix(NodeId left, Power power) {
  if (power <= kAndPower) return logical(left, power);
  if (power == kIsPower) return is_test(left);
  if (power == kLikePower) return predicate(left);
  if (eat("collate")) {
    path();
    return wrap(kCollate, left);
  }
  Key key = at_->key;
  advance();
  if (key == "at"_w) {
    if (eat("local")) return wrap(kOpaque, left);
    expect("time");
    expect("zone");
    key = "at_time_zone"_w;
  } else if (key == "operator"_w) {
    key = at_[at_->to_closer > 0 ? at_->to_closer - 1 : 0].key;
    skip_group();
  } else if (key == "!"_w && has(Feature::kFreeOperators)) {
    return wrap(kOperator, left, key);
  }
  if (key == "="_w || key == "<>"_w || key == "<"_w || key == ">"_w || key == "<="_w || key == ">="_w)
    power = kComparePower;
  if (key == "=="_w) key = "="_w;
  if (key == "!="_w) key = "<>"_w;
  Open result = open_around(power == kComparePower ? kComparison : kOperator, left, key);
  add(result, comparand(power));
  return close(result);
}

NodeId Parser::logical(NodeId left, Power power) {
  const Key key = at_->key;
  Open result = open_around(kLogical, left, key);
  while (at_->key == key) {
    advance();
    add(result, expression(power));
  }
  return close(result);
}

// What follows a comparison: it may be ANY (...) or ALL (...).
NodeId Parser::comparand(Power floor) {
  if (!((at("any") || at("some") || at("all")) && (next_is("(") || next_is("unnest"))))
    return expression(floor);
  Open result = open(kQuantified, at("all") ? "all"_w : "any"_w);
  advance();
  add(result, at("(", ")") ? opaque_group() : postfixed(primary()));
  return close(result);
}

NodeId Parser::is_test(NodeId left) {
  Open test = open_around(kIs, left, "null"_w);
  if (eat("isnull")) return close(test);
  if (eat("notnull") || eat("not", "null")) {
    mark(test, kNegated);
    return close(test);
  }
  advance();
  if (eat("not")) mark(test, kNegated);
  node(test.id).key = at_->key;
  if (eat("distinct")) {
    expect("from");
    node(test.id).kind = kComparison;
    add(test, expression(kIsPower));
  } else if (eat("json")) {
    while (eat("value") || eat("scalar") || eat("array") || eat("object") || eat("with", "unique") ||
           eat("without", "unique") || eat("unique") || eat("keys")) {
      mark(test, kPartial);
    }
  } else if (eat("nfc") || eat("nfd") || eat("nfkc") || eat("nfkd")) {
    expect("normalized");
  } else if (!eat("null") && !eat("true") && !eat("false") && !eat("unknown") && !eat("normalized") &&
             !eat("document")) {
    fail("NULL, TRUE, FALSE or DISTINCT FROM");
  }
  return close(test);
}

NodeId Parser::predicate(NodeId left) {
  Open test = open_around(kLike, left);
  if (eat("not")) mark(test, kNegated);
  node(test.id).key = at_->key;
  if (eat("in")) return in_list(test);
  if (eat("between")) {
    node(test.id).kind = kBetween;
    if (eat("symmetric")) mark(test, kPartial);
    eat("asymmetric");
    add(test, expression(kLikePower));
    expect("and");
    add(test, expression(kLikePower));
    return close(test);
  }
  if (!eat("similar", "to")) advance();
  add(test, comparand(kLikePower));
  if (at("escape") && !next_is(",") && !next_is("from")) {
    advance();
    add(test, expression(kLikePower));
  }
  return close(test);
}

NodeId Parser::in_list(Open& test) {
  node(test.id).kind = kIn;
  if (at_subquery()) {
    add(test, wrap(kSubquery, subquery()));
  } else if (eat("(")) {
    if (!at(")")) expressions(test);
    expect(")");
  } else {
    // In a list, or in UNNEST(array).
    add(test, wrap(kQuantified, expression(kLikePower), "any"_w));
  }
  return close(test);
}

NodeId Parser::postfixed(NodeId operand) {
  while (at(TokenKind::kPunctuation) || at(TokenKind::kParameter) || at("!")) {
    const bool safe_cast = at(TokenKind::kParameter) && next_is("::");
    if (at("::") || safe_cast) {
      if (!has(Feature::kColonCasts)) refuse(":: casts");
      Open cast = open_around(kCast, operand);
      if (safe_cast) {
        mark(cast, kTry);
        advance();
      }
      advance();
      add(cast, type());
      operand = close(cast);
    } else if (at("[")) {
      operand = subscript(operand);
    } else if (eat(".")) {
      operand = member(operand);
    } else if (at(":") && has(Feature::kColonPaths) && !colon_ends_expression_) {
      advance();
      Open path = open_around(kVariantPath, operand);
      if (!at("[")) add(path, name());
      operand = close(path);
    } else if (at("(", "+") && at_[2].key == ")"_w) {
      skip_group();
      node(operand).flags |= kPartial;
    } else if ((at("(") && node(operand).is(kCall) && node(operand).key == "identifier"_w) ||
               (at("!") && is_name(at_[1]) && at_[2].key == "("_w && has(Feature::kModelMethods))) {
      // A function named by a value, or a model's method.
      while (!at("(")) advance();
      skip_group();
      operand = wrap(kOpaque, operand);
    } else {
      break;
    }
  }
  return operand;
}

NodeId Parser::member(NodeId operand) {
  if (at("*")) return star(operand);
  if (at("[")) return subscript(operand);
  if (at(TokenKind::kParameter)) {
    advance();
    return wrap(kPosition, kNoNode);
  }
  const NodeId field = name();
  if (at("(") && has(Feature::kMethodCalls)) return call(wrap(kPath, field), operand);
  Open result = open_around(kField, operand);
  add(result, field);
  return close(result);
}

NodeId Parser::subscript(NodeId operand) {
  Open result = open_around(kIndex, operand);
  advance();
  const bool outer = std::exchange(colon_ends_expression_, has(Feature::kSlices));
  if ((at("offset") || at("ordinal") || at("safe_offset") || at("safe_ordinal")) && next_is("(")) {
    node(result.id).key = at_->key;
    advance();
  }
  while (!at("]") && !at_end()) {
    if (eat(":") || eat("::")) {
      node(result.id).kind = kSlice;
    } else if (at("-", ":") || at("*", "]")) {
      advance();
    } else {
      add(result, expression());
      if (!at(":")) break;
    }
  }
  colon_ends_expression_ = outer;
  expect("]");
  return close(result);
}

}  // namespace plait::sql

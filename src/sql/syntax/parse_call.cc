#include <utility>

#include "sql/dialect/catalog.h"
#include "sql/syntax/parser.h"

// Function calls, lambdas and windows.
namespace plait::sql {
namespace {

// Functions whose arguments may have a grammar of their own, which plait does not read.
bool has_own_grammar(Key name) {
  switch (name) {
    case "xmlelement"_w:
    case "xmlattributes"_w:
    case "xmlforest"_w:
    case "xmlparse"_w:
    case "xmlpi"_w:
    case "xmlroot"_w:
    case "xmlserialize"_w:
    case "xmlexists"_w:
    case "xmltable"_w:
    case "json_table"_w:
    case "json_object"_w:
    case "json_array"_w:
    case "json_query"_w:
    case "json_value"_w:
    case "json_exists"_w:
    case "json_objectagg"_w:
    case "json_arrayagg"_w:
    case "json_serialize"_w:
    case "treat"_w:
    case "with"_w:
    case "semantic_view"_w:
    case "graph_table"_w:
    case "convert"_w:
    case "descriptor"_w:
      return true;
    default:
      return false;
  }
}

// Where -> is also an operator, these are the calls in which it makes a lambda.
bool takes_lambda(Key name) {
  switch (name) {
    case "list_transform"_w:
    case "array_transform"_w:
    case "list_apply"_w:
    case "array_apply"_w:
    case "apply"_w:
    case "list_filter"_w:
    case "array_filter"_w:
    case "filter"_w:
    case "list_reduce"_w:
    case "array_reduce"_w:
    case "reduce"_w:
    case 0:
      return true;
    default:
      return false;
  }
}

}  // namespace

NodeId Parser::call(NodeId function, NodeId receiver) {
  Open result = open_around(kCall, function, node(tree_.last(function)).key);
  add(result, receiver);
  if (receiver != kNoNode) node(result.id).span.begin = node(receiver).span.begin;
  const Token* opener = at_;
  const bool outer = std::exchange(colon_ends_expression_, false);
  advance();
  if (!at(")") && !keyword_arguments(result)) arguments(result);
  expect(")");
  if (failed() && opener->to_closer > 0 && has_own_grammar(node(result.id).key)) {
    forgive();
    resume_at(opener);
    result.last = function;
    add(result, opaque_group());
    mark(result, kPartial);
  }
  colon_ends_expression_ = outer;
  call_suffixes(result);
  return close(result);
}

// The standard's forms with words between the arguments. They get the order of the plain form.
bool Parser::keyword_arguments(Open& call) {
  switch (node(call.id).key) {
    case "extract"_w:
    case "date_part"_w:
      if (!next_is("from") && !(next_is("(") && at_[at_[1].to_closer + 2].key == "from"_w)) return false;
      add(call, at(TokenKind::kString) ? leaf(kString) : leaf(kWord));
      if (at("(")) {
        skip_group();
        close({call.last});
      }
      advance();
      add(call, expression());
      return true;
    case "position"_w: {
      add(call, expression(kLikePower));
      while (eat("in") || eat(",")) add(call, expression());
      return true;
    }
    case "substring"_w:
    case "substr"_w:
    case "overlay"_w:
      do add(call, argument(true, node(call.id).key));
      while (eat("from") || eat("for") || eat("placing") || eat("similar") || eat("escape") || more_items());
      return true;
    case "trim"_w: {
      if ((at("leading") || at("trailing") || at("both")) && !next_is(")") && !next_is(",")) {
        if (!at("both")) node(call.id).key = at("leading") ? "ltrim"_w : "rtrim"_w;
        advance();
      }
      const NodeId first = at("from") ? kNoNode : expression();
      const NodeId text = eat("from") || at(TokenKind::kString) || at_name() ? expression() : kNoNode;
      add(call, has(Feature::kTrimsSecondArgument) ? first : text);
      add(call, has(Feature::kTrimsSecondArgument) ? text : first);
      while (more_items()) add(call, expression());
      return true;
    }
    default:
      return false;
  }
}

void Parser::arguments(Open& call) {
  const Key function = node(call.id).key;
  if (eat("distinct")) {
    mark(call, kDistinct);
  } else if (!next_is("(") && !next_is(")") && !next_is(",")) {
    eat("all");
  }
  if (!at("order", "by")) {
    do {
      if (!spread(call)) add(call, argument(node(call.id).first == call.last, function));
      if (at("as")) {
        // A field's name, in a constructor that plait does not type.
        alias();
        mark(call, kPartial);
      }
    } while (more_items());
  }
  argument_modifiers(call);
}

void Parser::argument_modifiers(Open& call) {
  while (at(TokenKind::kWord)) {
    if (eat("ignore", "nulls")) {
      mark(call, kIgnoreNulls);
    } else if (eat("order", "by")) {
      add(call, sort_keys());
    } else if (eat("limit")) {
      add(call, wrap(kLimit, expression()));
    } else if (node(call.id).key == "any_value"_w && (at("having", "max") || at("having", "min"))) {
      node(call.id).key = next_is("max") ? "max_by"_w : "min_by"_w;
      advance();
      advance();
      add(call, expression());
    } else if (eat("having", "max") || eat("having", "min") || eat("where")) {
      add(call, wrap(kFilter, expression()));
      mark(call, kPartial);
    } else if (eat("on", "overflow")) {
      while (at(TokenKind::kWord) || at(TokenKind::kString)) advance();
      mark(call, kPartial);
    } else if (eat("to")) {
      add(call, leaf(kWord));
    } else if (eat("respect", "nulls")) {
      mark(call, kRespectNulls);
    } else {
      return;
    }
  }
}

void Parser::call_suffixes(Open& call) {
  while (at(TokenKind::kWord)) {
    // In f(g(x) IGNORE NULLS), that is f's.
    if (next_is("nulls") && at_[2].key != "over"_w && !dialect_.catalog().rejects("inner_ignore_nulls"_w))
      return;
    if (eat("within", "group")) {
      expect("(");
      expect("order");
      expect("by");
      add(call, sort_keys(kWithinGroup));
      expect(")");
    } else if (eat("filter", "(")) {
      eat("where");
      add(call, wrap(kFilter, expression()));
      expect(")");
    } else if (eat("ignore", "nulls")) {
      mark(call, kIgnoreNulls);
    } else if (eat("export_state") ||
               (node(call.id).key == "nth_value"_w && (eat("from", "first") || eat("from", "last")))) {
      mark(call, kPartial);
    } else if (at("over") && (next_is("(") || (is_name(at_[1]) && !ends_expression(at_ + 1)))) {
      advance();
      add(call, window());
    } else if (!eat("respect", "nulls")) {
      return;
    }
  }
}

NodeId Parser::argument(bool is_first, Key function) {
  const Level level(*this);
  if (at_name() && (next_is("=>") || next_is(":="))) {
    Open named = open_around(kNamedArgument, name());
    advance();
    add(named, argument(false, function));
    return close(named);
  }
  if (at_lambda(is_first, function)) return lambda();
  if (at("select") || (at("with") && is_name(at_[1]))) return wrap(kSubquery, query());
  if (at("variadic") ||
      ((at("table") || at("model") || at("connection")) && !ends_expression(at_ + 1) &&
       (is_name(at_[1]) || at("table", "(")) && !next_is("is") && !next_is("order") &&
       has(Feature::kTableArguments)) ||
      at("table", "(") || at("**")) {
    const Open result = open(kOpaque);
    while (!at(",") && !at(")") && !at_end()) skip_group();
    return close(result);
  }
  return expression();
}

bool Parser::at_lambda(bool is_first, Key function) const {
  if (at("lambda") && is_name(at_[1]) && (at_[2].key == ":"_w || at_[2].key == ","_w)) return true;
  if (!has(Feature::kArrowLambdas)) return false;
  if (has(Feature::kFreeOperators) && !takes_lambda(function)) return false;
  if (at("(")) return after_group()->key == "->"_w;
  if (!at_name()) return false;
  if (next_is("->")) return !has(Feature::kFreeOperators) || !is_first || at_[2].kind != TokenKind::kString;
  return has(Feature::kTypedLambdas) && is_name(at_[1]) && at_[2].key == "->"_w;
}

NodeId Parser::lambda() {
  Open result = open(kLambda);
  const bool keyword = !next_is("->") && eat("lambda");
  add(result, bare_names());
  if (!keyword && at_name()) type();
  keyword ? expect(":") : expect("->");
  add(result, expression());
  return close(result);
}

// What is left of WITH(a AS x, b AS y, z), as with(x, a -> with(y, b -> z)).
NodeId Parser::with_expression(const Token* keyword) {
  const Level level(*this);
  if (!at_name() || !next_is("as")) return expression();
  const Open function = open(kName, keyword->key);
  node(function.id).span = {keyword->begin, keyword->end};
  Open result = open(kCall, keyword->key);
  const Open path = open_around(kPath, function.id);
  add(result, path.id);
  Open rest = open_around(kLambda, wrap(kNames, name()));
  advance();
  add(result, expression());
  expect(",");
  add(rest, with_expression(keyword));
  add(result, close(rest));
  return close(result);
}

NodeId Parser::window() {
  Open result = open(kOver);
  if (!eat("(")) {
    add(result, name());
    return close(result);
  }
  const auto at_frame = [&] { return at("rows") || at("range") || at("groups"); };
  if (at_name() && !next_is("by") && !at_frame()) add(result, name());
  if (eat("partition", "by") || eat("distribute", "by") || eat("cluster", "by")) {
    Open keys = open(kPartitionBy);
    expressions(keys);
    add(result, close(keys));
  }
  if (eat("order", "by") || eat("sort", "by")) add(result, sort_keys());
  if (at_frame()) add(result, frame());
  if (at("measures") || at("pattern") || at("after") || at("initial") || at("seek")) {
    while (!at(")") && !at_end()) skip_group();
    mark(result, kPartial);
  }
  expect(")");
  return close(result);
}

NodeId Parser::frame() {
  Open result = open(kFrame, at_->key);
  advance();
  const bool two_bounds = eat("between");
  do {
    Open bound = open(kBound, "current"_w);
    if (!eat("current", "row")) {
      if (!eat("unbounded")) add(bound, expression(kAndPower));
      node(bound.id).key = at_->key;
      if (!eat("preceding")) expect("following");
    }
    add(result, close(bound));
  } while (two_bounds && eat("and"));
  if (eat("exclude")) {
    if (!eat("current", "row") && !eat("no", "others")) advance();
    mark(result, kPartial);
  }
  return close(result);
}

}  // namespace plait::sql

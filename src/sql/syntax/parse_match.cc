#include "base/text.h"
#include "sql/syntax/parser.h"

// GoogleSQL's MATCH_RECOGNIZE.
namespace plait::sql {

NodeId Parser::match_recognize(NodeId input) {
  Open result = open_around(kMatch, input);
  advance();
  expect("(");
  Open items = open(kItems);
  if (eat("partition", "by")) {
    Open keys = open(kPartitionBy);
    do add(keys, wrap(kItem, expression()));
    while (eat(","));
    add(result, close(keys));
  }
  expect("order");
  expect("by");
  add(result, sort_keys());
  expect("measures");
  do add(items, item());
  while (eat(","));
  add(result, close(items));
  if (eat("after", "match")) {
    expect("skip");
    if (eat("to", "next")) {
      mark(result, kOverlapping);
    } else if (!eat("past", "last")) {
      fail("PAST LAST ROW or TO NEXT ROW");
    }
    expect("row");
  }
  expect("pattern");
  if (!at("(")) fail_expecting("(");
  add(result, opaque_group());
  expect("define");
  Open definitions = open(kReplace);
  do {
    const NodeId symbol = name();
    expect("as");
    Open definition = open_around(kItem, expression());
    add(definition, symbol);
    add(definitions, close(definition));
  } while (eat(","));
  add(result, close(definitions));
  if (eat("options", "(")) {
    if (eat("use_longest_match", "=")) {
      const NodeId value = expression();
      if (!node(value).is(kBoolean)) mark(result, kPartial);
      if (equals_ignoring_case(tree_.text(value), "true")) mark(result, kLongestMatch);
    }
    expect(")");
  }
  expect(")");
  return close(result);
}

}  // namespace plait::sql

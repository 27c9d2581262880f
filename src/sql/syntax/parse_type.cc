#include "sql/syntax/parser.h"

namespace plait::sql {

NodeId Parser::type() {
  const Level level(*this);
  NodeId result = base_type();
  for (size_t dimensions = 0; dimensions < kDeepestNesting; ++dimensions) {
    const bool keyword = eat("array");
    const bool brackets =
        at("[") &&
        (next_is("]") || (at_[1].kind == TokenKind::kNumber && at_[2].key == "]"_w && has(Feature::kSlices)));
    if (!keyword && !brackets) break;
    Open array = open_around(kType, result, "array"_w);
    if (eat("[")) {
      if (at(TokenKind::kNumber)) add(array, leaf(kNumber));
      expect("]");
    }
    result = close(array);
  }
  return result;
}

// Adds to the key the words that go on with a type's name.
Key Parser::type_words(Key key) {
  const auto take = [&] {
    key = extend_key(key, ' ');
    for (uint32_t i = at_->begin; i < at_->end; ++i) key = extend_key(key, tree_.source[i]);
    advance();
  };
  while (at("precision") || at("varying") || (key == "national"_w && at_name())) take();
  if ((at("with") || at("without")) && (next_is("time") || next_is("local"))) {
    while (at(TokenKind::kWord) && !at("zone")) take();
    take();
  }
  return key;
}

// One > of what may have been read as >> or >=.
void Parser::close_angle() {
  if (!at(TokenKind::kOperator) || at_->end - at_->begin == 1 || tree_.source[at_->begin] != '>') {
    return expect(">");
  }
  Token& token = tokens_[static_cast<size_t>(at_ - tokens_.data())];
  previous_end_ = ++token.begin;
  token.key = key_of(tree_.source.substr(token.begin, token.end - token.begin));
}

void Parser::type_fields(Open& parent, bool named) {
  const bool angled = at("<");
  advance();
  while (at_name() || at(TokenKind::kString)) {
    const bool two_words =
        next_is("precision") || next_is("varying") || next_is("with") || next_is("without");
    if (named && (next_is(":") || (is_name(at_[1]) && !two_words))) {
      add(parent, name());
      eat(":");
    }
    add(parent, type());
    // NOT NULL, COMMENT, OPTIONS and the like.
    while (at(TokenKind::kWord) || at(TokenKind::kString) || at("(")) skip_group();
    if (!eat(",")) break;
  }
  angled ? close_angle() : expect(")");
}

NodeId Parser::base_type() {
  if (!at_name()) fail("a type");
  Open result = open(kType);
  Key key = node(name()).key;
  while (eat(".")) {
    const Key inner = node(name()).key;
    key = key == "pg_catalog"_w ? inner : 0;
  }
  const bool has_fields = key == "struct"_w || key == "row"_w || key == "object"_w || key == "tuple"_w;
  if ((has_fields || key == "array"_w || key == "map"_w || key == "range"_w) && (at("<") || at("("))) {
    type_fields(result, has_fields);
  } else if (!has_fields || !eat("<>")) {
    key = type_words(key);
    if (key == "interval"_w) {
      while (at("year") || at("month") || at("day") || at("hour") || at("minute") || at("second") ||
             at("to")) {
        key = extend_key(key, ' ');
        for (uint32_t i = at_->begin; i < at_->end; ++i) key = extend_key(key, tree_.source[i]);
        advance();
      }
    }
    if (at("(") && at_[1].kind == TokenKind::kNumber) {
      advance();
      do add(result, at(TokenKind::kNumber) ? leaf(kNumber) : expression());
      while (eat(","));
      if (!eat("char")) eat("byte");
      expect(")");
    } else if (at("(")) {
      add(result, opaque_group());
    }
    key = type_words(key);
  }
  node(result.id).key = key;
  return close(result);
}

}  // namespace plait::sql

#include "state/change/sql/signer.h"

#include <algorithm>

#include "sql/plan/typing.h"
#include "sql/syntax/lexer.h"

namespace plait {
namespace sql {
namespace {

using enum NodeKind;

// Where the names are whose case reaches the result. A function's does not.
std::vector<uint32_t> cased_names(const Tree& tree, const Dialect& dialect) {
  if (dialect.folding != Folding::kNone) return {};
  std::vector<bool> is_function(tree.nodes.size());
  for (const Node& node : tree.nodes) {
    if (node.is(kCall)) is_function[tree.last(node.first)] = true;
  }
  std::vector<uint32_t> places;
  for (NodeId id = 0; id < tree.nodes.size(); ++id) {
    if (tree[id].is(kName) && !is_function[id]) places.push_back(tree[id].span.begin);
  }
  std::ranges::sort(places);
  return places;
}

}  // namespace

PlainText::PlainText(const Tree& tree, const Dialect& dialect) {
  const std::vector<uint32_t> cased = cased_names(tree, dialect);
  // A name inside what was not understood is no node.
  const bool is_understood =
      tree.problems.empty() && std::ranges::count(tree.nodes, kOpaque, &Node::kind) == 0;
  text_.reserve(tree.source.size());
  for (const Token& token : tokenize(tree.source, dialect)) {
    if (token.kind == TokenKind::kEnd) break;
    begins_.push_back(token.begin);
    places_.push_back(static_cast<uint32_t>(text_.size()));
    if (token.key == ";"_w) continue;
    const std::string_view text = tree.source.substr(token.begin, token.end - token.begin);
    const bool folds =
        token.kind == TokenKind::kWord && is_understood && !std::ranges::binary_search(cased, token.begin);
    folds ? text_ += to_lower(text) : text_ += text;
    text_ += ' ';
  }
  places_.push_back(static_cast<uint32_t>(text_.size()));
}

std::string_view PlainText::between(uint32_t begin, uint32_t end) const {
  const auto place = [this](uint32_t offset) {
    return places_[std::ranges::lower_bound(begins_, offset) - begins_.begin()];
  };
  return begin < end ? all().substr(place(begin), place(end) - place(begin)) : std::string_view();
}

Signer::Signer(std::string_view text, const Dialect& dialect, Outside& outside)
    : dialect_(dialect), outside_(outside), tree_(parse_script(text, dialect)), plain_(tree_, dialect) {}

SignedQuery Signer::lone_query() {
  const Digest code = digest_bytes(plain_.all());
  const NodeId statement = tree_.first(tree_.root);
  if (!tree_.problems.empty() || tree_.count(tree_.root) != 1 || !tree_[statement].is(kQuery)) {
    const std::string cause = tree_.problems.empty() ? "is not one query" : "has SQL that plait cannot parse";
    return {Signature::opaque(digest_of(code, marked(kUnseen, cause))), code};
  }
  Signature result = query(statement, nullptr);
  return {std::move(result), code, mentions_.finish().without(UINT8_MAX)};
}

SignedStatement Signer::lone_statement() {
  SignedStatement statement{.code = digest_bytes(plain_.all())};
  const NodeId node = tree_.first(tree_.root);
  const NodeKind kind = tree_[node].kind;
  if (!tree_.problems.empty() || kind == kCommand) {
    statement.reads = unread(node);
    return statement;
  }
  NodeId path = kind == kQuery ? kNoNode : tree_.child(node, kPath);
  if (kind == kInsert) path = tree_.first(tree_.child(node, kTable));
  if (kind == kUpdate || kind == kDelete || kind == kMerge) {
    const NodeId tables = tree_.first(tree_.child(node, kFrom));
    path = tree_.first(tree_[tables].is(kJoin) ? tree_.first(tables) : tables);
  }
  written_table_ = path;
  statement.target = parts_of(path);
  Scope scope;
  statement.reads = reads(node, scope);
  // Only the first of several tables would be known.
  if (kind != kQuery && (path == kNoNode || ((kind == kDrop || kind == kAlter) && tree_.count(node) > 1))) {
    statement.target.clear();
    statement.reads = unread(node);
  }
  return statement;
}

std::string Signer::name_of(NodeId name) const { return spelled_name(tree_, name, dialect_); }

Strings Signer::parts_of(NodeId path) const {
  Strings parts;
  for (const NodeId part : tree_.children(path)) parts.push_back(name_of(part));
  return parts;
}

Digest Signer::marked(Mark mark, std::string cause) {
  outside_.explain(mark, std::move(cause));
  return Digest().with(mark);
}

Digest Signer::unread(NodeId node) {
  const std::string_view text = tokens(node);
  return marked(kUnseen,
                cat("has SQL that plait does not follow, at '", text.substr(0, text.find(' ')), '\''));
}

}  // namespace sql

SignedQuery sign_query(std::string_view text, const sql::Dialect& dialect, Outside& outside) {
  return sql::Signer(text, dialect, outside).lone_query();
}

SignedStatement sign_statement(std::string_view text, const sql::Dialect& dialect, Outside& outside) {
  return sql::Signer(text, dialect, outside).lone_statement();
}

Digest digest_tokens(std::string_view text, const sql::Dialect& dialect) {
  return digest_bytes(sql::PlainText(sql::parse_script(text, dialect), dialect).all());
}

bool only_adds_tokens(std::string_view shorter, std::string_view longer, const sql::Dialect& dialect) {
  const std::vector<sql::Token> wanted = sql::tokenize(shorter, dialect);
  auto next = wanted.begin();
  for (const sql::Token& token : sql::tokenize(longer, dialect)) {
    if (next->kind == sql::TokenKind::kEnd) break;
    const std::string_view text = longer.substr(token.begin, token.end - token.begin);
    if (text == shorter.substr(next->begin, next->end - next->begin)) ++next;
  }
  return next->kind == sql::TokenKind::kEnd;
}

bool same_name(std::string_view a, std::string_view b, const sql::Dialect& dialect) {
  if (a.size() != b.size()) return false;
  return dialect.has(sql::Feature::kCaseSensitive) ? a == b : equals_ignoring_case(a, b);
}

}  // namespace plait

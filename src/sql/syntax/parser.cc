#include "sql/syntax/parser.h"

#include "base/text.h"

namespace plait::sql {
namespace {

constexpr size_t kLongestQuote = 40;

}  // namespace

Tree parse_script(std::string_view text, const Dialect& dialect) {
  if (text.size() <= kLongestText) return Parser(text, dialect).script();
  Tree tree = Parser("", dialect).script();
  tree.problems.push_back({Severity::kError, "too-large", "The SQL is longer than 256 MB."});
  return tree;
}

Tree parse_type_name(std::string_view text, const Dialect& dialect) {
  return Parser(text.substr(0, kLongestText), dialect).type_name();
}

Parser::Parser(std::string_view text, const Dialect& dialect)
    : dialect_(dialect), tokens_(tokenize(text, dialect)), at_(tokens_.data()) {
  tree_.source = text;
  tree_.nodes.reserve(tokens_.size() + tokens_.size() / 4);
  tree_.nodes.emplace_back();
}

Tree Parser::script() {
  Open script = open(kScript);
  while (!at_end() && tree_.problems.size() < kMostProblems) {
    if (eat(";")) continue;
    const NodeId found = statement();
    if (!at(";") && !at_end()) fail("the end of the statement");
    if (failed()) {
      resume_at(failed_at_);
      while (!at(";") && !at_end()) advance();
      add(script, wrap(kError, found));
    } else {
      add(script, found);
    }
  }
  tree_.root = close(script);
  return std::move(tree_);
}

Tree Parser::type_name() {
  tree_.root = type();
  if (!at_end()) fail("the end of the type");
  return std::move(tree_);
}

void Parser::skip_group() {
  if (at(TokenKind::kUnclosed)) return fail("");
  if (at_->to_closer == 0 && at("(")) return fail_expecting(")");
  at_ += at_->to_closer;
  advance();
}

void Parser::fail(std::string_view expected) {
  if (failed()) return;
  const std::string_view text = tree_.source.substr(at_->begin, at_->end - at_->begin);
  if (at(TokenKind::kUnclosed)) {
    const bool is_comment = text.starts_with("/*");
    return stop("syntax", cat("This ", is_comment ? "comment" : "quote", " is never closed."), *at_);
  }
  if (at_end()) {
    return stop("syntax", cat("Expected ", expected, ", but the text ends."),
                at_ == tokens_.data() ? *at_ : at_[-1]);
  }
  const bool quotable = text.size() <= kLongestQuote && !contains(text, "\n");
  stop("syntax", cat("Expected ", expected, quotable ? cat(", but found '", text, "'.") : " here."), *at_);
}

void Parser::fail_expecting(Word word) {
  if (!failed()) fail(cat("'", to_upper(word.text), "'"));
}

void Parser::fail_too_deep() {
  if (!failed()) stop("too-large", cat("The SQL nests more than ", kDeepestNesting, " levels deep."), *at_);
}

void Parser::stop(std::string_view code, std::string message, const Token& token) {
  tree_.problems.push_back({Severity::kError, code, std::move(message), {token.begin, token.end}});
  failed_at_ = at_;
  at_ = &tokens_[tokens_.size() - kEndTokens];
}

void Parser::refuse(std::string_view construct) {
  if (failed() || tree_.problems.size() >= kMostProblems) return;
  tree_.problems.push_back({Severity::kError,
                            "not-in-dialect",
                            cat("The ", dialect_.name, " dialect has no ", construct, "."),
                            {at_->begin, at_->end}});
}

void Parser::resume_at(const Token* token) {
  at_ = token;
  failed_at_ = nullptr;
  colon_ends_expression_ = false;
  if (token != tokens_.data()) previous_end_ = token[-1].end;
}

void Parser::forgive() {
  tree_.problems.pop_back();
  resume_at(failed_at_);
}

Parser::Open Parser::open_around(NodeKind kind, NodeId first, Key key) {
  Open result = open(kind, key);
  if (first != kNoNode) node(result.id).span = node(first).span;
  add(result, first);
  return result;
}

NodeId Parser::leaf(NodeKind kind) {
  const Open result = open(kind, at_->key);
  advance();
  return close(result);
}

NodeId Parser::opaque_group() {
  const Open result = open(kOpaque);
  skip_group();
  return close(result);
}

// A string stands for a name in aliases and struct keys.
NodeId Parser::name() {
  if (at(TokenKind::kWord)) {
    const NodeId word = leaf(kName);
    if (tree_.text(word).size() > dialect_.longest_name)
      node(word).key = key_of(dialect_.kept_part(tree_.text(word)));
    return word;
  }
  if (!at(TokenKind::kQuotedName) && !at(TokenKind::kString)) {
    fail("a name");
    return leaf(kName);
  }
  const NodeId id = leaf(kName);
  if (eat("uescape")) advance();
  const std::string_view text = tree_.text(id);
  const std::string_view inner = text.substr(1, text.size() - 2);
  const std::string_view quote = text.substr(0, 1);
  node(id).flags = kQuoted;
  node(id).key = contains(inner, quote) ? key_of(replace_all(inner, cat(quote, quote), quote))
                                        : key_of(dialect_.kept_part(inner));
  return id;
}

NodeId Parser::path(NodeKind kind) {
  Open result = open(kind);
  do add(result, name());
  while (eat("."));
  return close(result);
}

// (a, b), where each name may have a type.
NodeId Parser::name_list(NodeKind kind) {
  Open list = open(kind);
  expect("(");
  do {
    NodeId column = name();
    while (eat(".")) column = name();
    add(list, column);
    if (at("comment") && at_[1].kind == TokenKind::kString) {
      advance();
      advance();
    } else if (at_name()) {
      const NodeId declared = type();
      node(column).first = declared;
    }
  } while (more_items());
  expect(")");
  return close(list);
}

NodeId Parser::bare_names() {
  if (at("(")) return name_list();
  Open list = open(kNames);
  do add(list, name());
  while (eat(","));
  return close(list);
}

// Whether a word carries on the clause or statement, and so is neither an alias nor a column.
bool Parser::ends_expression(const Token* token) const {
  const Token& next = token[1];
  const bool is_last = next.kind == TokenKind::kEnd || next.key == ","_w || next.key == ")"_w ||
                       next.key == ";"_w || next.key == "from"_w || next.key == "as"_w || next.key == "."_w;
  if (has(Feature::kKeywordsAsNames) && token->key != "as"_w) {
    switch (next.key) {
      case "="_w:
      case "=="_w:
      case "<>"_w:
      case "!="_w:
      case ","_w:
      case "."_w:
      case "as"_w:
      case "is"_w:
      case "then"_w:
        return false;
      default:
        if (next.key == ")"_w && token->key == "from"_w) return false;
    }
  }
  switch (token->key) {
    case "select"_w:
    case "from"_w:
    case "where"_w:
    case "having"_w:
    case "union"_w:
    case "intersect"_w:
    case "on"_w:
    case "and"_w:
    case "or"_w:
    case "as"_w:
    case "then"_w:
    case "else"_w:
    case "into"_w:
      return true;
    case "when"_w:
    case "join"_w:
    case "using"_w:
    case "with"_w:

    case "returning"_w:
    case "lateral"_w:
    case "tablesample"_w:
    case "for"_w:
      return !is_last;
    case "except"_w:
      return !is_last || next.key == "from"_w;
    case "qualify"_w:
    case "minus"_w:
      return !is_last && next.key != "="_w && next.key != "on"_w && next.key != "where"_w;
    case "limit"_w:
    case "offset"_w:
      return next.kind == TokenKind::kNumber || next.kind == TokenKind::kParameter ||
             next.kind == TokenKind::kString || next.key == "("_w || next.key == "all"_w ||
             next.key == ":"_w || next.key == "null"_w || (!is_last && has(Feature::kLimitIsReserved));
    case "group"_w:
    case "order"_w:
    case "cluster"_w:
    case "distribute"_w:
    case "sort"_w:
    case "connect"_w:
      return next.key == "by"_w || (token->key == "group"_w && token[2].key == "order"_w);
    case "start"_w:
      return next.key == "with"_w && has(Feature::kConnectBy);
    case "fetch"_w:
      return next.key == "first"_w || next.key == "next"_w || next.kind == TokenKind::kNumber;
    case "window"_w:
      return is_name(next) && token[2].key == "as"_w;
    default:
      return false;
  }
}

bool Parser::at_list_end() const {
  return at(")") || at("]") || at("}") || at(";") || at_end() || (ends_expression(at_) && !at("lateral"));
}

// Takes a comma, and says whether an item follows it.
bool Parser::more_items() {
  if (!eat(",")) return false;
  if (!at_list_end()) return true;
  if (!has(Feature::kTrailingCommas)) {
    --at_;
    refuse("comma after the last item");
    advance();
  }
  return false;
}

NodeId Parser::alias() {
  if (eat("as")) return at("(") ? name_list() : name();
  if (!at_name() || ends_expression(at_) || set_operator() != 0) return kNoNode;
  return name();
}

}  // namespace plait::sql

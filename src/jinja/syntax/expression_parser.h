#pragma once

#include "jinja/syntax/lexer.h"
#include "jinja/syntax/tree.h"

namespace plait::jinja {

// The token cursor, the tree under construction and Jinja's expression grammar.
class ExpressionParser {
 public:
  ExpressionParser(const SourceSlice& source, SourceForm form);

  Tree parse_lone_expression();

 protected:
  struct Siblings {
    NodeId first = kNoNode;
    NodeId last = kNoNode;
    uint16_t height = 0;

    bool empty() const { return first == kNoNode; }
  };

  // Bounds the parser's recursion.
  class Nesting {
   public:
    explicit Nesting(ExpressionParser& parser);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --parser_.depth_; }

   private:
    ExpressionParser& parser_;
  };

  enum class TupleOf : uint8_t { kExpressions, kUnconditionals, kTargets, kTargetsOrAttributes };

  const Token& token() const { return *token_; }
  uint32_t here() const { return token_->begin; }
  std::string_view text_of(const Token& token) const {
    return {text_ + token.begin, token.end - token.begin};
  }
  bool at(TokenKind kind) const { return token_->kind == kind; }
  bool at(std::string_view word) const { return at(TokenKind::kName) && text_of(*token_) == word; }
  const Token& advance() { return at(TokenKind::kEnd) ? *token_ : *token_++; }
  template <typename KindOrWord>
  bool accept(KindOrWord wanted) {
    if (!at(wanted)) return false;
    advance();
    return true;
  }
  const Token& expect(TokenKind kind, std::string_view description);
  const Name& expect_name();
  [[noreturn]] void fail(std::string message, uint32_t offset) const;
  [[noreturn]] void fail_expecting(std::string_view description) const;

  Node& node(NodeId id) { return tree_.nodes[id]; }
  void append(Siblings& siblings, NodeId id);
  NodeId add(NodeKind kind, uint32_t offset, const Siblings& children, const Name* name = nullptr);
  NodeId add(NodeKind kind, uint32_t offset, std::initializer_list<NodeId> children = {},
             const Name* name = nullptr);
  NodeId add_absent() { return add(NodeKind::kAbsent, here()); }
  NodeId add_constant(Value value, uint32_t offset);
  template <typename Variant>
  NodeId with_variant(NodeId id, Variant variant) {
    node(id).variant = static_cast<uint8_t>(variant);
    return id;
  }
  Tree& tree() { return tree_; }

  NodeId expression();
  NodeId tuple(TupleOf items, bool parenthesized = false);
  NodeId filter(NodeId subject);  // From the filter's name on.

 private:
  NodeId tuple_item(TupleOf items);
  NodeId disjunction();
  NodeId conjunction();
  NodeId negation();
  NodeId comparison();
  std::optional<Comparison> accept_comparison();
  NodeId sum();
  NodeId concatenation();
  NodeId product();
  NodeId power();
  NodeId unary();
  NodeId filters_and_tests(NodeId subject);
  NodeId test(NodeId subject);
  NodeId postfix(NodeId subject);
  NodeId dotted(NodeId subject);
  NodeId subscript(NodeId subject);
  NodeId slice(NodeId subject, NodeId start, uint32_t offset);
  NodeId call(NodeId callee);
  void arguments(Siblings& into);
  const Name& dotted_name();
  NodeId primary();
  NodeId name_or_constant();
  NodeId string();
  NodeId number();
  NodeId list();
  NodeId dict();

  const SourceRef& file_;
  const char* text_;
  std::vector<Token> tokens_;
  const Token* token_;
  Tree tree_;
  int depth_ = 0;
};

}  // namespace plait::jinja

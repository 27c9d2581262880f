#pragma once

#include "sql/syntax/lexer.h"
#include "sql/syntax/tree.h"

namespace plait::sql {

// One recursive-descent parser for all dialects. It takes more than any one engine does.
//
// After an error it sees only the end of the text, so every loop ends and every call returns, until a
// select item, a parenthesised query or a statement skips to its own end and carries on.
class Parser {
 public:
  Parser(std::string_view text, const Dialect& dialect);

  Tree script();
  Tree type_name();

 private:
  using enum NodeKind;

  enum Power : uint8_t {
    kLowest,
    kOrPower,
    kAndPower,
    kNotPower,
    kIsPower,
    kComparePower,
    kLikePower,
    kOtherPower,
    kXorPower,
    kBitAndPower,
    kShiftPower,
    kAddPower,
    kMultiplyPower,
    kRaisePower,
    kZonePower,
    kSignPower,
  };

  // A node whose children are still being added.
  struct Open {
    NodeId id;
    NodeId last = kNoNode;
  };

  // Counts one level of nesting.
  class Level {
   public:
    explicit Level(Parser& parser) : parser_(parser) {
      if (++parser.depth_ > kDeepestNesting) parser.fail_too_deep();
    }
    ~Level() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  // Tokens
  bool has(Feature feature) const { return dialect_.has(feature); }
  bool at(Word word) const { return at_->key == word.key; }
  bool at(Word one, Word two) const { return at(one) && at_[1].key == two.key; }
  bool at(TokenKind kind) const { return at_->kind == kind; }
  bool next_is(Word word) const { return at_[1].key == word.key; }
  static bool is_name(const Token& token) {
    return token.kind == TokenKind::kWord || token.kind == TokenKind::kQuotedName;
  }
  bool at_name() const { return is_name(*at_); }
  bool at_end() const { return at(TokenKind::kEnd); }
  bool touches_previous() const { return !at_end() && at_->begin == previous_end_; }
  const Token* after_group() const { return at_ + at_->to_closer + 1; }

  void advance() {
    if (at_end()) return;
    previous_end_ = at_->end;
    ++at_;
  }
  bool eat(Word word) {
    if (!at(word)) return false;
    advance();
    return true;
  }
  bool eat(Word one, Word two) { return at(one, two) && eat(one) && eat(two); }
  void expect(Word word) {
    if (!eat(word)) fail_expecting(word);
  }
  void skip_group();  // One token, or a bracket and all that it holds.

  // Errors
  bool failed() const { return failed_at_ != nullptr; }
  void fail(std::string_view expected);
  void fail_expecting(Word word);
  void fail_too_deep();
  void stop(std::string_view code, std::string message, const Token& token);
  void refuse(std::string_view construct);  // Valid elsewhere. Parsing goes on.
  void resume_at(const Token* token);
  void forgive();  // Takes back the last failure, and returns to where it happened.

  // Nodes
  Node& node(NodeId id) { return tree_.nodes[id]; }
  Open open(NodeKind kind, Key key = 0) {
    tree_.nodes.push_back({key, {at_->begin, at_->begin}, kNoNode, kNoNode, kind});
    return {static_cast<NodeId>(tree_.nodes.size() - 1)};
  }
  Open open_around(NodeKind kind, NodeId first, Key key = 0);
  Open reopen(NodeId id) { return {id, tree_.last(id)}; }
  void add(Open& parent, NodeId child) {
    if (child == kNoNode) return;
    (parent.last == kNoNode ? node(parent.id).first : node(parent.last).next) = child;
    parent.last = child;
  }
  void mark(const Open& target, NodeFlag flag) { node(target.id).flags |= flag; }
  NodeId close(const Open& target) {
    Span& span = node(target.id).span;
    if (previous_end_ > span.begin) span.end = previous_end_;
    return target.id;
  }
  NodeId leaf(NodeKind kind);
  NodeId wrap(NodeKind kind, NodeId child, Key key = 0) { return close(open_around(kind, child, key)); }
  NodeId opaque_group();

  // Names: parser.cc
  NodeId name();
  NodeId path(NodeKind kind = kPath);
  NodeId name_list(NodeKind kind = kNames);
  NodeId bare_names();
  bool ends_expression(const Token* token) const;
  bool at_list_end() const;
  bool more_items();
  NodeId alias();

  // parse_type.cc
  NodeId type();
  NodeId base_type();
  void type_fields(Open& parent, bool named);
  void close_angle();
  Key type_words(Key key);

  // parse_expression.cc
  NodeId expression(Power floor = kLowest);
  NodeId prefixed();
  Power infix_power() const;
  NodeId infix(NodeId left, Power power);
  NodeId logical(NodeId left, Power power);
  NodeId is_test(NodeId left);
  NodeId predicate(NodeId left);
  NodeId in_list(Open& test);
  NodeId comparand(Power floor);
  NodeId postfixed(NodeId operand);
  NodeId member(NodeId operand);
  NodeId subscript(NodeId operand);
  void expressions(Open& parent);
  bool spread(Open& parent);

  // parse_primary.cc
  NodeId primary();
  NodeId string_literal();
  NodeId word_expression();
  NodeId column_or_call();
  NodeId typed_literal();
  bool at_typed_literal() const;
  NodeId parenthesized();
  NodeId case_expression();
  NodeId cast();
  NodeId interval();
  NodeId array(Open result);
  NodeId braces(bool is_map);
  NodeId struct_constructor();
  NodeId star(NodeId qualifier);
  NodeId star_items(NodeKind kind);

  // parse_call.cc
  NodeId call(NodeId function, NodeId receiver = kNoNode);
  void arguments(Open& call);
  bool keyword_arguments(Open& call);
  void argument_modifiers(Open& call);
  void call_suffixes(Open& call);
  NodeId argument(bool is_first, Key function);
  bool at_lambda(bool is_first, Key function) const;
  NodeId lambda();
  NodeId with_expression(const Token* keyword);
  NodeId window();
  NodeId frame();

  // parse_query.cc
  bool starts_query(const Token* token) const;
  bool at_subquery() const { return at("(") && starts_query(at_ + 1); }
  NodeId query(NodeId with = kNoNode);
  NodeId subquery();
  NodeId with_clause();
  NodeId cte();
  NodeId set_operation(bool intersections);
  Key set_operator() const;
  uint16_t set_modifiers(NodeId& names);
  NodeId query_term();
  NodeId values();
  NodeId values_query();

  bool skip_inline_functions();
  NodeId select();
  void select_head(Open& select);
  void select_clauses(Open& select);
  NodeId select_items();
  NodeId item();
  NodeId condition(NodeKind kind);
  NodeId group_by();
  NodeId grouping_element();
  NodeId sort_keys(NodeKind kind = kOrderBy);
  void query_tail(Open& query);
  void limit(Open& query);

  // parse_pipe.cc
  struct Pipe;
  NodeId pipes(NodeId input, bool is_bare_from);
  bool pipe_operator(Pipe& pipe);
  void pipe_star(Pipe& pipe, Key operation);
  bool pipe_aggregate(Pipe& pipe);
  void pipe_set_operation(Pipe& pipe);
  NodeId pipe_query(Pipe& pipe);
  void nest_pipe(Pipe& pipe);

  // parse_from.cc
  NodeId from_clause();
  NodeId joined_tables(bool commas);
  bool at_join() const;
  NodeId join();
  NodeId lateral_view();
  NodeId table();
  NodeId table_primary();
  NodeId table_path();
  NodeId identified_table();
  NodeId file_name();
  NodeId table_alias();
  bool table_option(Open& table);
  NodeId sample();
  NodeId pivot(NodeId input);
  NodeId unpivot(NodeId input);
  NodeId pivot_values();
  NodeId pivot_statement();

  // parse_match.cc
  NodeId match_recognize(NodeId input);

  // parse_statement.cc
  NodeId statement();
  NodeId modification(NodeId with);
  NodeId command(NodeKind kind);
  void skip_statement();
  NodeId truncate();
  NodeId set_variables();
  NodeId create();
  NodeId column_definitions(Open& create);
  NodeId drop_or_alter(NodeKind kind);
  NodeId insert(Open statement);
  NodeId update(Open statement);
  NodeId remove(Open statement);
  NodeId merge(Open statement);
  NodeId merge_action();
  NodeId target_table();
  NodeId target_and(NodeId target, bool has_others);
  void assignments(Open& parent);
  NodeId finish_modification(Open& statement);

  const Dialect& dialect_;
  Tree tree_;
  std::vector<std::pair<Key, Span>> variables_;  // Each with the text of its value.
  std::vector<Token> tokens_;
  const Token* at_;
  const Token* failed_at_ = nullptr;
  uint32_t previous_end_ = 0;
  size_t depth_ = 0;
  bool colon_ends_expression_ = false;  // In a slice or a map's key.
};

}  // namespace plait::sql

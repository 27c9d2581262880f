#include "sql/emit/emitter.h"

// TRUNCATE, and Snowflake's session variables.
namespace plait::sql {
namespace {

// Each assignment has a variable of its own, so that SET (a, b) = (1, $a) reads the older `a`.
std::string variable_of(NodeId assignment) { return cat("_variable_", assignment); }

bool is_literal(const Node& node) {
  return node.is(NodeKind::kNumber) || node.is(NodeKind::kString) || node.is(NodeKind::kBoolean);
}

}  // namespace

std::string Emitter::command(NodeId node) {
  const NodeId first = tree_.first(node);
  if (tree_[first].is(kPath)) return cat("DELETE FROM ", stored_name(first, nullptr), kLine, "WHERE TRUE");
  if (!tree_[first].is(kAssignment) || step_.next != nullptr) return refuse_text(node).text;
  Strings statements;
  for (const NodeId assignment : tree_.children(node)) {
    const NodeId value = tree_.second(assignment);
    Block block;
    block_ = &block;
    statements.push_back(
        cat("SET VARIABLE ", variable_of(assignment), " = ", settle(expression(value), value).text));
    block_ = nullptr;
  }
  return join(statements, cat(';', kLine));
}

Sql Emitter::variable(NodeId node) {
  const NodeId assignment = facts(node).source;
  if (assignment == kNoNode) return refuse_text(node);
  if (is_literal(tree_[tree_.second(assignment)])) return expression(tree_.second(assignment));
  if (!facts(node).type.known()) return refuse_unknown(node, tree_.text(node));
  return settle({cat("getvariable('", variable_of(assignment), "')"), facts(node).type}, node);
}

}  // namespace plait::sql

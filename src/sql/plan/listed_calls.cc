#include <algorithm>

#include "sql/plan/binder.h"

// What GoogleSQL's reference demands of a call, beyond the types of its arguments.
namespace plait::sql {
namespace {

bool is_among(Key key, std::initializer_list<Word> words) {
  return std::ranges::find(words, key, &Word::key) != words.end();
}

bool can_move_by(TypeKind kind, Key unit) {
  const bool is_of_clock = is_among(unit, {"hour", "minute", "second", "millisecond", "microsecond"});
  if (kind == TypeKind::kTimestampTz) return is_of_clock || unit == "day"_w;
  return kind == TypeKind::kDate ? !is_of_clock : kind != TypeKind::kTime || is_of_clock;
}

}  // namespace

void Binder::check_listed_call(NodeId node, Type result, const Scope& scope) {
  const Key name = tree_[node].key;
  const std::string_view spelled = tree_.text(tree_.first(node));
  const NodeId first = tree_.second(node);
  for (const NodeId argument : tree_.starting_at(first)) {
    const Node& next = tree_[tree_[argument].next];
    if (tree_[argument].is(kNamedArgument) && next.is_expression() && !next.is(kNamedArgument))
      error("argument-count", tree_[argument].next, "An argument after a named one must be named too.");
  }
  const NodeId step = tree_[first].next;
  if (tree_[step].is(kInterval) && tree_.count(step) == 2 &&
      !can_move_by(result.kind, tree_[tree_.last(step)].key) &&
      is_among(name, {"date_add", "date_sub", "datetime_add", "datetime_sub", "timestamp_add",
                      "timestamp_sub", "time_add", "time_sub"})) {
    error("argument-type", step,
          cat(spelled, "() cannot move a ", spell(result), " by ", to_upper(tree_.text(tree_.last(step))),
              "."));
  }
  if (!is_among(name,
                {"lag", "lead", "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile"}))
    return;
  NodeId over = tree_.child(node, kOver);
  const Key window = tree_[tree_.child(over, kName)].key;
  for (const NodeId defined : tree_.children(tree_.child(scope.select, kWindows))) {
    if (tree_[defined].is(kName) && tree_[defined].key == window) over = tree_[defined].next;
  }
  if (const NodeId frame = tree_.child(over, kFrame))
    error("misplaced-window", frame, cat(spelled, "() cannot have a window frame."));
}

// The name of a PIVOT's column, from a value other than a string. Empty where there is no rule.
std::string Binder::pivot_label(NodeId value) const {
  const Node& node = tree_[value];
  const std::string_view text = tree_.text(value);
  if (node.is(kNull) || node.is(kBoolean)) return to_upper(text);
  if (node.is(kNumber) && text.find_first_not_of("0123456789") == std::string_view::npos)
    return cat('_', text);
  if (node.is(kOperator) && node.key == "-"_w && tree_.count(value) == 1 && tree_[node.first].is(kNumber)) {
    const std::string label = pivot_label(node.first);
    return label.empty() ? "" : "minus" + label;
  }
  const std::string_view date =
      node.is(kCast) && tree_[node.first].is(kString) ? string_contents(tree_.text(node.first)) : "";
  return plan_.facts[value].type.is(TypeKind::kDate) && date.size() == 10
             ? cat('_', replace_all(date, "-", "_"))
             : "";
}

}  // namespace plait::sql

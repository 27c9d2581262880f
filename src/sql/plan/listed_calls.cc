#include <algorithm>

#include "sql/plan/binder.h"

// What GoogleSQL's reference demands of a call, beyond the types of its arguments.
namespace plait::sql {
namespace {

bool is_among(Key key, std::initializer_list<Word> words) {
  return std::ranges::find(words, key, &Word::key) != words.end();
}

bool is_of_clock(Key unit) {
  return is_among(unit, {"hour", "minute", "second", "millisecond", "microsecond"});
}

bool has_part(TypeKind kind, Key unit) {
  return kind == TypeKind::kDate ? !is_of_clock(unit) : kind != TypeKind::kTime || is_of_clock(unit);
}

bool can_move_by(TypeKind kind, Key unit) {
  return kind == TypeKind::kTimestampTz ? is_of_clock(unit) || unit == "day"_w : has_part(kind, unit);
}

// What is wrong with the date part of a call on a value of this kind. Empty, if nothing is.
std::string date_part_mistake(std::string_view written, std::string_view function, Type of,
                              std::string_view type) {
  if (written.starts_with('\'') || written.starts_with('"'))
    return cat("The date part of ", function, "() is a bare word such as MONTH, and not a string.");
  const Key unit = key_of(trim(written.substr(0, written.find('('))));
  const bool extracts = equals_ignoring_case(function, "extract");
  if (!is_of_clock(unit) &&
      !is_among(unit, {"year", "isoyear", "quarter", "month", "week", "isoweek", "day", "nanosecond"}) &&
      !(extracts && is_among(unit, {"dayofweek", "dayofyear", "date", "time", "datetime"})))
    return cat(function, "() needs a date part such as DAY or MONTH here, and ", written, " is none.");
  const bool fits =
      to_lower(function).ends_with("_diff") ? can_move_by(of.kind, unit) : has_part(of.kind, unit);
  return fits ? "" : cat(function, "() of a ", type, " cannot take ", to_upper(written), ".");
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
  const Overload& overload = *facts(node).overload;
  // HLL_COUNT.EXTRACT is another function.
  const bool extracts = equals_ignoring_case(spelled, "extract");
  size_t index = 0;
  for (NodeId part = first; tree_[part].is_expression() && index < overload.parameters.size() &&
                            !is_among(name, {"normalize", "normalize_and_casefold"});
       part = tree_[part].next, ++index) {
    if (!overload.parameters[index].is(TypeKind::kDatePart) && (!extracts || index > 0)) continue;
    const Type given = facts(extracts ? tree_[first].next : first).type;
    const Type of = extracts || !given.is_datetime() ? given : overload.parameters[0];
    const std::string mistake =
        date_part_mistake(tree_.text(part), tree_.text(tree_.last(tree_.first(node))), of, spell(of));
    if (!mistake.empty()) error("argument-type", part, mistake);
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

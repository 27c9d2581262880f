#include "sql/plan/restrictions.h"

#include <algorithm>

namespace plait::sql {
namespace {

using enum NodeKind;

// The spellings of all dialects, without a final s.
constexpr std::string_view kDateParts =
    " millennium millennia mil century centurie c cent decade dec year y yy yyy yyyy yr isoyear yearofweek"
    " yearofweekiso quarter q qtr month mm mon week w wk weekofyear woy wy isoweek weekiso week_iso"
    " weekofyeariso weekofyear_iso day d dd dayofmonth dayofweek weekday dow dw dayofweekiso dayofweek_iso"
    " weekday_iso dow_iso dw_iso isodow dayofyear yearday doy dy hour h hh hr minute m mi min second sec"
    " millisecond millisec millisecon msec msecond microsecond microsec u usec usecond nanosecond n nsec"
    " nanosec nsecond epoch epoch_second epoch_millisecond epoch_microsecond epoch_nanosecond timezone"
    " timezone_hour tzh timezone_minute tzm date time datetime  ";

bool is_date_part(std::string_view word) {
  if (word.ends_with('s') || word.ends_with('S')) word.remove_suffix(1);
  return contains(kDateParts, cat(' ', to_lower(word), ' '));
}

class Restrictions {
 public:
  Restrictions(Plan& plan, const Dialect& dialect)
      : plan_(plan), tree_(plan.tree), dialect_(dialect), catalog_(dialect.catalog()) {}

  void check(NodeId node) {
    const Node& syntax = tree_[node];
    switch (syntax.kind) {
      case kDistinctOn:
        return lacks("distinct_on"_w, node, "DISTINCT ON. Keep the rows whose row_number() is 1");
      case kFilter:
        return lacks("filter"_w, node, "FILTER. Put a CASE in the aggregate");
      case kStar:
        return star(node);
      case kLike:
        if (syntax.key == "ilike"_w) lacks("ilike"_w, node, "ILIKE. Use LIKE on lower() of both sides");
        return;
      case kOperator:
        if (syntax.key == "%"_w) lacks("percent"_w, node, "operator %. Use MOD()");
        return;
      case kCast:
        return cast(node);
      case kCall:
        ranking(node);
        return date_parts(node);
      case kJoined:
        return join(node);
      case kSelect:
        if (const NodeId top = tree_.child(node, kLimit)) lacks("top"_w, top, "TOP. Use LIMIT");
        return;
      case kItem:
        return lone_value(syntax.first);
      case kQuery:
        return distinct_order(node);
      case kCreate:
        return column_names(node);
      default:
        return;
    }
  }

 private:
  void error(std::string_view code, NodeId node, std::string message) {
    if (plan_.problems.size() < kMostProblems)
      plan_.problems.push_back({Severity::kError, code, std::move(message), tree_[node].span});
  }

  void lacks(Key construct, NodeId node, std::string_view what) {
    if (catalog_.rejects(construct))
      error("not-in-dialect", node, cat("The ", dialect_.name, " dialect has no ", what, "."));
  }

  std::string first_word(NodeId node) const {
    const std::string_view text = tree_.text(node);
    return to_lower(text.substr(0, text.find_first_of(" \t\r\n(")));
  }

  void star(NodeId node) {
    for (const NodeId part : tree_.children(node)) {
      const std::string word = tree_[part].is_expression() ? "" : first_word(part);
      const std::string_view twin = word == "except" ? "exclude" : word == "exclude" ? "except" : "";
      const bool has_twin = !twin.empty() && !catalog_.rejects(key_of(cat("star_", twin)));
      lacks(key_of("star_" + word), part,
            cat("* ", to_upper(word), has_twin ? ". Write * " + to_upper(twin) : ". List the columns"));
    }
  }

  void cast(NodeId node) {
    if (tree_[node].has(kTry)) lacks(key_of(first_word(node)), node, to_upper(first_word(node)));
    const NodeId type = tree_.second(node);
    if (plan_.facts[node].type.known() && !plan_.facts[node].type.is(TypeKind::kNamed)) return;
    lacks(key_of("::" + first_word(type)), type, "type " + to_upper(first_word(type)));
  }

  void ranking(NodeId node) {
    const NodeId over = tree_.child(node, kOver);
    if (over == kNoNode || tree_.child(over, kOrderBy) != kNoNode || tree_.child(over, kName) != kNoNode)
      return;
    const std::string name = first_word(node);
    if (catalog_.rejects(key_of("unordered_" + name)))
      error("window-needed", over, cat(name, "() needs an ORDER BY in its window."));
  }

  void date_parts(NodeId node) {
    const Overload* overload = plan_.facts[node].overload;
    const std::string name = first_word(node);
    // With listed signatures, the binder has a stricter check.
    if (dialect_.has(Feature::kListedSignatures)) return;
    if (overload == nullptr || (!contains(name, "date") && !contains(name, "time"))) return;
    size_t index = 0;
    for (const NodeId argument : tree_.starting_at(tree_.second(node))) {
      if (index == overload->parameters.size()) return;
      if (!overload->parameters[index++].is(TypeKind::kDatePart)) continue;
      std::string_view word = tree_.text(argument);
      if (word.starts_with('\'') || word.starts_with('"')) word = word.substr(1, word.size() - 2);
      const bool is_word = tree_[argument].is(kColumn) && plan_.facts[argument].role == Role::kUnbound;
      if ((is_word || tree_[argument].is(kString)) && !is_date_part(word))
        error("argument-type", argument,
              cat(name, "() takes a date part here, such as DAY, and not '", word, "'."));
    }
  }

  void join(NodeId node) {
    const Key kind = tree_[node].key;
    const NodeId table = tree_.first(node);
    const bool is_plain = kind == "inner"_w || kind == "left"_w || kind == "right"_w || kind == "full"_w;
    if (!is_plain || tree_[node].has(kNatural) || tree_[node].has(kPartial) || tree_[table].next != kNoNode)
      return;
    // Where a table may be an array in another, a join to that needs no condition.
    const NodeId path = tree_.first(table);
    const bool is_stored =
        tree_[table].is(kTable) && (tree_.count(path) == 1 || tree_[tree_.first(path)].has(kQuoted));
    if (is_stored || !dialect_.has(Feature::kPathsAsTables))
      lacks("bare_join"_w, node, "JOIN without ON or USING. Write CROSS JOIN to pair all rows");
  }

  // The SELECT that gives a query's columns their names.
  NodeId first_select(NodeId query) const {
    while (tree_[query].is(kQuery) || tree_[query].is(kSetOperation))
      query = tree_[tree_.first(query)].is(kWith) ? tree_.second(query) : tree_.first(query);
    const bool is_plain =
        tree_[query].is(kSelect) && !tree_[query].has(kAsStruct) && !tree_[query].has(kAsValue);
    return is_plain ? query : kNoNode;
  }

  void lone_value(NodeId node) {
    if (!tree_[node].is(kSubquery) || !catalog_.rejects("wide_values"_w)) return;
    const size_t count = tree_.count(tree_.child(first_select(tree_.first(node)), kItems));
    if (count > 1)
      error("column-count", node, cat("A subquery that is a value must have one column, not ", count, "."));
  }

  void distinct_order(NodeId query) {
    const NodeId order = tree_.child(query, kOrderBy);
    const NodeId select = tree_.child(query, kSelect);
    if (order == kNoNode || !tree_[select].has(kDistinct) || !catalog_.rejects("order_beyond_distinct"_w))
      return;
    for (const NodeId key : tree_.children(order)) {
      const NodeId column = tree_.first(key);
      if (!tree_[column].is(kColumn) || plan_.facts[column].role != Role::kColumn) continue;
      bool may_be_listed = false;
      for (const NodeId item : tree_.children(tree_.child(select, kItems))) {
        const NodeId value = tree_.first(item);
        const bool has_name = tree_[tree_.last(tree_.second(item) != kNoNode ? item : value)].key ==
                              tree_[tree_.last(column)].key;
        may_be_listed = may_be_listed || has_name || tree_[value].is(kStar) ||
                        plan_.facts[column].member != kNoNode ||
                        plan_.facts[value].fingerprint == plan_.facts[column].fingerprint ||
                        contains(to_lower(tree_.text(value)), to_lower(tree_.text(tree_.last(column))));
      }
      if (!may_be_listed)
        error("ungrouped-column", column, "With DISTINCT, ORDER BY can use only what is in the select list.");
    }
  }

  void column_names(NodeId node) {
    if (tree_[node].key == "function"_w || tree_.child(node, kNames) != kNoNode ||
        !catalog_.rejects("unnamed_columns"_w))
      return;
    for (const NodeId item : tree_.children(tree_.child(first_select(tree_.child(node, kQuery)), kItems))) {
      const Node& value = tree_[tree_.first(item)];
      const bool is_computed = value.is(kNumber) || value.is(kString) || value.is(kOperator) ||
                               value.is(kCase) || value.is(kCall) || value.is(kComparison);
      if (is_computed && value.next == kNoNode)
        error("unnamed-column", item, "This column needs a name. Give it one with AS.");
    }
  }

  Plan& plan_;
  const Tree& tree_;
  const Dialect& dialect_;
  const Catalog& catalog_;
};

}  // namespace

void check_restrictions(Plan& plan, const Dialect& dialect) {
  // A broken tree lacks parts that the text may have.
  if (!plan.tree.problems.empty()) return;
  Restrictions restrictions(plan, dialect);
  for (NodeId node = 1; node < plan.tree.nodes.size(); ++node) restrictions.check(node);
}

}  // namespace plait::sql

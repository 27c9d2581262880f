#include <utility>

#include "sql/emit/emitter.h"

// CONNECT BY, as a recursive query. Each of its rows has `_path`, the rows from the root down to it.
namespace plait::sql {

std::string Emitter::hierarchy(NodeId select, std::string table) {
  NodeId start = kNoNode;
  NodeId link = kNoNode;
  for (const NodeId clause : tree_.children(select)) {
    if (tree_[clause].is(kConnectBy)) (tree_[clause].key == "start"_w ? start : link) = clause;
  }
  if (block_->tables.size() != 1 || link == kNoNode || tree_[link].has(kPartial) || step_.next != nullptr)
    return refuse(link != kNoNode ? link : start, "This CONNECT BY").text;
  if (block_->is_open) return needs_schema(link, "CONNECT BY").text;
  block_->qualifies = block_->has_added_columns = true;
  const std::string alias = tables_[block_->tables[0]].alias;
  Strings fields;
  for (const Sql& column : tables_[block_->tables[0]].columns)
    fields.push_back(cat(column.value, " := ", alias, '.', column.value));
  const std::string row = cat("struct_pack(", join(fields, ", "), ')');
  block_->path = cat('[', row, ']');
  const std::string first = start != kNoNode ? condition(tree_.first(start), Clause::kWhere).text : "TRUE";
  const std::string roots = cat("SELECT *, ", block_->path, " AS _path FROM ", table, " WHERE ", first);
  block_->path = cat("list_append(_prior._path, ", row, ')');
  const std::string children =
      cat("SELECT ", alias, ".*, CASE WHEN list_contains(_prior._path, ", row,
          ") THEN error('CONNECT BY has met a cycle') ELSE ", block_->path, " END", kLine, "FROM ", table,
          " JOIN _walk AS _prior ON ", condition(tree_.first(link), Clause::kWhere).text);
  block_->path = cat(alias, "._path");
  const std::string walk = indented_in_parentheses(cat(roots, kLine, "UNION ALL", kLine, children));
  return cat(indented_in_parentheses(cat("WITH RECURSIVE _walk AS ", walk, kLine, "SELECT * FROM _walk")),
             " AS ", alias);
}

// LEVEL, PRIOR x, CONNECT_BY_ROOT x and SYS_CONNECT_BY_PATH(x, separator).
std::optional<Sql> Emitter::hierarchy_value(NodeId node) {
  const Node& syntax = tree_[node];
  const std::string path = block_->path;
  const auto in_row = [&](std::string row, NodeId value) {
    std::string& alias = tables_[block_->tables[0]].alias;
    std::swap(alias, row);
    Sql result = expression(value);
    std::swap(alias, row);
    return result;
  };
  if (syntax.is(kColumn) && tree_[syntax.first].key == "level"_w && facts(node).overload != nullptr) {
    Sql level = typed(cat("len(", path, ')'), {TypeKind::kDecimal, 18});
    level.holds = kHoldsColumn;
    return level;
  }
  if (syntax.is(kOperator) && syntax.key == "prior"_w)
    return in_row(path.starts_with("list_append(") ? "_prior" : cat(path, "[-2]"), syntax.first);
  if (syntax.is(kOperator) && syntax.key == "connect_by_root"_w)
    return in_row(cat(path, "[1]"), syntax.first);
  if (!syntax.is(kCall) || syntax.key != "sys_connect_by_path"_w || tree_.count(node) != 3)
    return std::nullopt;
  Sql step =
      by_rule(node, "||", {expression(tree_.last(node)), in_row("_step", tree_.second(node))}, "A path");
  if (step.is_refused()) return step;
  Sql whole =
      typed(cat("array_to_string(list_transform(", path, ", lambda _step: ", step.text, "), '')"), step.type);
  whole.holds = kHoldsColumn;
  return whole;
}

}  // namespace plait::sql

#include <algorithm>

#include "sql/emit/emitter.h"

// UNION, INTERSECT and EXCEPT.
namespace plait::sql {

std::string Emitter::set_operator(NodeId node) {
  const Node& syntax = tree_[node];
  const bool is_union = syntax.key == "union"_w;
  const std::string word = is_union ? "UNION" : syntax.key == "except"_w ? "EXCEPT" : "INTERSECT";
  if ((syntax.has(kPartial) && !syntax.has(kByName)) ||
      (syntax.has(kAll) && !is_union && !target_has("intersect_all"_w)))
    refuse(node, cat("This form of ", word));
  return cat(word, syntax.has(kAll) ? " ALL" : target_has("union_distinct"_w) ? " DISTINCT" : "");
}

void Emitter::align_by_name(Query& branch, const Relation& result, NodeId node) {
  if (result.open()) return void(needs_schema(node, "UNION BY NAME"));
  if (branch.items_decide_rows || !branch.whole.empty() || !branch.tail.empty() ||
      !source_has("fields_by_place"_w))
    wrap(branch);
  std::vector<Item> items;
  for (const Field& field : result.fields) {
    const auto found =
        std::ranges::find_if(branch.items, [&](const Item& item) { return key_of(item.name) == field.key; });
    items.push_back(
        {found != branch.items.end() ? found->value : default_argument("NULL"), std::string(field.name)});
  }
  branch.items = std::move(items);
}

Query Emitter::set_operation(NodeId node, Naming naming) {
  const Relation& relation = relation_of(node);
  const NodeId cte = naming.recursive_cte;
  if (cte != kNoNode && !tree_[node].has(kAll) && source_has("recursion_needs_all"_w))
    refuse(node, "A recursive CTE without UNION ALL", "its own engine rejects it");
  std::vector<Query> branches;
  std::vector<std::string> comments;
  uint32_t end = tree_[node].span.begin;
  // A recursive CTE's columns have their final types from the first branch on.
  const auto fix_types = [&](Sql value, size_t index) {
    const Type type = index < relation.fields.size() ? relation.fields[index].type : Type();
    value = convert(std::move(value), type, node);
    if (type.known()) value.type = type;
    return keyed(as_stored(std::move(value), node), ":recursive_column", node);
  };
  for (const NodeId part : tree_.children(node)) {
    if (tree_[part].is(kNames)) break;
    comments.push_back(comments_.take_between(end, tree_[part].span.begin));
    end = tree_[part].span.end;
    const bool is_first = branches.empty();
    Query& branch = branches.emplace_back(
        query(part, is_first ? naming : Naming{.is_result = true, .is_value = naming.is_value}));
    if (tree_[node].has(kByName)) {
      align_by_name(branch, relation, node);
      label_items(branch, relation, naming);
    }
    if (cte != kNoNode) change_items(branch, fix_types);
    if (cte != kNoNode && is_first)
      ctes_[cte] = {written_identifier(tree_, tree_.first(cte), step_), branch.items};
  }

  const size_t width = branches[0].items.size();
  const bool are_known = std::ranges::all_of(
      branches, [&](const Query& each) { return !each.is_open() && each.items.size() == width; });
  std::vector<Fragments> columns(width);
  for (size_t i = 0; i < width && are_known && cte == kNoNode; ++i) {
    for (const Query& branch : branches) columns[i].push_back(branch.items[i].value);
    unify(columns[i],
          i < relation.fields.size() && !(naming.is_value && columns[i][0].type.is(TypeKind::kStruct))
              ? relation.fields[i].type
              : Type(),
          node);
    if (!tree_[node].has(kAll)) require_groupable(columns[i][0], node);
  }
  Query result;
  const std::string word = set_operator(node);
  NodeId part = tree_.first(node);
  for (size_t i = 0; i < branches.size(); ++i, part = tree_[part].next) {
    Query& branch = branches[i];
    if (are_known && cte == kNoNode) {
      change_items(branch, [&](Sql value, size_t index) {
        const Sql& model = columns[index][i];
        if (!std::ranges::all_of(columns[index], [](const Sql& each) { return each.type.known(); }))
          return Sql{.text = value.text,
                     .binding = value.binding,
                     .holds = value.holds,
                     .value = value.constant == Constant::kNone ? value.value : ""};
        value = convert(std::move(value), model.type, node);
        value.type = model.type;
        return settle(model.type.is(TypeKind::kDecimal) && model.constant != Constant::kNull
                          ? cast_to_held(std::move(value), model.held, node)
                          : std::move(value),
                      node);
      });
    }
    const bool is_bare = branch.with.empty() && branch.tail.empty() &&
                         (branch.whole.empty() || branch.whole.starts_with("VALUES"));
    append(result.whole, i == 0 ? "" : cat(kLine, word, kLine), comments[i],
           is_bare ? print(branch) : indented_in_parentheses(print(branch)));
  }
  result.open_stars = branches[0].open_stars;
  for (const Item& item : branches[0].items) {
    result.items.push_back({{.text = item.label,
                             .type = are_known ? item.value.type : Type(),
                             .held = are_known ? item.value.held : Type(),
                             .holds = kHoldsColumn,
                             .value = item.label},
                            item.name,
                            item.label});
    for (const Query& branch : branches) {
      const size_t index = result.items.size() - 1;
      if (index < branch.items.size())
        result.items.back().value.holds |= branch.items[index].value.holds & kHoldsRefusal;
    }
  }
  return result;
}

}  // namespace plait::sql

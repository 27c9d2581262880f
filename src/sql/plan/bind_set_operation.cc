#include <algorithm>

#include "sql/plan/binder.h"

// UNION, INTERSECT and EXCEPT.
namespace plait::sql {
namespace {

Operand operand_of(const Field& field) {
  return {field.type, field.literal == Literal::kInteger ? Literal::kNone : field.literal};
}

std::string_view operator_name(Key key) {
  return key == "union"_w ? "UNION" : key == "except"_w ? "EXCEPT" : "INTERSECT";
}

// Brings branches that are matched by name to the same columns, in the same order. A missing one is NULL.
// Returns a name that a branch lacks but must have.
std::string_view align(std::vector<Relation>& branches, const Node& operation, std::vector<Field> columns) {
  const auto find = [](const std::vector<Field>& fields, const Field& wanted) {
    return std::ranges::find(fields, wanted.key, &Field::key);
  };
  const auto is_lacking = [&](const Field& column) {
    return std::ranges::any_of(
        branches, [&](const Relation& each) { return find(each.fields, column) == each.fields.end(); });
  };
  if (columns.empty()) {
    for (const Relation& branch :
         std::span(branches).first(operation.has(kFirstColumns) ? 1 : branches.size())) {
      std::ranges::copy_if(branch.fields, std::back_inserter(columns),
                           [&](const Field& field) { return find(columns, field) == columns.end(); });
    }
    if (operation.has(kCommonColumns)) std::erase_if(columns, is_lacking);
  }
  const auto lacking = std::ranges::find_if(columns, is_lacking);
  for (Relation& branch : branches) {
    std::vector<Field> fields = columns;
    for (Field& field : fields) {
      const auto own = find(branch.fields, field);
      field = own != branch.fields.end() ? *own : Field{field.name, field.key, TypeKind::kNull, branch.rows};
    }
    branch.fields = std::move(fields);
  }
  const bool needs_all = operation.has(kCommonColumns) || operation.has(kSameColumns);
  return needs_all && lacking != columns.end() ? lacking->name : "";
}

}  // namespace

// The result, as its branches are added.
struct Binder::Combination {
  const Node& operation;
  Relation relation;
  std::vector<std::vector<Edge>> edges;  // By field.
  std::vector<Edge> filters;
};

// `recursion` is the CTE that the later branches may read, if any.
Relation Binder::set_operation(NodeId node, Scope* outer, size_t recursion) {
  std::vector<Relation> aligned = {query(tree_.first(node), outer, recursion)};
  const bool has_mode = tree_[node].has(kByName) && tree_[node].has(kPartial);
  if (has_mode) {
    for (const NodeId branch : tree_.starting_at(tree_.second(node))) {
      if (!tree_[branch].is(kNames)) aligned.push_back(query(branch, outer));
    }
    std::vector<Field> listed;
    for (const NodeId name : tree_.children(tree_.child(node, kNames)))
      listed.push_back({name_of(name), tree_[name].key});
    if (std::ranges::any_of(aligned, &Relation::open)) {
      for (Relation& branch : aligned) branch = {{}, {{kNoTable, whole_row(branch)}}, branch.rows};
    } else if (const std::string_view name = align(aligned, tree_[node], listed); !name.empty()) {
      error("unknown-column", node, cat("Not every branch has a column '", name, "'."));
    }
  }
  Combination all{tree_[node], std::move(aligned[0])};
  const bool is_union = all.operation.key == "union"_w;
  const auto add_rows = [&](const Relation& branch) {
    all.filters.push_back({branch.rows, LineageKind::kFilter});
    if (!is_union || !all.operation.has(kAll))
      all.filters.push_back({whole_row(branch), LineageKind::kFilter});
  };
  add_rows(all.relation);
  // The result's columns exist from now on, so that a recursive branch can read them.
  std::vector<Field>& fields = all.relation.fields;
  for (Field& field : fields) {
    all.edges.push_back({{field.column}});
    field.column = new_column({});
  }
  all.relation.rows = new_column({});
  const bool may_recur = recursion != SIZE_MAX && is_union;
  for (Field& field : fields) {
    // An anchor's 1 has one digit, and the rows that follow it may have any number.
    if (may_recur && has(Feature::kIntegersAreDecimals) && field.type.is(TypeKind::kDecimal))
      field.type.size = kMostDigits;
  }
  if (may_recur) show_anchor(ctes_[recursion], all.relation, tree_.count(node) == 2);

  std::vector<Field> anchor;
  size_t place = 0;
  for (const NodeId branch : tree_.starting_at(tree_.second(node))) {
    if (tree_[branch].is(kNames)) break;
    if (may_recur && has(Feature::kAnchorDecidesTypes)) anchor = fields;
    const Relation other = has_mode ? std::move(aligned[++place]) : query(branch, outer);
    add_rows(other);
    combine_branch(all, other, branch);
  }
  const auto fill = [&](ColumnId column, std::span<const Edge> edges) {
    const ColumnId made = new_column(edges);
    plan_.columns[column] = plan_.columns[made];
  };
  for (size_t i = 0; i < fields.size(); ++i) {
    if (i < anchor.size()) fields[i].type = anchor[i].type;
    fill(fields[i].column, all.edges[i]);
  }
  fill(all.relation.rows, all.filters);
  return std::move(all.relation);
}

// Lets a CTE read itself, with the columns of its first branch. Further anchors may widen their types.
void Binder::show_anchor(Cte& cte, Relation anchor, bool is_only_anchor) {
  const NodeId names = tree_.child(cte.node, kNames);
  if (tree_.count(names) <= anchor.fields.size() || anchor.open()) apply_names(anchor, names);
  settle(anchor);
  if (!is_only_anchor || tree_[cte.node].has(kAll)) {
    for (Field& field : anchor.fields) field.type = {};
  }
  cte.relation = tree_[cte.node].has(kPartial) ? Relation{.openings = {Opening()}} : std::move(anchor);
  cte.is_visible = true;
}

void Binder::combine_branch(Combination& all, const Relation& other, NodeId branch) {
  std::vector<Field>& fields = all.relation.fields;
  const bool by_name = all.operation.has(kByName);
  if (all.relation.open() || other.open() || (all.operation.has(kPartial) && !by_name)) {
    // Any of its columns may be the one that meets ours.
    const ColumnId row = whole_row(other);
    for (size_t i = 0; i < fields.size(); ++i) {
      fields[i].type = {};
      all.edges[i].insert(all.edges[i].end(), {{row}, {kUnknownColumn}});
    }
    if (all.relation.open() || by_name) all.relation.openings.push_back({kNoTable, row});
  } else if (by_name) {
    for (const Field& field : other.fields) {
      const auto index =
          static_cast<size_t>(std::ranges::find(fields, field.key, &Field::key) - fields.begin());
      if (index == fields.size()) {
        fields.emplace_back(field).column = new_column({});
        all.edges.emplace_back();
      }
      combine_column(all, index, field);
    }
  } else if (other.fields.size() == fields.size()) {
    for (size_t i = 0; i < fields.size(); ++i) combine_column(all, i, other.fields[i]);
  } else {
    error("column-count", branch,
          cat("This query has ", plural(other.fields.size(), "column"), ", but the first of the ",
              operator_name(all.operation.key), " has ", fields.size(), "."));
    for (Field& field : fields) field.type = {};
    all.relation.openings.emplace_back();
  }
}

void Binder::combine_column(Combination& all, size_t index, const Field& other) {
  Field& field = all.relation.fields[index];
  const std::optional<Type> type = union_type(operand_of(field), operand_of(other), dialect_);
  if (!type) {
    error("type-mismatch", other.origin,
          cat("Column ", index + 1, " ('", field.name, "') is ", spell(other.type), " here, but ",
              spell(field.type), " in the queries before."));
  }
  // Where the first two branches need not settle a type, a run of literals stays untyped.
  const auto is_untyped = [](const Field& each) {
    return each.literal == Literal::kString || each.type.is(TypeKind::kNull);
  };
  const bool stays_untyped = !has(Feature::kPreferredTypes) && is_untyped(field) && is_untyped(other);
  const Literal shared = shared_literal({field.type, field.literal}, {other.type, other.literal});
  field.type = type.value_or(Type());
  field.literal = stays_untyped && field.type.is_string() ? Literal::kString : shared;
  all.edges[index].push_back(
      {other.column, all.operation.key == "except"_w ? LineageKind::kFilter : LineageKind::kCopy});
}

}  // namespace plait::sql

#include <algorithm>

#include "sql/plan/binder.h"

namespace plait::sql {

void Binder::script() {
  for (const NodeId node : tree_.children(tree_.root)) {
    is_top_level_ = true;
    statement(node);
  }
}

void Binder::statement(NodeId node) {
  switch (tree_[node].kind) {
    case kQuery:
      plan_.result_query = node;
      plan_.result = settled_query(node, nullptr);

      return;
    case kCreate:
      return create(node);
    case kDrop:
    case kAlter:
      for (const NodeId path : tree_.children(node)) {
        script_tables_[tree_[tree_.last(path)].key] = {name_parts(path), nullptr};
      }
      return;
    case kInsert:
    case kUpdate:
    case kDelete:
    case kMerge:
      modification(node, nullptr);
      return;
    case kCommand:
      return set_variables(node);
    case kError:
      if (tree_[tree_.first(node)].is(kQuery)) return broken_query(node);
      [[fallthrough]];
    default:
      // Whatever the statement did, nothing that is known may be held against those after it.
      tables_are_unsure_ = true;
      plan_.result = opaque_relation(node);
  }
}

// The CTEs that end before the mistake can still be checked.
void Binder::broken_query(NodeId node) {
  const NodeId with = tree_.child(tree_.first(node), kWith);
  const auto mistake = std::ranges::find_if(
      tree_.problems.rbegin(), tree_.problems.rend(),
      [&](const Problem& problem) { return problem.span.begin <= tree_[node].span.end; });
  if (with != kNoNode && mistake != tree_.problems.rend() && mistake->span.begin > tree_[with].span.end) {
    plan_.result_query = tree_.first(node);
    define_ctes(with, nullptr);
    ctes_.clear();
    cte_uses_.clear();
  }
  plan_.result = opaque_relation(node);
}

void Binder::check_distinct_names(const Relation& relation) {
  std::unordered_map<Key, std::string_view> seen;
  for (const Field& field : relation.fields) {
    const auto [earlier, is_new] = seen.try_emplace(field.key, field.name);
    if (is_new || field.name_is_guess || (has(Feature::kCaseSensitive) && earlier->second != field.name))
      continue;
    error("duplicate-name", field.origin, cat("The result already has a column '", field.name, "'."));
  }
}

void Binder::set_variables(NodeId node) {
  const NodeId first = tree_.child(node, kAssignment);
  for (const NodeId assignment : tree_.starting_at(first)) {
    Scope scope;
    expression(tree_.second(assignment), scope);
  }
  for (const NodeId assignment : tree_.starting_at(first))
    variables_[tree_[tree_.first(assignment)].key] = assignment;
}

void Binder::create(NodeId node) {
  const NodeId path = tree_.first(node);
  const Key key = tree_[tree_.last(path)].key;
  if (tree_[node].key == "function"_w) return define_function(node);
  const NodeId names = tree_.child(node, kNames);
  const NodeId body = tree_.child(node, kQuery);
  TableSchema& schema = plan_.schemas.emplace_back();
  schema.keyless = !tree_[node].has(kDistinct);
  if (const NodeId model = tree_.child(node, kTable)) {
    const Relation copied = stored_table(model).relation;
    for (const Field& field : copied.fields) schema.columns.push_back({std::string(field.name), field.type});
    schema.open = copied.open() || body != kNoNode;
    schema.keyless = false;
  } else if (body != kNoNode) {
    plan_.result_query = body;
    plan_.result = settled_query(body, nullptr);
    apply_names(plan_.result, names);
    check_distinct_names(plan_.result);
    auto column = plan_.result.fields.begin();
    for (NodeId name = tree_.first(names); name != kNoNode && column != plan_.result.fields.end();
         name = tree_[name].next, ++column) {
      if (tree_[tree_.first(name)].is(kType)) column->type = resolve_type(tree_, tree_.first(name), dialect_);
    }
    for (const Field& field : plan_.result.fields) {
      schema.columns.push_back({std::string(field.name), field.type, field.name_is_guess});
    }
    schema.open = plan_.result.open();
  } else {
    for (const NodeId name : tree_.children(names)) {
      const NodeId type = tree_.first(name);
      schema.columns.push_back(
          {std::string(name_of(name)), type != kNoNode ? resolve_type(tree_, type, dialect_) : Type()});
    }
    schema.open = names == kNoNode || tree_[node].has(kPartial);
  }
  // With IF NOT EXISTS, an older table may stay.
  script_tables_[key] = {name_parts(path), tree_[node].has(kTry) ? nullptr : &schema};
}

Relation Binder::modification(NodeId node, Scope* outer) {
  is_top_level_ = false;
  const size_t first_cte = ctes_.size();
  define_ctes(tree_.child(node, kWith), outer);
  const size_t first_use = cte_uses_.size();
  const size_t first_problem = plan_.problems.size();
  Scope scope{outer};
  if (tree_[node].is(kInsert)) {
    insert(node, scope);
  } else if (const NodeId from = tree_.first(tree_.child(node, kFrom))) {
    from_table(from, scope);
    scope.is_merge = tree_[node].is(kMerge);
  }
  for (const NodeId part : tree_.children(node)) {
    if (tree_[part].is(kAssignment)) assignment(part, scope);
    if (tree_[part].is(kWhere) || tree_[part].is(kOn)) condition(part, scope, Clause::kWhere);
    if (!tree_[part].is(kMergeAction)) continue;
    // A row that has no match has the columns of one side only.
    const std::vector<Field> both = scope.visible;
    std::erase_if(scope.visible, [&](const Field& field) {
      return tree_[part].has(kNegated) &&
             (field.origin == scope.sources[0].node) != tree_[part].has(kPartial);
    });
    for (const NodeId step : tree_.children(part)) {
      if (tree_[step].is(kAssignment)) assignment(step, scope);
      if (tree_[step].is(kWhere) || tree_[step].is(kRow)) bind_within(step, scope);
      if (!tree_[step].is(kNames)) continue;
      for (const NodeId name : tree_.children(step)) check_target_column(name, scope);
    }
    scope.visible = both;
  }
  if (!tree_[node].is(kMerge)) items(tree_.child(node, kItems), scope);
  forget_ctes(first_cte, first_use, first_problem);
  return std::move(scope.output);
}

void Binder::insert(NodeId node, Scope& scope) {
  const NodeId target = tree_.child(node, kTable);
  if (target == kNoNode) return;
  add_source(stored_table(target), scope);
  const NodeId names = tree_.child(node, kNames);
  for (const NodeId name : tree_.children(names)) check_target_column(name, scope);
  const NodeId body = tree_.child(node, kQuery);
  if (body == kNoNode) return;
  const Relation rows = query(body, scope.parent);
  const Relation& table = scope.sources[0].relation;
  if (rows.open() || tree_[node].has(kByName) || tree_[node].has(kPartial) ||
      (names == kNoNode && table.open()))
    return;
  const size_t wanted = names != kNoNode ? tree_.count(names) : table.fields.size();
  if (rows.fields.size() > wanted || (names != kNoNode && rows.fields.size() < wanted)) {
    error("column-count", body,
          cat("This gives ", plural(rows.fields.size(), "column"), ", but the INSERT takes ", wanted, "."));
  }
}

void Binder::assignment(NodeId node, Scope& scope) {
  const NodeId target = tree_.first(node);
  if (tree_[target].is(kNames) || tree_.count(target) == 1) {
    for (const NodeId name : tree_.children(target)) check_target_column(name, scope);
  }
  const NodeId value = tree_.second(node);
  if (tree_[target].is(kNames) && tree_[value].is(kSubquery)) {
    query(tree_.first(value), &scope);
  } else {
    expression(value, scope);
  }
}

void Binder::check_target_column(NodeId name, const Scope& scope) {
  if (scope.sources.empty()) return;
  const Source& target = scope.sources[0];
  if (target.relation.open() || find_field(target.relation.fields, name).field != nullptr) return;
  Strings names;
  for (const Field& field : target.relation.fields) names.emplace_back(field.name);
  const std::string_view wanted = name_of(name);
  error("unknown-column", name,
        cat("'", target.name, "' has no column '", wanted, "'.", did_you_mean(wanted, names)));
}

}  // namespace plait::sql

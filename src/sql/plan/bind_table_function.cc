#include <algorithm>
#include <utility>

#include "sql/plan/binder.h"

// Tables that are computed: functions, UNNEST, PIVOT and UNPIVOT.
namespace plait::sql {

// One value a row, whose fields are the columns where it is a struct.
void Binder::unnested_fields(Type type, ColumnId column, Source& source) {
  const NodeId alias = tree_.child(tree_.child(source.node, kAlias), kName);
  Field value = named_field(source.name, type, column, source.node);
  if (alias != kNoNode) rename(value, alias);
  source.relation.rows = column;
  const bool expands = has(Feature::kUnnestExpandsStructs) || (has(Feature::kRecordTypes) && !type.known());
  if (expands && type.is(TypeKind::kStruct)) {
    for (const TypeField& field : type.fields()) {
      source.relation.fields.push_back({field.name, key_of(field.name), field.type, column});
    }
  } else if (expands &&
             (!type.known() || (type.is(TypeKind::kNamed) && !type.name().starts_with("RANGE<")))) {
    source.relation.openings.push_back({kNoTable, column});
  } else {
    source.relation.fields.push_back(value);
  }
  source.value = value;
}

// The columns that a bound call gives, where `type` is its result.
void Binder::function_columns(NodeId function, Type type, ColumnId column, Source& source) {
  Relation& relation = source.relation;
  relation.rows = column;
  const auto add = [&](std::string_view name, Type of) {
    relation.fields.push_back(named_field(name, of, column));
  };
  const auto be_open = [&] { relation.openings.assign(1, {kNoTable, column}); };
  const Overload* overload = facts(function).overload;
  const Key rule = overload != nullptr ? overload->rule : 0;
  if (rule == "unnest"_w || rule == "explode"_w || rule == "posexplode"_w) {
    if (rule == "posexplode"_w) add("pos", TypeKind::kInt32);
    for (const NodeId argument : tree_.starting_at(tree_.second(function))) {
      const Type input = facts(argument).type;
      if (input.is(TypeKind::kMap)) {
        add("key", input.key());
        add("value", input.element());
      } else if ((tree_[argument].is(kNamedArgument) && rule == "unnest"_w) ||
                 (!input.is(TypeKind::kArray) && !has(Feature::kTablesAsValues))) {
        be_open();
      } else if (rule != "unnest"_w || has(Feature::kStructsUnnestToColumns)) {
        add(rule == "unnest"_w ? "unnest" : "col", input.element());
      } else {
        unnested_fields(input.element(), column, source);
      }
    }
  } else if (rule == "nothing"_w) {
    return;
  } else if (type.is(TypeKind::kStruct) && type.parts != nullptr) {
    for (const TypeField& field : type.fields()) add(field.name, field.type);
    if (relation.fields.size() == 1 && has(Feature::kTablesAsValues)) source.value = relation.fields[0];
  } else if (type.known() && !type.is(TypeKind::kStruct) && !type.is(TypeKind::kNamed)) {
    unnested_fields(type, column, source);
  } else {
    be_open();
    if (overload != nullptr) note_unknown(UnknownKind::kOpenSchema, function);
  }
}

Source Binder::table_function(NodeId node, Scope& scope) {
  const NodeId function = tree_.first(node);
  Source source{node};
  const size_t mark = pending_.size();
  const bool outer_set = has_set_call_;
  const bool outer_columns = has_column_call_;
  const bool is_call = tree_[function].is(kCall);
  const Type type = is_call ? call(function, scope, true).type : Type();
  if (!is_call) pending_.push_back({kUnknownColumn, LineageKind::kTransform});
  has_set_call_ = outer_set;
  has_column_call_ = outer_columns;
  const Overload* overload = facts(function).overload;
  if (overload == nullptr || (overload->rule == 0 && !type.known())) {
    pending_.push_back({kUnknownColumn, LineageKind::kTransform});
  }
  const ColumnId column = take_pending(mark, LineageKind::kTransform);
  if (is_call) {
    source.name = name_of(tree_.last(tree_.first(function)));
    source.key = tree_[function].key;
  }
  function_columns(function, type, column, source);
  Relation& relation = source.relation;
  // A lone column takes the table's alias, and still answers to its own name.
  const NodeId alias = tree_.child(tree_.child(node, kAlias), kName);
  if (has(Feature::kAliasNamesLoneColumn) && relation.fields.size() == 1) {
    source.value = relation.fields[0];
    if (alias != kNoNode && tree_.child(node, kOrdinality) == kNoNode) rename(relation.fields[0], alias);
  }
  add_position(node, column, relation);
  return source;
}

void Binder::add_position(NodeId node, ColumnId column, Relation& relation) {
  if (const NodeId position = tree_.child(node, kOrdinality)) {
    relation.fields.push_back(
        named_field(tree_[position].key == "offset"_w ? "offset" : "ordinality", TypeKind::kInt64, column));
    if (tree_[tree_.first(position)].is(kName)) rename(relation.fields.back(), tree_.first(position));
  }
}

void Binder::drop_mentioned(NodeId node, std::vector<Field>& fields) const {
  if (!is_bound_here(node)) return;
  if (tree_[node].is(kColumn)) {
    std::erase_if(fields,
                  [&](const Field& field) { return field.identity == plan_.facts[node].fingerprint; });
  }
  for (const NodeId child : tree_.children(node)) drop_mentioned(child, fields);
}

Source Binder::pivot(NodeId node, Scope& outer) {
  if (depth_ >= kDeepestNesting) return {.node = node, .relation = opaque_relation(node)};
  Scope scope{&outer};
  ++depth_;
  from_table(tree_.first(node), scope);
  --depth_;
  Source source{node, scope.sources[0].name, scope.sources[0].key};
  Relation& result = source.relation;
  result.fields = scope.visible;
  for (const Source& input : scope.sources) {
    std::ranges::copy(input.relation.openings, std::back_inserter(result.openings));
  }
  scope.clause = Clause::kItems;
  const bool outer_columns = std::exchange(has_column_call_, false);
  tree_[node].is(kPivot) ? pivot_columns(node, scope, result) : unpivot_columns(node, scope, result);
  if (std::exchange(has_column_call_, outer_columns)) result = opaque_relation(node);
  result.rows = new_column(scope.filters);
  settle(result);
  return source;
}

void Binder::pivot_columns(NodeId node, Scope& scope, Relation& result) {
  const size_t mark = pending_.size();
  const NodeId aggregates = tree_.child(node, kItems);
  const NodeId key = tree_.child(node, kPivotFor);
  size_t keys = 0;
  for (const NodeId part : tree_.starting_at(tree_.second(node))) {
    if (!tree_[part].is(kPivotFor)) continue;
    ++keys;
    expression(tree_.first(part), scope);
    drop_mentioned(tree_.first(part), result.fields);
  }
  for (const NodeId aggregate : tree_.children(aggregates)) {
    expression(tree_.first(aggregate), scope);
    drop_mentioned(aggregate, result.fields);
  }
  const ColumnId column = take_pending(mark, LineageKind::kTransform);
  if (plan_.outputs) (*plan_.outputs)[aggregates] = result;
  bind_within(tree_.child(node, kElse), scope);
  if (const NodeId groups = tree_.child(node, kGroupBy)) {
    result = {};
    for (const NodeId group : tree_.children(groups)) {
      Field field{.type = expression(group, scope).type, .column = take_pending(mark, LineageKind::kCopy)};
      name_item(field, group, {});
      result.fields.push_back(field);
    }
  }
  scope.filters.push_back({whole_row(result), LineageKind::kFilter});
  const NodeId values = tree_.child(key, kItems);
  bool is_listed = keys == 1 && values != kNoNode && tree_.first(aggregates) != kNoNode;
  const bool has_several = tree_.count(aggregates) > 1;
  for (const NodeId value : tree_.children(is_listed ? values : kNoNode)) {
    const NodeId literal = tree_.first(value);
    if (!tree_[literal].is(kOpaque) && !tree_[literal].is(kColumn)) expression(literal, scope);
    const bool is_string = tree_[literal].is(kString);
    std::string label(tree_.second(value) != kNoNode ? name_of(tree_.second(value))
                      : is_string && dialect_.pivot_naming != PivotNaming::kQuotedValue
                          ? string_contents(tree_.text(literal))
                          : tree_.text(literal));
    const bool is_number =
        tree_[literal].is(kNumber) && dialect_.pivot_naming != PivotNaming::kAggregateFirst;
    const bool has_rule = has(Feature::kListedSignatures) && tree_.second(value) == kNoNode && !is_string;
    if (has_rule) label = pivot_label(literal);
    is_listed = is_listed &&
                (tree_.second(value) != kNoNode || is_string || is_number || (has_rule && !label.empty()));
    for (const NodeId aggregate : tree_.children(is_listed ? aggregates : kNoNode)) {
      const NodeId alias = tree_.second(aggregate);
      is_listed = is_listed && (alias != kNoNode || !has_several) && result.fields.size() < kMostColumns;
      const bool is_plain = alias == kNoNode || (!has_several && has(Feature::kPlainPivotNames));
      const std::string_view name =
          keep(is_plain ? label
               : dialect_.pivot_naming == PivotNaming::kAggregateFirst
                   ? cat(name_of(alias), has_rule && label.starts_with('_') ? "" : "_", label)
                   : cat(label, "_", name_of(alias)));
      result.fields.push_back({name, key_of(name), facts(tree_.first(aggregate)).type, column});
    }
  }
  if (!is_listed) {
    note_unknown(UnknownKind::kOpenSchema, node);
    result.openings.push_back({kNoTable, column});
  }
}

void Binder::unpivot_columns(NodeId node, Scope& scope, Relation& result) {
  const size_t mark = pending_.size();
  std::vector<Operand> inputs;
  for (const NodeId entry : tree_.children(tree_.child(node, kItems))) {
    inputs.push_back(expression(tree_.first(entry), scope));
    drop_mentioned(tree_.first(entry), result.fields);
  }
  const ColumnId column = take_pending(mark, LineageKind::kTransform);
  if (plan_.outputs) (*plan_.outputs)[tree_.child(node, kItems)] = result;
  scope.filters.push_back({column, LineageKind::kFilter});
  Field label = named_field("name", text_type_, column);
  if (const NodeId name = tree_.child(node, kName)) rename(label, name);
  const NodeId names = tree_.child(node, kNames);
  const Type common = common_type(inputs, dialect_).value_or(Type());
  Field value = named_field("value", common, column);
  size_t place = 0;
  const bool label_is_last = dialect_.pivot_naming == PivotNaming::kAggregateFirst;
  if (!label_is_last) result.fields.push_back(label);
  if (names == kNoNode) result.fields.push_back(value);
  for (const NodeId name : tree_.children(names)) {
    rename(value, name);
    if (tree_.count(names) > 1)
      value.type = place < common.fields().size() ? common.fields()[place++].type : Type();
    result.fields.push_back(value);
  }
  if (label_is_last) {
    // Its labels may be numbers.
    const NodeId given = tree_.second(tree_.first(tree_.child(node, kItems)));
    if (given != kNoNode && !tree_[given].has(kQuoted))
      label.type = number_literal(tree_.text(given), dialect_).literal == Literal::kInteger ? TypeKind::kInt64
                                                                                            : Type();
    result.fields.push_back(label);
  }
}

}  // namespace plait::sql

#include <algorithm>

#include "sql/emit/own_offsets.h"

// What a name is written as.
namespace plait::sql {
namespace {

// An alias is replaced by its expression, unless that is longer than this and the target knows the alias.
constexpr size_t kLongestRepeatedAlias = 400;

// The expression of the select item whose alias is this lone name.
NodeId item_named(const Tree& tree, NodeId select, NodeId column) {
  for (const NodeId item :
       tree.children(tree.second(column) == kNoNode ? tree.child(select, NodeKind::kItems) : kNoNode)) {
    if (tree[tree.second(item)].is(NodeKind::kName) &&
        tree[tree.second(item)].key == tree[tree.first(column)].key)
      return tree.first(item);
  }
  return kNoNode;
}

}  // namespace

Sql Emitter::table_column(Table& table, Sql column) {
  if (table.is_parameters) return column;
  ++table.block->references;
  column.holds |= kHoldsColumn;
  if (column.value.empty()) return column;
  bool qualifies = table.block != block_ || block_->qualifies || !locals_.empty() ||
                   key_of(table.alias) == key_of(column.value);
  // An alias of the same name must not take its place.
  if (!qualifies && block_->select != kNoNode) {
    const std::string_view label = column.value;
    const Key key =
        key_of(label.starts_with('"') || label.starts_with('`') ? label.substr(1, label.size() - 2) : label);
    qualifies = block_->clause != Clause::kItems && block_->clause != Clause::kWhere &&
                std::ranges::any_of(block_->relation->fields, [&](const Field& field) {
                  return field.key == key && tree_.second(field.origin) != kNoNode;
                });
  }
  column.text = qualifies ? cat(table.alias, '.', column.value) : column.value;
  return column;
}

Sql Emitter::value_at(Place place, NodeId node) {
  if (place.expression != kNoNode) {
    Sql value = expression(place.expression);
    return place.index == Place::kUnlisted ? value : struct_field(std::move(value), place.index, node);
  }
  const auto found = tables_.find(place.table);
  if (found == tables_.end())
    return problems_.empty() ? refuse_text(node) : Sql{.text = "NULL", .holds = kHoldsRefusal};
  Table& table = found->second;
  if (place.index == Place::kValue && table.value) return table_column(table, *table.value);
  if (place.index < table.columns.size())
    return taken_apart(*this, table_column(table, table.columns[place.index]), node);
  if (!problems_.empty() && table.columns.empty()) return {.text = "NULL", .holds = kHoldsRefusal};
  if (table.is_open) return needs_schema(node, "A whole row");
  if (place.index != Place::kWholeRow) return refuse_text(node);
  Fragments parts;
  const std::vector<Field>& fields = relation_of(place.table).fields;
  for (size_t i = 0; i < fields.size() && i < table.columns.size(); ++i)
    parts.insert(parts.end(), {string_literal(fields[i].name_is_guess ? "" : fields[i].name),
                               table_column(table, table.columns[i])});
  return apply({node, ":struct"_w, std::move(parts)}, "A whole row as a value");
}

Sql Emitter::unlisted_column(NodeId node) {
  const Facts& known = facts(node);
  NodeId name = tree_.first(node);
  while (tree_[name].next != known.member) name = tree_[name].next;
  Sql column{.text = written_identifier(tree_, name, step_), .holds = kHoldsColumn};
  column.value = column.text;
  const auto table = tables_.find(known.place.table);
  if (table != tables_.end() && name != tree_.first(node)) {
    return table->second.columns.empty() && !table->second.is_open
               ? value_at(known.place, node)
               : table_column(table->second, std::move(column));
  }
  for (Block* block = block_; block != nullptr; block = block->parent) ++block->references;
  return column;
}

// The select item that a name or number stands for.
std::optional<size_t> Emitter::item_meant(NodeId node) {
  if (block_ == nullptr || block_->items == nullptr) return std::nullopt;
  const Facts& known = facts(node);
  const std::vector<Field>& fields = block_->relation->fields;
  const size_t count = std::min(fields.size(), block_->items->size());
  for (size_t i = 0; i < count && known.role == Role::kAlias; ++i) {
    if (fields[i].place == known.place && fields[i].origin == known.source) return i;
  }
  // Where a column has the name too, dialects differ.
  const Clause clause = block_->clause;
  if (!tree_[node].is(kColumn) || clause < Clause::kGroupBy || block_->in_aggregate ||
      tree_[tree_.first(node)].next != known.member)
    return std::nullopt;
  const auto alias = std::ranges::find(fields.begin(), fields.begin() + static_cast<ptrdiff_t>(count),
                                       tree_[tree_.first(node)].key, &Field::key);
  const auto index = static_cast<size_t>(alias - fields.begin());
  if (index == count || tree_.second(alias->origin) == kNoNode) return std::nullopt;
  const Key trait = clause == Clause::kGroupBy   ? "aliases_win_group"_w
                    : clause == Clause::kHaving  ? "aliases_win_having"_w
                    : clause == Clause::kQualify ? "aliases_win_qualify"_w
                                                 : "aliases_win_order"_w;
  if (source_has(trait)) return index;
  if (clause == Clause::kGroupBy || !block_->is_grouped || known.place.table == kNoNode ||
      known.place.index == Place::kUnlisted)
    return std::nullopt;
  const std::string column = value_at(known.place, node).value;
  const auto is_column = [&](const std::string& key) {
    return key == column || key.ends_with(cat('.', column));
  };
  return std::ranges::any_of(block_->grouped, is_column) ? std::nullopt : std::optional(index);
}

Sql Emitter::item_value(size_t index, NodeId node) {
  const Item& item = (*block_->items)[index];
  Sql value = item.value;
  expect_offset_read(*this, value, node);
  const bool knows_alias = step_.next == nullptr && step_.to.has(Feature::kAliasesInSelect) &&
                           !block_->in_aggregate &&
                           (block_->clause == Clause::kItems || block_->clause >= Clause::kQualify) &&
                           !value.has(kHoldsSubquery | kHoldsFailure | kHoldsRandom) &&
                           facts(node).place == block_->relation->fields[index].place && locals_.empty();
  // DuckDB cannot bind an alias that has a lambda within another function that has one.
  if (value.text.size() > kLongestRepeatedAlias && knows_alias && !has_own_offset(value) &&
      !(value.held.is_nested() && contains(value.text, "lambda ")))
    return {identifier(item.name, step_), value.type, value.held, Binding::kAtom, value.holds};
  if (value.has(kHoldsRandom | kHoldsSetCall))
    return refuse_text(node, "its value would be computed a second time, and might differ");
  return value;
}

Sql Emitter::struct_field(Sql value, size_t index, NodeId node) {
  if (value.is_refused()) return value;
  if (index >= value.type.fields().size()) return refuse_unknown(node, "A field");
  const TypeField& field = value.type.fields()[index];
  if (target_has("structs_as_json"_w)) {
    Fragments parts = {std::move(value), string_literal(json_field_name(field.name, index)),
                       typed("", field.type)};
    return apply({node, ":out_of_struct"_w, std::move(parts), field.type}, "A struct's field");
  }
  const Type held = index < value.held.fields().size() ? value.held.fields()[index].type : Type();
  const std::string& name =
      held.known() && source_has("fields_by_place"_w) ? value.held.fields()[index].name : field.name;
  if (name.empty())
    return apply(
        {node, ":index"_w, {std::move(value), integer_literal(static_cast<int64_t>(index) + 1)}, field.type},
        "An unnamed field");
  if (!target_has("structs"_w)) return refuse(node, "A struct's field");
  return {cat(value.value.empty() || !target_has("dotted_fields"_w) ? cat('(', value.text, ')') : value.text,
              '.', identifier(name, step_)),
          field.type, held, Binding::kAtom, value.holds};
}

Sql Emitter::member(Sql value, std::string_view name, Type type, NodeId node) {
  const auto fields = value.type.is(TypeKind::kStruct) ? value.type.fields() : std::span<const TypeField>();
  const auto found = std::ranges::find_if(
      fields, [&](const TypeField& field) { return equals_ignoring_case(field.name, name); });
  if (found != fields.end())
    return struct_field(std::move(value), static_cast<size_t>(found - fields.begin()), node);
  return apply({node, ":field"_w, {std::move(value), string_literal(name)}, type}, "A field");
}

Sql Emitter::column(NodeId node) {
  const Facts& known = facts(node);
  const NodeId first = tree_.first(node);
  NodeId rest = known.member;
  Sql value;
  const auto local = std::find_if(locals_.rbegin(), locals_.rend(),
                                  [&](const auto& each) { return each.first == tree_[first].key; });
  if (local != locals_.rend()) {
    value = local->second;
    rest = tree_[first].next;
    if (!value.type.known() && rest == kNoNode) value = typed(value.text, known.type);
  } else if (known.overload != nullptr && !known.type.known() && block_ != nullptr && block_->is_open &&
             tree_[first].next == kNoNode && !contains(tree_.text(node), "$") &&
             tree_.child(block_->select, kConnectBy) == kNoNode && block_->select != kNoNode) {
    // A word such as LEVEL means something only in its own clause, so here it is a column.
    return unlisted_column(node);
  } else if (known.overload != nullptr) {
    return apply({node, tree_[tree_.last(node)].key, {}, known.type}, tree_.text(node));
  } else if (block_ == nullptr) {
    return refuse_text(node);
  } else if (const std::optional<size_t> item = item_meant(node)) {
    value = item_value(*item, node);
  } else if (known.role == Role::kUncertain && block_->is_open && !known.type.known() &&
             tree_[first].next == rest && known.place.index != Place::kWholeRow &&
             known.place.index != Place::kValue) {
    // An open table may have the name, and would win.
    const bool needs_aliases = known.place.expression != kNoNode && block_->clause <= Clause::kWhere;
    value = needs_aliases && !step_.to.has(Feature::kAliasesInWhere)
                ? needs_schema(node, "A name that may be an alias or a column")
                : unlisted_column(node);
  } else if (const NodeId later =
                 known.place == Place() && !block_->is_open && step_.from.has(Feature::kForwardAliases)
                     ? item_named(tree_, block_->select, node)
                     : kNoNode) {
    // While it is written, a use of the same name would be a cycle.
    const size_t problems = problems_.size();
    locals_.emplace_back(tree_[first].key,
                         Sql{.text = "NULL", .type = TypeKind::kNull, .holds = kHoldsRefusal});
    value = settle(expression(later), later);
    locals_.pop_back();
    if (value.has(kHoldsRefusal | kHoldsRandom) && problems_.size() == problems)
      value = refuse_text(node, "it is used before it is defined");
  } else if (known.place.expression == kNoNode && known.place.index == Place::kUnlisted) {
    const bool is_open = known.place.table != kNoNode ||
                         std::ranges::any_of(tables_, [](const auto& each) { return each.second.is_open; });
    value = is_open || !problems_.empty() ? unlisted_column(node)
                                          : refuse_text(node, "it is used before it is defined");
  } else {
    value = value_at(known.place, node);
  }
  for (const NodeId name : tree_.starting_at(rest)) {
    const std::string_view written = tree_.text(name);
    value =
        member(std::move(value), tree_[name].has(kQuoted) ? written.substr(1, written.size() - 2) : written,
               tree_[name].next == kNoNode ? known.type : Type(), node);
  }
  return value;
}

}  // namespace plait::sql

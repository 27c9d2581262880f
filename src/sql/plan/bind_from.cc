#include <algorithm>
#include <array>

#include "sql/plan/binder.h"

// Tables and joins.
namespace plait::sql {

void Binder::from_table(NodeId node, Scope& scope) {
  if (tree_.child(node, kSample) != kNoNode) plan_.is_volatile = true;
  const NodeId inner = tree_.first(node);
  switch (tree_[node].kind) {
    case kJoin:
      return joins(node, scope);
    case kTable:
      return add_source(named_table(node, scope), scope);
    case kTableFunction:
      return add_source(table_function(node, scope), scope);
    case kPivot:
    case kUnpivot:
      return add_source(pivot(node, scope), scope);
    case kMatch:
      return add_source(match_recognize(node, scope), scope);
    default:
      break;
  }
  if (!tree_[node].is(kDerivedTable) || tree_[inner].is(kOpaque)) {
    // A file, a stage, or a table under a clause that plait does not read.
    if (const NodeId input = tree_[inner].is(kOpaque) ? tree_.first(inner) : kNoNode;
        input != kNoNode && depth_ < kDeepestNesting) {
      Scope apart{&scope};
      ++depth_;
      from_table(input, apart);
      --depth_;
    }
    return add_source({.node = node, .relation = opaque_relation(node)}, scope);
  }
  if (tree_[inner].kind >= kTable && tree_[inner].kind <= kUnpivot) {
    if (tree_.child(node, kAlias) == kNoNode) return from_table(inner, scope);
    Scope joined{&scope};
    from_table(inner, joined);
    Source all{.node = node, .relation = {joined.visible, {}, new_column(joined.filters)}};
    for (const Source& source : joined.sources) {
      std::ranges::copy(source.relation.openings, std::back_inserter(all.relation.openings));
    }
    settle(all.relation);
    return add_source(std::move(all), scope);
  }

  const bool is_lateral = tree_[node].has(kLateral) || has(Feature::kImplicitLateral);
  Source derived{.node = node, .relation = settled_query(inner, is_lateral ? &scope : scope.parent)};
  const NodeId select = tree_.child(inner, kSelect);
  if (tree_[select].has(kAsValue) && derived.relation.fields.size() == 1 &&
      !facts(tree_.first(tree_.first(tree_.child(select, kItems)))).type.is(TypeKind::kStruct)) {
    derived.value = derived.relation.fields[0];
  }
  if (has(Feature::kNamesSubqueries)) {
    const auto is_unnamed = [&](const Source& other) {
      return tree_[other.node].is(kDerivedTable) && other.name.empty();
    };
    const auto earlier = std::ranges::count_if(scope.sources, is_unnamed);
    derived.key = earlier == 0 ? "unnamed_subquery"_w : key_of(cat("unnamed_subquery", earlier + 1));
  }
  add_source(std::move(derived), scope);
}

void Binder::add_source(Source source, Scope& scope) {
  const NodeId alias = tree_.child(source.node, kAlias);
  if (const NodeId name = tree_.child(alias, kName)) {
    source.name = name_of(name);
    source.key = tree_[name].key;
  }
  apply_names(source.relation, tree_.child(alias, kNames));
  Key identity = mix_keys(kEmptyKey, source.node);
  uint32_t index = 0;
  for (Field& field : source.relation.fields) {
    field.origin = source.node;
    field.identity = ++identity;
    field.place = {source.node, index++};
  }
  if (source.value) source.value->place = {source.node, Place::kValue};
  if (plan_.outputs) (*plan_.outputs)[source.node] = source.relation;
  if (source.value) source.value->identity = source.relation.fields.size() == 1 ? identity : ++identity;
  scope.filters.push_back({source.relation.rows, LineageKind::kFilter});
  scope.visible.insert(scope.visible.end(), source.relation.fields.begin(), source.relation.fields.end());
  scope.sources.push_back(std::move(source));
}

void Binder::joins(NodeId node, Scope& scope) {
  size_t left = scope.visible.size();
  from_table(tree_.first(node), scope);
  for (const NodeId joined : tree_.starting_at(tree_.second(node))) {
    const Key kind = tree_[joined].key;
    const size_t right = scope.visible.size();
    const size_t right_source = scope.sources.size();
    if (kind == ","_w && has(Feature::kCommaBindsLoosely)) left = right;
    from_table(tree_.first(joined), scope);
    scope.join_start = left;
    for (const NodeId part : tree_.children(joined)) {
      if (tree_[part].is(kOn)) condition(part, scope, Clause::kFrom);
    }
    const size_t width = scope.visible.size();
    const bool keeps_left_only = kind == "semi"_w || kind == "anti"_w;
    if (tree_[joined].has(kNatural) || tree_.child(joined, kUsing) != kNoNode) {
      merge_using(joined, scope, left, right, right_source);
    }
    if (!keeps_left_only) continue;
    std::erase_if(scope.visible, [&](const Field& field) {
      return width > right &&
             std::any_of(scope.sources.begin() + static_cast<ptrdiff_t>(right_source), scope.sources.end(),
                         [&](const Source& source) { return source.node == field.origin; });
    });
    for (size_t i = right_source; i < scope.sources.size(); ++i) scope.sources[i].is_hidden = true;
  }
}

void Binder::merge_using(NodeId joined, Scope& scope, size_t left, size_t right, size_t right_source) {
  std::vector<Field>& visible = scope.visible;
  std::array<std::vector<Opening>, 2> openings;
  for (size_t i = 0; i < scope.sources.size(); ++i) {
    std::ranges::copy(scope.sources[i].relation.openings,
                      std::back_inserter(openings[i < right_source ? 0 : 1]));
  }
  const auto side = [&](size_t index) {
    return index == 0 ? std::span(visible).subspan(left, right - left) : std::span(visible).subspan(right);
  };
  size_t front = left;
  if (tree_[joined].has(kNatural)) {
    if (!openings[0].empty() || !openings[1].empty()) {
      scope.filters.push_back({kUnknownColumn, LineageKind::kFilter});
      scope.grouping_is_unsure = true;
    }
    for (const Field& field : std::vector(side(0).begin(), side(0).end()))
      merge_column(field, joined, scope, left, right, front);
    return;
  }
  for (const NodeId name : tree_.children(tree_.child(joined, kUsing))) {
    const Field wanted{name_of(name), tree_[name].key};
    for (size_t index = 0; index < 2; ++index) {
      if (find_field(side(index), name).field != nullptr) continue;
      if (openings[index].empty()) {
        Strings names;
        for (const Field& field : side(index)) names.emplace_back(field.name);
        error("unknown-column", name,
              cat("The ", index == 0 ? "left" : "right", " side of this join has no column '", wanted.name,
                  "'.", did_you_mean(wanted.name, names)));
      }
      Field guess = wanted;
      guess.column = guessed_column(openings[index], wanted.name);
      guess.identity = mix_keys(kEmptyKey, wanted.key);
      const bool is_alone = index == 0 ? right_source == 1 : right_source + 1 == scope.sources.size();
      if (is_alone) guess.place.table = scope.sources[index * right_source].node;
      visible.insert(index == 0 ? visible.begin() + static_cast<ptrdiff_t>(right++) : visible.end(), guess);
      scope.grouping_is_unsure = true;
    }
    merge_column(wanted, joined, scope, left, right, front);
  }
}

// Makes one column of the two that have this name, if both sides have it.
void Binder::merge_column(const Field& wanted, NodeId joined, Scope& scope, size_t left, size_t& right,
                          size_t& front) {
  std::vector<Field>& visible = scope.visible;
  const auto at = [&](size_t index) { return visible.begin() + static_cast<ptrdiff_t>(index); };
  const auto first = std::ranges::find(at(left), at(right), wanted.key, &Field::key);
  const auto second = std::ranges::find(at(right), visible.end(), wanted.key, &Field::key);
  if (first == at(right) || second == visible.end()) return;
  check_comparable({first->type}, {second->type}, joined, true);
  scope.filters.insert(scope.filters.end(),
                       {{first->column, LineageKind::kFilter}, {second->column, LineageKind::kFilter}});
  if (plan_.outputs) {
    std::vector<Field>& pairs = (*plan_.outputs)[joined].fields;
    pairs.insert(pairs.end(), {*first, *second});
    first->place = {joined, static_cast<uint32_t>(pairs.size() / 2 - 1)};
  }
  const Key kind = tree_[joined].key;
  const Type common =
      common_type(std::array{Operand{first->type}, Operand{second->type}}, dialect_).value_or(Type());
  if (kind == "full"_w) {
    first->column = new_column(
        std::array{Edge{first->column, LineageKind::kCopy}, Edge{second->column, LineageKind::kCopy}});
  } else if (kind == "right"_w) {
    first->column = second->column;
    first->type = second->type;
  }
  if (kind == "full"_w || !has(Feature::kUsingKeepsPlace)) first->type = common;
  // Grouping by any of the three is taken to group by all.
  for (Source& source : scope.sources) {
    for (Field& field : source.relation.fields) {
      if (field.identity == second->identity) field.identity = first->identity;
    }
    if (!has(Feature::kUsingTakesColumns)) continue;
    std::erase_if(source.relation.fields,
                  [&](const Field& field) { return field.identity == first->identity; });
  }
  const auto place = static_cast<size_t>(first - visible.begin());
  visible.erase(second);
  if (!has(Feature::kUsingKeepsPlace) && place >= front) std::rotate(at(front++), at(place), at(place + 1));
}

Source Binder::named_table(NodeId node, Scope& scope) {
  const NodeId path = tree_.first(node);
  const NodeId first = tree_.first(path);
  const NodeId last = tree_.last(path);
  for (size_t i = ctes_.size(); i-- > 0 && (first == last || tree_[first].key == "recurring"_w);) {
    const NodeId name = tree_.first(ctes_[i].node);
    if (!ctes_[i].is_visible || tree_[name].key != tree_[last].key) continue;
    if (!has(Feature::kQuotedCaseMayBeIgnored) && !same_case(name_of(name), last)) continue;
    cte_uses_.push_back(i);
    facts(node).source = ctes_[i].node;
    return {node, name_of(last), tree_[last].key, ctes_[i].relation};
  }
  if (first == last || !has(Feature::kPathsAsTables) || find_source(first, scope) == nullptr)
    return stored_table(node);
  // An array in a table that came before.
  const size_t mark = pending_.size();
  const size_t problems = plan_.problems.size();
  const Type type = column(path, scope).type;
  if (plan_.problems.size() > problems) {
    plan_.problems.pop_back();
    return stored_table(node);
  }
  Source source{node, name_of(last), tree_[last].key};
  const ColumnId array = take_pending(mark, LineageKind::kTransform);
  unnested_fields(type.is(TypeKind::kVariant) ? type : type.element(), array, source);
  add_position(node, array, source.relation);
  return source;
}

Source Binder::stored_table(NodeId node) {
  const NodeId path = tree_.first(node);
  Strings name = name_parts(path);
  if (name.empty()) return {.node = node, .relation = opaque_relation(node)};
  Source source{node, keep(name.back()), key_of(name.back())};
  TableAnswer answer;
  if (const auto made = script_tables_.find(source.key); made != script_tables_.end()) {
    if (made->second.first == name) answer.schema = made->second.second;
  } else if (environment_.table) {
    answer = environment_.table(name);
  }
  if (tables_are_unsure_) answer = {.id = answer.id};
  if (answer.schema == nullptr && !script_tables_.contains(source.key)) {
    const std::string last_two = name.size() > 1 ? cat(name[name.size() - 2], ".", name.back()) : name.back();
    if (const std::optional<Type> row = catalog_.view(key_of(last_two))) {
      TableSchema& schema = plan_.schemas.emplace_back();
      for (const TypeField& field : row->fields()) schema.columns.push_back({field.name, field.type});
      answer = {.schema = &schema, .id = answer.id};
    }
  }
  if (answer.missing) {
    Strings names;
    for (const Cte& cte : ctes_) names.emplace_back(name_of(tree_.first(cte.node)));
    error("unknown-table", path,
          cat("There is no table '", join(name, "."), "'.", did_you_mean(name.back(), names)));
  }
  uint32_t index = 0;
  while (index < tables_.size() &&
         (tables_[index].schema != answer.schema || plan_.tables[index].name != name))
    ++index;
  if (index == tables_.size()) {
    plan_.tables.push_back({std::move(name), answer.id, tree_[path].span});
    tables_.push_back({answer.schema, static_cast<ColumnId>(plan_.columns.size())});
    for (size_t i = 0; answer.schema != nullptr && i < answer.schema->columns.size(); ++i) {
      plan_.columns.push_back({.table = index, .name = answer.schema->columns[i].name});
    }
  }
  Relation& relation = source.relation;
  relation.rows = new_column({});
  if (answer.schema != nullptr) {
    relation.fields.reserve(answer.schema->columns.size());
    ColumnId column = tables_[index].first_column;
    for (const ColumnSchema& stored : answer.schema->columns) {
      relation.fields.push_back({.name = stored.name,
                                 .key = key_of(stored.name),
                                 .type = stored.type,
                                 .column = column++,
                                 .name_is_guess = stored.name_is_guess});
    }
  }
  if (answer.schema == nullptr || answer.schema->open) {
    relation.openings.push_back({index});
    note_unknown(UnknownKind::kOpenSchema, path);
  }
  source.may_have_key = answer.schema == nullptr || !answer.schema->keyless;
  return source;
}

}  // namespace plait::sql

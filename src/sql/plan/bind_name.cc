#include <algorithm>
#include <utility>

#include "sql/plan/binder.h"

// What a name in an expression refers to.
namespace plait::sql {

Operand Binder::column(NodeId node, Scope& scope, bool quietly) {
  const NodeId first = tree_.first(node);
  const bool is_qualified = tree_[first].next != kNoNode;
  for (size_t i = locals_.size(); i-- > 0;) {
    if (locals_[i].key != tree_[first].key) continue;
    Type type = locals_[i].type;
    for (const NodeId name : tree_.starting_at(tree_[first].next)) type = field_type(type, tree_[name].key);
    facts(node).fingerprint = tree_[first].key;
    return {.type = type, .name = name_of(tree_.last(node))};
  }
  NodeId missed = kNoNode;
  if (is_qualified) {
    if (const auto found = qualified_column(node, scope, missed)) return *found;
  }
  if (!is_qualified || has(Feature::kDottedFields)) {
    if (const auto found = unqualified_column(node, scope)) return *found;
  }
  if (is_qualified && tree_[first].key == "alias"_w && has(Feature::kPrefixAliases)) {
    const NodeId name = tree_[first].next;
    if (const Field* alias = visible_alias(name, scope))
      return refer(node, *alias, tree_[name].next, scope, Role::kAlias);
  }
  if (const auto found = time_window(node, scope)) return *found;
  const NodeId last = tree_.last(node);
  const Overload* bare = catalog_.bare_function(tree_[last].key);
  if (bare == nullptr && is_qualified && has(Feature::kDottedFields))
    bare = catalog_.bare_function(tree_[first].key);
  if (bare != nullptr && (!bare->result.known() || (!is_qualified && (!tree_[last].has(kQuoted) ||
                                                                      has(Feature::kQuotedBareFunctions))))) {
    plan_.is_volatile = plan_.is_volatile || bare->is_volatile;
    facts(node) = {.fingerprint = tree_[last].key, .overload = bare};
    if (!bare->result.known()) pending_.push_back({kUnknownColumn});
    return {bare->result};
  }
  if (missed == kNoNode && (!is_qualified || has(Feature::kDottedFields))) {
    if (const auto found = guessed_reference(node, scope)) return *found;
  }
  if (!quietly) report_unknown_column(node, missed, scope);
  pending_.push_back({kUnknownColumn, LineageKind::kCopy});
  facts(node).role = Role::kUncertain;
  return {};
}

// After GROUP BY window(...), the function's name stands for that key.
std::optional<Operand> Binder::time_window(NodeId node, Scope& scope) {
  const NodeId name = tree_.first(node);
  if (!is_time_window(tree_[name].key, dialect_) || scope.clause == Clause::kGroupBy) return std::nullopt;
  for (const NodeId key : tree_.children(tree_.child(scope.select, kGroupBy))) {
    if (!tree_[key].is(kCall) || tree_[key].key != tree_[name].key) continue;
    const size_t mark = pending_.size();
    const Clause clause = std::exchange(scope.clause, Clause::kGroupBy);
    const Type type = expression(key, scope).type;
    scope.clause = clause;
    Field field = named_field(name_of(name), type, take_pending(mark, LineageKind::kTransform));
    field.identity = facts(key).fingerprint;
    field.place.expression = key;
    return refer(node, field, tree_[name].next, scope, Role::kUncertain);
  }
  return std::nullopt;
}

Source* Binder::find_source(NodeId name, Scope& scope) {
  for (Scope* owner = &scope; owner != nullptr; owner = owner->parent) {
    const auto found = std::ranges::find(owner->sources, tree_[name].key, &Source::key);
    if (found != owner->sources.end()) return &*found;
  }
  return nullptr;
}

// [database.][schema.]table.column[.field...]. `missed` is set to a table's name if it lacks the column.
std::optional<Operand> Binder::qualified_column(NodeId node, Scope& scope, NodeId& missed) {
  for (Scope* owner = &scope; owner != nullptr; owner = owner->parent) {
    const Role role = owner == &scope ? Role::kColumn : Role::kOuterColumn;
    for (NodeId table = tree_.first(node); tree_[table].next != kNoNode; table = tree_[table].next) {
      const NodeId name = tree_[table].next;
      const Source* open = nullptr;
      for (const Source& source : owner->sources) {
        if (source.key != tree_[table].key) continue;
        // Only a table without an alias has a longer name.
        if (table != tree_.first(node) &&
            (!tree_[source.node].is(kTable) || tree_.child(source.node, kAlias) != kNoNode))
          continue;
        if (const Field* field = find_field(source.relation.fields, name).field) {
          const bool has_namesake = std::ranges::count(owner->sources, source.key, &Source::key) > 1;
          Operand found =
              refer(node, *field, tree_[name].next, *owner, has_namesake ? Role::kUncertain : role);
          if (has_namesake && table != tree_.first(node)) {
            found.type = {};
            pending_.push_back({kUnknownColumn, LineageKind::kCopy});
          }
          return found;
        }
        if (source.value && source.value->key == tree_[name].key && has(Feature::kAliasNamesLoneColumn)) {
          return refer(node, *source.value, tree_[name].next, *owner, role);
        }
        if (source.relation.open()) open = &source;
        if (source.value && !source.relation.open() && !source.value->type.is(TypeKind::kStruct) &&
            has(Feature::kDottedFields) && !has(Feature::kEngineCatalog)) {
          return refer(node, *source.value, name, *owner, role);
        }
        if (missed == kNoNode) missed = table;
      }
      if (open == nullptr) continue;
      const std::string_view spelled = name_of(name);
      Field guess{spelled,    tree_[name].key,
                  {},         guessed_column(open->relation.openings, spelled),
                  open->node, mix_keys(kEmptyKey, tree_[name].key)};
      guess.place.table = open->node;
      return refer(node, guess, tree_[name].next, *owner, role);
    }
  }
  return std::nullopt;
}

// For #2 and $2.
const Field* Binder::field_at(NodeId position, Scope& scope) {
  const std::string_view text = tree_.text(position);
  if (text.size() < 2 || text[1] < '0' || text[1] > '9' || scope.clause > Clause::kWhere) return nullptr;
  const auto number = static_cast<size_t>(number_literal(text.substr(1), dialect_).number);
  const bool is_known = scope.sources.size() == 1 && !scope.sources[0].relation.open();
  scope.grouping_is_unsure = true;
  return is_known && number >= 1 && number <= scope.visible.size() ? &scope.visible[number - 1] : nullptr;
}

const Field* Binder::visible_alias(NodeId name, const Scope& scope) const {
  bool is_visible = true;
  switch (scope.clause) {
    case Clause::kFrom:
      return nullptr;
    case Clause::kItems:
      is_visible = has(Feature::kAliasesInSelect);
      break;
    case Clause::kWhere:
      is_visible = has(Feature::kAliasesInWhere);
      break;
    case Clause::kHaving:
      is_visible = has(Feature::kAliasesInHaving);
      break;
    case Clause::kOrderBy:
      is_visible = has(Feature::kAliasesInSortExpressions);
      break;
    default:
      break;
  }
  if (!is_visible) return nullptr;
  const Field* found = nullptr;
  for (const Field& field : scope.output.fields) {
    if (field.key == tree_[name].key) found = &field;
  }
  return found;
}

std::optional<Operand> Binder::unqualified_column(NodeId node, Scope& scope) {
  for (Scope* owner = &scope; owner != nullptr; owner = owner->parent) {
    const size_t mark = pending_.size();
    std::optional<Operand> found = column_in(node, *owner, owner == &scope);
    if (!found) continue;
    // An open table that is nearer may have the name too, and would win.
    const bool is_alias = facts(node).role == Role::kAlias;
    for (Scope* nearer = &scope; nearer != (is_alias ? owner->parent : owner); nearer = nearer->parent) {
      for (const Source& source : nearer->sources) {
        if (!source.relation.open()) continue;
        if (is_alias && nearer == owner) {
          const PlanColumn& copied = plan_.columns[pending_[mark].from];
          if (copied.table != kNoTable && key_of(copied.name) == tree_[tree_.first(node)].key) continue;
          if (owner->clause == Clause::kOrderBy) continue;
          if (owner->clause == Clause::kGroupBy) owner->grouping_is_unsure = true;
        }
        found->type = {};
        facts(node).role = Role::kUncertain;
        pending_.insert(
            pending_.end(),
            {{guessed_column(source.relation.openings, name_of(tree_.first(node))), LineageKind::kCopy},
             {kUnknownColumn, LineageKind::kCopy}});
      }
    }
    return found;
  }
  return std::nullopt;
}

std::optional<Operand> Binder::column_in(NodeId node, Scope& owner, bool is_local) {
  const NodeId name = tree_.first(node);
  const NodeId rest = tree_[name].next;
  const Role role = is_local ? Role::kColumn : Role::kOuterColumn;
  Match match = find_field(owner.visible, name);
  if (match.is_ambiguous && owner.clause == Clause::kFrom) {
    // An ON sees the two sides of its own join first.
    const Match near =
        find_field(std::span(owner.visible).subspan(std::min(owner.join_start, owner.visible.size())), name);
    if (near.field != nullptr) match = near;
  }
  if (has(Feature::kTableNamesWin) && rest == kNoNode &&
      std::ranges::find(owner.sources, tree_[name].key, &Source::key) != owner.sources.end()) {
    match = {};
  }
  const bool alias_may_win = owner.clause >= Clause::kHaving && !owner.in_aggregate;
  const Field* alias =
      match.field == nullptr || match.is_ambiguous || alias_may_win ? visible_alias(name, owner) : nullptr;
  if (match.field != nullptr && alias == nullptr) {
    const bool is_excused =
        has(Feature::kLooseAmbiguity) || owner.is_merge || (!is_local && owner.clause == Clause::kFrom);
    if (match.is_ambiguous && !is_excused) {
      error("ambiguous-column", name,
            cat("More than one table has a column '", match.field->name, "'. Say which is meant."));
    }
    Operand found = refer(node, *match.field, rest, owner, match.is_ambiguous ? Role::kUncertain : role);
    if (match.is_ambiguous) {
      for (const Field& field : owner.visible) {
        if (field.key != match.field->key) continue;
        pending_.push_back({field.column, LineageKind::kCopy});
        if (field.type != found.type) found.type = {};
      }
    }
    return found;
  }
  if (alias != nullptr) {
    if (match.field == nullptr || match.is_ambiguous) return refer(node, *alias, rest, owner, Role::kAlias);
    // Engines differ in which of the two they take.
    Field either = *alias;
    either.place = match.field->place;
    if (either.type != match.field->type) either.type = {};
    pending_.push_back({match.field->column, LineageKind::kCopy});
    return refer(node, either, rest, owner, Role::kAlias);
  }
  const auto source = std::ranges::find_if(owner.sources, [&](const Source& each) {
    return each.key == tree_[name].key || (each.value && each.value->key == tree_[name].key);
  });
  if (source == owner.sources.end() || (rest != kNoNode && source->key == tree_[name].key))
    return std::nullopt;
  if (source->value) return refer(node, *source->value, rest, owner, Role::kUncertain);
  if (!has(Feature::kTablesAsValues)) return std::nullopt;
  std::vector<TypeField> fields;
  for (const Field& field : source->relation.fields)
    fields.push_back(
        {std::string(field.name_is_guess && has(Feature::kListedSignatures) ? "" : field.name), field.type});
  const bool is_known = !source->relation.open() && !has(Feature::kRecordTypes);
  Field row{source->name, source->key, is_known ? Type::structure(std::move(fields)) : Type(),
            whole_row(source->relation)};
  row.place = {source->node, Place::kWholeRow};
  if (source->relation.open())
    pending_.push_back({guessed_column(source->relation.openings, name_of(name)), LineageKind::kCopy});
  owner.grouping_is_unsure = true;
  return refer(node, row, rest, owner, Role::kUncertain);
}

// A name that nothing is known to have, but something may.
std::optional<Operand> Binder::guessed_reference(NodeId node, Scope& scope) {
  const NodeId name = tree_.first(node);
  std::vector<Opening> openings;
  Scope* nearest = nullptr;
  for (Scope* owner = &scope; owner != nullptr; owner = owner->parent) {
    for (const Source& source : owner->sources) {
      if (!source.is_hidden) std::ranges::copy(source.relation.openings, std::back_inserter(openings));
      // The name that an engine makes up for an expression needs quotes.
      if (tree_[name].has(kQuoted) && std::ranges::any_of(source.relation.fields, &Field::name_is_guess)) {
        openings.emplace_back();
      }
    }
    if (owner->clause != Clause::kFrom && owner->output.open() && openings.empty()) openings.emplace_back();
    if (has(Feature::kForwardAliases) && owner->select != kNoNode && owner->clause <= Clause::kItems &&
        openings.empty()) {
      for (const NodeId item : tree_.children(tree_.child(owner->select, kItems))) {
        const bool is_own =
            tree_[item].span.begin <= tree_[node].span.begin && tree_[node].span.end <= tree_[item].span.end;
        if (!is_own && tree_[tree_.second(item)].key == tree_[name].key) openings.emplace_back();
      }
    }
    if (nearest == nullptr && !openings.empty()) nearest = owner;
  }
  if (nearest == nullptr) return std::nullopt;
  const std::string_view spelled = name_of(name);
  const Field guess{spelled, tree_[name].key,
                    {},      guessed_column(openings, spelled),
                    kNoNode, mix_keys(kEmptyKey, tree_[name].key)};
  const bool is_own = nearest == &scope && scope.parent == nullptr && openings[0].table != kNoTable &&
                      tree_[name].next == kNoNode && !has(Feature::kFunctionalGrouping) &&
                      !has(Feature::kForwardAliases);
  return refer(node, guess, tree_[name].next, *nearest, is_own ? Role::kColumn : Role::kUncertain);
}

// `rest` is the first of the names that pick fields from the column.
Operand Binder::refer(NodeId node, const Field& field, NodeId rest, Scope& owner, Role role) {
  ++owner.references;
  for (const NodeId name : tree_.children(has(Feature::kQuotedCaseMayBeIgnored) ? node : kNoNode)) {
    if (tree_[name].next != rest || tree_[name].key != field.key || field.name_is_guess ||
        same_case(field.name, name))
      continue;
    error("quoted-case", name,
          cat("The column is called \"", field.name,
              "\". Unless QUOTED_IDENTIFIERS_IGNORE_CASE is set, a name without quotes is in upper case, and "
              "one in quotes is exact."),
          Severity::kWarning);
  }
  // An alias inside a key hides the columns that the key is made of.
  if (role == Role::kAlias && owner.clause == Clause::kGroupBy && node != owner.group_key)
    owner.grouping_is_unsure = true;
  pending_.push_back({field.column, rest == kNoNode ? LineageKind::kCopy : LineageKind::kTransform});
  // Grouping by a struct groups by its fields. Telling those apart is left to the engine.
  facts(node) = {.fingerprint = field.identity,
                 .column = field.column,
                 .source = field.origin,
                 .role = role,
                 .place = field.place,
                 .member = rest};
  Operand operand{.type = field.type, .name = field.name};
  for (const NodeId name : tree_.starting_at(rest))
    operand = {.type = member_type(operand.type, name), .name = name_of(name)};
  return operand;
}

Type Binder::member_type(Type type, NodeId name) {
  if (type.is_string() && has(Feature::kColonPaths)) return type;  // A path into JSON text goes on.
  if (!type.is(TypeKind::kStruct) || type.fields().empty() || type.fields()[0].name.empty()) {
    return field_type(type, tree_[name].key);
  }
  Strings names;
  for (const TypeField& field : type.fields()) {
    if (key_of(field.name) == tree_[name].key) return field.type;
    names.push_back(field.name);
  }
  error("unknown-field", name,
        cat("This struct has no field '", name_of(name), "'.", did_you_mean(name_of(name), names)));
  return {};
}

// `node` may also be a bare name that should have been a table's.
void Binder::report_unknown_column(NodeId node, NodeId missed, Scope& scope) {
  const NodeId first = tree_[node].is(kName) ? node : tree_.first(node);
  const bool wants_table = missed == kNoNode && (first == node || tree_[first].next != kNoNode);
  const NodeId name = missed != kNoNode ? tree_[missed].next : first;
  const std::string_view wanted = name_of(name);
  Strings names;
  for (const Scope* owner = &scope; owner != nullptr; owner = owner->parent) {
    for (const Source& source : owner->sources) {
      if (wants_table) names.emplace_back(source.name);
      if (wants_table || (missed != kNoNode && source.key != tree_[missed].key)) continue;
      for (const Field& field : source.relation.fields) names.emplace_back(field.name);
    }
  }
  if (wants_table) {
    return error("unknown-table", name,
                 cat("No table in FROM is called '", wanted, "'.", did_you_mean(wanted, names)));
  }
  const std::string subject = missed != kNoNode ? cat("'", name_of(missed), "' has") : "There is";
  error("unknown-column", name, cat(subject, " no column '", wanted, "'.", did_you_mean(wanted, names)));
}

}  // namespace plait::sql

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "sql/plan/binder.h"

// *, its modifiers, and COLUMNS().
namespace plait::sql {
namespace {

// Returns whether the pattern could be read.
bool keep_matching(std::string_view pattern, std::vector<Field>& fields) {
  int code = 0;
  PCRE2_SIZE offset = 0;
  const std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> compiled(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(), 0, &code, &offset, nullptr),
      pcre2_code_free);
  if (!compiled) return false;
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  std::erase_if(fields, [&](const Field& field) {
    return pcre2_match(compiled.get(), reinterpret_cast<PCRE2_SPTR>(field.name.data()), field.name.size(), 0,
                       0, match.get(), nullptr) < 0;
  });
  return true;
}

}  // namespace

void Binder::expand_star(NodeId star, Scope& scope, Relation& into) {
  NodeId modifier = tree_.first(star);
  Relation found;
  if (tree_[modifier].is_expression()) {
    star_fields(modifier, scope, found);
    modifier = tree_[modifier].next;
  } else {
    if (scope.sources.empty() && scope.select != kNoNode) {
      error("unknown-table", star, "There is no table for * to take its columns from.",
            has(Feature::kStrictTypes) ? Severity::kError : Severity::kWarning);
      found.openings.emplace_back();
    }
    found.fields = scope.visible;
    for (const Source& source : scope.sources) {
      if (source.is_hidden) continue;
      found.openings.insert(found.openings.end(), source.relation.openings.begin(),
                            source.relation.openings.end());
    }
  }
  for (const NodeId each : tree_.starting_at(modifier)) modify_star(each, scope, found);
  into.fields.insert(into.fields.end(), found.fields.begin(), found.fields.end());
  for (const Opening& opening : found.openings) {
    const auto same = [&](const Opening& other) {
      return other.table == opening.table && other.column == opening.column;
    };
    if (std::ranges::none_of(into.openings, same)) into.openings.push_back(opening);
  }
}

// For table.* and struct.*.
void Binder::star_fields(NodeId qualifier, Scope& scope, Relation& into) {
  if (tree_[qualifier].is(kColumn)) {
    if (const Source* source = find_source(tree_.last(qualifier), scope)) {
      into = source->relation;
      return;
    }
  }
  const size_t mark = pending_.size();
  const size_t problems = plan_.problems.size();
  const Type type = expression(qualifier, scope).type;
  if (plan_.problems.size() > problems && tree_[qualifier].is(kColumn) && tree_.count(qualifier) == 1) {
    plan_.problems.pop_back();
    report_unknown_column(tree_.first(qualifier), kNoNode, scope);
  }
  const ColumnId column = take_pending(mark, LineageKind::kTransform);
  for (const TypeField& field : type.is(TypeKind::kStruct) ? type.fields() : std::span<const TypeField>()) {
    into.fields.push_back({field.name, key_of(field.name), field.type, column});
    into.fields.back().name_is_guess = field.name.empty();
    into.fields.back().place = {kNoNode, static_cast<uint32_t>(&field - type.fields().data()), qualifier};
  }
  if (!type.is(TypeKind::kStruct)) into.openings.push_back({kNoTable, column});
}

void Binder::modify_star(NodeId modifier, Scope& scope, Relation& relation) {
  std::vector<Field>& fields = relation.fields;
  const NodeKind kind = tree_[modifier].kind;
  const NodeId pattern = tree_.first(modifier);
  if (kind == kPattern && tree_[modifier].key == "ilike"_w && tree_[pattern].is(kString) &&
      !relation.open()) {
    const std::string_view like = string_contents(tree_.text(pattern));
    const std::string parts = replace_all(replace_all(like, "%", R"(\E.*\Q)"), "_", R"(\E.\Q)");
    if (!contains(like, "\\") && keep_matching(cat(R"((?is)^\Q)", parts, R"(\E$)"), fields)) return;
  }
  if (kind == kPattern) {
    note_unknown(UnknownKind::kSyntax, modifier);
    relation = {.openings = {{kNoTable, whole_row(relation)}}};
    return;
  }
  for (const NodeId entry : tree_.children(modifier)) {
    const NodeId path = kind == kExclude ? entry : tree_.first(entry);
    const NodeId name = kind == kReplace ? tree_.second(entry) : tree_.last(path);
    if (!tree_[name].is(kName)) continue;
    const bool is_qualified = kind != kReplace && tree_.first(path) != name;
    const Source* source = is_qualified ? find_source(tree_.first(path), scope) : nullptr;
    const auto is_meant = [&](const Field& field) {
      return field.key == tree_[name].key && (source == nullptr || field.origin == source->node);
    };
    auto found = std::ranges::find_if(fields, is_meant);
    if (is_qualified && (source == nullptr || found == fields.end())) {
      // It may name a field of a struct, or one side of a USING column.
      relation = {.openings = {{kNoTable, whole_row(relation)}}};
      return;
    }
    if (found == fields.end()) {
      if (!relation.open()) {
        Strings names;
        for (const Field& field : fields) names.emplace_back(field.name);
        error("unknown-column", name,
              cat("This * has no column '", name_of(name), "'.", did_you_mean(name_of(name), names)));
      }
      if (kind == kExclude || !relation.open()) continue;
      found = fields.insert(
          found, {name_of(name), tree_[name].key, {}, guessed_column(relation.openings, name_of(name))});
    }
    if (kind == kExclude) {
      std::erase_if(fields, is_meant);
    } else if (kind == kRename) {
      if (tree_.second(entry) != kNoNode) rename(*found, tree_.second(entry));
    } else {
      const size_t mark = pending_.size();
      found->type = expression(path, scope).type;
      found->column =
          take_pending(mark, tree_[path].is(kColumn) ? LineageKind::kCopy : LineageKind::kTransform);
      found->identity = 0;
      found->place = {.expression = path};
      rename(*found, name);
    }
  }
}

// The columns that COLUMNS(*), COLUMNS('pattern') or COLUMNS(['a', 'b']) stands for, if they are known.
std::optional<std::vector<Field>> Binder::picked_columns(NodeId node, Scope& scope) {
  const NodeId choice = tree_.first(node);
  Relation all{scope.visible};
  if (std::ranges::any_of(scope.sources, [](const Source& source) { return source.relation.open(); }))
    return std::nullopt;
  if (tree_[choice].is(kStar)) {
    all.fields.clear();
    expand_star(choice, scope, all);
  } else if (tree_[choice].is(kString)) {
    if (!keep_matching(string_contents(tree_.text(choice)), all.fields)) return std::nullopt;
  } else if (tree_[choice].is(kArray)) {
    all.fields.clear();
    for (const NodeId name : tree_.children(choice)) {
      const auto found =
          std::ranges::find(scope.visible, key_of(string_contents(tree_.text(name))), &Field::key);
      if (!tree_[name].is(kString) || found == scope.visible.end()) return std::nullopt;
      all.fields.push_back(*found);
    }
  } else {
    return std::nullopt;
  }
  return all.open() ? std::nullopt : std::optional(std::move(all.fields));
}

// Binds an item once for each column of the COLUMNS() in it. Returns whether it could.
bool Binder::expand_columns(NodeId item, Scope& scope, std::vector<Field>& into) {
  const NodeId node = std::exchange(columns_node_, kNoNode);
  const NodeId value = tree_.first(item);
  const NodeId alias = tree_.second(item);
  const Span span = tree_[item].span;
  if (node == kNoNode || tree_[node].span.begin < span.begin || contains(tree_.text(alias), "\\"))
    return false;
  const std::optional<std::vector<Field>> picked =
      picked_column_ ? std::nullopt : picked_columns(node, scope);
  if (!picked) return false;
  const bool outer_columns = std::exchange(has_column_call_, false);
  for (const Field& input : *picked) {
    picked_column_ = input;
    const size_t mark = pending_.size();
    Field& field = into.emplace_back(input);
    field.type = expression(value, scope).type;
    field.column = take_pending(mark, value == node ? LineageKind::kCopy : LineageKind::kTransform);
    if (alias != kNoNode) rename(field, alias);
  }
  picked_column_.reset();
  if (!std::exchange(has_column_call_, outer_columns)) return true;
  into.clear();
  return false;
}

}  // namespace plait::sql

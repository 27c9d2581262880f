#include "sql/plan/binder.h"

#include <algorithm>

// What all parts of the binder share: problems, names and the column graph.
namespace plait::sql {
namespace {

bool needs_folding(std::string_view name, Folding folding) {
  if (folding == Folding::kNone) return false;
  const char first = folding == Folding::kLower ? 'A' : 'a';
  return std::ranges::any_of(name, [&](char c) { return c >= first && c <= first + 25; });
}

}  // namespace

Binder::Binder(Plan& plan, const Dialect& dialect, const Environment& environment)
    : plan_(plan),
      tree_(plan.tree),
      dialect_(dialect),
      catalog_(dialect.catalog()),
      environment_(environment),
      text_type_(builtin_type("text", dialect)) {
  plan.facts.resize(tree_.nodes.size());
  plan.columns.reserve(tree_.nodes.size() / 4 + 16);
  plan.edges.reserve(tree_.nodes.size() / 4);
  plan.columns.emplace_back();
  plan.result.openings.emplace_back();
}

void Binder::error(std::string_view code, NodeId node, std::string message, Severity severity) {
  if (plan_.problems.size() < kMostProblems) {
    plan_.problems.push_back({severity, code, std::move(message), tree_[node].span});
  }
}

void Binder::note_unknown(UnknownKind kind, NodeId node) {
  plan_.unknowns.push_back({kind, tree_[node].span});
}

std::string Binder::spell(Type type) const {
  return type.is(TypeKind::kNull) ? "NULL" : catalog_.spell(type).value_or("unknown");
}

std::string Binder::spell_all(Operands operands) const {
  Strings names;
  for (const Operand& operand : operands) names.push_back(spell(operand.type));
  return join(names, ", ");
}

std::string_view Binder::name_of(NodeId name) {
  const std::string_view text = tree_.text(name);
  if (!tree_[name].has(kQuoted) && !needs_folding(text, dialect_.folding)) return dialect_.kept_part(text);
  return keep(spelled_name(tree_, name, dialect_));
}

Strings Binder::name_parts(NodeId path) const {
  Strings parts;
  for (const NodeId name : tree_.children(path)) {
    std::string part = spelled_name(tree_, name, dialect_);
    if (has(Feature::kDashedTableNames)) {
      std::ranges::move(split(part, '.'), std::back_inserter(parts));
    } else {
      parts.push_back(std::move(part));
    }
  }
  return parts;
}

Field Binder::named_field(std::string_view name, Type type, ColumnId column, NodeId origin) {
  if (needs_folding(name, dialect_.folding)) name = keep(fold_name(name, dialect_));
  return {name, key_of(name), type, column, origin};
}

void Binder::rename(Field& field, NodeId name) {
  field.name = name_of(name);
  field.key = tree_[name].key;
  field.name_is_guess = false;
}

// For a stored name that has the key of `name`.
bool Binder::same_case(std::string_view stored, NodeId name) const {
  if (!has(Feature::kCaseSensitive)) return true;
  return tree_[name].has(kQuoted) ? stored == spelled_name(tree_, name, dialect_)
                                  : !needs_folding(stored, dialect_.folding);
}

Binder::Match Binder::find_field(std::span<const Field> fields, NodeId name) const {
  const Key key = tree_[name].key;
  Match match;
  const Field* other_case = nullptr;
  for (const Field& field : fields) {
    if (field.key != key) continue;
    if (!same_case(field.name, name)) {
      other_case = &field;
    } else if (match.field == nullptr) {
      match.field = &field;
    } else {
      match.is_ambiguous = true;
    }
  }
  if (match.field == nullptr && has(Feature::kQuotedCaseMayBeIgnored)) match.field = other_case;
  return match;
}

ColumnId Binder::new_column(std::span<const Edge> edges) {
  plan_.columns.push_back({static_cast<uint32_t>(plan_.edges.size()), static_cast<uint32_t>(edges.size())});
  plan_.edges.insert(plan_.edges.end(), edges.begin(), edges.end());
  return static_cast<ColumnId>(plan_.columns.size() - 1);
}

// A column made of what was read since `mark`.
ColumnId Binder::take_pending(size_t mark, LineageKind kind) {
  const std::span<Edge> edges = std::span(pending_).subspan(mark);
  for (Edge& edge : edges) edge.kind = std::max(edge.kind, kind);
  const bool is_same = edges.size() == 1 && edges[0].kind == LineageKind::kCopy;
  const ColumnId column = is_same ? edges[0].from : new_column(edges);
  pending_.resize(mark);
  return column;
}

void Binder::pending_to_filters(size_t mark, Scope& scope) {
  for (size_t i = mark; i < pending_.size(); ++i)
    scope.filters.push_back({pending_[i].from, LineageKind::kFilter});
  pending_.resize(mark);
}

// The unlisted column of this name, from whichever opening has it.
ColumnId Binder::guessed_column(std::span<const Opening> openings, std::string_view name) {
  const size_t mark = pending_.size();
  const Key key = key_of(name);
  for (const Opening& opening : openings) {
    if (opening.table == kNoTable) {
      pending_.push_back({opening.column, LineageKind::kTransform});
      continue;
    }
    std::vector<Field>& guessed = tables_[opening.table].guessed;
    auto found = std::ranges::find(guessed, key, &Field::key);
    if (found == guessed.end()) {
      found = guessed.insert(found, {name, key, {}, static_cast<ColumnId>(plan_.columns.size())});
      plan_.columns.push_back({.table = opening.table, .name = name});
    }
    pending_.push_back({found->column, LineageKind::kCopy});
  }
  if (openings.size() > 1 && name != "*") pending_.push_back({kUnknownColumn, LineageKind::kCopy});
  return take_pending(mark, LineageKind::kCopy);
}

ColumnId Binder::whole_row(const Relation& relation) {
  const size_t mark = pending_.size();
  for (const Field& field : relation.fields) pending_.push_back({field.column, LineageKind::kTransform});
  if (relation.open()) pending_.push_back({guessed_column(relation.openings, "*"), LineageKind::kTransform});
  return take_pending(mark, LineageKind::kTransform);
}

Relation Binder::opaque_relation(NodeId node) {
  note_unknown(UnknownKind::kSyntax, node);
  return {.openings = {Opening()}};
}

}  // namespace plait::sql

#include <algorithm>
#include <utility>

#include "sql/plan/typing.h"
#include "state/change/sql/signer.h"

// All that an expression reads.
namespace plait::sql {
namespace {

using enum NodeKind;

bool counts_rows(const Tree& tree, NodeId frame) {
  if (tree[frame].key != "rows"_w) return false;
  for (const NodeId bound : tree.children(frame)) {
    if (tree[bound].key == "current"_w || tree.first(bound) != kNoNode) return true;
  }
  return tree.count(frame) == 1;
}

NodeId lower_bound_of(const Tree& tree, NodeId node) {
  const Node& test = tree[node];
  if (test.is(kBetween)) return test.has(kNegated) ? kNoNode : tree.second(node);
  if (test.key == ">"_w || test.key == ">="_w) return tree.second(node);
  return test.key == "<"_w || test.key == "<="_w ? test.first : kNoNode;
}

}  // namespace

Digest Signer::clause(NodeId node, Scope& scope) { return digest_of(tokens(node), reads(node, scope)); }

Digest Signer::reads(NodeId node, Scope& scope) {
  Hasher hasher;
  collect(node, scope, hasher);
  return hasher.finish();
}

void Signer::collect(NodeId node, Scope& scope, Hasher& out) {
  // A long chain of operators nests without the parser's counting it.
  if (++depth_ > kDeepestNesting) {
    out.add(marked(kUnseen, "nests too deeply for plait to follow"));
    scope.found.changes_rows = true;
  } else {
    collect_by_kind(node, scope, out);
  }
  --depth_;
}

void Signer::collect_children(NodeId node, Scope& scope, Hasher& out) {
  for (const NodeId child : tree_.children(node)) collect(child, scope, out);
}

void Signer::collect_by_kind(NodeId node, Scope& scope, Hasher& out) {
  const Node& syntax = tree_[node];
  const NodeKind first = tree_[syntax.first].kind;
  switch (syntax.kind) {
    case kColumn:
      return out.add(settle(column(parts_of(node), scope, tree_[syntax.first].has(kQuoted))));
    case kCall:
      return call(node, scope, out);
    case kStar:
    case kColumns:
      scope.found.several_columns = true;
      [[fallthrough]];
    case kPosition:
      out.add(everything(scope));
      break;
    case kQuery:
      return out.add(query(node, &scope).whole());
    case kExists:
      return out.add(query(syntax.first, &scope).rows);
    case kSubquery:
      return out.add(reads(syntax.first, scope).exchanging(kWatermark, kOwnRows));
    case kArrayQuery:
      out.mark(kArbitrary);
      break;
    case kIn:
      if (!tree_[tree_.second(node)].is(kSubquery)) break;
      collect(syntax.first, scope, out);
      return out.add(reads(tree_.first(tree_.second(node)), scope)
                         .exchanging(kOwnRows, syntax.has(kNegated) ? kWatermark : kOwnRows));
    case kLogical:
      if (syntax.key != "not"_w) break;
      return out.add(first == kExists || first == kIn
                         ? reads(syntax.first, scope).exchanging(kOwnRows, kWatermark)
                         : reads(syntax.first, scope).exchanging(kWatermark, kOwnRows));
    case kIs:
      if (first != kSubquery) break;
      return out.add(reads(syntax.first, scope).exchanging(kOwnRows, kWatermark));
    case kComparison:
    case kBetween:
      if (const NodeId bound = lower_bound_of(tree_, node)) return comparison(node, bound, scope, out);
      break;
    case kLambda:
    case kComprehension: {
      const size_t before = lambda_parameters_.size();
      for (std::string& name : parts_of(tree_.child(node, kNames)))
        lambda_parameters_.push_back(std::move(name));
      collect_children(node, scope, out);
      return lambda_parameters_.resize(before);
    }
    case kOver:
      if (first == kName && scope.windows != kNoNode) {
        const NodeId windows = std::exchange(scope.windows, kNoNode);
        out.add(clause(windows, scope));
        scope.windows = windows;
      }
      break;
    case kFrame:
      if (counts_rows(tree_, node)) out.mark(kArbitrary);
      break;
    case kCast:
    case kString:
      if (names_the_present(syntax.is(kCast) ? syntax.first : node, syntax.is(kCast))) {
        out.add(marked(kClock, cat("has ", tree_.text(node))));
      }
      break;
    case kType:
      // Someone's enum or domain may have been made anew.
      if (resolve_type(tree_, node, dialect_).wholly_known() || tokens(node).starts_with("enum (")) return;
      return out.add(marked(kUnseen, cat("uses the type ", tree_.text(node), ", which plait does not know")));
    case kSample:
      return out.add(digest_of(everything(scope), sample(node)));
    case kWith:
      return with(node, &scope);
    case kFrom: {
      const Signature tables = from(syntax.first, scope);
      return out.add(tables.whole());
    }
    case kOpaque:
    case kError:
    case kParameter:
      scope.found.changes_rows = scope.found.several_columns = true;
      return out.add(unread(node));
    default:
      break;
  }
  collect_children(node, scope, out);
}

// `time > (select max(time) from this)` leaves out what is loaded, and so gives nothing a second time.
void Signer::comparison(NodeId node, NodeId lower_bound, Scope& scope, Hasher& out) {
  for (const NodeId operand : tree_.children(node)) {
    out.add(reads(operand, scope).exchanging(kOwnRows, operand == lower_bound ? kWatermark : kOwnRows));
  }
}

void Signer::call(NodeId node, Scope& scope, Hasher& out) {
  const NodeId path = tree_.first(node);
  const Strings name = parts_of(path);
  CallTraits traits{.is_known = true, .may_change_rows = true};
  if (const std::optional<Digest> own = outside_.function(name)) {
    out.add(*own);
    mentions_.add(*own);
  } else {
    traits = is_built_in(name, scope, out) ? call_traits(tree_, node, dialect_) : CallTraits();
  }
  if (!traits.is_known)
    out.add(marked(kUnseen, cat("calls ", join(name, "."), "(), which plait does not know")));
  if (traits.is_volatile) out.add(marked(kClock, cat("calls ", name.back(), "()")));
  if (traits.depends_on_order) out.mark(kArbitrary);
  if (!traits.is_known || traits.may_change_rows)
    scope.found.changes_rows = scope.found.several_columns = true;

  const size_t outer_references = outer_references_;
  scope.aggregate_depth += traits.aggregates ? 1 : 0;
  const NodeId argument = tree_[path].next;
  if (tree_[node].key == "count"_w && tree_[argument].is(kStar) && tree_.first(argument) == kNoNode) {
    for (const NodeId part : tree_.starting_at(tree_[argument].next)) collect(part, scope, out);
  } else {
    collect_children(node, scope, out);
  }
  if (!traits.aggregates) return;
  --scope.aggregate_depth;
  scope.found.aggregate = true;
  if (outer_references_ == outer_references) return;
  // An aggregate of an outer query's columns may belong to that query.
  for (Scope* each = &scope; each != nullptr; each = each->outer) each->found.changes_rows = true;
}

bool Signer::is_built_in(const Strings& name, Scope& scope, Hasher& out) {
  if (name.size() == 1) return true;
  if (dialect_.has(Feature::kMethodsOnNames)) {
    const Matches receiver = column({name.begin(), name.end() - 1}, scope);
    out.add(settle(receiver));
    if (receiver.count > 0) return true;
  }
  return name.size() == 2 && (name[0] == "pg_catalog" || name[0] == "main");
}

// PostgreSQL reads these words as a moment wherever one is wanted.
bool Signer::names_the_present(NodeId literal, bool is_cast) const {
  if (!tree_[literal].is(kString) || (!is_cast && !dialect_.has(Feature::kPreferredTypes))) return false;
  const std::string text = to_lower(trim(string_contents(tree_.text(literal))));
  const size_t end = text.find(' ');
  const bool has_time = end != std::string::npos && text.find_first_not_of(" 0123456789:", end) > end + 2;
  const std::string word = has_time ? text.substr(0, end) : text;
  return word == "now" || word == "today" || word == "yesterday" || word == "tomorrow";
}

}  // namespace plait::sql

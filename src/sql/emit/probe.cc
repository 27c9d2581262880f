#include "sql/emit/probe.h"

namespace plait::sql {
namespace {

constexpr size_t kMostRemembered = 50'000;

Binding binding_of(const Node& node) {
  using enum NodeKind;
  switch (node.kind) {
    case kOperator:
      return node.key == "+"_w || node.key == "-"_w || node.key == "*"_w || node.key == "/"_w ||
                     node.key == "%"_w || node.key == "//"_w || node.key == "||"_w
                 ? Binding::kArithmetic
                 : Binding::kLoose;
    case kInterval:
      return Binding::kArithmetic;
    case kComparison:
    case kCollate:
    case kLogical:
    case kIs:
    case kBetween:
    case kIn:
    case kLike:
    case kLambda:
    case kError:
    case kNone:
      return Binding::kLoose;
    default:
      return Binding::kAtom;
  }
}

Probe bind(std::string_view expression, std::span<const Type> holes, const Dialect& dialect) {
  TableSchema columns{.open = true};
  for (const Type type : holes)
    columns.columns.push_back({fold_name(cat("_h", columns.columns.size()), dialect), type});
  const std::string text = cat("SELECT ", expression, " FROM _probe");
  const Plan plan =
      make_plan(text, dialect, {.table = [&](const Strings&) { return TableAnswer{&columns}; }});
  if (!plan.tree.problems.empty() || plan.result.fields.size() != 1) return {};
  const Field& field = plan.result.fields[0];
  const NodeId root = plan.tree.first(field.origin);
  Probe result{plan.facts[root].type, binding_of(plan.tree[root]), plan.tree[root].is(NodeKind::kLogical)};
  for (const Problem& problem : plan.problems) {
    const bool is_about_types = problem.code.starts_with("argument-") || problem.code == "type-mismatch";
    if (is_about_types && dialect.has(Feature::kEngineCatalog)) result.mistake = problem.message;
  }
  return result;
}

}  // namespace

Probe probe(std::string_view expression, std::span<const Type> holes, const Dialect& dialect) {
  thread_local std::unordered_map<Key, Probe> remembered;
  Key key = mix_keys(key_of(dialect.name), std::hash<std::string_view>()(expression));
  for (const Type type : holes) key = mix_keys(key, hash_type(type));
  if (const auto found = remembered.find(key); found != remembered.end()) return found->second;
  if (remembered.size() > kMostRemembered) remembered.clear();
  return remembered[key] = bind(expression, holes, dialect);
}

}  // namespace plait::sql

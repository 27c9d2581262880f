#include <algorithm>
#include <utility>

#include "sql/emit/collations.h"

// Functions, operators and windows.
namespace plait::sql {
namespace {

constexpr std::string_view kFloatsAfterNulls = "This order of floats under NULLS FIRST";
constexpr std::string_view kNanMoves =
    "the engines put NaN at opposite ends, and only one sort key is allowed";

// Whether a dialect that only documents its functions converts the one to the other unasked.
bool is_implied(const Sql& argument, Type to, const Dialect& dialect) {
  const Type from = argument.type;
  if (dialect.has(Feature::kListedSignatures)) return true;
  if (from.is_string())
    return dialect.has(Feature::kStringsCoerce) ||
           (argument.is_string_literal() && dialect.has(Feature::kUntypedLiterals));
  return from.is(TypeKind::kVariant) || (from.is_number() && to.is_floating()) ||
         (from.is_datetime() && to.is_datetime()) ||
         (to.is_string() && dialect.has(Feature::kStringsCoerce) && !from.is(TypeKind::kBinary));
}

void add_group_keys(const Tree& tree, NodeId node, std::vector<NodeId>& keys) {
  for (const NodeId key : tree.children(node)) {
    const bool is_list = tree[key].is(NodeKind::kGroupingSet) || tree[key].is(NodeKind::kRow);
    is_list ? add_group_keys(tree, key, keys) : keys.push_back(key);
  }
}

}  // namespace

void Emitter::convert_for_overload(Call& call) {
  const Facts& known = facts(call.node);
  const Overload* overload = known.overload;
  bool is_certain = known.overload_is_certain;
  const Function* function = step_.from.catalog().function(call.name);
  // The emitter may know types that the binder did not, as within a lambda.
  if (!call.type.wholly_known() && function != nullptr &&
      std::ranges::all_of(call.arguments,
                          [](const Sql& each) { return each.type.known() && each.name == 0; })) {
    std::vector<Operand> operands;
    for (const Sql& argument : call.arguments) operands.push_back(operand_of(argument));
    const Resolution found =
        resolve_call(*function, operands, {call.as_table, tree_[call.node].is(kOperator)}, step_.from);
    overload = found.overload;
    is_certain = found.is_certain;
    call.type = found.type;
  }
  if (overload == nullptr || overload->parameters.empty() || has_collation(call.arguments)) return;
  if (overload->rule == "common"_w) return unify(call.arguments, call.type, call.node);
  if (overload->rule == "if"_w && step_.from.has(Feature::kListedSignatures)) {
    Fragments results(call.arguments.begin() + 1, call.arguments.end());
    unify(results, call.type, call.node);
    std::ranges::move(results, call.arguments.begin() + 1);
  }
  Fragments alike;
  for (size_t i = 0; i < call.arguments.size() && is_certain; ++i) {
    Sql& argument = call.arguments[i];
    const Type wanted = overload->parameter(i);
    if (wanted.is(TypeKind::kT) && argument.name == 0) alike.push_back(argument);
    const bool is_concrete = wanted.kind < TypeKind::kArray ||
                             (wanted.is(TypeKind::kArray) && wanted.element().kind < TypeKind::kArray);
    if (!is_concrete || argument.constant == Constant::kWord ||
        (wanted.kind == argument.type.kind && !wanted.is_nested()) || argument.name != 0)
      continue;
    if (!step_.from.has(Feature::kEngineCatalog) && !is_implied(argument, wanted, step_.from)) continue;
    const bool takes_own_size = wanted.is(TypeKind::kDecimal) &&
                                !step_.from.has(Feature::kSizesAreConstraints) && argument.type.is_integer();
    const Type type = takes_own_size ? as_decimal({argument.type}, step_.from) : wanted;
    argument = convert(std::move(argument), type, call.node);
  }
  if (alike.size() < 2) return;
  unify(alike, {}, call.node);
  for (size_t i = call.arguments.size(); i-- > 0;) {
    if (!overload->parameter(i).is(TypeKind::kT) || call.arguments[i].name != 0) continue;
    call.arguments[i] = std::move(alike.back());
    alike.pop_back();
  }
}

Sql Emitter::operation(NodeId node) {
  const Node& syntax = tree_[node];
  const NodeId second = tree_.second(node);
  if (second == kNoNode && syntax.key == "-"_w && tree_[syntax.first].is(kNumber)) {
    Sql value = number(syntax.first, true);
    if (value.type.is_integer() != facts(node).type.is_integer() || value.type.is_integer())
      value.type = facts(node).type;
    return value;
  }
  if (tree_[second].is(kQuantified)) return refuse_text(node);
  // A target whose intervals are constants may have a rule for adding a computed one.
  const Key shift = syntax.key == "+"_w ? "+:interval"_w : "-:interval"_w;
  if ((syntax.key == "+"_w || syntax.key == "-"_w) && second != kNoNode &&
      step_.rules.rules(shift) != nullptr) {
    const std::string_view function = tree_[second].is(kCall) ? tree_.text(tree_.first(second)) : "";
    const bool is_call = function.starts_with("to_") && facts(second).type.is(TypeKind::kInterval);
    if (is_call || (tree_[second].is(kInterval) && tree_.count(second) == 2 &&
                    !tree_[tree_.first(second)].is(kString))) {
      Fragments parts = expressions(is_call ? tree_.second(second) : tree_.first(second));
      parts.insert(parts.begin(), expression(syntax.first));
      if (is_call) parts.push_back(string_literal(function.substr(3)));
      return apply({node, shift, std::move(parts), facts(node).type}, "Adding an interval");
    }
  }
  Call call{node, syntax.key, expressions(syntax.first), facts(node).type};
  convert_for_overload(call);
  const Function* function = step_.from.catalog().function(syntax.key);
  return function != nullptr ? apply(std::move(call), cat("The operator ", function->name))
                             : refuse_text(node);
}

void Emitter::star_arguments(NodeId star, bool with_names, Fragments& into) {
  if (relation_of(star).open()) return into.push_back(needs_schema(star, "A * as an argument"));
  for (const Field& field : relation_of(star).fields) {
    if (with_names) into.push_back(string_literal(field.name));
    into.push_back(value_at(field.place, star));
  }
}

Fragments Emitter::call_arguments(NodeId node) {
  Fragments arguments;
  const NodeId path = tree_.first(node);
  if (facts(path).place.table != kNoNode) arguments.push_back(value_at(facts(path).place, path));
  for (const NodeId argument : tree_.starting_at(tree_.second(node))) {
    const Node& syntax = tree_[argument];
    if (!syntax.is_expression()) continue;
    // The binder leaves these alone: a date part, and the * of count(*).
    const bool is_word = facts(argument).role == Role::kUnbound && (syntax.is(kColumn) || syntax.is(kCall)) &&
                         facts(argument).place == Place();
    if (syntax.is(kStar) && syntax.first == kNoNode && tree_[node].key == "count"_w &&
        !tree_[node].has(kDistinct))
      continue;
    if (arguments.empty() && step_.rules.is_in_set("searches"_w, tree_[node].key)) {
      Fragments values;
      if (syntax.is(kStar)) {
        star_arguments(argument, false, values);
      } else {
        values = syntax.is(kRow) ? expressions(syntax.first) : Fragments{expression(argument)};
      }
      arguments.push_back(expand("@searched($*)", {node}, std::move(values)));
      continue;
    }
    if (syntax.is(kStar) && source_has("stars_are_arguments"_w)) {
      star_arguments(argument, step_.rules.is_in_set("takes_names"_w, tree_[node].key), arguments);
      continue;
    }
    arguments.push_back(is_word ? string_literal(to_lower(replace_all(tree_.text(argument), " ", "")))
                                : expression(argument));
    if (is_word) arguments.back().constant = Constant::kWord;
  }
  // Without arguments, it is of every key.
  if (tree_[node].key == "grouping_id"_w && arguments.empty() && block_ != nullptr) {
    std::vector<NodeId> keys;
    add_group_keys(tree_, tree_.child(block_->select, kGroupBy), keys);
    std::unordered_set<Key> seen;
    for (const NodeId key : keys) {
      if (seen.insert(facts(key).fingerprint).second)
        arguments.push_back(facts(key).role == Role::kAlias ? value_at(facts(key).place, key)
                                                            : expression(key));
    }
  }
  return arguments;
}

bool Emitter::reads_own_tables(NodeId node) const {
  const auto table = tree_[node].is(kColumn) ? tables_.find(facts(node).place.table) : tables_.end();
  if (table != tables_.end() && table->second.block == block_) return true;
  for (const NodeId part : tree_.children(node)) {
    if (reads_own_tables(part)) return true;
  }
  return false;
}

Sql Emitter::call(NodeId node) {
  if (const auto own = plan_.calls.find(node); own != plan_.calls.end())
    return function_value(node, *own->second);
  const Facts& known = facts(node);
  const NodeId path = tree_.first(node);
  const std::string_view name = tree_.text(tree_.last(path));
  const std::string what = cat(tree_.text(path), "()");
  const Key schema = tree_.second(path) != kNoNode ? tree_[tree_.first(path)].key : 0;
  Call call{node, tree_[node].key, {}, known.type};
  call.gives_null_on_failure = schema == "safe"_w;
  if (schema == 0 && known.overload == nullptr && step_.rules.is_in_set("absent"_w, call.name))
    return reject(path, cat("There is no function ", what, " in ", step_.from.name, "."));
  if (name.starts_with(kSharedPrefix) && step_.shared == nullptr) {
    call.name = key_of(cat('@', name.substr(kSharedPrefix.size())));
  } else if (schema != 0 && schema != "safe"_w && schema != "pg_catalog"_w &&
             facts(path).place.table == kNoNode) {
    call.name = key_of(tree_.text(path));
  } else if (schema == "safe"_w && tree_.count(path) > 2) {
    call.name = key_of(tree_.text(path).substr(tree_.text(path).find('.') + 1));
  } else if (known.overload == nullptr && step_.from.catalog().function(call.name) != nullptr &&
             known.role != Role::kUncertain && known.type.known()) {
    return refuse(node, what, "it is the project's own function");
  }
  const bool aggregates = known.role == Role::kAggregate ||
                          (known.overload != nullptr && known.overload->kind == FunctionKind::kAggregate &&
                           known.role != Role::kWindow);
  if (call.gives_null_on_failure && (aggregates || known.role == Role::kWindow))
    return refuse(node, "SAFE. before an aggregate or window function");
  // The standard gives it to the outer query, and GoogleSQL to the inner.
  if (aggregates && known.role == Role::kUncertain &&
      (step_.from.has(Feature::kListedSignatures) || is_function_body_) && block_ != nullptr &&
      !block_->is_open && !reads_own_tables(node))
    return refuse(node, "An aggregate of an outer query's columns alone");
  if (tree_[node].has(kIgnoreNulls) && !aggregates && known.role != Role::kWindow) return refuse_text(node);
  const bool was_in_aggregate =
      block_ != nullptr && std::exchange(block_->in_aggregate, block_->in_aggregate || aggregates);
  const bool was_safe = std::exchange(is_safe_, is_safe_ || call.name == "try"_w);
  call.arguments = call_arguments(node);
  is_safe_ = was_safe;
  if (call.name == "collate"_w && source_has("collations"_w) && call.arguments.size() == 2 &&
      call.arguments[1].is_string_literal())
    return with_collation(*this, call.arguments[0], call.arguments[1].value, node);
  const size_t problems = problems_.size();
  Modifiers given = modifiers(node, call.arguments);
  if (block_ != nullptr) block_->in_aggregate = was_in_aggregate;
  call.modifiers = &given;
  convert_for_overload(call);
  if (block_ != nullptr && block_->match != kNoNode) adapt_to_match(call, given);
  if (const Key over = key_of(cat(name, given.is_distinct ? ":distinct_over" : ":over"));
      given.window && step_.rules.rules(over) != nullptr) {
    call.name = over;
    given.is_distinct = false;
  }
  if (const Key skipping = key_of(cat(name, ":ignore_nulls"));
      given.ignores_nulls && call.name == tree_[node].key && step_.rules.rules(skipping) != nullptr) {
    call.name = skipping;
    given.ignores_nulls = false;
  }
  // The names of a struct's fields are in its type.
  if (known.overload != nullptr && step_.shared == nullptr &&
      (known.overload->rule == "struct"_w || known.overload->rule == "struct_insert"_w)) {
    for (Sql& argument : call.arguments) argument.name = 0;
  }
  const bool is_refused = problems_.size() > problems;
  Sql value = apply(std::move(call), what);
  if (given.is_distinct && !given.order.empty()) value = keyed(std::move(value), ":from_sort_keys", node);
  if (is_refused) value.holds |= kHoldsRefusal;
  if (const Overload* overload = known.overload) {
    const bool reads_clock =
        known.type.is_datetime() || known.type.is(TypeKind::kTime) || name.starts_with("current_");
    if (overload->is_volatile && !reads_clock)
      value.holds |= tree_[node].key == "error"_w ? kHoldsFailure : kHoldsRandom;
    if (overload->returns_set || overload->kind == FunctionKind::kTable) value.holds |= kHoldsSetCall;
  }
  if (aggregates) value.holds |= kHoldsAggregate;
  if (given.window) value.holds |= kHoldsWindow;
  return value;
}

Modifiers Emitter::modifiers(NodeId node, Fragments& arguments) {
  Modifiers given{.is_distinct = tree_[node].has(kDistinct), .ignores_nulls = tree_[node].has(kIgnoreNulls)};
  if (block_ != nullptr && facts(node).role == Role::kAggregate) given.filter = block_->pivot_filter;
  for (const NodeId part : tree_.starting_at(tree_.second(node))) {
    const NodeKind kind = tree_[part].kind;
    if (kind == kFilter) given.filter = boolean(expression(tree_.first(part)), part).text;
    if (kind == kOver) window(part, given);
    const bool is_ranking =
        facts(node).overload != nullptr && facts(node).overload->kind == FunctionKind::kWindow;
    if (kind == kOver && is_ranking && target_has("needs_window_order"_w) &&
        !contains(*given.window, "ORDER BY "))
      *given.window += given.window->empty() ? "ORDER BY NULL" : " ORDER BY NULL";
    if (kind == kLimit) {
      arguments.push_back(expression(tree_.first(part)));
      arguments.back().name = "limit"_w;
    }
    if (kind != kOrderBy && kind != kWithinGroup) continue;
    std::vector<SortKey> keys = sort_keys(part, false);
    given.sorts_arguments =
        (kind == kWithinGroup || arguments.empty()) && !lists_sorted_values(tree_[node].key);
    for (const NodeId key : tree_.children(given.sorts_arguments ? part : kNoNode)) {
      arguments.push_back(expression(tree_.first(key)));
      given.is_descending = given.is_descending || tree_[key].has(kDescending);
    }
    // With DISTINCT, engines sort only by the argument itself.
    if (given.is_distinct && keys.size() == 1 && keys[0].needs_expression && !arguments.empty())
      arguments[0] = keyed(arguments[0], ":sort_key", node);
    if ((given.is_distinct || given.sorts_arguments) && std::ranges::any_of(keys, &SortKey::moves_nan))
      refuse(part, kFloatsAfterNulls, kNanMoves);
    given.order = sort_text(keys, nullptr);
    for (const SortKey& key : keys) given.keys.emplace_back(key.value, key.direction);
  }
  // An aggregate or a percentile has no IGNORE NULLS of its own.
  const Overload* overload = facts(node).overload;
  const bool is_percentile = tree_[node].key == "percentile_cont"_w || tree_[node].key == "percentile_disc"_w;
  if (step_.from.has(Feature::kListedSignatures) && overload != nullptr && !arguments.empty() &&
      (overload->kind == FunctionKind::kAggregate || is_percentile)) {
    if (std::exchange(given.ignores_nulls, false) && !is_percentile)
      given.filter = cat(given.filter.empty() ? "" : cat('(', given.filter, ") AND "),
                         arguments[0].within(Binding::kAtom), " IS NOT NULL");
    if (tree_[node].has(kRespectNulls))
      arguments.emplace_back(default_argument("TRUE")).name = "respect_nulls"_w;
  }
  if (given.is_distinct) {
    if (std::ranges::none_of(arguments, [](const Sql& each) { return each.has(kHoldsColumn); }))
      try_apply({node, ":distinct_constant"_w});
    for (Sql& argument : arguments) {
      if (tree_[node].key == "count"_w) argument = keyed(std::move(argument), ":equality_key", node);
    }
  }
  return given;
}

// A named window is written out in full.
void Emitter::window(NodeId over, Modifiers& given) {
  Strings partition;
  std::vector<SortKey> keys;
  NodeId bounds = kNoNode;
  const NodeId windows = tree_.child(block_ != nullptr ? block_->select : kNoNode, kWindows);
  for (size_t steps = 0; over != kNoNode && steps <= tree_.count(windows); ++steps) {
    if (tree_[over].has(kPartial)) refuse_text(over);
    for (const NodeId key : tree_.children(tree_.child(over, kPartitionBy))) {
      const Sql value = keyed(expression(key), ":equality_key", key);
      if (value.constant == Constant::kNone) partition.push_back(value.text);
    }
    if (const NodeId list = tree_.child(over, kOrderBy)) keys = sort_keys(list, false);
    if (bounds == kNoNode) bounds = tree_.child(over, kFrame);
    const NodeId name = tree_.child(over, kName);
    over = kNoNode;
    for (const NodeId defined : tree_.children(name != kNoNode ? windows : kNoNode)) {
      if (tree_[defined].is(kName) && tree_[defined].key == tree_[name].key) over = tree_[defined].next;
    }
    if (name != kNoNode && over == kNoNode) refuse_text(name);
  }
  const bool has_distance =
      tree_[bounds].key == "range"_w && keys.size() == 1 &&
      (tree_.first(tree_.first(bounds)) != kNoNode || tree_.first(tree_.last(bounds)) != kNoNode);
  if (bounds != kNoNode) given.frame = frame(bounds, has_distance ? &keys[0].value : nullptr);
  if (has_distance && keys[0].moves_nan) refuse(bounds, kFloatsAfterNulls, kNanMoves);
  if (has_distance) keys[0].value = keyed(std::move(keys[0].value), ":range_key", bounds);
  const std::string order = sort_text(keys, nullptr);
  given.window =
      partition.empty() ? "" : cat("PARTITION BY ", join(partition, ", "), order.empty() ? "" : " ");
  if (!order.empty()) append(*given.window, "ORDER BY ", order);
}

// `key` is what a RANGE is measured in.
std::string Emitter::frame(NodeId node, const Sql* key) {
  const Key unit = tree_[node].key;
  if (tree_[node].has(kPartial) || (unit == "groups"_w && !target_has("groups_frames"_w))) refuse_text(node);
  Strings bounds;
  for (const NodeId bound : tree_.children(node)) {
    const NodeId amount = tree_.first(bound);
    Sql distance = amount != kNoNode ? expression(amount) : Sql{"UNBOUNDED"};
    if (amount != kNoNode && key != nullptr && !distance.is_refused() && !key->is_refused())
      distance = try_apply({amount, ":range_distance"_w, {distance, *key}}).value_or(distance);
    bounds.push_back(tree_[bound].key == "current"_w
                         ? "CURRENT ROW"
                         : cat(distance.within(Binding::kArithmetic),
                               tree_[bound].key == "preceding"_w ? " PRECEDING" : " FOLLOWING"));
  }
  return cat(unit == "rows"_w    ? "ROWS"
             : unit == "range"_w ? "RANGE"
                                 : "GROUPS",
             " BETWEEN ", bounds[0], " AND ", bounds.size() > 1 ? bounds[1] : "CURRENT ROW");
}

}  // namespace plait::sql

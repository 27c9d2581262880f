#include <algorithm>

#include "sql/emit/own_offsets.h"

// Comparisons and other conditions.
namespace plait::sql {
namespace {

Sql truth(std::string text, uint8_t holds) {
  return {std::move(text), TypeKind::kBoolean, TypeKind::kBoolean, Binding::kLoose, holds};
}

Sql negated(const Sql& value) {
  return value.is_refused() ? value : truth(cat("NOT ", value.within(Binding::kAtom)), value.holds);
}

std::string_view sign_of(const Node& comparison) {
  for (const std::string_view sign : {"=", "<>", "<", ">", "<=", ">="}) {
    if (comparison.key == key_of(sign)) return sign;
  }
  return comparison.key == "distinct"_w && !comparison.has(kNegated) ? "IS DISTINCT FROM"
                                                                     : "IS NOT DISTINCT FROM";
}

bool is_ordered(std::string_view sign) { return sign != "<>" && (sign[0] == '<' || sign[0] == '>'); }

}  // namespace

Sql Emitter::joined(const Fragments& parts, std::string_view separator) {
  if (parts.size() == 1) return parts[0];
  Sql all = truth("", 0);
  for (const Sql& part : parts) {
    append(all.text, all.text.empty() ? "" : separator,
           part.is_junction ? part.within(Binding::kAtom) : part.text);
    all.holds |= part.holds;
  }
  all.is_junction = true;
  return all;
}

Sql Emitter::boolean(Sql value, NodeId node) { return convert(std::move(value), TypeKind::kBoolean, node); }

Sql Emitter::predicate(NodeId node) {
  const Node& syntax = tree_[node];
  switch (syntax.kind) {
    case kLogical: {
      Fragments parts;
      size_t length = 0;
      for (const NodeId part : tree_.children(node)) {
        parts.push_back(boolean(expression(part), part));
        length += parts.back().text.size();
      }
      if (syntax.key == "not"_w && tree_[syntax.first].is(kNull) &&
          step_.from.has(Feature::kListedSignatures))
        return reject(node, "The operand of NOT cannot be a bare NULL.");
      if (syntax.key == "not"_w) return negated(parts[0]);
      const std::string_view word = syntax.key == "and"_w ? "AND " : "OR ";
      return joined(parts, length > 80 ? cat(kIndent, kLine, kOutdent, word) : cat(' ', word));
    }
    case kComparison:
      if (tree_[syntax.first].is(kRow) && tree_[tree_.second(node)].is(kRow))
        return compare_rows(node, sign_of(syntax), syntax.first, tree_.second(node));
      return comparison(node, sign_of(syntax), expression(syntax.first), tree_.second(node));
    case kBetween: {
      Fragments values = expressions(syntax.first);
      if (compares_by_rule(values)) {
        const Sql both = joined(
            {compare(node, ">=", values[0], values[1]), compare(node, "<=", values[0], values[2])}, " AND ");
        return syntax.has(kNegated) ? negated(both) : both;
      }
      make_comparable(values, node, true);
      return truth(
          cat(values[0].within(Binding::kArithmetic), syntax.has(kNegated) ? " NOT" : "", " BETWEEN ",
              values[1].within(Binding::kArithmetic), " AND ", values[2].within(Binding::kArithmetic)),
          values[0].holds | values[1].holds | values[2].holds);
    }
    case kIn:
      return in_list(node);
    case kIs:
      return is_test(node);
    default:
      return like(node);
  }
}

Sql Emitter::compare(NodeId node, std::string_view sign, Sql left, Sql right) {
  Fragments values = {std::move(left), std::move(right)};
  const bool has_rule = compares_by_rule(values);
  make_comparable(values, node, is_ordered(sign) && !has_rule);
  const bool may_have_rule =
      has_rule || values[0].type.is(TypeKind::kArray) || values[0].type.is(TypeKind::kInterval);
  if (may_have_rule && !values[0].is_refused() && !values[1].is_refused()) {
    if (auto result =
            try_apply({node, ":compare"_w, {string_literal(sign), values[0], values[1]}, TypeKind::kBoolean}))
      return *std::move(result);
  }
  return truth(
      cat(values[0].within(Binding::kArithmetic), ' ', sign, ' ', values[1].within(Binding::kArithmetic)),
      values[0].holds | values[1].holds);
}

Sql Emitter::comparison(NodeId node, std::string_view sign, Sql left, NodeId right) {
  if (!tree_[right].is(kQuantified)) return compare(node, sign, std::move(left), expression(right));
  const bool is_all = tree_[right].key == "all"_w;
  NodeId inner = tree_.first(right);
  if (tree_[inner].is(kSubquery)) {
    const std::string words = sign == "=" && !is_all   ? "IN"
                              : sign == "<>" && is_all ? "NOT IN"
                                                       : cat(sign, is_all ? " ALL" : " ANY");
    if (!words.ends_with("IN") && !target_has("quantified"_w))
      return refuse(right, "ANY or ALL of a subquery");
    try_apply({node, ":quantified"_w, {string_literal(words)}});
    return compare_with_query(node, words, {std::move(left)}, inner);
  }
  if (tree_[inner].is(kCall) && tree_[inner].key == "unnest"_w && tree_[node].is(kIn))
    inner = tree_.second(inner);
  Sql array = expression(inner);
  if (array.is_string_literal() && left.type.known())
    array = convert(std::move(array), Type::array(left.type), inner);
  if (array.type.element().known() && left.type.known()) {
    const Type common = common_type_of({left, typed("", array.type.element())}, node);
    left = convert(std::move(left), common, node);
    if (!is_exact(common) || array.type.element().is_floating())
      array = convert(std::move(array), Type::array(common), node);
  }
  // DuckDB's IN a list is not its = ANY.
  if (tree_[node].is(kIn) && step_.shared == nullptr)
    return apply({node, "list_contains"_w, {std::move(array), std::move(left)}, TypeKind::kBoolean},
                 "IN a list");
  return apply({node,
                is_all ? ":all"_w : ":any"_w,
                {string_literal(sign), std::move(left), std::move(array)},
                TypeKind::kBoolean},
               "ANY or ALL of an array");
}

Sql Emitter::compare_rows(NodeId node, std::string_view sign, NodeId left, NodeId right) {
  const Fragments lefts = expressions(tree_.first(left));
  const Fragments rights = expressions(tree_.first(right));
  if (lefts.size() != rights.size() || lefts.empty() || source_has("rows_are_structs"_w))
    return refuse(node, "A comparison of rows");
  Fragments parts;
  if (!is_ordered(sign)) {
    for (size_t i = 0; i < lefts.size(); ++i) parts.push_back(compare(node, sign, lefts[i], rights[i]));
    return joined(parts, sign == "<>" || sign == "IS DISTINCT FROM" ? " OR " : " AND ");
  }
  // The first pair that is not equal decides.
  Sql rest = compare(node, sign, lefts.back(), rights.back());
  for (size_t i = lefts.size() - 1; i-- > 0;) {
    const Sql equal = compare(node, "=", lefts[i], rights[i]);
    const Sql decided = compare(node, sign.substr(0, 1), lefts[i], rights[i]);
    rest = truth(cat("CASE WHEN ", equal.text, " THEN ", rest.text, " ELSE ", decided.text, " END"),
                 rest.holds | equal.holds);
  }
  return rest;
}

Sql Emitter::compare_with_query(NodeId node, std::string_view sign, Fragments left, NodeId subquery) {
  Query inner = query(tree_.first(subquery), {.is_result = true});
  if (left.size() > 1 && !target_has("rows"_w)) return refuse(node, "IN with several columns");
  if (!inner.is_open() && inner.items.size() == left.size()) {
    const Fragments given = left;
    change_items(inner, [&](Sql value, size_t index) {
      Fragments pair = {given[index], std::move(value)};
      make_comparable(pair, node, is_ordered(sign.substr(0, sign.find(' '))));
      left[index] = std::move(pair[0]);
      return std::move(pair[1]);
    });
  }
  Strings texts;
  uint8_t holds = kHoldsSubquery | kHoldsColumn;
  for (const Sql& value : left) {
    texts.push_back(value.within(Binding::kArithmetic));
    holds |= value.holds;
  }
  return truth(cat(left.size() > 1 ? cat('(', join(texts, ", "), ')') : texts[0], ' ', sign, ' ',
                   indented_in_parentheses(print(inner))),
               holds);
}

Sql Emitter::in_list(NodeId node) {
  const NodeId subject = tree_.first(node);
  const NodeId second = tree_.second(node);
  const bool is_negated = tree_[node].has(kNegated);
  const std::string_view word = is_negated ? "NOT IN" : "IN";
  if (second == kNoNode) return refuse_text(node);
  const bool has_rule = compares_by_rule({typed("", facts(subject).type)});
  if (tree_[second].is(kSubquery) && tree_[second].next == kNoNode) {
    const bool is_value = block_ != nullptr && block_->clause == Clause::kItems;
    if (is_value && source_has("in_query_is_never_null"_w) && !tree_[subject].is(kRow)) {
      const Sql value = expression(subject);
      const Sql found = compare_with_query(node, word, {value}, second);
      if (!target_has("in_query_is_never_null"_w)) return expand("coalesce($1, FALSE)", {node}, {found});
      const Sql opposite = compare_with_query(node, is_negated ? "IN" : "NOT IN", {value}, second);
      return expand("CASE WHEN $1 THEN TRUE WHEN $2 THEN FALSE END", {node}, {found, opposite});
    }
    if (has_rule) {
      const Sql found = among_rows(node, expression(subject), second);
      return is_negated ? negated(found) : found;
    }
    return compare_with_query(
        node, word,
        tree_[subject].is(kRow) ? expressions(tree_.first(subject)) : Fragments{expression(subject)}, second);
  }
  bool are_numbers = true;
  for (const NodeId other : tree_.starting_at(second)) are_numbers = are_numbers && tree_[other].is(kNumber);
  if (tree_[second].is(kQuantified) || tree_[subject].is(kRow)) {
    Fragments parts;
    for (const NodeId other : tree_.starting_at(second)) {
      parts.push_back(tree_[other].is(kRow) && tree_[subject].is(kRow)
                          ? compare_rows(node, "=", subject, other)
                          : comparison(node, "=", expression(subject), other));
    }
    return is_negated ? negated(joined(parts, " OR ")) : joined(parts, " OR ");
  }
  Fragments values = expressions(subject);
  const auto has_column = [](const Sql& each) { return each.has(kHoldsColumn); };
  const auto may_be_fixed_null = [&](const Sql& each) {
    return !has_column(each) && (each.constant == Constant::kNone || each.constant == Constant::kNull);
  };
  if (!has_column(values[0]) && std::ranges::any_of(values, has_column) &&
      std::any_of(values.begin() + 1, values.end(), may_be_fixed_null))
    try_apply({node, ":constant_in_nulls"_w});
  if (has_rule && !are_numbers) {
    Fragments parts;
    for (size_t i = 1; i < values.size(); ++i) parts.push_back(compare(node, "=", values[0], values[i]));
    return is_negated ? negated(joined(parts, " OR ")) : joined(parts, " OR ");
  }
  make_comparable(values, node, false);
  Sql result = truth(cat(values[0].within(Binding::kArithmetic), ' ', word, " ("), 0);
  for (size_t i = 0; i < values.size(); ++i) {
    if (i > 0) append(result.text, values[i].text, i + 1 < values.size() ? ", " : ")");
    result.holds |= values[i].holds;
  }
  return result;
}

Sql Emitter::is_test(NodeId node) {
  const Node& syntax = tree_[node];
  const std::string_view is = syntax.has(kNegated) ? " IS NOT " : " IS ";
  Sql value = expression(syntax.first);
  if (syntax.key == "null"_w || syntax.key == "unknown"_w) {
    forget_offset(*this, value);
    // CHECK_JSON has no faithful message, but may be asked whether it has one.
    if (tree_[syntax.first].is(kCall) && tree_[syntax.first].key == "check_json"_w && !value.is_refused())
      value = by_rule(syntax.first, "check_json:is_null", expressions(tree_.second(syntax.first)),
                      "CHECK_JSON()");
    if (tree_[syntax.first].is(kRow) && !source_has("fields_by_place"_w)) return refuse_text(node);
    return truth(cat(value.within(Binding::kArithmetic), is, "NULL"), value.holds);
  }
  if (syntax.key != "true"_w && syntax.key != "false"_w) return refuse_text(node);
  value = boolean(std::move(value), node);
  const std::string_view words = target_has("is_true"_w) ? is
                                 : syntax.has(kNegated)  ? " IS DISTINCT FROM "
                                                         : " IS NOT DISTINCT FROM ";
  return truth(cat(value.within(Binding::kAtom), words, syntax.key == "true"_w ? "TRUE" : "FALSE"),
               value.holds);
}

Sql Emitter::like(NodeId node) {
  const Node& syntax = tree_[node];
  std::string_view word = "overlaps";
  for (const std::string_view each : {"like", "ilike", "similar", "rlike", "regexp", "glob"}) {
    if (syntax.key == key_of(each)) word = each;
  }
  const NodeId pattern = tree_.second(node);
  if (word == "overlaps") {
    Fragments ends = expressions(tree_.first(syntax.first));
    std::ranges::move(expressions(tree_.first(pattern)), std::back_inserter(ends));
    return by_rule(node, ":overlaps", std::move(ends), "OVERLAPS");
  }
  const Sql subject = expression(syntax.first);
  Fragments patterns;
  if (tree_[pattern].is(kQuantified)) {
    const NodeId list = tree_.first(pattern);
    if (tree_[list].is(kCall) && tree_[list].key == "unnest"_w) {
      return by_rule(node, ":like_array",
                     {subject, expression(tree_.second(list)),
                      string_literal(tree_[pattern].key == "all"_w ? "all" : "any"),
                      default_argument(syntax.has(kNegated) ? "TRUE" : "FALSE")},
                     "LIKE of an array");
    }
    if (tree_[list].is(kSubquery) || facts(list).type.is(TypeKind::kArray) != tree_[list].is(kArray))
      return refuse_text(pattern);
    patterns = tree_[list].is(kRow) || tree_[list].is(kArray) ? expressions(tree_.first(list))
                                                              : Fragments{expression(list)};
  } else {
    patterns = {expression(pattern)};
  }
  const Fragments escape = expressions(tree_[pattern].next);
  for (Sql& each : patterns) {
    Fragments arguments = {subject, std::move(each)};
    arguments.insert(arguments.end(), escape.begin(), escape.end());
    each = apply({node, key_of(cat(':', word)), std::move(arguments), TypeKind::kBoolean}, to_upper(word));
    if (syntax.has(kNegated)) each = negated(each);
  }
  return patterns.empty() ? refuse_text(node)
                          : joined(patterns, tree_[pattern].key == "all"_w ? " AND " : " OR ");
}

}  // namespace plait::sql

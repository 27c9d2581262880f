#include <algorithm>
#include <ranges>

#include "sql/emit/collations.h"
#include "sql/emit/own_offsets.h"

// Expressions other than names, predicates and calls.
namespace plait::sql {

Sql Emitter::expression(NodeId node) {
  if (depth_ > kDeepestNesting) return refuse_text(node, "it is nested too deeply");
  if (tree_[node].has(kPartial) && !tree_[node].is(kString)) return refuse_text(node);
  ++depth_;
  Sql value = compute(node);
  --depth_;
  if (value.text.size() > kLongestFragment) return refuse_text(node, "the result would be too long");
  if (value.constant == Constant::kNone && value.value.empty())
    value.text = trace(node, std::move(value.text));
  return value;
}

Fragments Emitter::expressions(NodeId first) {
  Fragments values;
  for (const NodeId node : tree_.starting_at(first)) {
    if (tree_[node].is_expression()) values.push_back(expression(node));
  }
  return values;
}

Sql Emitter::by_rule(NodeId node, Word rule, Fragments arguments, std::string_view what) {
  return apply({node, rule.key, std::move(arguments), facts(node).type}, what);
}

Sql Emitter::compute(NodeId node) {
  const Node& syntax = tree_[node];
  if (block_ != nullptr && !block_->path.empty()) {
    if (std::optional<Sql> value = hierarchy_value(node)) return *std::move(value);
  }
  switch (syntax.kind) {
    case kColumn:
      return column(node);
    case kParameter:
      return variable(node);
    case kCollate: {
      const std::string_view text = tree_.text(node);
      if (!source_has("collations"_w) || !text.ends_with('\'')) return refuse_text(node);
      const std::string_view name = string_contents(text.substr(text.rfind('\'', text.size() - 2)));
      return with_collation(*this, expression(syntax.first), name, node);
    }
    case kPosition:
      return facts(node).place.table != kNoNode ? value_at(facts(node).place, node) : refuse_text(node);
    case kNumber:
      return number(node, false);
    case kString: {
      const std::optional<std::string> value = string_value(tree_.text(node), step_);
      return value ? string_literal(*value) : refuse_text(node, "it is not plain text");
    }
    case kBytes: {
      const std::optional<std::string> digits = bytes_as_hexadecimal(tree_.text(node), step_);
      return digits && facts(node).type.is(TypeKind::kBinary)
                 ? by_rule(node, ":bytes", {string_literal(*digits)}, "A bytes literal")
                 : refuse_text(node);
    }
    case kBoolean:
    case kNull:
      return default_argument(tree_.text(node));
    case kWord: {
      Sql word = string_literal(to_lower(replace_all(tree_.text(node), " ", "")));
      word.constant = Constant::kWord;
      return word;
    }
    case kOperator:
      return operation(node);
    case kCall:
      return call(node);
    case kComparison:
    case kLogical:
    case kIs:
    case kBetween:
    case kIn:
    case kLike:
      return predicate(node);
    case kCase:
      return case_expression(node);
    case kCast:
      return cast(node);
    case kExists:
    case kSubquery:
    case kArrayQuery:
      return subquery(node);
    case kArray:
    case kStruct:
    case kMap:
    case kRow:
      return constructor(node);
    case kIndex:
    case kSlice:
    case kField:
    case kVariantPath:
      return subscript(node);
    case kInterval:
      return interval(node);
    case kNamedArgument: {
      Sql value = expression(tree_.second(node));
      value.name = tree_[syntax.first].key;
      return value;
    }
    case kComprehension:
      return comprehension(node);
    case kLambda:
      return {.lambda = node};
    default:
      return refuse_text(node);
  }
}

Sql Emitter::number(NodeId node, bool is_negative) {
  std::string digits = to_lower(replace_all(tree_.text(node), "_", ""));
  const Type type = number_literal(digits, step_.from).type;
  if (step_.from.has(Feature::kIntegersAreDecimals) && !type.is_floating() && contains(digits, "e"))
    digits = without_exponent(digits);
  if (digits.starts_with("0x") && type.is_integer() &&
      (digits.size() < 18 || (digits.size() == 18 && digits[2] < '8')))
    digits = cat(std::stoll(digits, nullptr, 16));
  if (is_negative && (digits == "0x8000000000000000" || digits == "9223372036854775808") &&
      step_.from.has(Feature::kListedSignatures))
    return expand("CAST('-9223372036854775808' AS BIGINT)", {node}, {});
  if (type.is(TypeKind::kDecimal) && step_.from.has(Feature::kListedSignatures))
    return reject(node, "This number is too large for an integer.");
  digits.erase(digits.find_last_of("0123456789.") + 1);
  if (!type.known() || digits.find_first_not_of("0123456789.e+-") != std::string::npos)
    return refuse_text(node);
  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  if (digits[0] < '0' || digits[0] > '9') digits.insert(0, "0");
  if (digits.ends_with('.')) digits.pop_back();
  const bool has_exponent = contains(digits, "e");
  if (type.is_floating() && !has_exponent && !target_has("typed_fractions"_w)) digits += "e0";
  Sql value = default_argument(cat(is_negative ? "-" : "", digits));
  value.type = type;
  if (value.constant == Constant::kInteger && !type.is_floating()) return value;
  // An exact number must not pass through a float.
  if (value.held.is_floating() && !type.is_floating()) {
    const Sql text = string_literal(value.value);
    value = storage_of(type, step_).is_loose && !has_exponent
                ? refuse_text(node, "it has too many digits")
                : cast_to_held({text.text, type, text.held}, storage_of(type, step_).type, node);
    value.type = type;
    return value;
  }
  if (storage_of(type, step_).is_loose) value.type = value.held;
  const bool is_alike = value.held.is(TypeKind::kDecimal) && value.held.scale == value.type.scale;
  return is_alike || (!value.held.has_size() && value.held.is(TypeKind::kDecimal))
             ? value
             : settle(std::move(value), node);
}

Sql Emitter::case_expression(NodeId node) {
  const NodeId first = tree_.first(node);
  Fragments tests;
  Fragments results;
  bool has_subject = !tree_[first].is(kWhen);
  if (has_subject) tests.push_back(expression(first));
  for (const NodeId branch : tree_.children(node)) {
    if (tree_[branch].is(kElse)) results.push_back(expression(tree_.first(branch)));
    if (!tree_[branch].is(kWhen)) continue;
    Sql test = expression(tree_.first(branch));
    tests.push_back(has_subject ? std::move(test) : boolean(std::move(test), branch));
    results.push_back(expression(tree_.second(branch)));
  }
  if (has_subject && compares_by_rule(tests) && !tests[0].has(kHoldsRandom)) {
    for (size_t i = 1; i < tests.size(); ++i) tests[i] = compare(node, "=", tests[0], tests[i]);
    tests.erase(tests.begin());
    has_subject = false;
  }
  if (has_subject) make_comparable(tests, node, false);
  unify(results, facts(node).type, node);
  carry_offsets(*this, results, node);

  const size_t skipped = has_subject ? 1 : 0;
  const bool is_long = results.size() > 2;
  const std::string_view gap = is_long ? kLine : " ";
  Sql value{cat("CASE", has_subject ? cat(' ', tests[0].text) : "", is_long ? kIndent : "")};
  bool is_known = true;
  for (size_t i = 0; i < results.size(); ++i) {
    const Sql& result = results[i];
    i + skipped < tests.size()
        ? append(value.text, gap, "WHEN ", tests[i + skipped].text, " THEN ", result.text)
        : append(value.text, gap, "ELSE ", result.text);
    value.holds |= result.holds;
    is_known = is_known && result.type.known();
    if (!value.type.known() || value.type.is(TypeKind::kNull)) value.type = result.type;
    // A literal takes the type of a wider branch.
    if (result.constant != Constant::kNull &&
        (!value.held.known() || result.constant == Constant::kNone || result.held.kind > value.held.kind))
      value.held = result.held;
  }
  for (const Sql& test : tests) value.holds |= test.holds;
  append(value.text, is_long ? kOutdent : "", gap, "END");
  if (!is_known) value.type = value.held = {};
  return settle(std::move(value), node);
}

Sql Emitter::cast(NodeId node) {
  Sql value = expression(tree_.first(node));
  const NodeId target = tree_.second(node);
  const Type type = facts(node).type;
  if (!type.wholly_known()) return refuse(target, cat("The type ", tree_.text(target)));
  if (tree_[target].span.begin < tree_[tree_.first(node)].span.begin) {
    if (std::optional<Sql> literal = try_apply({node, ":literal"_w, {value, typed("", type)}, type}))
      return *std::move(literal);
  }
  const NodeId format = tree_[target].next;
  if (!tree_[node].has(kTry) && format == kNoNode) {
    value = convert(std::move(value), type, node, true);
    // What has been cast is no longer an untyped literal.
    if (value.constant == Constant::kNull || value.constant == Constant::kInteger)
      value = settle(std::move(value), node);
    return value;
  }
  const std::string what = cat("A cast from ", spell_source(value.type), " to ", spell_source(type));
  if (format == kNoNode &&
      (value.type.is(TypeKind::kNull) || value.type == type ||
       (value.type.is_string() && type.is_string() && !type.has_size()) || widened(value, type, node)))
    return settle(convert(std::move(value), type, node, true), node);
  Call call{node, ":try_cast"_w, {std::move(value), typed("", type)}, type};
  // FORMAT x AT TIME ZONE y
  const bool has_zone = tree_[format].is(kOperator) && tree_[format].key == "at_time_zone"_w;
  for (Sql& part : expressions(has_zone ? tree_.first(format) : format))
    call.arguments.push_back(std::move(part));
  if (tree_[node].has(kTry) && !call.arguments[0].is_refused()) {
    if (std::optional<Sql> tried = try_apply(call)) return *std::move(tried);
  }
  call.name = ":cast"_w;
  call.gives_null_on_failure = tree_[node].has(kTry);
  return apply(std::move(call), what);
}

Sql Emitter::subquery(NodeId node) {
  if (!tree_[node].is(kExists)) return query_value(tree_.first(node), tree_[node].is(kArrayQuery));
  const Query inner = query(tree_.first(node), {.is_result = true});
  return {cat("EXISTS ", indented_in_parentheses(print(inner))), TypeKind::kBoolean, TypeKind::kBoolean,
          Binding::kAtom, kHoldsSubquery | kHoldsColumn};
}

Sql Emitter::query_value(NodeId node, bool is_array) {
  Query inner = query(node, {.is_result = true, .is_value = true});
  Sql value{.holds = kHoldsSubquery | kHoldsColumn};
  if (step_.from.has(Feature::kNullIsInteger) && inner.items.size() == 1 &&
      inner.items[0].value.type.is(TypeKind::kNull))
    change_items(inner,
                 [&](Sql item, size_t) { return convert(std::move(item), TypeKind::kInt64, node, true); });
  if (inner.items.size() > 1) return refuse(node, "A subquery of several columns");
  if (!inner.items.empty()) {
    value.type = inner.items[0].value.type;
    value.held = inner.items[0].value.held;
    value.holds |= inner.items[0].value.holds & (kHoldsRefusal | kHoldsRandom | kHoldsFailure);
  }
  value.text = indented_in_parentheses(print(inner));
  if (!is_array) return value;
  if (!target_has("array_queries"_w)) return refuse(node, "ARRAY of a subquery");
  return {cat("ARRAY", value.text), Type::array(value.type), Type::array(value.held), Binding::kAtom,
          value.holds};
}

Sql Emitter::constructor(NodeId node) {
  const Type type = facts(node).type;
  if (source_has("fields_by_place"_w) && type.wholly_known() && !type.fields().empty()) {
    Fragments parts = expressions(tree_.first(node));
    for (const NodeId item : tree_.children(node)) {
      if (tree_[item].is(kItem)) parts.push_back(expression(tree_.first(item)));
    }
    if (type.is(TypeKind::kArray) || parts.size() == type.fields().size())
      return assembled(parts, type, node);
  }
  if (tree_[node].is(kRow)) return by_rule(node, ":row", expressions(tree_.first(node)), "A row");
  if (tree_[node].is(kMap)) return by_rule(node, ":map", expressions(tree_.first(node)), "A map");
  if (tree_[node].is(kArray)) {
    Fragments elements = expressions(tree_.first(node));
    if (!step_.from.has(Feature::kUntypedContainers) &&
        !(step_.from.has(Feature::kOneArrayType) && !elements.empty() &&
          elements[0].type.is(TypeKind::kArray)))
      unify(elements, type.element(), node);
    return by_rule(node, ":array", std::move(elements), "An array");
  }
  Fragments parts;
  for (const NodeId item : tree_.children(node)) {
    if (!tree_[item].is(kItem)) continue;
    if (tree_[tree_.first(item)].is(kStar) && source_has("stars_are_arguments"_w)) {
      star_arguments(tree_.first(item), true, parts);
      continue;
    }
    const size_t index = parts.size() / 2;
    Sql value = expression(tree_.first(item));
    const NodeId alias = tree_.second(item);
    if (index < type.fields().size()) {
      const TypeField& field = type.fields()[index];
      parts.insert(parts.end(),
                   {string_literal(field.name), settle(convert(std::move(value), field.type, item), item)});
    } else {
      parts.insert(parts.end(),
                   {string_literal(alias == kNoNode            ? ""
                                   : tree_[alias].has(kQuoted) ? string_contents(tree_.text(alias))
                                                               : tree_.text(alias)),
                    std::move(value)});
    }
  }
  return by_rule(node, ":struct", std::move(parts), "A struct");
}

// [value FOR name IN list IF condition]
Sql Emitter::comprehension(NodeId node) {
  const NodeId names = tree_.child(node, kNames);
  const NodeId list = tree_[names].next;
  if (tree_.count(names) != 1) return refuse_text(node);
  Sql values = expression(list);
  const Sql item = typed(cat("_item", locals_.size() + 1), values.type.element());
  locals_.emplace_back(tree_[tree_.first(names)].key, item);
  Fragments parts = {
      std::move(values), item, expression(tree_.first(node)),
      tree_[list].next != kNoNode ? boolean(expression(tree_[list].next), node) : default_argument("TRUE")};
  locals_.pop_back();
  return by_rule(node, ":comprehension", std::move(parts), "A list comprehension");
}

// What a path such as text:a.b[0] starts from, and then '.' or '[' before each step. Empty for no such path.
Fragments Emitter::path_steps(NodeId node) {
  std::vector<NodeId> steps = {node};
  while (tree_[steps.back()].is(kField) || tree_[steps.back()].is(kIndex))
    steps.push_back(tree_.first(steps.back()));
  if (!tree_[steps.back()].is(kVariantPath)) return {};
  Fragments parts = {expression(tree_.first(steps.back()))};
  for (const NodeId step : std::views::reverse(steps)) {
    const NodeId key = tree_.second(step);
    if (key == kNoNode) continue;
    const bool is_name = tree_[key].is(kName);
    parts.insert(parts.end(),
                 {string_literal(is_name ? "." : "["),
                  is_name ? string_literal(spelled_name(tree_, key, step_.from)) : expression(key)});
  }
  return parts;
}

Sql Emitter::subscript(NodeId node) {
  const Node& syntax = tree_[node];
  if (facts(node).type.is_string() && step_.rules.rules(":text_path"_w) != nullptr) {
    if (Fragments steps = path_steps(node); !steps.empty())
      return by_rule(node, ":text_path", std::move(steps), "A path");
  }
  Fragments values = {expression(syntax.first)};
  const NodeId second = tree_.second(node);
  if (syntax.is(kField) || syntax.is(kVariantPath)) {
    if (second == kNoNode) return values[0];
    std::string_view name = tree_.text(second);
    if (tree_[second].has(kQuoted)) name = name.substr(1, name.size() - 2);
    if (syntax.is(kField)) return member(std::move(values[0]), name, facts(node).type, node);
    return by_rule(node, ":path", {std::move(values[0]), string_literal(name)}, "A path");
  }
  std::ranges::move(expressions(second), std::back_inserter(values));
  if (syntax.is(kIndex)) {
    const Key rule = syntax.key == "offset"_w         ? ":offset"_w
                     : syntax.key == "ordinal"_w      ? ":ordinal"_w
                     : syntax.key == "safe_offset"_w  ? ":safe_offset"_w
                     : syntax.key == "safe_ordinal"_w ? ":safe_ordinal"_w
                                                      : ":index"_w;
    if (values.size() == 2 && values[0].type.is(TypeKind::kStruct) && values[1].is_string_literal())
      return member(std::move(values[0]), values[1].value, facts(node).type, node);
    return apply({node, rule, std::move(values), facts(node).type}, "A subscript");
  }
  // A bound that is left out is the start or the end.
  const std::string_view inside =
      tree_.source.substr(tree_[syntax.first].span.end, syntax.span.end - tree_[syntax.first].span.end);
  if (trim(inside.substr(inside.find('[') + 1)).starts_with(':'))
    values.insert(values.begin() + 1, integer_literal(1));
  if (values.size() == 2) values.push_back(integer_literal(INT32_MAX));
  return by_rule(node, ":slice", std::move(values), "A slice");
}

Sql Emitter::interval(NodeId node) {
  Sql value = by_rule(node, ":interval", expressions(tree_.first(node)), "An interval");
  return tree_[node].has(kNegated) ? by_rule(node, "-", {std::move(value)}, "An interval") : value;
}

}  // namespace plait::sql

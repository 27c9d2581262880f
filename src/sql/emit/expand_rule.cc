#include <algorithm>
#include <utility>

#include "sql/emit/emitter.h"
#include "sql/emit/lambda_arguments.h"
#include "sql/emit/probe.h"

// Fills in the right side of a rule.
namespace plait::sql {
namespace {

using Kind = Piece::Kind;

// An argument is given a name where repeating it would add more text than this.
constexpr size_t kMostRepeatedText = 300;
constexpr unsigned kCannotBeTried =
    kHoldsAggregate | kHoldsWindow | kHoldsSubquery | kHoldsRandom | kHoldsFailure;

bool passes_values_on(Key function) {
  return function == "coalesce"_w || function == "ifnull"_w || function == "nvl"_w || function == "if"_w ||
         function == "iff"_w;
}

bool is_plain_literal(std::string_view text) {
  if (text.starts_with('\''))
    return text.size() > 1 && replace_all(string_contents(text), "''", "").find('\'') == std::string::npos;
  const size_t sign = text.starts_with('-') ? 1 : 0;
  return (text.size() > sign && text.find_first_not_of("0123456789", sign) == std::string_view::npos) ||
         text == "NULL" || text == "TRUE" || text == "FALSE";
}

bool has_lambda(const Template& body) {
  return std::ranges::any_of(body, [](const Piece& piece) {
    return contains(piece.text, "lambda ") || std::ranges::any_of(piece.parts, has_lambda);
  });
}

// Gives `body` the text of `named` under the name that is its value.
void bind_name(const Sql& named, Sql& body) {
  body.text = cat("list_transform([", named.text, "], lambda ", named.value, ": ", body.text, ")[1]");
  body.holds |= named.holds;
  body.binding = Binding::kAtom;
  body.constant = Constant::kNone;
  body.value.clear();
  if (body.origin == nullptr) return;
  Fragments origin = *body.origin;
  for (Sql& part : origin) {
    if (contains(part.text, named.value)) bind_name(named, part);
  }
  body.origin = std::make_shared<Fragments>(std::move(origin));
}

}  // namespace

Sql Emitter::use_rule(const Rule& rule, const Call& call) {
  if (depth_ > 2 * kDeepestNesting) return refuse_text(call.node, "it is nested too deeply");
  const bool is_safe = call.gives_null_on_failure || is_safe_;
  Fragments arguments = call.arguments;
  const Fragments passed =
      target_has("closed_lambdas"_w) && !call.as_table ? name_arguments(rule, arguments) : Fragments();
  // Arguments that must be computed once, or outside a TRY, are passed through a lambda.
  const bool has_subquery =
      std::ranges::any_of(arguments, [](const Sql& each) { return each.has(kHoldsSubquery); });
  const bool tries = rule.tries || call.gives_null_on_failure;
  const bool may_name = target_has("lambdas"_w) && step_.next == nullptr && !rule.is_marked &&
                        !rule.gives_rows && !call.as_table;
  if (!target_has("lambdas"_w)) keep_windows_out_of_subqueries(rule, call, arguments);
  Fragments named;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const size_t uses = rule.uses[std::min(i, rule.uses.size() - 1)];
    const bool is_random = uses > 1 && arguments[i].has(kHoldsRandom);
    const bool is_long = uses > 1 && (uses - 1) * arguments[i].text.size() > kMostRepeatedText &&
                         !has_subquery && arguments[i].constant == Constant::kNone;
    // No subquery may stand within a lambda, but one can be passed into it.
    const bool is_lifted =
        i > 0 && uses > 0 && arguments[i].has(kHoldsSubquery) && has_lambda(rule.body) &&
        std::ranges::count_if(arguments, [](const Sql& each) { return each.has(kHoldsSubquery); }) == 1;
    if (!is_random && !is_long && !is_lifted && !(tries && uses > 0 && arguments[i].has(kCannotBeTried)))
      continue;
    if (!may_name && is_random) return refuse_text(call.node, "a random value would be drawn more than once");
    if (!may_name) continue;
    named.push_back(arguments[i]);
    // Equal expressions must have equal text, or GROUP BY would not know them.
    arguments[i] = {cat("_v", std::hash<std::string>()(named.back().text) % 999'983 + (is_random ? i : 0)),
                    arguments[i].type, arguments[i].held};
    named.back().value = arguments[i].text;
    arguments[i].origin = named.back().origin;
  }
  ++depth_;
  rules_in_use_.push_back(rule.own);
  Sql result = evaluate(rule.body, {call, arguments, is_safe});
  rules_in_use_.pop_back();
  if (call.gives_null_on_failure && !result.is_refused()) {
    const Type type = result.type;
    result = inner_rule({call.node, "try"_w, {std::move(result)}}, "try");
    result.type = type;
  }
  --depth_;
  for (const Sql& value : named) bind_name(value, result);
  pass_arguments(passed, result);
  return result.text.size() > kLongestFragment ? refuse_text(call.node, "the result would be too long")
                                               : result;
}

// Gives a rule's result the source's type.
Sql Emitter::finish(Sql result, const Rule& rule, Call& call) {
  if (result.is_refused() || call.as_table) return result;
  if (!call.type.wholly_known()) {
    if (!result.type.known()) result.type = call.type;
    return result;
  }
  const Storage storage = storage_of(call.type, step_);
  if (storage.is_loose) {
    // The result's scale is known where its arguments' are, unless the rule casts to the result's type.
    const auto varies = [](const Sql& each) {
      return each.type.is(TypeKind::kDecimal) && !each.type.has_size();
    };
    if (result.held.is_integer()) {
      result.type = as_decimal({result.held}, step_.to);
    } else if (!result.type.is(TypeKind::kDecimal) ||
               (!result.has_own_scale &&
                (result.held == storage.type || std::ranges::any_of(call.arguments, varies)))) {
      result.type = call.type;
    }
    result.has_own_scale = false;
    return settle(std::move(result), call.node);
  }
  if (target_has("unsized_decimals"_w) && storage.type.is(TypeKind::kDecimal) &&
      result.held == Type(TypeKind::kDecimal) && call.name != ":cast"_w) {
    result.type = call.type;
    return result;
  }
  // A literal is as narrow as the target likes, and so is what is computed from literals alone.
  const auto is_narrow = [&](const Sql& each) {
    return each.is_number_literal() && each.held != storage_of(each.type, step_).type;
  };
  if (result.held != storage.type && result.held.is_number() &&
      std::ranges::any_of(call.arguments, is_narrow)) {
    for (Sql& argument : call.arguments) {
      if (is_narrow(argument)) argument = as_stored(std::move(argument), call.node);
    }
    const size_t problems = problems_.size();
    Sql wider = use_rule(rule, call);
    problems_.resize(problems);
    if (wider.held == storage.type && !wider.is_refused()) result = std::move(wider);
  }
  if (result.type.kind != call.type.kind && !call.type.is(TypeKind::kTimestampTz)) result.origin = nullptr;
  result.type = call.type;
  if (result.constant == Constant::kString && !call.type.is_string()) result.constant = Constant::kNone;
  return settle(std::move(result), call.node);
}

Sql Emitter::expand(std::string_view body, const Call& call, Fragments arguments) {
  Rule rule = parse_rule(cat("(any, any, any, any, any, any...) = ", body), step_.rules);
  Call own = call;
  own.arguments = std::move(arguments);
  own.gives_null_on_failure = false;
  return use_rule(rule, own);
}

Sql Emitter::evaluate(const Template& body, const Frame& frame) {
  if (body.size() == 1) {
    const Piece& only = body[0];
    if (only.kind == Kind::kHole && only.index < frame.arguments.size()) return frame.arguments[only.index];
    if (only.kind == Kind::kEach && frame.each != nullptr) return *frame.each;
    if (only.kind == Kind::kCall && only.text != "word" && only.text != "each")
      return inner_call(only, frame);
  }
  Draft draft;
  write(body, frame, draft);
  if (draft.holes.empty() && is_plain_literal(draft.text) && !contains(draft.text, "\\"))
    return default_argument(draft.text);
  if (body.size() == 1 && body[0].kind == Kind::kText && is_plain_literal(draft.text))
    return default_argument(draft.text);
  return probed(std::move(draft), frame.call.node);
}

Sql Emitter::probed(Draft draft, NodeId node) {
  if ((draft.holds & kHoldsRefusal) != 0) return {.text = "NULL", .holds = draft.holds};
  const Probe found = probe(draft.probe, draft.holes, step_.to);
  if (!found.mistake.empty())
    return refuse_text(node, std::string_view(found.mistake).substr(0, found.mistake.size() - 1));
  if (contains(draft.probe, "SELECT ")) {
    if (((draft.holds & (kHoldsWindow | kHoldsSetCall)) != 0 || draft.has_loose_aggregate) &&
        !draft.probe.starts_with("SELECT") && !target_has("lambdas"_w))
      return refuse_text(node,
                         "the target needs a subquery for it, which cannot hold a window function, UNNEST or "
                         "an aggregate of no column");
    if ((draft.holds & kHoldsAggregate) != 0 && target_has("bare_unnest"_w) &&
        contains(draft.probe, "UNNEST("))
      return refuse_text(node, "the target cannot unnest an aggregate; make it a column first");
    draft.holds |= kHoldsSubquery;
  }
  return {.text = std::move(draft.text),
          .type = source_type_of(found.type, step_),
          .held = found.type,
          .binding = found.binding,
          .holds = draft.holds,
          .is_junction = found.is_junction};
}

Fragments Emitter::evaluate_all(std::span<const Template> parts, const Frame& frame) {
  Fragments values;
  for (const Template& part : parts) {
    if (part.size() != 1 || part[0].kind != Kind::kRest) {
      values.push_back(evaluate(part, frame));
      continue;
    }
    for (size_t i = part[0].index; i < frame.arguments.size(); ++i) values.push_back(frame.arguments[i]);
  }
  return values;
}

void Emitter::write_value(const Sql& value, Binding loosest, Draft& draft) {
  const std::string text = value.within(loosest);
  draft.text += text;
  draft.holds |= value.holds;
  draft.has_loose_aggregate =
      draft.has_loose_aggregate || (value.has(kHoldsAggregate) && !value.has(kHoldsColumn));
  // The target's types may turn on a literal's value.
  if (value.constant != Constant::kNone && text.size() < 40) {
    draft.probe += text;
    return;
  }
  append(draft.probe, "_h", draft.holes.size());
  draft.holes.push_back(value.held);
}

void Emitter::write(const Template& body, const Frame& frame, Draft& draft) {
  const auto plain = [&](std::string_view text) {
    draft.text += text;
    draft.probe += text;
  };
  const auto list = [&](std::span<const Sql> values, std::string_view separator, Binding loosest) {
    for (const Sql& value : values) {
      if (&value != values.data()) plain(separator);
      write_value(value, loosest, draft);
    }
  };
  const Type type = frame.call.type;
  for (const Piece& piece : body) {
    if (piece.kind == Kind::kText) {
      plain(piece.text);
    } else if (piece.kind == Kind::kNesting) {
      // A rule that is used within itself must not hide the outer use's names.
      const auto uses = std::ranges::count(rules_in_use_, rules_in_use_.back());
      if (uses > 1) plain(cat('_', uses));
    } else if (piece.kind == Kind::kRest) {
      list(std::span(frame.arguments).subspan(std::min(piece.index, frame.arguments.size())), ", ",
           Binding::kLoose);
    } else if (piece.kind == Kind::kType || piece.kind == Kind::kElement) {
      const Type meant = piece.kind == Kind::kType ? type : type.element();
      const size_t problems = problems_.size();
      plain(spell_target(storage_of(meant, step_).type, meant, frame.call.node));
      if (problems_.size() > problems || draft.text.ends_with("NULL")) draft.holds |= kHoldsRefusal;
    } else if (piece.kind == Kind::kSize || piece.kind == Kind::kScale) {
      plain(cat(piece.kind == Kind::kSize ? type.size : type.scale));
    } else if (piece.kind == Kind::kMarked) {
      write_marked(piece, frame, draft);
    } else if (piece.kind == Kind::kCall && piece.text == "word") {
      plain(evaluate(piece.parts[0], frame).value);
    } else if (piece.kind == Kind::kCall && piece.text == "each") {
      Fragments values = evaluate_all(std::span(piece.parts).subspan(2), frame);
      for (Sql& value : values)
        value = evaluate(piece.parts[1], {frame.call, frame.arguments, frame.is_safe, &value});
      const std::string separator = evaluate(piece.parts[0], frame).value;
      list(values, separator, trim(separator) == "," ? Binding::kLoose : Binding::kAtom);
    } else if (piece.kind == Kind::kCall) {
      write_value(inner_call(piece, frame), piece.loosest, draft);
    } else if (piece.kind == Kind::kEach ? frame.each != nullptr : piece.index < frame.arguments.size()) {
      write_value(piece.kind == Kind::kEach ? *frame.each : frame.arguments[piece.index], piece.loosest,
                  draft);
    } else {
      write_value(refuse_text(frame.call.node, "its rule names an argument that it lacks"), piece.loosest,
                  draft);
    }
  }
}

void Emitter::write_marked(const Piece& piece, const Frame& frame, Draft& draft) {
  static const Modifiers kNone;
  const Modifiers& given = frame.call.modifiers != nullptr ? *frame.call.modifiers : kNone;
  const auto part = [&](size_t index) {
    Draft own;
    write(piece.parts[index], frame, own);
    draft.holds |= own.holds;
    return std::move(own.text);
  };
  const auto lacks = [&](std::string_view what) {
    draft.holds |= refuse_text(frame.call.node, cat("the target has no ", what)).holds;
  };
  const size_t start = draft.text.size();
  append(draft.probe, piece.text, '(');
  write(piece.parts[0], frame, draft);
  std::string arguments = draft.text.substr(start);
  draft.text.resize(start);
  draft.has_loose_aggregate = draft.has_loose_aggregate || (draft.holds & kHoldsColumn) == 0;
  // The target would not know which type the literal is to have.
  if (arguments.starts_with('\'') && step_.to.has(Feature::kPreferredTypes)) arguments.insert(0, "text ");

  const std::string own_filter = part(1);
  std::string filter = given.filter.empty() || own_filter.empty()
                           ? given.filter + own_filter
                           : cat('(', given.filter, ") AND ", own_filter);
  if (!filter.empty() && (!target_has("filter"_w) || (given.window && target_has("unfiltered_windows"_w)))) {
    const bool keeps_nulls = piece.text == "first" || (piece.text == "array_agg" && target_has("filter"_w));
    if (piece.text.ends_with("_by") || keeps_nulls) lacks("FILTER for this function");
    const std::string_view first = split_outside(arguments, ",")[0];
    // There, the NULLs that stand for the rows left out must be dropped, and no others may be.
    const bool drops_nulls = piece.text == "ARRAY_AGG" && target_has("array_agg_keeps_nulls"_w);
    const auto is_tested = [&](const std::string& test) {
      return filter == test || filter.ends_with(") AND " + test);
    };
    if (drops_nulls && (given.window || !(is_tested(cat(first, " IS NOT NULL")) ||
                                          is_tested(cat('(', first, ") IS NOT NULL")))))
      lacks("FILTER for this function");
    arguments = cat("CASE WHEN ", std::exchange(filter, ""), " THEN ", first == "*" ? "1" : first, " END",
                    arguments.substr(first.size()), drops_nulls ? " IGNORE NULLS" : "");
  }
  if (given.sorts_arguments && given.is_descending && !piece.within_group) lacks("descending form of it");
  const bool uses_own_order = given.order.empty() || (given.sorts_arguments && !piece.within_group);
  std::string order = uses_own_order ? part(2) : given.order;
  // What is sorted may have been converted since.
  if (given.sorts_arguments && piece.within_group && !frame.arguments.back().type.is_string())
    order = cat(frame.arguments.back().text, given.is_descending ? " DESC" : "");
  const bool ignores_outside = given.ignores_nulls && target_has("ignore_nulls_outside"_w);
  if (given.ignores_nulls && !ignores_outside && !target_has("ignore_nulls"_w)) lacks("IGNORE NULLS");
  if (given.window && given.is_distinct && !target_has("window_distinct"_w)) lacks("DISTINCT in a window");
  if (given.window && !order.empty() && !target_has("window_argument_order"_w))
    lacks("ordered aggregate in a window");

  append(draft.text, piece.text, given.is_distinct ? "(DISTINCT " : "(", arguments);
  if (!order.empty() && !piece.within_group) append(draft.text, " ORDER BY ", order);
  append(draft.text, given.ignores_nulls && !ignores_outside ? " IGNORE NULLS)" : ")",
         ignores_outside ? " IGNORE NULLS" : "");
  draft.probe += ")";
  if (!order.empty() && piece.within_group) {
    append(draft.text, " WITHIN GROUP (ORDER BY ", order, ")");
    if (given.sorts_arguments) {
      append(draft.probe, " WITHIN GROUP (ORDER BY _h", draft.holes.size(), ")");
      draft.holes.push_back(frame.arguments.back().held);
    } else if (uses_own_order) {
      append(draft.probe, " WITHIN GROUP (ORDER BY _h", draft.holes.size(), ")");
      draft.holes.push_back(frame.arguments[0].held);
    }
  }
  if (!filter.empty()) append(draft.text, " FILTER (WHERE ", filter, ")");
  if (given.window) {
    const std::string bounds = given.frame.empty() ? part(3) : given.frame;
    append(draft.text, " OVER (", *given.window, given.window->empty() || bounds.empty() ? "" : " ", bounds,
           ")");
  }
  draft.holds |= given.window ? kHoldsWindow : kHoldsAggregate;
}

// @cast and @as.
Sql Emitter::inner_cast(const Piece& piece, const Frame& frame) {
  const NodeId node = frame.call.node;
  Sql value = evaluate(piece.parts[0], frame);
  const Kind kind = piece.parts[1][0].kind;
  Type type = kind == Kind::kType ? frame.call.type : frame.call.type.element();
  const bool is_results = piece.parts[1].size() == 1 && (kind == Kind::kType || kind == Kind::kElement);
  if (!is_results) {
    Draft spelling;
    write(piece.parts[1], frame, spelling);
    type = parse_type(spelling.text, piece.text == "cast" ? step_.from : step_.to);
  }
  // As in CASE, values of unknown types are taken to be alike.
  if (is_results && !type.known() && piece.text == "cast" && passes_values_on(frame.call.name)) return value;
  if (!type.wholly_known()) return value.is_refused() ? value : refuse_unknown(node, "This value");
  if (piece.text == "cast") {
    const bool was_safe = std::exchange(is_safe_, frame.is_safe);
    value = convert(std::move(value), type, node, true);
    is_safe_ = was_safe;
    return value;
  }
  const Type held = is_results ? storage_of(type, step_).type : type;
  value.type = is_results ? type : source_type_of(held, step_);
  return cast_to_held(std::move(value), held, node);
}

Sql Emitter::inner_call(const Piece& piece, const Frame& frame) {
  const Key name = key_of(piece.text);
  const NodeId node = frame.call.node;
  if (name == "cast"_w || name == "as"_w) return inner_cast(piece, frame);
  if (name == "fail"_w && frame.is_safe) return default_argument("NULL");
  Call call{
      node, name,
      evaluate_all(piece.parts, {frame.call, frame.arguments, frame.is_safe || name == "try"_w, frame.each}),
      frame.call.type, frame.call.modifiers};
  if (const auto refused = std::ranges::find_if(call.arguments, &Sql::is_refused);
      refused != call.arguments.end())
    return *refused;
  if (name == "stand_in"_w) {
    return step_.allows_stand_ins
               ? call.arguments[0]
               : refuse_text(node, "its values are the engine's own. Only --local takes others");
  }
  if (name == "element"_w || name == "like"_w) {
    Sql value = std::move(call.arguments[0]);
    const Sql& model = call.arguments[1];
    value.type = name == "like"_w ? model.type : model.type.element();
    value.held = name == "like"_w ? model.held : model.held.element();
    return value;
  }
  const bool was_safe = std::exchange(is_safe_, frame.is_safe);
  const Type tried = name == "try"_w ? call.arguments[0].type : Type();
  Sql result = name == "call"_w ? call_lambda(call.arguments, node) : inner_rule(std::move(call), piece.text);
  is_safe_ = was_safe;
  if (name == "fail"_w)
    result = {std::move(result.text), TypeKind::kNull, TypeKind::kNull, result.binding,
              static_cast<uint8_t>(result.holds | kHoldsFailure)};
  if (tried.known()) result.type = tried;
  return result;
}

Sql Emitter::inner_rule(Call call, std::string_view name) {
  const auto use = [&](const Rule& rule) {
    return rule.refusal.empty() ? use_rule(rule, call) : refuse_text(call.node, rule.refusal);
  };
  if (const Rule* own = match(step_.rules.rules(call.name), call)) return use(*own);
  const std::vector<Rule>* shared = step_.shared != nullptr ? step_.shared->rules(call.name) : nullptr;
  if (shared == nullptr) {
    const CodeRule code = find_code_rule(call.name);
    if (code != nullptr) return code(*this, call);
  } else {
    for (Sql& argument : call.arguments) {
      if (argument.constant == Constant::kNone && argument.held.is_number()) argument.type = argument.held;
    }
  }
  const Rule* rule = match(shared, call);
  if (rule == nullptr) {
    const auto is_unknown = [](const Sql& each) {
      return !each.type.wholly_known() && each.lambda == kNoNode;
    };
    if (std::ranges::any_of(call.arguments, is_unknown)) return refuse_unknown(call.node, "This expression");
    Strings types;
    for (const Sql& argument : call.arguments) types.push_back(spell_source(argument.type));
    return refuse_text(call.node, cat("the target has no form of ", name, "(", join(types, ", "), ")"));
  }
  Sql result = use(*rule);
  // The next step may have a form of its own. The call carries its type as a schema's name.
  const std::vector<Rule>* later =
      step_.next != nullptr ? step_.next->rules(key_of(cat('@', name))) : nullptr;
  const std::optional<std::string> type = step_.to.catalog().spell(result.held);
  std::vector<const Sql*> placed;
  if (later == nullptr || !type || is_safe_ || result.is_refused() || rule->is_marked ||
      std::ranges::none_of(*later, [&](const Rule& each) { return place_arguments(each, call, placed); })) {
    return result;
  }
  Strings texts;
  for (const Sql& argument : call.arguments) texts.push_back(argument.text);
  return {
      cat(identifier_as_written(*type, true, step_), '.', kSharedPrefix, name, '(', join(texts, ", "), ')'),
      result.type, result.held, Binding::kAtom, result.holds};
}

Sql Emitter::call_lambda(const Fragments& arguments, NodeId node) {
  const NodeId lambda = arguments[0].lambda;
  const size_t outer = locals_.size();
  size_t index = 1;
  for (const NodeId name : tree_.children(tree_.first(lambda))) {
    if (index == arguments.size()) {
      locals_.resize(outer);
      return refuse(node, "A lambda with so many parameters");
    }
    const Type declared =
        tree_.first(name) != kNoNode ? resolve_type(tree_, tree_.first(name), step_.from) : Type();
    locals_.emplace_back(tree_[name].key, convert(arguments[index++], declared, name, true));
  }
  Sql body = expression(tree_.second(lambda));
  locals_.resize(outer);
  if (target_has("closed_lambdas"_w) && body.has(kHoldsAggregate | kHoldsWindow))
    return refuse(lambda, "An aggregate or window function in a lambda");
  return body.has(kHoldsSubquery) ? refuse(lambda, "A subquery in a lambda") : body;
}

}  // namespace plait::sql

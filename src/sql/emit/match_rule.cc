#include <algorithm>

#include "sql/emit/collations.h"
#include "sql/emit/own_offsets.h"

// Chooses the rule for a call.
namespace plait::sql {
namespace {

using Kind = Choice::Kind;

// The type that a bare NULL gets.
Type null_type(const Choice& choice, const Step& step) {
  if (choice.is_array) {
    Choice element = choice;
    element.is_array = false;
    return Type::array(null_type(element, step));
  }
  switch (choice.kind) {
    case Kind::kText:
      return source_type_of(TypeKind::kText, step);
    case Kind::kInteger:
    case Kind::kNumber:
      return builtin_type("int", step.from);
    case Kind::kFloat:
      return TypeKind::kDouble;
    case Kind::kInstant:
      return TypeKind::kTimestampTz;
    case Kind::kFixed:
      return {TypeKind::kDecimal, 1};
    case Kind::kKind:
      return choice.type.is(TypeKind::kArray) ? array_of(TypeKind::kInt32, step.from) : choice.type;
    default:
      return choice.type;
  }
}

// Whether it is a literal other than zero, or nullif(x, 0), within any casts that make no number smaller.
bool is_nonzero(std::string_view text) {
  const auto is_call = [&](std::string_view name) {
    return text.starts_with(name) && skip_enclosed(text, name.size() - 1) == text.size();
  };
  if (is_call("nullif(")) return text.ends_with(", 0)") || text.ends_with(", CAST(0 AS DOUBLE))");
  if (is_call("CAST(")) {
    const size_t as = text.rfind(" AS ");
    return (text.substr(as) == " AS DOUBLE)" || text.substr(as) == " AS double precision)") &&
           is_nonzero(text.substr(5, as - 5));
  }
  if (text.ends_with("e0")) text.remove_suffix(2);
  return text.find_first_not_of("-.0123456789") == std::string_view::npos &&
         text.find_first_of("123456789") != std::string_view::npos;
}

const Parameter& parameter_at(const Rule& rule, size_t index) {
  return rule.parameters[std::min(index, rule.parameters.size() - 1)];
}

}  // namespace

bool Emitter::fits_type(const Choice& choice, Type type) const {
  switch (choice.kind) {
    case Kind::kAny:
      return true;
    case Kind::kText:
      return type.is_string();
    case Kind::kInteger:
      return is_integer(type);
    case Kind::kFloat:
      return type.is_floating();
    case Kind::kNumber:
      return type.is_number();
    case Kind::kInstant:
      return type.is(TypeKind::kTimestampTz) || type.is(TypeKind::kTimestampLtz);
    case Kind::kFixed:
      return type.is(TypeKind::kDecimal) && type.has_size();
    case Kind::kConvert:
      return type.known();
    case Kind::kKind:
      if (choice.type.is(TypeKind::kNamed))
        return type.is(TypeKind::kNamed) && equals_ignoring_case(type.name(), choice.type.name());
      return type.kind == choice.type.kind &&
             (!choice.type.has_size() ||
              (type.has_size() && type.size <= choice.type.size && type.scale == choice.type.scale));
    default:
      return false;
  }
}

bool Emitter::fits(const Choice& choice, const Sql& argument) const {
  if ((argument.lambda != kNoNode) != (choice.kind == Kind::kLambda)) return false;
  const bool is_text = argument.is_string_literal() || argument.constant == Constant::kWord;
  const bool has_value = argument.constant != Constant::kNone && argument.constant != Constant::kNull;
  switch (choice.kind) {
    case Kind::kLambda:
      return true;
    case Kind::kWord:
      return has_value && (key_of(argument.value) == choice.word ||
                           key_of(step_.rules.plain_word(argument.value)) == choice.word);
    case Kind::kSet:
      return is_text && step_.rules.is_in_set(choice.word, key_of(step_.rules.plain_word(argument.value)));
    case Kind::kPattern:
      return has_value && matches_pattern(choice, argument.value);
    case Kind::kLiteral:
      return is_text;
    case Kind::kNatural:
    case Kind::kPositive:
      return argument.constant == Constant::kInteger && argument.value.size() < 10 &&
             argument.value[0] != '-' && (choice.kind == Kind::kNatural || argument.value != "0");
    case Kind::kNonzero:
      return is_nonzero(argument.text);
    case Kind::kModest:
      return argument.type.is_number() &&
             (argument.was_exact || argument.is_number_literal() || is_exact(argument.type));
    case Kind::kNull:
      return argument.constant == Constant::kNull;
    default:
      if (argument.type.is(TypeKind::kNull)) return true;
      if (choice.is_array)
        return argument.type.is(TypeKind::kArray) && fits_type(choice, argument.type.element());
      return fits_type(choice, argument.type);
  }
}

const Choice* Emitter::choice_for(const Parameter& parameter, const Sql& argument) const {
  const auto found =
      std::ranges::find_if(parameter.choices, [&](const Choice& choice) { return fits(choice, argument); });
  return found != parameter.choices.end() ? &*found : nullptr;
}

Sql Emitter::fitted(const Choice& choice, Sql argument, NodeId node) {
  argument.name = 0;
  if (choice.kind == Kind::kWord || choice.kind == Kind::kSet) {
    const bool is_text = argument.is_string_literal() || argument.constant == Constant::kWord;
    return is_text ? string_literal(key_of(argument.value) == choice.word
                                        ? to_lower(argument.value)
                                        : step_.rules.plain_word(argument.value))
                   : argument;
  }
  // A count that was cast to a decimal is a count still.
  if (choice.kind >= Kind::kPattern && choice.kind <= Kind::kPositive &&
      argument.constant == Constant::kInteger && argument.held.is(TypeKind::kDecimal) &&
      is_integer(argument.type))
    return default_argument(argument.value);
  if (choice.kind == Kind::kNull || choice.kind == Kind::kAny) return argument;
  if (argument.type.is(TypeKind::kNull))
    return convert(std::move(argument), null_type(choice, step_), node, true);
  if (argument.constant == Constant::kNull) return as_stored(std::move(argument), node);
  return choice.kind == Kind::kConvert ? convert(std::move(argument), choice.type, node) : argument;
}

Sql Emitter::default_argument(std::string_view literal) const {
  if (literal.starts_with('\'')) return string_literal(replace_all(string_contents(literal), "''", "'"));
  const Key word = key_of(literal);
  if (word == "null"_w)
    return {.text = "NULL", .type = TypeKind::kNull, .held = TypeKind::kNull, .constant = Constant::kNull};
  if (word == "true"_w || word == "false"_w) {
    return {.text = to_upper(literal),
            .type = TypeKind::kBoolean,
            .held = TypeKind::kBoolean,
            .constant = Constant::kBoolean,
            .value = to_lower(literal)};
  }
  const bool is_negative = literal.starts_with('-');
  const std::string_view digits = literal.substr(is_negative ? 1 : 0);
  const bool is_whole = digits.find_first_not_of("0123456789") == std::string_view::npos;
  return {.text = std::string(literal),
          .type = number_literal(digits, step_.from).type,
          .held = number_literal(digits, step_.to).type,
          .binding = is_negative ? Binding::kArithmetic : Binding::kAtom,
          .constant = is_whole ? Constant::kInteger : Constant::kFraction,
          .value = std::string(literal)};
}

// The argument for each parameter, or null for its default.
bool Emitter::place_arguments(const Rule& rule, const Call& call, std::vector<const Sql*>& placed) const {
  const size_t fixed = rule.parameters.size() - (rule.is_variadic ? 1 : 0);
  placed.assign(fixed, nullptr);
  size_t place = 0;
  for (const Sql& argument : call.arguments) {
    // An option before a repeated parameter is given only by its name.
    while (rule.is_variadic && place < fixed && rule.parameters[place].name != 0 &&
           rule.parameters[place].fallback)
      ++place;
    const size_t index =
        argument.name == 0
            ? place++
            : static_cast<size_t>(std::ranges::find(rule.parameters, argument.name, &Parameter::name) -
                                  rule.parameters.begin());
    if (index >= fixed && (!rule.is_variadic || argument.name != 0)) return false;
    if (choice_for(parameter_at(rule, index), argument) == nullptr) return false;
    index < fixed ? void(placed[index] = &argument) : placed.push_back(&argument);
  }
  for (size_t i = 0; i < fixed; ++i) {
    if (placed[i] == nullptr && !rule.parameters[i].fallback) return false;
  }
  return true;
}

// On a match, the call's arguments become those that the rule's holes stand for.
const Rule* Emitter::match(const std::vector<Rule>* rules, Call& call) {
  if (rules == nullptr) return nullptr;
  std::vector<const Sql*> placed;
  for (const Rule& rule : *rules) {
    if (!place_arguments(rule, call, placed)) continue;
    if (!rule.refusal.empty()) return &rule;
    Fragments arguments;
    arguments.reserve(placed.size());
    for (size_t i = 0; i < placed.size(); ++i) {
      const Parameter& parameter = parameter_at(rule, i);
      Sql argument = placed[i] != nullptr ? *placed[i] : default_argument(*parameter.fallback);
      const Choice* choice = choice_for(parameter, argument);
      arguments.push_back(choice != nullptr ? fitted(*choice, std::move(argument), call.node)
                                            : std::move(argument));
    }
    call.arguments = std::move(arguments);
    return &rule;
  }
  return nullptr;
}

Sql Emitter::no_rule(const Call& call, std::string_view what) {
  if (step_.rules.rules(call.name, call.as_table) == nullptr) return refuse(call.node, what);
  Strings types;
  for (const Sql& argument : call.arguments) {
    if (argument.is_refused()) return argument;
    if (!argument.type.wholly_known() && argument.lambda == kNoNode) return refuse_unknown(call.node, what);
    const bool is_short = argument.constant != Constant::kNone && argument.value.size() < 30;
    types.push_back(argument.lambda != kNoNode ? "lambda"
                    : is_short                 ? argument.text
                                               : spell_source(argument.type));
  }
  return refuse(call.node,
                call.name == ":cast"_w ? std::string(what) : cat(what, " with (", join(types, ", "), ")"));
}

Sql Emitter::apply(Call call, std::string_view what) {
  const bool is_refused = std::ranges::any_of(call.arguments, &Sql::is_refused);
  if (!is_refused && has_collation(call.arguments)) return apply_collated(*this, std::move(call), what);
  if (call.type.is(TypeKind::kTimestampTz) && step_.rules.is_in_set("picks_a_value"_w, call.name))
    carry_offsets(*this, call.arguments, call.node);
  const Rule* rule = is_refused ? nullptr : match(step_.rules.rules(call.name, call.as_table), call);
  if (rule == nullptr) return no_rule(call, what);
  if (!rule->refusal.empty()) return refuse(call.node, what, rule->refusal);
  const Modifiers* modifiers = call.modifiers;
  if (modifiers != nullptr && !rule->is_marked &&
      (modifiers->window || modifiers->is_distinct || !modifiers->filter.empty() ||
       !modifiers->order.empty())) {
    const auto is_call = [](const Piece& piece) { return piece.kind == Piece::Kind::kCall; };
    if (std::ranges::none_of(rule->body, is_call)) return refuse(call.node, cat("This form of ", what));
  }
  Sql result = use_rule(*rule, call);
  return finish(std::move(result), *rule, call);
}

std::optional<Sql> Emitter::try_apply(Call call) {
  const Rule* rule = match(step_.rules.rules(call.name, call.as_table), call);
  if (rule == nullptr) return std::nullopt;
  if (!rule->refusal.empty()) return refuse_text(call.node, rule->refusal);
  Sql result = use_rule(*rule, call);
  return finish(std::move(result), *rule, call);
}

}  // namespace plait::sql

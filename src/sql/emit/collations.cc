#include "sql/emit/collations.h"

#include <algorithm>

#include "sql/emit/code_rules.h"

namespace plait::sql {
namespace {

constexpr std::string_view kCollated = "COLLATED";

struct Collation {
  std::string locale;
  std::string casing;  // upper or lower
  std::string trimming;
  bool ignores_case = false;
  bool ignores_accents = false;
};

std::optional<Collation> read_collation(std::string_view specification) {
  Collation collation;
  const Strings words = split(to_lower(specification), '-');
  for (const std::string& word : words) {
    if (word == "upper" || word == "lower") {
      collation.casing = word;
    } else if (word == "trim" || word == "ltrim" || word == "rtrim") {
      collation.trimming = word;
    } else if (&word == words.data()) {
      if (word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_8") != std::string::npos) return std::nullopt;
      if (word != "utf8" && word != "bin") collation.locale = word;
    } else if (collation.locale.empty() || !includes({"ci", "cs", "ai", "as"}, word)) {
      return std::nullopt;
    }
    collation.ignores_case = collation.ignores_case || word == "ci";
    collation.ignores_accents = collation.ignores_accents || word == "ai";
  }
  return collation;
}

std::string_view specification_of(Type type) { return type.held().name(); }

bool is_explicit(Type type) { return type.held().held().is(TypeKind::kBoolean); }

// Unknown, where two of one rank differ.
Type winning_collation(const Fragments& values) {
  const bool has_explicit = std::ranges::any_of(
      values, [](const Sql& each) { return is_collated(each) && is_explicit(each.type); });
  Type winner;
  for (const Sql& value : values) {
    if (!is_collated(value) || is_explicit(value.type) != has_explicit) continue;
    if (winner.known() && !equals_ignoring_case(specification_of(winner), specification_of(value.type)))
      return {};
    winner = value.type;
  }
  return winner;
}

// The text in the case, and without the blanks, that the collation says.
Sql folded(Emitter& emitter, const Collation& collation, Sql text, NodeId node, std::string_view upper) {
  if (!collation.trimming.empty())
    text = emitter.expand(cat(collation.trimming, "($1, ' ')"), {node}, {text});
  if (collation.casing.empty()) return text;
  return emitter.expand(collation.casing == "upper" ? upper : "lower($1)", {node}, {text});
}

Sql key_under(Emitter& emitter, std::string_view specification, const Sql& value, NodeId node) {
  const Collation collation = read_collation(specification).value_or(Collation());
  const Sql text = emitter.convert(without_collation(value), TypeKind::kVarchar, node, true);
  Sql plain = folded(emitter, collation, text, node, "@upper_for_comparing($1)");
  if (collation.locale.empty()) return plain;
  const std::string_view strength = collation.ignores_accents
                                        ? (collation.ignores_case ? "-u-ks-level1" : "-u-ks-level1-kc-true")
                                    : collation.ignores_case ? "-u-ks-level2"
                                                             : "";
  return emitter.expand(cat("icu_sort_key($1, '", replace_all(collation.locale, "_", "-"), strength, "')"),
                        {node}, {plain});
}

}  // namespace

bool is_collated(Type type) { return type.is(TypeKind::kNamed) && type.name() == kCollated; }

bool is_collated(const Sql& value) { return is_collated(value.type); }

bool has_collation(const Fragments& values) {
  return std::ranges::any_of(values, [](const Sql& each) { return is_collated(each); });
}

Type collated_type(std::string_view specification, bool is_explicit) {
  if (!read_collation(specification)) return {};
  if (specification.empty()) return TypeKind::kVarchar;
  return Type::named(kCollated,
                     Type::named(specification, is_explicit ? TypeKind::kBoolean : TypeKind::kNull));
}

Sql without_collation(Sql value) {
  if (is_collated(value)) value.type = TypeKind::kVarchar;
  return value;
}

Sql with_collation(Emitter& emitter, Sql value, std::string_view specification, NodeId node) {
  const Type type = collated_type(specification, true);
  if (!type.known()) return emitter.refuse(node, cat("The collation '", specification, "'"));
  value = emitter.convert(without_collation(std::move(value)), TypeKind::kVarchar, node, true);
  value.type = type;
  return value;
}

void use_collation_keys(Emitter& emitter, Fragments& values, NodeId node) {
  if (!has_collation(values)) return;
  const Type winner = winning_collation(values);
  for (Sql& value : values) {
    value = winner.known() ? key_under(emitter, specification_of(winner), value, node)
                           : emitter.refuse(node, "A mix of collations");
  }
}

// A rule `NAME:collated` gets the collation before the other arguments.
Sql apply_collated(Emitter& emitter, Call call, std::string_view what) {
  const Rules& rules = emitter.step().rules;
  const NodeId node = call.node;
  const Type winner = winning_collation(call.arguments);
  if (!winner.known()) return emitter.refuse(node, "A mix of collations");
  const bool keeps_collation = call.type.is_string() && call.name != "collation"_w;
  Key own = call.name;
  for (const char c : std::string_view(":collated")) own = extend_key(own, c);
  for (Sql& argument : call.arguments) argument = without_collation(std::move(argument));
  if (rules.rules(own) != nullptr) {
    call.name = own;
    call.arguments.insert(call.arguments.begin(), emitter.string_literal(specification_of(winner)));
  } else if (call.name == ":cast"_w ? keeps_collation : !rules.is_in_set("ignores_collation"_w, call.name)) {
    return emitter.refuse(node, what, "a string has a collation");
  }
  Sql result = emitter.apply(std::move(call), what);
  if (keeps_collation && !result.is_refused()) result.type = winner;
  return result;
}

// @collation_key(collation, text)
Sql collation_key(Emitter& emitter, const Call& call) {
  return key_under(emitter, call.arguments[0].value, call.arguments[1], call.node);
}

// @folded_for_search(collation, text), in which parts can be looked for.
Sql folded_for_search(Emitter& emitter, const Call& call) {
  const Collation collation = read_collation(call.arguments[0].value).value_or(Collation());
  if (!collation.locale.empty()) {
    // Other languages take some pairs of letters for one.
    if (!collation.locale.starts_with("en") || !collation.casing.empty() || !collation.trimming.empty())
      return emitter.refuse(call.node, cat("A search under the collation ", call.arguments[0].text));
    return emitter.expand(collation.ignores_case ? "lower(@plain_ascii($1))" : "@plain_ascii($1)", call,
                          {call.arguments[1]});
  }
  // Here ß stays one letter.
  return folded(emitter, collation, call.arguments[1], call.node, "upper($1)");
}

}  // namespace plait::sql

#include "sql/emit/code_rules.h"

// Rules whose arguments come in pairs, or whose text is a list.
namespace plait::sql {

Sql decoded(Emitter& emitter, const Call& call) {
  const Fragments& given = call.arguments;
  Sql value{"CASE", call.type, storage_of(call.type, emitter.step()).type};
  const auto add = [&](std::string_view word, const Sql& part) {
    append(value.text, word, part.text);
    value.holds |= part.holds;
  };
  if (given[0].has(kHoldsRandom)) return emitter.refuse(call.node, "DECODE of a random value");
  for (size_t i = 1; i + 1 < given.size(); i += 2) {
    const bool is_plain = given[i].constant != Constant::kNone && given[i].constant != Constant::kNull;
    add(" WHEN ", emitter.compare(call.node, is_plain ? "=" : "IS NOT DISTINCT FROM", given[0], given[i]));
    add(" THEN ", emitter.convert(given[i + 1], call.type, call.node));
  }
  if (given.size() % 2 == 0) add(" ELSE ", emitter.convert(given.back(), call.type, call.node));
  value.text += " END";
  if (call.type.is_number()) value.held = {};
  return value;
}

Sql key_values(Emitter& emitter, const Call& call) {
  if (call.arguments.size() % 2 != 0) return emitter.refuse(call.node, "A key without a value");
  Fragments entries;
  for (size_t i = 0; i < call.arguments.size(); i += 2)
    entries.push_back(emitter.expand("{'key': @cast($1, varchar), 'value': @cast($2, variant)}", call,
                                     {call.arguments[i], call.arguments[i + 1]}));
  return emitter.expand(entries.empty() ? "CAST([] AS STRUCT(key VARCHAR, value JSON)[])" : "[$*]", call,
                        entries);
}

// '1 month, 2 days' is added a part at a time, so `origin` has the parts.
Sql interval_parts(Emitter& emitter, const Call& call) {
  Fragments parts;
  for (const std::string& written : split(call.arguments[0].value, ',')) {
    const std::string_view part = trim(written);
    const size_t end = std::min(part.find_first_not_of("+-0123456789 "), part.size());
    const std::string amount = replace_all(replace_all(part.substr(0, end), " ", ""), "+", "");
    if (amount.empty() || amount == "-" || amount.size() > 15 || amount.rfind('-') + 1 > 1)
      return emitter.refuse(call.node, cat("The interval ", call.arguments[0].text));
    const Sql unit = emitter.string_literal(end == part.size() ? "second" : part.substr(end));
    parts.push_back(
        emitter.expand("@span($1, $2)", call, {unit, emitter.integer_literal(std::stoll(amount))}));
  }
  Sql sum = parts.size() == 1 ? parts[0] : emitter.expand("@each(' + ', $_, $*)", call, parts);
  sum.origin = std::make_shared<Fragments>(std::move(parts));
  return sum;
}

Sql joined_words(Emitter& emitter, const Call& call) {
  Strings words;
  for (const Sql& word : call.arguments) words.push_back(word.value);
  return emitter.string_literal(join(words, " "));
}

Sql in_steps(Emitter& emitter, const Call& call) {
  const Sql& interval = call.arguments[2];
  Sql value = call.arguments[0];
  for (const Sql& part : interval.origin != nullptr ? *interval.origin : Fragments{interval})
    value = emitter.expand(cat("$1 ", call.arguments[1].value, " $2"), call, {value, part});
  return value;
}

}  // namespace plait::sql

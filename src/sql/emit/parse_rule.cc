#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "sql/dialect/catalog.h"
#include "sql/emit/rules.h"

// The left side of a rule.
namespace plait::sql {
namespace {

using Kind = Choice::Kind;

std::shared_ptr<void> compile_pattern(std::string_view pattern) {
  int code = 0;
  PCRE2_SIZE offset = 0;
  return {
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                    PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_UTF | PCRE2_DOTALL, &code, &offset, nullptr),
      [](void* compiled) { pcre2_code_free(static_cast<pcre2_code*>(compiled)); }};
}

Choice parse_choice(std::string_view text, const Rules& file) {
  struct Family {
    Word name;
    Kind kind;
  };
  static constexpr Family kFamilies[] = {
      {"any", Kind::kAny},           {"text", Kind::kText},       {"int", Kind::kInteger},
      {"float", Kind::kFloat},       {"num", Kind::kNumber},      {"instant", Kind::kInstant},
      {"fixed", Kind::kFixed},       {"literal", Kind::kLiteral}, {"natural", Kind::kNatural},
      {"positive", Kind::kPositive}, {"null", Kind::kNull},       {"lambda", Kind::kLambda},
      {"modest", Kind::kModest},     {"nonzero", Kind::kNonzero}};
  if (text.starts_with('/'))
    return {.kind = Kind::kPattern, .pattern = compile_pattern(text.substr(1, text.size() - 2))};
  if (text.starts_with('\'')) return {.kind = Kind::kWord, .word = key_of(text.substr(1, text.size() - 2))};
  if (text.starts_with('~')) return {Kind::kConvert, parse_type_pattern(text.substr(1))};
  if (text.ends_with("[]")) {
    Choice choice = parse_choice(text.substr(0, text.size() - 2), file);
    choice.is_array = true;
    return choice;
  }
  const Key word = key_of(text);
  if (word == "true"_w || word == "false"_w || text.find_first_of("-0123456789") == 0)
    return {.kind = Kind::kWord, .word = word};
  if (file.is_set(word)) return {.kind = Kind::kSet, .word = word};
  for (const auto& [name, kind] : kFamilies) {
    if (name.key == word) return {kind};
  }
  return {Kind::kKind, parse_type_pattern(text)};
}

// Up to the first of `stops` that is outside brackets, quotes and /patterns/.
std::string_view take_part(std::string_view& text, std::string_view stops) {
  size_t at = 0;
  while (at < text.size() && stops.find(text[at]) == std::string_view::npos) {
    if (text[at] == '/') {
      for (++at; at < text.size() && text[at] != '/'; ++at) at += text[at] == '\\' ? 1 : 0;
      ++at;
    } else {
      at = text[at] == '(' || text[at] == '\'' ? skip_enclosed(text, at) : at + 1;
    }
  }
  const std::string_view part = text.substr(0, at);
  text.remove_prefix(part.size());
  return trim(part);
}

Parameter parse_parameter(std::string_view text, const Rules& file) {
  Parameter parameter;
  while (!text.empty()) {
    const std::string_view part = take_part(text, ":|=");
    if (text.starts_with(':')) {
      parameter.name = key_of(part);
    } else {
      parameter.choices.push_back(parse_choice(part, file));
    }
    if (text.starts_with('=')) parameter.fallback = trim(std::exchange(text, "").substr(1));
    if (!text.empty()) text.remove_prefix(1);
  }
  return parameter;
}

void survey(const Template& body, size_t times, Rule& rule) {
  for (const Piece& piece : body) {
    const size_t last = rule.uses.size() - 1;
    if (piece.kind == Piece::Kind::kHole) rule.uses[std::min(piece.index, last)] += times;
    for (size_t i = piece.index; piece.kind == Piece::Kind::kRest && i <= last; ++i) rule.uses[i] += times;
    rule.is_marked = rule.is_marked || piece.kind == Piece::Kind::kMarked;
    rule.tries = rule.tries || (piece.kind == Piece::Kind::kCall && piece.text == "try");
    // The second argument of these gives a type alone.
    const bool types = piece.kind == Piece::Kind::kCall && (piece.text == "element" || piece.text == "like");
    for (const Template& part : piece.parts)
      survey(part, types && &part != piece.parts.data() ? 0 : times, rule);
  }
}

}  // namespace

Type parse_type_pattern(std::string_view text) {
  if (text.starts_with('\'')) return Type::named(text.substr(1, text.size() - 2));
  const size_t open = text.find('(');
  const std::optional<TypeKind> kind = kind_named(text.substr(0, open));
  if (!kind) return Type::named(text);
  if (open == std::string_view::npos) return *kind;
  int size = 0;
  int scale = 0;
  const char* rest = std::from_chars(text.begin() + open + 1, text.end(), size).ptr;
  if (*rest == ',') std::from_chars(rest + 1, text.end(), scale);
  return {*kind, size, scale};
}

bool matches_pattern(const Choice& choice, std::string_view text) {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  return pcre2_match(static_cast<pcre2_code*>(choice.pattern.get()),
                     reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0, 0, match.get(), nullptr) >= 0;
}

bool may_match_nothing(std::string_view pattern) {
  const std::shared_ptr<void> compiled = compile_pattern(pattern);
  uint32_t may = 0;
  pcre2_pattern_info(static_cast<pcre2_code*>(compiled.get()), PCRE2_INFO_MATCHEMPTY, &may);
  return may != 0;
}

Rule parse_rule(std::string_view line, const Rules& file) {
  Rule rule;
  while (!line.empty() && !line.starts_with(')')) {
    line.remove_prefix(1);
    std::string_view text = take_part(line, ",)");
    rule.is_variadic = text.ends_with("...");
    if (rule.is_variadic) text.remove_suffix(3);
    if (!text.empty()) rule.parameters.push_back(parse_parameter(text, file));
  }
  const std::string_view body = trim(line.substr(line.find('=') + 1));
  if (body.starts_with("refuse:")) {
    rule.refusal = trim(body.substr(body.find(':') + 1));
    return rule;
  }
  // By its text, so that the names do not depend on which rules were read before.
  rule.own = key_of(body) % 997;
  rule.body = parse_template(body, rule.own);
  rule.uses.resize(rule.parameters.size() + 1);
  survey(rule.body, 1, rule);
  rule.gives_rows = contains(to_lower(body), "unnest(") && !contains(body, "SELECT");
  return rule;
}

}  // namespace plait::sql

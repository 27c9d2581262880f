#include <algorithm>
#include <array>

#include "sql/emit/rules.h"

// The right side of a rule.
namespace plait::sql {
namespace {

using Kind = Piece::Kind;

bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

size_t word_end(std::string_view text, size_t at) {
  while (at < text.size() && is_word_character(text[at])) ++at;
  return at;
}

// What may stand beside this word or sign without parentheses.
Binding allowed_beside(std::string_view neighbour) {
  static constexpr std::string_view kDelimiters =
      " ( ) , [ ] } : WHEN THEN ELSE END AS SELECT WHERE DISTINCT BY CASE ";
  static constexpr std::string_view kComparisons = " = <> < > <= >= IS AND OR BETWEEN IN FROM ";
  if (neighbour.empty() || contains(kDelimiters, cat(' ', neighbour, ' '))) return Binding::kLoose;
  return contains(kComparisons, cat(' ', neighbour, ' ')) ? Binding::kArithmetic : Binding::kAtom;
}

Binding allowed_between(std::string_view before, std::string_view after) {
  before = trim(before);
  if (after.starts_with('[') || after.starts_with("::")) return Binding::kAtom;
  after = trim(after);
  const bool is_bracket = !before.empty() && contains("([,", before.substr(before.size() - 1));
  const std::string_view left =
      before.substr(is_bracket ? before.size() - 1 : before.find_last_of(" \n(") + 1);
  const std::string_view right = after.substr(0, std::max<size_t>(after.find_first_of(" \n(),]}"), 1));
  return std::min(allowed_beside(left), allowed_beside(right));
}

Piece dollar_piece(std::string_view text, size_t& at) {
  const size_t end = word_end(text, at + 1);
  const std::string_view word = text.substr(at + 1, end - at - 1);
  at = end;
  if (word == "type") return {Kind::kType};
  if (word == "element") return {Kind::kElement};
  if (word == "size") return {Kind::kSize};
  if (word == "scale") return {Kind::kScale};
  if (word == "_") return {Kind::kEach};
  Piece piece{.kind = Kind::kHole, .index = word.empty() ? 0 : static_cast<size_t>(word[0] - '1')};
  if (at < text.size() && text[at] == '*') {
    piece.kind = Kind::kRest;
    ++at;
  }
  return piece;
}

Piece call_piece(std::string_view text, size_t& at, size_t own) {
  Piece piece{text[at] == '@' ? Kind::kCall : Kind::kMarked};
  piece.within_group = text.substr(at).starts_with("##");
  const size_t name = at + (piece.within_group ? 2 : 1);
  const size_t open = text.find('(', name);
  piece.text = text.substr(name, open - name);
  at = skip_enclosed(text, open);
  std::string inside = replace_all(text.substr(open + 1, at - open - 2), "\n", " ");
  if (piece.kind == Kind::kCall) {
    for (const std::string_view argument : split_outside(inside, ",")) {
      if (!trim(argument).empty()) piece.parts.push_back(parse_template(trim(argument), own));
    }
    return piece;
  }
  static constexpr std::array kClauses = {" WHERE ", " ORDER BY ", " FRAME "};
  inside.insert(0, " ");
  piece.parts.resize(kClauses.size() + 1);
  for (size_t i = kClauses.size(); i > 0; --i) {
    const std::vector<std::string_view> halves = split_outside(inside, kClauses[i - 1]);
    if (halves.size() > 1) piece.parts[i] = parse_template(trim(halves[1]), own);
    inside.resize(halves[0].size());
  }
  piece.parts[0] = parse_template(trim(inside), own);
  return piece;
}

// @name( and #name(, where a name may also be a rule for syntax, or after @ an operator.
bool starts_call(std::string_view text, size_t at) {
  if (text[at] != '@' && text[at] != '#') return false;
  const size_t name =
      at + (text.substr(at + 1).starts_with('#') || text.substr(at + 1).starts_with(':') ? 2 : 1);
  size_t end = word_end(text, name);
  if (end > name && text.substr(end).starts_with('.')) end = word_end(text, end + 1);
  if (end == name && text[at] == '@') end = text.find_first_not_of("+-*/%|&^~<>#", name);
  return end > name && end < text.size() && text[end] == '(';
}

}  // namespace

size_t skip_enclosed(std::string_view text, size_t at) {
  if (text[at] == '\'' || text[at] == '"') return std::min(text.find(text[at], at + 1), text.size() - 1) + 1;
  for (++at; at < text.size() && !contains(")]}", text.substr(at, 1));)
    at = contains("([{'\"", text.substr(at, 1)) ? skip_enclosed(text, at) : at + 1;
  return std::min(at + 1, text.size());
}

std::vector<std::string_view> split_outside(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  size_t begin = 0;
  for (size_t at = 0; at < text.size();) {
    if (text.substr(at).starts_with(separator)) {
      parts.push_back(text.substr(begin, at - begin));
      begin = at += separator.size();
    } else {
      at = contains("([{'\"", text.substr(at, 1)) ? skip_enclosed(text, at) : at + 1;
    }
  }
  parts.push_back(text.substr(begin));
  return parts;
}

Template parse_template(std::string_view text, size_t own) {
  Template body;
  const auto write = [&](std::string_view plain) {
    if (body.empty() || body.back().kind != Kind::kText) body.emplace_back();
    body.back().text += plain;
  };
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    if (text[at] == '$' || starts_call(text, at)) {
      body.push_back(text[at] == '$' ? dollar_piece(text, at) : call_piece(text, at, own));
      body.back().loosest = allowed_between(text.substr(0, begin), text.substr(at));
    } else if (text[at] == '\n' || text[at] == ' ') {
      at = std::min(text.find_first_not_of("\n ", at), text.size());
      write(" ");
    } else {
      at = text[at] == '\'' || text[at] == '"' ? skip_enclosed(text, at)
                                               : std::max(word_end(text, at), at + 1);
      write(text.substr(begin, at - begin));
      if (text[begin] != '_') continue;
      write(cat(own));
      body.push_back({Kind::kNesting});
    }
  }
  return body;
}

}  // namespace plait::sql

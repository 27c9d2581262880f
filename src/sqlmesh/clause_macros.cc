// @WHERE(condition) and the other macros that keep or drop a clause.

#include <algorithm>

#include "sqlmesh/expander.h"

namespace plait::sqlmesh {
namespace {

bool is_among(const Lexeme& token, std::initializer_list<sql::Word> words) {
  return std::ranges::any_of(words, [&](sql::Word word) { return token.is(word); });
}

bool is_join_word(const Lexeme& token) {
  return is_among(token,
                  {"left", "right", "full", "inner", "outer", "cross", "natural", "semi", "anti", "asof"});
}

// "group by" for @GROUP_BY; empty for any other token.
std::string keyword_of(const Lexeme& token) {
  static const Strings kClauses{"with", "join", "where", "group_by", "having", "order_by", "limit"};
  const std::string name = token.is_macro() ? to_lower(token.text.substr(1)) : "";
  return includes(kClauses, name) ? replace_all(name, "_", " ") : "";
}

bool starts_join(Tokens tokens, size_t at) {
  while (at + 1 < tokens.size() && is_join_word(tokens[at])) ++at;
  return tokens[at].is("join") || tokens[at].is(",") || keyword_of(tokens[at]) == "join";
}

size_t end_of_clause(Tokens tokens, size_t at, std::string_view keyword) {
  for (; at < tokens.size() && !tokens[at].closes(); at = skip(tokens, at)) {
    if (keyword == "with" ? is_among(tokens[at], {"select", "from"}) : starts_clause(tokens, at)) break;
    if (keyword == "join" && starts_join(tokens, at)) break;
  }
  return at;
}

}  // namespace

bool starts_clause(Tokens tokens, size_t at) {
  const Lexeme& token = tokens[at];
  if (at > 0 && (tokens[at - 1].is(".") || tokens[at - 1].is("as"))) return false;
  if (token.is("from")) return at == 0 || !tokens[at - 1].is("distinct");
  if (is_among(token, {"group", "order"})) return at + 1 < tokens.size() && tokens[at + 1].is("by");
  return !keyword_of(token).empty() || is_among(token, {"where", "having", "qualify", "window", "limit",
                                                        "offset", "union", "intersect", "except", ";"});
}

std::optional<size_t> expand_clause(Expander& expander, Tokens tokens, size_t at, size_t after,
                                    Fragment& out) {
  const std::string keyword = keyword_of(tokens[at]);
  if (keyword.empty()) return std::nullopt;
  if (expander.holds(tokens.subspan(at + 2, after - at - 3))) {
    splice(out, generate(to_upper(keyword), expander.dialect(), tokens[at].source), tokens[at].before);
    if (after < tokens.size() && tokens[after].before.empty()) out.back().text += ' ';
    return after;
  }
  while (keyword == "join" && !out.empty() && is_join_word(out.back())) out.pop_back();
  return end_of_clause(tokens, after, keyword);
}

}  // namespace plait::sqlmesh

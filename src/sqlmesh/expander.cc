#include "sqlmesh/expander.h"

#include <algorithm>
#include <ranges>

#include "sqlmesh/constants.h"

namespace plait::sqlmesh {
namespace {

using sql::TokenKind;

constexpr size_t kDeepestCalls = 100;
constexpr size_t kMostTokens = 2'000'000;

// Bound while an expression is expanded for a macro to compute. A variable is then one operand.
constexpr std::string_view kComputing = "(computing)";

Fragment as_operand(const Fragment& value, const sql::Dialect& dialect) {
  if (value.size() < 2 || is_bracketed(value)) return value;
  return generate(cat('(', print(value), ')'), dialect, span_of(value));
}

bool is_name_byte(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool is_named_macro(const Lexeme& token) {
  return token.is_macro() && token.text.size() > 1 && token.text[1] != '@';
}

bool is_call(Tokens tokens, size_t at) {
  if (!is_named_macro(tokens[at]) || at + 1 >= tokens.size() || !tokens[at + 1].is("(")) return false;
  // `INSERT INTO @this_model (a, b)` calls nothing.
  return tokens[at].text != "@this_model";
}

bool is_braced(Tokens tokens, size_t at) {
  return tokens[at].text == "@" && at + 3 < tokens.size() && tokens[at + 1].is("{") && tokens[at + 3].is("}");
}

// The end of a name such as total_@x or @{x}_total, or `at` where there is none.
size_t end_of_template(Tokens tokens, size_t at) {
  size_t end = at;
  size_t pieces = 0;
  bool has_variable = false;
  for (; end < tokens.size() && (end == at || tokens[end].before.empty()); ++pieces) {
    const bool braced = is_braced(tokens, end);
    const bool is_variable = braced || (is_named_macro(tokens[end]) && !is_call(tokens, end));
    if (!is_variable && tokens[end].kind != TokenKind::kWord && tokens[end].kind != TokenKind::kNumber) break;
    has_variable = has_variable || is_variable;
    end += braced ? 4 : 1;
  }
  return has_variable && (pieces > 1 || end - at > 1) ? end : at;
}

MacroCall read_call(Tokens call) {
  return {call[0].text, span_of(call), split_at(call.subspan(2, call.size() - 3), ",")};
}

size_t find_arrow(Tokens tokens) {
  const size_t arrow = tokens.empty() ? 0 : skip(tokens, 0);
  return arrow + 1 < tokens.size() && tokens[arrow].is("->") ? arrow : 0;
}

std::string as_name(const std::string& text, const sql::Dialect& dialect) {
  const bool is_plain = !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
                        std::ranges::all_of(text, is_name_byte);
  return is_plain ? text : quote_name(text, dialect);
}

Fragment join_items(const Expansion& expansion, const sql::Dialect& dialect, sql::Span place) {
  Fragment out;
  for (const Fragment& item : expansion.items) {
    if (!out.empty()) splice(out, generate(",", dialect, place), "");
    splice(out, item, " ");
  }
  return out;
}

}  // namespace

Expander::Expander(const sql::Dialect& dialect, SourceRef file, Surroundings surroundings)
    : dialect_(dialect), file_(std::move(file)), surroundings_(std::move(surroundings)) {}

void Expander::fail(std::string message, sql::Span place) const {
  throw Error(ErrorKind::kCompilation, std::move(message), {file_, place.begin, place.end - place.begin});
}

void Expander::define(std::string_view name, Fragment value) {
  bindings_.push_back({to_lower(name), std::move(value)});
}

const Expander::Binding* Expander::find(std::string_view name) const {
  for (const Binding& binding : std::views::reverse(bindings_)) {
    if (equals_ignoring_case(binding.name, name)) return &binding;
  }
  return nullptr;
}

std::optional<Fragment> Expander::variable(std::string_view name, sql::Span place) {
  if (const Binding* binding = find(name)) {
    Fragment value = binding->value;
    for (Lexeme& token : value) {
      if (!token.verbatim) token.source = place;
    }
    return value;
  }
  const std::optional<std::string> given = surroundings_.variable(to_lower(name));
  return given ? std::optional(generate(*given, dialect_, place)) : std::nullopt;
}

Fragment Expander::required_variable(std::string_view name, sql::Span place) {
  if (std::optional<Fragment> value = variable(name, place)) return std::move(*value);
  fail(cat("The macro variable @", name, " is not defined."), place);
}

std::string Expander::fill_template(std::string_view text) {
  std::string out;
  for (size_t mark = text.find('@'); mark != std::string_view::npos; mark = text.find('@')) {
    const bool braced = text.substr(mark + 1).starts_with('{');
    const size_t begin = mark + (braced ? 2 : 1);
    size_t end = begin;
    while (end < text.size() && is_name_byte(text[end])) ++end;
    const bool is_whole = end > begin && (!braced || text.substr(end).starts_with('}'));
    const std::optional<Fragment> value =
        is_whole ? variable(text.substr(begin, end - begin), {}) : std::nullopt;
    append(out, text.substr(0, value ? mark : end), value ? content_of(*value) : "");
    text.remove_prefix(end + (value && braced ? 1 : 0));
  }
  return out.append(text);
}

Fragment Expander::expand(Tokens tokens) {
  Fragment out;
  out.reserve(tokens.size());
  for (size_t at = 0; at < tokens.size();) {
    const sql::Span place = tokens[at].source;
    try {
      at = expand_one(tokens, at, out);
    } catch (Error& error) {
      if (!error.diagnostic().location)
        error.diagnostic().location = {file_, place.begin, place.end - place.begin};
      throw;
    }
  }
  tokens_made_ += depth_ > 0 ? out.size() + 1 : 0;
  if (tokens_made_ > kMostTokens)
    fail(cat("These macros make over ", kMostTokens, " tokens."), span_of(tokens));
  return out;
}

size_t Expander::expand_one(Tokens tokens, size_t at, Fragment& out) {
  const Lexeme& token = tokens[at];
  const Lexeme* next = at + 1 < tokens.size() ? &tokens[at + 1] : nullptr;
  if (const size_t end = end_of_template(tokens, at); end > at) return expand_name(tokens, at, end, out);
  if (is_call(tokens, at)) return expand_call(tokens, at, out);
  if (token.text == "@" && next != nullptr && next->before.empty() &&
      (next->is_string() || next->kind == TokenKind::kQuotedName)) {
    const std::string text = quote_string(fill_template(next->content()), dialect_);
    splice(out, generate(text, dialect_, span_of(tokens.subspan(at, 2))), token.before);
    return at + 2;
  }
  if (is_named_macro(token)) {
    const std::string_view name = std::string_view(token.text).substr(1);
    const bool may_be_stage = dialect_.has(sql::Feature::kStages) && at > 0 && tokens[at - 1].is("from");
    if (!may_be_stage || variable(name, token.source)) {
      const bool is_name_part = (next != nullptr && next->is(".")) || (at > 0 && tokens[at - 1].is("."));
      const Fragment value = required_variable(name, token.source);
      if (is_name_part && value.size() == 1) return expand_name(tokens, at, at + 1, out);
      splice(out, find(kComputing) != nullptr ? as_operand(value, dialect_) : value, token.before);
      return at + 1;
    }
  }
  const Binding* parameter = token.is_name() && depth_ > 0 ? find(token.content()) : nullptr;
  if (parameter != nullptr && parameter->is_parameter && (next == nullptr || !next->is("("))) {
    splice(out, parameter->value, token.before);
  } else if (token.kind == TokenKind::kQuotedName && contains(token.text, "@")) {
    splice(out, generate(quote_name(fill_template(token.content()), dialect_), dialect_, token.source),
           token.before);
  } else {
    out.push_back(token);
  }
  return at + 1;
}

size_t Expander::expand_name(Tokens tokens, size_t at, size_t end, Fragment& out) {
  const sql::Span place = span_of(tokens.subspan(at, end - at));
  std::string name;
  for (size_t i = at; i < end; i += is_braced(tokens, i) ? 4 : 1) {
    const std::string& text = is_braced(tokens, i) ? tokens[i + 2].text : tokens[i].text;
    name += tokens[i].is_macro() ? content_of(required_variable(text.substr(text[0] == '@' ? 1 : 0), place))
                                 : text;
  }
  splice(out, generate(as_name(name, dialect_), dialect_, place), tokens[at].before);
  return end;
}

size_t Expander::expand_call(Tokens tokens, size_t at, Fragment& out) {
  size_t after = skip(tokens, at + 1);
  if (!tokens[after - 1].is(")") || after == at + 2)
    fail(cat(tokens[at].text, "( is not closed."), tokens[at].source);
  if (const std::optional<size_t> next = expand_clause(*this, tokens, at, after, out)) return *next;
  const MacroCall written = read_call(tokens.subspan(at, after - at));
  const Fragment result = join_items(call(written), dialect_, written.span);
  splice(out, result, tokens[at].before);
  if (!result.empty()) return after;
  // An item of a list has gone, and a comma goes with it.
  if (after < tokens.size() && tokens[after].is(",")) return after + 1;
  if (!out.empty() && out.back().is(",")) out.pop_back();
  return after;
}

Expansion Expander::call(const MacroCall& call) {
  if (++depth_ > kDeepestCalls) fail(cat("Macros are nested over ", kDeepestCalls, " deep."), call.span);
  std::optional<Expansion> result;
  const std::string name = to_lower(call.name.substr(1));
  if (const auto function = functions_.find(name); function != functions_.end()) {
    std::vector<Fragment> values;
    for (const Tokens given : call.arguments) values.push_back(argument(given));
    Fragment lambda = function->second;
    for (Lexeme& token : lambda) token.source = token.verbatim ? token.source : call.span;
    result = Expansion{{apply(lambda, std::move(values))}};
  } else if (name == "def") {
    if (call.arguments.size() != 2 || call.arguments[0].size() != 1)
      fail("@DEF takes a name and a value.", call.span);
    const Tokens value = call.arguments[1];
    if (find_arrow(value) > 0) {
      functions_[to_lower(call.arguments[0][0].content())] = {value.begin(), value.end()};
    } else {
      define(call.arguments[0][0].content(), argument(value));
    }
    result = Expansion{};
  } else {
    if (name == "eval") define(kComputing, {});
    result = call_built_in(*this, call);
    if (name == "eval") bindings_.pop_back();
  }
  if (!result) {
    fail(cat("The macro ", call.name,
             " is neither built in nor defined with @DEF, and plait does not run Python macros."),
         call.span);
  }
  --depth_;
  return std::move(*result);
}

Expansion Expander::expand_to_list(Tokens tokens) {
  if (!tokens.empty() && is_call(tokens, 0) && skip(tokens, 1) == tokens.size() && tokens.size() > 2)
    return call(read_call(tokens));
  return {{expand(tokens)}};
}

Fragment Expander::argument(Tokens tokens) {
  const Expansion expansion = expand_to_list(tokens);
  Fragment joined = join_items(expansion, dialect_, span_of(tokens));
  if (!expansion.is_list) return joined;
  const Fragment brackets = generate("[]", dialect_, span_of(tokens));
  joined.insert(joined.begin(), brackets.front());
  joined.push_back(brackets.back());
  return joined;
}

bool Expander::holds(Tokens condition) {
  define(kComputing, {});
  const Fragment expanded = argument(condition);
  bindings_.pop_back();
  return !expanded.empty() && evaluate_constant(print(expanded), dialect_).truthy();
}

Fragment Expander::apply(Tokens lambda, std::vector<Fragment> values) {
  const size_t arrow = find_arrow(lambda);
  if (arrow == 0) fail("A function such as `x -> x + 1` belongs here.", span_of(lambda));
  const std::vector<Tokens> parameters = items_of(lambda.first(arrow));
  if (values.size() == 1 && parameters.size() > 1) {
    const Fragment row = std::move(values[0]);
    values.clear();
    for (const Tokens item : items_of(row)) values.emplace_back(item.begin(), item.end());
  }
  if (values.size() < parameters.size()) {
    fail(cat("This function takes ", plural(parameters.size(), "value"), ", and gets ", values.size(), '.'),
         span_of(lambda));
  }
  const size_t outer = bindings_.size();
  for (size_t i = 0; i < parameters.size(); ++i)
    bindings_.push_back({content_of(parameters[i]), std::move(values[i]), true});
  Fragment result = expand(lambda.subspan(arrow + 1));
  bindings_.resize(outer);
  return result;
}

}  // namespace plait::sqlmesh

#include "sql/emit/lambda_arguments.h"

#include <algorithm>

namespace plait::sql {
namespace {

// Follows a right side's text, and knows whether a lambda is open.
class Scope {
 public:
  void read(std::string_view text) {
    for (size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      if (c == '\'') at = skip_enclosed(text, at) - 1;
      if (c == '(' || c == '[') ++depth_;
      if (contains(",)]", text.substr(at, 1)) && lambda_depth_ == depth_) lambda_depth_.reset();
      if (c == ')' || c == ']') --depth_;
      if (text.substr(at).starts_with("->") && !lambda_depth_) lambda_depth_ = depth_;
    }
  }
  bool is_in_lambda() const { return lambda_depth_.has_value(); }

 private:
  int depth_ = 0;
  std::optional<int> lambda_depth_;
};

bool is_used_in_lambda(const Template& body, size_t argument, bool is_within) {
  Scope scope;
  for (const Piece& piece : body) {
    if (piece.kind == Piece::Kind::kText) scope.read(piece.text);
    const bool is_inside = is_within || scope.is_in_lambda();
    const bool is_use = (piece.kind == Piece::Kind::kHole && piece.index == argument) ||
                        (piece.kind == Piece::Kind::kRest && piece.index <= argument);
    // The second argument of these gives a type alone.
    const bool types = piece.kind == Piece::Kind::kCall && (piece.text == "element" || piece.text == "like");
    const auto has_use = [&](const Template& part) { return is_used_in_lambda(part, argument, is_inside); };
    if ((is_use && is_inside) ||
        std::ranges::any_of(std::span(piece.parts).first(types ? 1 : piece.parts.size()), has_use))
      return true;
  }
  return false;
}

Strings texts_of(const Fragments& values) {
  Strings texts;
  for (const Sql& value : values) texts.push_back(value.text);
  return texts;
}

// Equal expressions must have equal text, or GROUP BY would not know them.
std::string parameter_for(const Fragments& values) {
  return cat("_v", key_of(join(texts_of(values), ",")) % 999'983);
}

bool is_passed(const Sql& argument) { return argument.has(kBarredFromLambdas | kHoldsRandom | kHoldsColumn); }

}  // namespace

Fragments name_arguments(const Rule& rule, Fragments& arguments) {
  bool is_needed = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const size_t uses = rule.uses[std::min(i, rule.uses.size() - 1)];
    is_needed = is_needed || (uses > 1 && arguments[i].has(kHoldsRandom)) ||
                (arguments[i].has(kBarredFromLambdas) && is_used_in_lambda(rule.body, i, false));
  }
  Fragments values;
  if (!is_needed || rule.is_marked) return values;
  std::ranges::copy_if(arguments, std::back_inserter(values), is_passed);
  const std::string parameter = parameter_for(values);
  size_t place = 0;
  for (Sql& argument : arguments) {
    if (!is_passed(argument)) continue;
    argument = {.text = values.size() == 1 ? parameter : cat(parameter, '[', ++place, ']'),
                .type = argument.type,
                .held = argument.held,
                .was_exact = argument.was_exact};
  }
  return values;
}

void pass_arguments(const Fragments& values, Sql& body) {
  if (values.empty()) return;
  const std::string item =
      values.size() == 1 ? values[0].text : cat("ROW(", join(texts_of(values), ", "), ')');
  body = {cat("transform(ARRAY[", item, "], ", parameter_for(values), " -> ", body.text, ")[1]"), body.type,
          body.held, Binding::kAtom, body.holds};
  for (const Sql& value : values) body.holds |= value.holds;
}

}  // namespace plait::sql

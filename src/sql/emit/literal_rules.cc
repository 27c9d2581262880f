#include "sql/emit/code_rules.h"

// Rules that work on literals, as the translation is made.
namespace plait::sql {

// Its arguments are a literal, and then pairs of a text in it and what replaces that.
Sql replaced(Emitter& emitter, const Call& call) {
  std::string text = call.arguments[0].value;
  for (size_t i = 1; i + 1 < call.arguments.size(); i += 2)
    text = replace_all(text, call.arguments[i].value, call.arguments[i + 1].value);
  return emitter.string_literal(text);
}

Sql scale_of(Emitter& emitter, const Call& call) {
  return emitter.integer_literal(call.arguments[0].type.scale);
}

// Its arguments are the pieces of a message. The source would reject the call before running it.
Sql mistake(Emitter& emitter, const Call& call) {
  std::string message;
  for (const Sql& piece : call.arguments) message += piece.value;
  return emitter.reject(call.node, std::move(message));
}

}  // namespace plait::sql

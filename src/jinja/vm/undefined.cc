#include "jinja/vm/undefined.h"

#include "base/text.h"
#include "jinja/template.h"
#include "jinja/vm/tag.h"

namespace plait::jinja {
namespace {

// The name that was not found is the last quoted part of the message.
Value missing_name(const Value& undefined) {
  const std::string_view hint = undefined.undefined_hint();
  const size_t close = hint.rfind('\'');
  if (close == std::string_view::npos || close == 0 || hint.ends_with(']')) return {};
  const size_t open = hint.rfind('\'', close - 1) + 1;
  return hint.substr(open, close - open);
}

}  // namespace

Value undefined_name(std::string_view name) { return Value::undefined(cat("'", name, "' is undefined")); }

Value undefined_parameter(std::string_view name) {
  return Value::undefined(cat("parameter '", name, "' was not provided"));
}

Value undefined_member(const Value& owner, const Value& key) {
  std::string hint;
  hint.reserve(96);
  append(hint, "'", owner.is_none() ? "None" : owner.type_name(), owner.is_none() ? "'" : " object'");
  if (key.is_string()) {
    append(hint, " has no attribute '", key.as_string(), "'");
  } else {
    append(hint, " has no element [", key.repr(), "]");
  }
  return Value::undefined(hint);
}

Value undefined_for_missing_else() {
  static const Value value =
      tagged(Value::undefined("the inline if-expression evaluated to false and no else section was defined"),
             Tag::kStrictUndefined)
          .make_immortal();
  return value;
}

Value use_undefined(const Value& undefined) {
  const Globals* globals = current_globals();
  if (globals == nullptr || !globals->tolerates_undefined() || tag_of(undefined) == Tag::kStrictUndefined) {
    undefined.require_defined();
  }
  return undefined;
}

Value attribute_of_undefined(const Value& undefined, std::string_view name) {
  use_undefined(undefined);
  // dbt's class has a real attribute of this name, so `'x' + relation.name` parses.
  return name == "name" ? missing_name(undefined) : undefined_name(name);
}

}  // namespace plait::jinja

#include "jinja/vm/access.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/library/markup.h"
#include "jinja/python/members.h"
#include "jinja/template.h"
#include "jinja/vm/tag.h"
#include "jinja/vm/undefined.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

bool equal(const Value& left, const Value& right) {
  // Undefined values are equal when their classes are, and dbt parses with a class of its own.
  if (left.is_undefined() && right.is_undefined() && tag_of(left) != tag_of(right)) {
    return current_globals() == nullptr || !current_globals()->tolerates_undefined();
  }
  return left == right;
}

}  // namespace

std::optional<Value> safe_member(const Value& subject, std::string_view name) {
  if (name.starts_with('_')) return std::nullopt;
  const Tag tag = tag_of(subject);
  if (tag == Tag::kGroup && (name == "grouper" || name == "list"))
    return subject.items()[name == "list" ? 1 : 0];
  return tag == Tag::kMarkup ? markup_member(subject, name) : get_member(subject, name);
}

Value read_attribute(const Value& subject, const Name& name) {
  if (subject.is_dict() && !name.is_dict_method) {
    const Value* found = subject.as_dict().lookup(name.value);
    return found != nullptr ? *found : undefined_member(subject, name.value);
  }
  if (subject.is_undefined()) return attribute_of_undefined(subject, name.text);
  std::optional<Value> found = safe_member(subject, name.text);
  if (!found) found = get_item(subject, name.value);
  return found ? std::move(*found) : undefined_member(subject, name.value);
}

Value read_item(const Value& subject, const Value& key) {
  if (subject.is_undefined()) return use_undefined(subject);
  if (std::optional<Value> found = get_item(subject, key))
    return is_markup(subject) ? as_markup(*found) : std::move(*found);
  std::optional<Value> member = key.is_string() ? safe_member(subject, key.as_string()) : std::nullopt;
  return member ? std::move(*member) : undefined_member(subject, key);
}

Value read_slice(const Value& subject, const Value& start, const Value& stop, const Value& step) {
  if (subject.is_undefined()) return use_undefined(subject);
  Value part = slice(subject, start, stop, step);
  return is_markup(subject) ? as_markup(part) : std::move(part);
}

std::optional<Value> try_method(const Value& subject, std::string_view name, const Args& args) {
  if (name.starts_with('_') || subject.is_undefined()) return std::nullopt;
  return is_markup(subject) ? call_markup_method(subject, name, args) : call_member(subject, name, args);
}

Value call_method(const Value& subject, std::string_view name, std::initializer_list<Value> arguments) {
  if (subject.is_undefined()) return attribute_of_undefined(subject, name);
  const Args args{{arguments.begin(), arguments.size()}, {}};
  if (std::optional<Value> result = try_method(subject, name, args)) return std::move(*result);
  if (const std::optional<Value> member = safe_member(subject, name)) return call_value(*member, args);
  throw Error(cat("'", subject.type_name(), "' object has no attribute '", name, "'"));
}

Value call_value(const Value& callee, const Args& args) {
  return callee.is_undefined() ? use_undefined(callee) : plait::call(callee, args);
}

Value calculate(Operator op, const Value& left, const Value& right) {
  if (is_markup(left) || is_markup(right)) return calculate_with_markup(op, left, right);
  return apply(op, left, right);
}

bool holds(Comparison comparison, const Value& left, const Value& right) {
  if (comparison == Comparison::kEqual) return equal(left, right);
  if (comparison == Comparison::kNotEqual) return !equal(left, right);
  if (comparison >= Comparison::kIn) return has_item(right, left) == (comparison == Comparison::kIn);
  const Order order = compare(left, right);
  if (order == Order::kEqual)
    return comparison == Comparison::kLessEqual || comparison == Comparison::kGreaterEqual;
  return order == (comparison <= Comparison::kLessEqual ? Order::kLess : Order::kGreater);
}

}  // namespace plait::jinja

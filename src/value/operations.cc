#include "value/operations.h"

#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/format.h"
#include "value/iterator.h"
#include "value/limits.h"
#include "value/numeric.h"
#include "value/set.h"
#include "value/unicode.h"

namespace plait {
namespace {

bool is_plain_number(const Value& value) { return value.is_float() || is_integer(value); }

Value sequence_like(const Value& model, List items) {
  return model.is_tuple() ? Value::tuple(std::move(items)) : Value::list(std::move(items));
}

Value concatenate(const Value& left, const Value& right) {
  if (left.is_string()) {
    std::string text;
    text.reserve(left.as_string().size() + right.as_string().size());
    return text.append(left.as_string()).append(right.as_string());
  }
  const size_t size = left.items().size() + right.items().size();
  check_item_count(size);
  List items;
  items.reserve(size);
  for (const Value* part : {&left, &right})
    items.insert(items.end(), part->items().begin(), part->items().end());
  return sequence_like(left, std::move(items));
}

Value repeat(const Value& sequence, const Value& count) {
  const auto times = static_cast<size_t>(std::max<int64_t>(0, sequence.truthy() ? count.as_int() : 0));
  if (sequence.is_string()) {
    check_text_size(sequence.as_string().size(), times);
    std::string text;
    for (size_t i = 0; i < times; ++i) text += sequence.as_string();
    return text;
  }
  check_item_count(sequence.items().size(), times);
  List items;
  for (size_t i = 0; i < times; ++i)
    items.insert(items.end(), sequence.items().begin(), sequence.items().end());
  return sequence_like(sequence, std::move(items));
}

std::optional<Value> apply_to_sequences(Operator op, const Value& left, const Value& right) {
  const auto is_sequence = [](const Value& value) { return value.is_string() || value.is_sequence(); };
  if (op == Operator::kAdd && is_sequence(left) && left.kind() == right.kind())
    return concatenate(left, right);
  if (op == Operator::kMultiply && is_sequence(left) && is_integer(right)) return repeat(left, right);
  if (op == Operator::kMultiply && is_sequence(right) && is_integer(left)) return repeat(right, left);
  if (op == Operator::kModulo && left.is_string()) return format_with_percent(left.as_string(), right);
  return std::nullopt;
}

Order compare_sequences(const List& left, const List& right) {
  const NestingGuard guard;
  for (size_t i = 0; i < left.size() && i < right.size(); ++i) {
    if (!left[i].is(right[i]) && left[i] != right[i]) return compare(left[i], right[i]);
  }
  return order_of(left.size(), right.size());
}

Order compare_sets(const Value& left, const Value& right) {
  const bool left_has_more = apply(Operator::kSubtract, left, right).truthy();
  const bool right_has_more = apply(Operator::kSubtract, right, left).truthy();
  return left_has_more && right_has_more ? Order::kUnordered : order_of(left_has_more, right_has_more);
}

std::optional<size_t> position_of(const Value& index, size_t size) {
  if (!index.is_int() && !index.is_bool()) return std::nullopt;
  const auto position = static_cast<size_t>(index.as_int()) + (index.as_int() < 0 ? size : 0);
  return position < size ? std::optional(position) : std::nullopt;
}

bool is_hashable(const Value& value) {
  if (!value.is_tuple()) return !value.is_list() && !value.is_dict() && !is_set(value);
  const NestingGuard guard;
  return std::ranges::all_of(value.items(), is_hashable);
}

// The positions that a slice picks.
struct Stride {
  int64_t first;
  int64_t step;
  int64_t count;

  size_t at(int64_t index) const { return static_cast<size_t>(first + (index * step)); }
};

// Bounds may be integers of any size.
int64_t slice_bound(const Value& bound) {
  constexpr int64_t kFar = INT32_MAX;
  if (is_big_integer(bound)) return compare_integers(bound, 0) < 0 ? -kFar : kFar;
  if (!is_integer(bound)) throw Error(cat("slice indices must be integers or None, not ", bound.type_name()));
  return std::clamp(bound.as_int(), -kFar, kFar);
}

Stride stride_of(size_t length, const Value& start, const Value& stop, const Value& step) {
  const auto size = static_cast<int64_t>(length);
  const int64_t by = step.is_none() ? 1 : slice_bound(step);
  if (by == 0) throw Error("slice step cannot be zero");
  const int64_t lowest = by > 0 ? 0 : -1;
  const int64_t highest = size + lowest;
  const auto resolve = [&](const Value& bound, int64_t fallback) {
    if (bound.is_none()) return fallback;
    const int64_t index = slice_bound(bound);
    return std::clamp(index < 0 ? index + size : index, lowest, highest);
  };
  const int64_t first = resolve(start, by > 0 ? lowest : highest);
  const int64_t end = resolve(stop, by > 0 ? highest : lowest);
  return {first, by, std::max<int64_t>(0, (end - first + by + (by > 0 ? -1 : 1)) / by)};
}

Value slice_text(const Value& whole, const Stride& stride) {
  const std::string_view text = whole.as_string();
  if (stride.step == 1) {
    const std::string_view rest = text.substr(offset_of_code_point(text, stride.at(0)));
    return rest.substr(0, offset_of_code_point(rest, static_cast<size_t>(stride.count)));
  }
  const List characters = iterate(whole);
  std::string picked;
  for (int64_t i = 0; i < stride.count; ++i) picked += characters[stride.at(i)].as_string();
  return picked;
}

}  // namespace

Value apply(Operator op, const Value& left, const Value& right) {
  if (is_plain_number(left) && is_plain_number(right)) return apply_to_numbers(op, left, right);
  std::optional<Value> result = apply_to_sequences(op, left, right);
  if (!result && left.is_object()) result = left.as_object().apply(op, right, false);
  if (!result && right.is_object()) result = right.as_object().apply(op, left, true);
  if (result) return std::move(*result);
  left.require_defined();
  right.require_defined();
  if (op == Operator::kAdd && (left.is_string() || left.is_sequence())) {
    throw Error(cat("can only concatenate ", left.type_name(), " (not \"", right.type_name(), "\") to ",
                    left.type_name()));
  }
  static constexpr std::array<std::string_view, 7> kSymbols = {"+", "-", "*", "/", "//", "%", "**"};
  throw Error(cat("unsupported operand type(s) for ", kSymbols[static_cast<size_t>(op)], ": '",
                  left.type_name(), "' and '", right.type_name(), "'"));
}

Order compare(const Value& left, const Value& right) {
  if (left.is_string() && right.is_string()) return order_of(left.as_string().compare(right.as_string()), 0);
  if (is_number(left) && is_number(right)) return compare_numbers(left, right);
  if (left.is_sequence() && left.kind() == right.kind())
    return compare_sequences(left.as_list(), right.as_list());
  if (is_set(left) && is_set(right)) return compare_sets(left, right);
  if (left.is_object()) {
    if (const std::optional<int> sign = left.as_object().compare(right)) return order_of(*sign, 0);
  }
  if (right.is_object()) {
    if (const std::optional<int> sign = right.as_object().compare(left)) return order_of(0, *sign);
  }
  left.require_defined();
  right.require_defined();
  throw Error(cat("ordering is not supported between instances of '", left.type_name(), "' and '",
                  right.type_name(), "'"));
}

bool is_iterable(const Value& value) {
  if (!value.is_object()) return value.kind() >= Kind::kUndefined;
  Object& object = value.as_object();
  return value.object_if<Iterator>() != nullptr || object.length() || object.iterate();
}

bool is_callable(const Value& value) {
  return value.is_undefined() || (value.is_object() && value.as_object().is_callable());
}

bool is_mapping(const Value& value) {
  return value.is_dict() || (value.is_object() && value.as_object().is_mapping());
}

size_t length(const Value& value) {
  if (value.is_string()) return count_code_points(value.as_string());
  if (value.is_dict()) return value.entries().size();
  if (value.is_sequence() || value.is_undefined()) return value.items().size();
  if (value.is_object()) {
    if (const std::optional<size_t> size = value.as_object().length()) return *size;
  }
  throw Error(cat("object of type '", value.type_name(), "' has no len()"));
}

List iterate(const Value& value) {
  if (value.is_sequence()) return value.as_list();
  List items;
  if (value.is_dict()) {
    items.reserve(value.entries().size());
    for (const Dict::Entry& entry : value.entries()) items.push_back(entry.key);
  } else if (value.is_string()) {
    const std::string_view text = value.as_string();
    check_item_count(count_code_points(text));
    for (size_t end = 0; end < text.size();) {
      const size_t begin = end;
      next_code_point(text, end);
      items.emplace_back(text.substr(begin, end - begin));
    }
  } else if (!value.is_undefined()) {
    std::optional<List> yielded = value.is_object() ? value.as_object().iterate() : std::nullopt;
    if (!yielded) throw Error(cat("'", value.type_name(), "' object is not iterable"));
    items = std::move(*yielded);
  }
  return items;
}

bool has_item(const Value& container, const Value& needle) {
  if (container.is_dict()) return container.as_dict().lookup(needle) != nullptr;
  if (container.is_object()) return container.as_object().contains(needle);
  if (container.is_sequence() || container.is_undefined()) {
    return std::ranges::any_of(container.items(),
                               [&](const Value& item) { return item.is(needle) || item == needle; });
  }
  if (!container.is_string())
    throw Error(cat("argument of type '", container.type_name(), "' is not iterable"));
  const std::optional<Value> text = text_of(needle);
  if (!text) throw Error(cat("'in <string>' requires string as left operand, not ", needle.type_name()));
  return contains(container.as_string(), text->as_string());
}

std::optional<Value> text_of(const Value& value) {
  if (value.is_string()) return value;
  const std::optional<Value> data = value.is_object() ? value.as_object().to_data() : std::nullopt;
  return data && data->is_string() ? data : std::nullopt;
}

std::optional<Value> get_item(const Value& container, const Value& key) {
  if (container.is_dict()) {
    const Value* found = key.is_string() || is_hashable(key) ? container.as_dict().lookup(key) : nullptr;
    return found != nullptr ? std::optional(*found) : std::nullopt;
  }
  if (container.is_object()) return container.as_object().item(key);
  container.require_defined();
  if (!container.is_sequence() && !container.is_string()) return std::nullopt;
  const std::optional<size_t> position = position_of(key, length(container));
  if (!position) return std::nullopt;
  if (container.is_sequence()) return container.as_list()[*position];
  return slice_text(container, {static_cast<int64_t>(*position), 1, 1});
}

Value slice(const Value& sequence, const Value& start, const Value& stop, const Value& step) {
  if (sequence.is_string()) return slice_text(sequence, stride_of(length(sequence), start, stop, step));
  if (sequence.is_sequence()) {
    const Stride stride = stride_of(length(sequence), start, stop, step);
    List picked;
    picked.reserve(static_cast<size_t>(stride.count));
    for (int64_t i = 0; i < stride.count; ++i) picked.push_back(sequence.as_list()[stride.at(i)]);
    return sequence_like(sequence, std::move(picked));
  }
  sequence.require_defined();
  if (sequence.is_object()) {
    Object& object = sequence.as_object();
    const std::array bounds = {start, stop, step};
    if (std::optional<Value> part = object.call_method("__slice__", {bounds, {}})) return *part;
    if (object.length() && (!object.truthy() || object.item(0))) {
      return slice(Value::tuple(iterate(sequence)), start, stop, step);
    }
  }
  throw Error(cat("'", sequence.type_name(), "' object cannot be sliced"));
}

Value call(const Value& callee, const Args& args) {
  if (callee.is_object()) return callee.as_object().call(args);
  callee.require_defined();
  throw Error(cat("'", callee.type_name(), "' object is not callable"));
}

Value call(const Value& callee, std::initializer_list<Value> positional) {
  return call(callee, Args{{positional.begin(), positional.size()}, {}});
}

}  // namespace plait

#include "value/iterator.h"

#include "value/limits.h"
#include "value/operations.h"

namespace plait {

Iterator::Source Iterator::over(const Value& iterable) {
  if (auto* iterator = iterable.object_if<Iterator>()) {
    return [kept_alive = iterable, iterator] { return iterator->next(); };
  }
  const Value sequence = iterable.is_sequence() ? iterable : Value::list(plait::iterate(iterable));
  return [sequence, position = size_t{0}]() mutable {
    return position < sequence.items().size() ? std::optional(sequence.items()[position++]) : std::nullopt;
  };
}

std::optional<Value> Iterator::next() {
  if (!source_) return std::nullopt;
  const NestingGuard guard;
  check_item_count(given_++);
  std::optional<Value> item = source_();
  if (!item) source_ = nullptr;
  return item;
}

std::optional<List> Iterator::iterate() {
  List items;
  size_t made = 0;
  while (std::optional<Value> item = next()) {
    check_item_count(made += 1 + item->items().size());
    items.push_back(std::move(*item));
  }
  return items;
}

bool Iterator::contains(const Value& needle) {
  std::optional<Value> item = next();
  while (item && *item != needle) item = next();
  return item.has_value();
}

}  // namespace plait

#pragma once

#include <functional>

#include "value/iterator.h"

namespace plait::jinja {

class Runtime;

// Python's iterator over any value: it sees a list grow, and takes from a generator no more than it is asked
// for.
class Cursor {
 public:
  explicit Cursor(const Value& iterable);  // Throws for a value that is not iterable.

  bool next(Value& item);

 private:
  bool next_key(Value& key);

  Runtime* runtime_;
  Value source_;
  Iterator* iterator_ = nullptr;  // Where the source is one.
  size_t position_ = 0;
  size_t dict_size_ = 0;
};

// All that a Cursor would give.
List collect(const Value& iterable);

// Gives its items once, and works only when asked for one. Always true; has no length.
Value make_generator(std::function<bool(Value& item)> next);

Value make_range(int64_t start, int64_t stop, int64_t step);

}  // namespace plait::jinja

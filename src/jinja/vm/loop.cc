#include "jinja/vm/loop.h"

#include "base/text.h"
#include "jinja/vm/runtime.h"
#include "value/operations.h"

namespace plait::jinja {

void Loop::make_recursive(int64_t depth, Value body) {
  depth_ = depth;
  recursive_body_ = std::move(body);
}

bool Loop::pull(Value& item) const {
  while (cursor_.next(item)) {
    if (filter_.is_none()) return true;
    item = plait::call(filter_, {item});
    if (!item.is(Runtime::current().unset)) return true;
  }
  return false;
}

bool Loop::advance() {
  Value item;
  if (taken_ < ahead_.size()) {
    item = std::move(ahead_[taken_++]);
  } else if (!pull(item)) {
    return false;
  }
  previous_ = std::exchange(current_, std::move(item));
  ++index_;
  return true;
}

const Value* Loop::peek() const {
  if (taken_ == ahead_.size()) {
    Value item;
    if (!pull(item)) return nullptr;
    ahead_.clear();
    taken_ = 0;
    ahead_.push_back(std::move(item));
  }
  return &ahead_[taken_];
}

int64_t Loop::total() const {
  if (total_) return *total_;
  if (filter_.is_none() && (!iterable_.is_object() || iterable_.as_object().length())) {
    return total_.emplace(static_cast<int64_t>(plait::length(iterable_)));
  }
  for (Value item; pull(item);) ahead_.push_back(std::move(item));
  return total_.emplace(index_ + 1 + static_cast<int64_t>(ahead_.size() - taken_));
}

std::string Loop::repr() const { return cat("<LoopContext ", index_ + 1, "/", total(), ">"); }

std::optional<Value> Loop::attribute(std::string_view name) {
  if (name == "last") return peek() == nullptr;
  if (name == "first") return index_ == 0;
  if (name == "index") return index_ + 1;
  if (name == "index0") return index_;
  if (name == "length") return total();
  if (name == "revindex") return total() - index_;
  if (name == "revindex0") return total() - index_ - 1;
  if (name == "depth") return depth_ + 1;
  if (name == "depth0") return depth_;
  if (name == "previtem") return index_ > 0 ? previous_ : Value::undefined("there is no previous item");
  if (name != "nextitem") return std::nullopt;
  const Value* next = peek();
  return next != nullptr ? *next : Value::undefined("there is no next item");
}

std::span<const Method<Loop>> Loop::methods() {
  static constexpr Method<Loop> kMethods[] = {
      {"cycle", [](Loop& self, const Args& args) { return self.cycle(args); }},
      {"changed", [](Loop& self, const Args& args) { return self.changed(args); }},
  };
  return kMethods;
}

Value Loop::cycle(const Args& args) const {
  Args{{}, args.keywords}.allow("cycle", {});
  if (args.positional.empty()) throw Error("no items for cycling given");
  return args.positional[static_cast<size_t>(index_) % args.positional.size()];
}

Value Loop::changed(const Args& args) {
  Args{{}, args.keywords}.allow("changed", {});
  Value seen = Value::tuple({args.positional.begin(), args.positional.end()});
  if (seen == last_seen_) return false;
  last_seen_ = std::move(seen);
  return true;
}

Value Loop::call(const Args& args) {
  args.allow("loop", {"iterable"});
  if (recursive_body_.is_none())
    throw Error("The loop must have the 'recursive' marker to be called recursively.");
  return plait::call(recursive_body_, {args.required(0, "iterable"), depth_ + 1, recursive_body_});
}

}  // namespace plait::jinja

#include "jinja/vm/iteration.h"

#include <algorithm>

#include "base/text.h"
#include "jinja/bounds.h"
#include "jinja/vm/runtime.h"
#include "jinja/vm/tag.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

class Range final : public WithMethods<Range> {
 public:
  Range(int64_t start, int64_t stop, int64_t step) : start_(start), stop_(stop), step_(step) {
    tag = static_cast<uint8_t>(Tag::kRange);
    if (step == 0) throw Error("range() arg 3 must not be zero");
    if (step > 0 ? start >= stop : start <= stop) return;
    const auto span = step > 0 ? static_cast<uint64_t>(stop) - static_cast<uint64_t>(start)
                               : static_cast<uint64_t>(start) - static_cast<uint64_t>(stop);
    size_ = ((span - 1) / (step > 0 ? static_cast<uint64_t>(step) : -static_cast<uint64_t>(step))) + 1;
    if (size_ > kLongestRange) throw Error(cat("Range too big: the limit is ", kLongestRange, " items"));
  }

  static std::span<const Method<Range>> methods() {
    static constexpr Method<Range> kMethods[] = {
        {"count",
         [](Range& self, const Args& args) -> Value { return self.contains(self.only(args)) ? 1 : 0; }},
        {"index", [](Range& self, const Args& args) { return self.index_of(self.only(args)); }},
        {"__slice__", [](Range& self, const Args& args) { return self.part(args.positional); }},
    };
    return kMethods;
  }

  size_t size() const { return size_; }
  int64_t at(size_t index) const {
    return static_cast<int64_t>(static_cast<uint64_t>(start_) + (index * static_cast<uint64_t>(step_)));
  }

  std::string_view type_name() const override { return "range"; }
  std::string repr() const override {
    return cat("range(", start_, ", ", stop_, step_ == 1 ? "" : cat(", ", step_), ")");
  }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "start") return start_;
    if (name == "stop") return stop_;
    return name == "step" ? std::optional<Value>(step_) : std::nullopt;
  }
  std::optional<size_t> length() const override { return size_; }
  std::optional<Value> item(const Value& key) override {
    if (!key.is_int() && !key.is_bool()) return std::nullopt;
    const size_t index = static_cast<size_t>(key.as_int()) + (key.as_int() < 0 ? size_ : 0);
    return index < size_ ? std::optional<Value>(at(index)) : std::nullopt;
  }
  std::optional<List> iterate() override {
    List items;
    items.reserve(size_);
    for (size_t i = 0; i < size_; ++i) items.emplace_back(at(i));
    return items;
  }
  bool equals(const Value& other) const override {
    const Range* range = other.object_if<Range>();
    return range != nullptr && size_ == range->size_ &&
           (size_ == 0 || (start_ == range->start_ && at(size_ - 1) == range->at(size_ - 1)));
  }
  uint64_t hash() const override { return size_; }

 private:
  static const Value& only(const Args& args) {
    args.allow("range", {"value"});
    return args.required(0, "value");
  }

  Value index_of(const Value& needle) const {
    for (size_t i = 0; i < size_; ++i) {
      if (needle == at(i)) return i;
    }
    throw Error(cat(needle.repr(), " is not in range"));
  }

  Value part(std::span<const Value> bounds) const {
    const int64_t by = bounds[2].is_none() ? 1 : bounds[2].as_int();
    if (by == 0) throw Error("slice step cannot be zero");
    const auto size = static_cast<int64_t>(size_);
    const int64_t lowest = by > 0 ? 0 : -1;
    const auto resolve = [&](const Value& bound, bool from_start) {
      if (bound.is_none()) return at(static_cast<size_t>(from_start ? lowest : size + lowest));
      const int64_t index = bound.as_int();
      return at(static_cast<size_t>(std::clamp(index < 0 ? index + size : index, lowest, size + lowest)));
    };
    return make_range(resolve(bounds[0], by > 0), resolve(bounds[1], by < 0), apply_step(by));
  }

  int64_t apply_step(int64_t by) const { return plait::apply(Operator::kMultiply, step_, by).as_int(); }

  int64_t start_;
  int64_t stop_;
  int64_t step_;
  size_t size_ = 0;
};

}  // namespace

Cursor::Cursor(const Value& iterable) : runtime_(&Runtime::current()), source_(iterable) {
  if (iterable.is_dict()) {
    dict_size_ = iterable.as_dict().size();
  } else if (!iterable.is_sequence() && tag_of(iterable) != Tag::kRange) {
    iterator_ = iterable.object_if<Iterator>();
    if (iterator_ == nullptr) source_ = Value::list(iterate(iterable));
  }
}

bool Cursor::next(Value& item) {
  runtime_->spend();
  if (source_.is_sequence()) {
    const List& items = source_.as_list();
    if (position_ >= items.size()) return false;
    item = items[position_++];
    return true;
  }
  if (source_.is_dict()) return next_key(item);
  if (iterator_ != nullptr) {
    std::optional<Value> given = iterator_->next();
    if (given) item = std::move(*given);
    return given.has_value();
  }
  const auto& range = static_cast<const Range&>(source_.as_object());
  if (position_ >= range.size()) return false;
  item = range.at(position_++);
  return true;
}

bool Cursor::next_key(Value& key) {
  const Dict& dict = source_.as_dict();
  if (dict.size() != dict_size_) throw Error("dictionary changed size during iteration");
  if (position_ >= dict_size_) return false;
  key = dict.begin()[position_++].key;
  return true;
}

List collect(const Value& iterable) {
  List items = iterate(iterable);
  Runtime::current().spend(items.size());
  return items;
}

Value make_generator(std::function<bool(Value& item)> next) {
  return make_object<Iterator>("generator", [next = std::move(next)] {
    Value item;
    return next(item) ? std::optional(std::move(item)) : std::nullopt;
  });
}

Value make_range(int64_t start, int64_t stop, int64_t step) { return make_object<Range>(start, stop, step); }

}  // namespace plait::jinja

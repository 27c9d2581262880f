#include <algorithm>
#include <array>
#include <memory>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/module.h"
#include "value/iterator.h"
#include "value/limits.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

using Next = std::optional<Value>;
using Source = Iterator::Source;
using Indexes = std::vector<size_t>;

Value iterator(std::string_view name, Source source) {
  return make_object<Iterator>(name, std::move(source));
}

size_t natural(const Value& number, std::string_view name) {
  if (number.as_int() < 0) throw Error(cat(name, " must not be negative"));
  return static_cast<size_t>(number.as_int());
}

std::vector<Source> sources_of(const Args& args) {
  std::vector<Source> sources;
  for (const Value& iterable : args.positional) sources.push_back(Iterator::over(iterable));
  return sources;
}

Value count(const Args& args) {
  args.allow("count", {"start", "step"});
  const Value start = args.optional(0, "start", 0);
  const Value step = args.optional(1, "step", 1);
  if (!is_number(start) || !is_number(step)) throw Error("count() takes numbers");
  return iterator("count", [current = start, step]() mutable -> Next {
    return std::exchange(current, apply(Operator::kAdd, current, step));
  });
}

Value cycle(const Args& args) {
  args.allow("cycle", {"iterable"});
  return iterator("cycle",
                  [source = Iterator::over(args.required(0, "iterable")), seen = List(),
                   given = size_t{0}]() mutable -> Next {
                    if (const Next item = given == seen.size() ? source() : std::nullopt)
                      seen.push_back(*item);
                    return seen.empty() ? std::nullopt : Next(seen[given++ % seen.size()]);
                  });
}

Value repeat(const Args& args) {
  args.allow("repeat", {"object", "times"});
  return iterator("repeat", [item = args.required(0, "object"),
                             left = args.optional(1, "times", INT64_MAX).as_int()]() mutable {
    return left-- > 0 ? Next(item) : std::nullopt;
  });
}

Value accumulate(const Args& args) {
  args.allow("accumulate", {"iterable", "func", "initial"});
  const Value initial = args.optional(2, "initial");
  return iterator("accumulate",
                  [source = Iterator::over(args.required(0, "iterable")), function = args.optional(1, "func"),
                   initial, total = Next()]() mutable -> Next {
                    if (!total) return total = initial.is_none() ? source() : initial;
                    const Next item = source();
                    if (!item) return std::nullopt;
                    return total = function.is_none() ? apply(Operator::kAdd, *total, *item)
                                                      : call(function, {*total, *item});
                  });
}

Value chain(const Args& args) {
  return iterator("chain", [sources = sources_of(args), current = size_t{0}]() mutable -> Next {
    for (; current < sources.size(); ++current) {
      if (Next item = sources[current]()) return item;
    }
    return std::nullopt;
  });
}

Value compress(const Args& args) {
  args.allow("compress", {"data", "selectors"});
  return iterator("compress",
                  [data = Iterator::over(args.required(0, "data")),
                   selectors = Iterator::over(args.required(1, "selectors"))]() -> Next {
                    while (Next item = data()) {
                      const Next selector = selectors();
                      if (!selector) break;
                      if (selector->truthy()) return item;
                    }
                    return std::nullopt;
                  });
}

Value islice(const Args& args) {
  args.allow("islice", {"iterable", "start", "stop", "step"});
  const bool has_start = args.positional.size() > 2;
  const auto bound = [](const Value& given, size_t fallback) {
    return given.is_none() ? fallback : natural(given, "an index");
  };
  const size_t start = has_start ? bound(args.positional[1], 0) : 0;
  const size_t stop = bound(args.required(has_start ? 2 : 1, "stop"), SIZE_MAX);
  const size_t step = bound(args.optional(3, "step"), 1);
  if (step == 0) throw Error("the step of islice() must be positive");
  return iterator("islice",
                  [source = Iterator::over(args.required(0, "iterable")), wanted = start, stop, step,
                   taken = size_t{0}]() mutable -> Next {
                    while (taken < stop) {
                      Next item = source();
                      if (!item) break;
                      if (taken++ < wanted) continue;
                      wanted += step;
                      return item;
                    }
                    return std::nullopt;
                  });
}

Value starmap(const Args& args) {
  args.allow("starmap", {"function", "iterable"});
  return iterator("starmap", [function = args.required(0, "function"),
                              source = Iterator::over(args.required(1, "iterable"))] {
    const Next item = source();
    if (!item) return Next();
    const List arguments = iterate(*item);
    return Next(call(function, Args{arguments, {}}));
  });
}

Value tee(const Args& args) {
  args.allow("tee", {"iterable", "n"});
  struct Shared {
    Source source;
    List seen;
  };
  const auto shared = std::make_shared<Shared>(Shared{Iterator::over(args.required(0, "iterable")), {}});
  const size_t copy_count = natural(args.optional(1, "n", 2), "n");
  check_item_count(copy_count, 10);
  List copies(copy_count);
  for (Value& copy : copies) {
    copy = iterator("tee", [shared, given = size_t{0}]() mutable -> Next {
      if (const Next item = given == shared->seen.size() ? shared->source() : std::nullopt)
        shared->seen.push_back(*item);
      return given < shared->seen.size() ? Next(shared->seen[given++]) : std::nullopt;
    });
  }
  return Value::tuple(std::move(copies));
}

Value zip_longest(const Args& args) {
  const Args keywords{{}, args.keywords};
  keywords.allow("zip_longest", {"fillvalue"});
  return iterator("zip_longest", [sources = sources_of(args), fill = keywords.optional(0, "fillvalue")] {
    List row;
    bool has_any = false;
    for (const Source& source : sources) {
      const Next item = source();
      has_any = has_any || item;
      row.push_back(item.value_or(fill));
    }
    return has_any ? Next(Value::tuple(std::move(row))) : std::nullopt;
  });
}

// Which indexes may follow those already chosen.
enum class Choice : uint8_t { kAny, kUnused, kLater, kSameOrLater };

// Every way to pick an item from each pool, in the order of their indexes.
class Selections {
 public:
  Selections(List pools, Choice choice) : pools_(std::move(pools)), choice_(choice) {}

  Next operator()() {
    if (!(std::exchange(is_first_, false) ? start() : advance())) return std::nullopt;
    List row;
    for (size_t i = 0; i < chosen_.size(); ++i) row.push_back(pools_[i].items()[chosen_[i]]);
    return Value::tuple(std::move(row));
  }

 private:
  // Adds the least allowed index that is not below `from`, and leaves room for the picks after it.
  bool choose(size_t from) {
    if (!chosen_.empty() && choice_ >= Choice::kLater) {
      from = std::max(from, chosen_.back() + (choice_ == Choice::kLater ? 1 : 0));
    }
    while (choice_ == Choice::kUnused && std::ranges::find(chosen_, from) != chosen_.end()) ++from;
    const size_t reserved = choice_ == Choice::kLater ? pools_.size() - chosen_.size() - 1 : 0;
    if (from + reserved >= pools_[chosen_.size()].items().size()) return false;
    chosen_.push_back(from);
    return true;
  }

  bool start() {
    while (chosen_.size() < pools_.size()) {
      if (!choose(0)) return false;
    }
    return true;
  }

  bool advance() {
    while (!chosen_.empty()) {
      const size_t last = chosen_.back();
      chosen_.pop_back();
      if (choose(last + 1)) return start();
    }
    return false;
  }

  List pools_;
  Choice choice_;
  Indexes chosen_;
  bool is_first_ = true;
};

Value product(const Args& args) {
  const Args keywords{{}, args.keywords};
  keywords.allow("product", {"repeat"});
  List pools;
  for (const Value& iterable : args.positional) pools.push_back(Value::list(iterate(iterable)));
  const Value repeated =
      apply(Operator::kMultiply, Value::list(pools), natural(keywords.optional(0, "repeat", 1), "repeat"));
  return iterator("product", Selections(repeated.as_list(), Choice::kAny));
}

template <Choice Rule>
Value selections(const Args& args) {
  args.allow("a selection", {"iterable", "r"});
  const Value pool = Value::list(iterate(args.required(0, "iterable")));
  const bool takes_all = Rule == Choice::kUnused && args.optional(1, "r").is_none();
  const size_t size = takes_all ? length(pool) : natural(args.required(1, "r"), "r");
  check_item_count(size);
  return iterator(Rule == Choice::kUnused ? "permutations" : "combinations",
                  Selections(List(size, pool), Rule));
}

constexpr auto kExports = std::to_array<Export>({
    {"count", count},
    {"cycle", cycle},
    {"repeat", repeat},
    {"accumulate", accumulate},
    {"chain", chain},
    {"compress", compress},
    {"islice", islice},
    {"starmap", starmap},
    {"tee", tee},
    {"zip_longest", zip_longest},
    {"product", product},
    {"permutations", selections<Choice::kUnused>},
    {"combinations", selections<Choice::kLater>},
    {"combinations_with_replacement", selections<Choice::kSameOrLater>},
});

}  // namespace

Value itertools_module() { return make_module("itertools", kExports); }

}  // namespace plait::jinja

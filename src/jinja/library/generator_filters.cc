#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/library/filters.h"
#include "jinja/library/item_key.h"
#include "jinja/library/tests.h"
#include "jinja/vm/access.h"
#include "jinja/vm/arguments.h"
#include "jinja/vm/iteration.h"
#include "value/limits.h"
#include "value/operations.h"

// The filters that give generators. As in Python, none looks at its input until an item is asked for.
namespace plait::jinja {
namespace {

using Step = std::function<bool(Value&)>;

Value lazily(const Value& subject, const Args& args, Step (*start)(const Value& subject, const Args& args)) {
  return make_generator([subject, owned = OwnedArgs(args), start, step = Step()](Value& item) mutable {
    if (!step) step = start(subject, owned.view());
    return step(item);
  });
}

bool no_items(Value& /*item*/) { return false; }

Args after_first(const Args& args) { return {args.positional.subspan(1), args.keywords}; }

std::function<Value(const Value&)> mapping_of(const Args& args) {
  if (args.positional.empty()) {
    if (args.keyword("attribute") == nullptr) throw Error("map requires a filter argument");
    args.allow("map", {"attribute", "default"});
    return ItemKey(args.optional(0, "attribute"), false, args.optional(1, "default"));
  }
  const Value& name = args.positional[0];
  const Filter* filter = name.is_string() ? find_filter(name.as_string()) : nullptr;
  return [filter, &name, rest = after_first(args)](const Value& item) {
    if (filter == nullptr) throw Error(cat("No filter named ", name.repr(), "."));
    return filter->apply(item, rest);
  };
}

Step start_map(const Value& subject, const Args& args) {
  if (!subject.truthy()) return no_items;
  return [mapping = mapping_of(args), cursor = Cursor(subject)](Value& item) mutable {
    if (!cursor.next(item)) return false;
    item = mapping(item);
    return true;
  };
}

std::function<bool(const Value&)> condition_of(const Args& args) {
  if (args.positional.empty()) return &Value::truthy;
  const Value& name = args.positional[0];
  const Test* test = name.is_string() ? find_test(name.as_string()) : nullptr;
  return [test, &name, rest = after_first(args)](const Value& item) {
    if (test == nullptr) throw Error(cat("No test named ", name.repr(), "."));
    return test->apply(item, rest);
  };
}

template <bool kKeep, bool kByAttribute>
Step start_select(const Value& subject, const Args& args) {
  if (!subject.truthy()) return no_items;
  if (kByAttribute && args.positional.empty()) throw Error("Missing parameter for attribute name");
  return [key = ItemKey(kByAttribute ? args.positional[0] : Value()),
          condition = condition_of(kByAttribute ? after_first(args) : args),
          cursor = Cursor(subject)](Value& item) mutable {
    while (cursor.next(item)) {
      if (condition(key(item)) == kKeep) return true;
    }
    return false;
  };
}

Step start_unique(const Value& subject, const Args& args) {
  return [key = ItemKey(args.optional(1, "attribute"), !args.optional(0, "case_sensitive").truthy()),
          seen = Dict(), cursor = Cursor(subject)](Value& item) mutable {
    while (cursor.next(item)) {
      const size_t before = seen.size();
      seen.put(key(item), {});
      if (seen.size() > before) return true;
    }
    return false;
  };
}

Step start_items(const Value& subject, const Args& /*args*/) {
  if (subject.is_undefined()) return no_items;
  if (!is_mapping(subject)) throw Error("Can only get item pairs from a mapping.");
  return [cursor = Cursor(call_method(subject, "items"))](Value& item) mutable { return cursor.next(item); };
}

// A batch is given only once the item after it has been read.
Step start_batch(const Value& subject, const Args& args) {
  return [size = args.required(0, "linecount"), filler = args.optional(1, "fill_with"), batch = List(),
          cursor = Cursor(subject)](Value& item) mutable {
    for (Value next; cursor.next(next);) {
      if (size == batch.size()) {
        item = Value::list(std::exchange(batch, {next}));
        return true;
      }
      batch.push_back(std::move(next));
    }
    if (batch.empty()) return false;
    if (!filler.is_none() && compare(batch.size(), size) == Order::kLess) {
      check_item_count(static_cast<size_t>(size.as_int()));
      batch.resize(static_cast<size_t>(size.as_int()), filler);
    }
    item = Value::list(std::exchange(batch, {}));
    return true;
  };
}

Step start_slice(const Value& subject, const Args& args) {
  const Value items = Value::list(collect(subject));
  const int64_t count = args.required(0, "slices").as_int();
  if (count == 0) throw Error("slice() needs at least one slice");
  return [items, count, filler = args.optional(1, "fill_with"), index = int64_t{0},
          begin = int64_t{0}](Value& item) mutable {
    if (index >= count) return false;
    const auto total = static_cast<int64_t>(items.as_list().size());
    const bool longer = index++ < total % count;
    const int64_t end = begin + (total / count) + (longer ? 1 : 0);
    item = slice(items, std::exchange(begin, end), end, {});
    if (!longer && !filler.is_none()) item.as_list().push_back(filler);
    return true;
  };
}

template <Step (*kStart)(const Value&, const Args&)>
Value any_arguments(const Value& subject, const Args& args) {
  return lazily(subject, args, kStart);
}

Value unique(const Value& subject, const Args& args) {
  args.allow("unique", {"case_sensitive", "attribute"});
  return lazily(subject, args, start_unique);
}

Value items(const Value& subject, const Args& args) {
  args.allow("items", {});
  return lazily(subject, args, start_items);
}

Value batch(const Value& subject, const Args& args) {
  args.allow("batch", {"linecount", "fill_with"});
  args.required(0, "linecount");
  return lazily(subject, args, start_batch);
}

Value slice_filter(const Value& subject, const Args& args) {
  args.allow("slice", {"slices", "fill_with"});
  args.required(0, "slices");
  return lazily(subject, args, start_slice);
}

constexpr Filter kFilters[] = {
    {"map", any_arguments<start_map>, true},
    {"select", any_arguments<start_select<true, false>>, true},
    {"reject", any_arguments<start_select<false, false>>, true},
    {"selectattr", any_arguments<start_select<true, true>>, true},
    {"rejectattr", any_arguments<start_select<false, true>>, true},
    {"unique", unique},
    {"items", items},
    {"batch", batch},
    {"slice", slice_filter},
};

}  // namespace

std::span<const Filter> generator_filters() { return kFilters; }

}  // namespace plait::jinja

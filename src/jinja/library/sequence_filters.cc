#include <algorithm>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/library/filters.h"
#include "jinja/library/globals.h"
#include "jinja/library/item_key.h"
#include "jinja/library/tests.h"
#include "jinja/vm/access.h"
#include "jinja/vm/iteration.h"
#include "jinja/vm/tag.h"
#include "value/limits.h"
#include "value/operations.h"

// The filters that read a whole sequence at once.
namespace plait::jinja {
namespace {

struct Keyed {
  Value key;
  Value item;
};

template <typename Key>
std::vector<Keyed> sorted_by(const Value& iterable, const Key& key, bool reverse = false) {
  std::vector<Keyed> rows;
  for (Value& item : collect(iterable)) rows.push_back({key(item), std::move(item)});
  std::ranges::stable_sort(rows, [reverse](const Keyed& a, const Keyed& b) {
    return (reverse ? compare(b.key, a.key) : compare(a.key, b.key)) == Order::kLess;
  });
  return rows;
}

Value items_of(std::vector<Keyed> rows) {
  List items;
  items.reserve(rows.size());
  for (Keyed& row : rows) items.push_back(std::move(row.item));
  return Value::list(std::move(items));
}

bool ignores_case(const Args& args, size_t index) { return !args.optional(index, "case_sensitive").truthy(); }
bool reverses(const Args& args, size_t index) { return args.optional(index, "reverse", false).as_int() != 0; }

Value sort(const Value& subject, const Args& args) {
  args.allow("sort", {"reverse", "case_sensitive", "attribute"});
  const Value attribute = args.optional(2, "attribute");
  std::vector<ItemKey> keys;
  for (const Value& part :
       attribute.is_string() ? iterate(split(attribute.as_string(), ',')) : List{attribute}) {
    keys.emplace_back(part, ignores_case(args, 1));
  }
  // In a list, equal keys need no order of their own.
  const auto all_keys = [&keys](const Value& item) {
    List parts;
    for (const ItemKey& key : keys) parts.push_back(key(item));
    return Value::list(std::move(parts));
  };
  return items_of(sorted_by(subject, all_keys, reverses(args, 0)));
}

Value dictsort(const Value& subject, const Args& args) {
  args.allow("dictsort", {"case_sensitive", "by", "reverse"});
  const Value by = args.optional(1, "by", "key");
  if (by != "key" && by != "value") throw Error(R"(You can only sort by either "key" or "value")");
  return items_of(sorted_by(call_method(subject, "items"),
                            ItemKey(by == "key" ? 0 : 1, ignores_case(args, 0)), reverses(args, 2)));
}

Value groupby(const Value& subject, const Args& args) {
  args.allow("groupby", {"attribute", "default", "case_sensitive"});
  const Value& attribute = args.required(0, "attribute");
  const ItemKey shown_key(attribute, false, args.optional(1, "default"));
  const std::vector<Keyed> rows =
      sorted_by(subject, ItemKey(attribute, ignores_case(args, 2), args.optional(1, "default")));
  List groups;
  for (size_t at = 0; at < rows.size();) {
    const Keyed& first = rows[at];
    List members;
    do members.push_back(rows[at++].item);
    while (at < rows.size() && rows[at].key == first.key);
    groups.push_back(
        tagged(Value::tuple({shown_key(first.item), Value::list(std::move(members))}), Tag::kGroup));
  }
  return Value::list(std::move(groups));
}

template <Order kBetter>
Value extreme(const Value& subject, const Args& args) {
  args.allow(kBetter == Order::kLess ? "min" : "max", {"case_sensitive", "attribute"});
  const ItemKey key(args.optional(1, "attribute"), ignores_case(args, 0));
  std::optional<Keyed> best;
  for (Value& item : collect(subject)) {
    Keyed row{key(item), std::move(item)};
    if (!best || compare(row.key, best->key) == kBetter) best = std::move(row);
  }
  return best ? best->item : Value::undefined("No aggregated item, sequence was empty.");
}

Value sum(const Value& subject, const Args& args) {
  args.allow("sum", {"attribute", "start"});
  const ItemKey key(args.optional(0, "attribute"));
  Value total = args.optional(1, "start", 0);
  if (total.is_string()) throw Error("sum() can't sum strings: use join");
  for (const Value& item : collect(subject)) total = calculate(Operator::kAdd, total, key(item));
  return total;
}

Value join_filter(const Value& subject, const Args& args) {
  args.allow("join", {"d", "attribute"});
  const Value separator = as_text(args.optional(0, "d", ""));
  const ItemKey key(args.optional(1, "attribute"));
  std::string out;
  Cursor cursor(subject);
  bool first = true;
  for (Value item; cursor.next(item); first = false) {
    if (!first) out += separator.as_string();
    key(std::move(item)).append_str(out);
    check_text_size(out.size());
  }
  return out;
}

Value length_filter(const Value& subject, const Args& args) {
  args.allow("length", {});
  return length(subject);
}

Value list(const Value& subject, const Args& args) {
  args.allow("list", {});
  return Value::list(collect(subject));
}

Value first(const Value& subject, const Args& args) {
  args.allow("first", {});
  Value item;
  return Cursor(subject).next(item) ? item : Value::undefined("No first item, sequence was empty.");
}

bool is_reversible(const Value& value) {
  return is_sequence(value) || value.type_name().starts_with("dict_");
}

Value last(const Value& subject, const Args& args) {
  args.allow("last", {});
  if (!is_reversible(subject)) throw Error(cat("'", subject.type_name(), "' object is not reversible"));
  if (length(subject) == 0) return Value::undefined("No last item, sequence was empty.");
  return subject.is_sequence() || subject.is_string() ? read_item(subject, -1) : iterate(subject).back();
}

Value reverse(const Value& subject, const Args& args) {
  args.allow("reverse", {});
  if (subject.is_string()) return read_slice(subject, {}, {}, -1);
  List items = collect(subject);
  std::ranges::reverse(items);
  Value reversed = Value::list(std::move(items));
  if (!is_reversible(subject)) return reversed;
  return make_generator([cursor = Cursor(reversed)](Value& item) mutable { return cursor.next(item); });
}

Value random(const Value& subject, const Args& args) {
  args.allow("random", {});
  if (length(subject) == 0) return Value::undefined("No random item, sequence was empty.");
  const Value item = read_item(subject, random_below(length(subject)));
  if (!subject.is_sequence()) item.require_defined();
  return item;
}

constexpr Filter kFilters[] = {
    {"length", length_filter},
    {"count", length_filter},
    {"list", list},
    {"join", join_filter},
    {"first", first},
    {"last", last},
    {"sort", sort},
    {"dictsort", dictsort},
    {"groupby", groupby},
    {"min", extreme<Order::kLess>},
    {"max", extreme<Order::kGreater>},
    {"sum", sum},
    {"reverse", reverse},
    {"random", random, true},
};

}  // namespace

std::span<const Filter> sequence_filters() { return kFilters; }

}  // namespace plait::jinja

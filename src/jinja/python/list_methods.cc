#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/builtin_methods.h"
#include "value/limits.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

// An index that counts from the end when negative, and stops at either end.
ptrdiff_t clamped_index(const Value& index, const List& items) {
  const int64_t given = index.as_int();
  return std::clamp<int64_t>(given < 0 ? given + std::ssize(items) : given, 0, std::ssize(items));
}

auto equal_to(const Value& wanted) {
  return [&wanted](const Value& item) { return item.is(wanted) || item == wanted; };
}

Value count(const Value& self, const Args& args) {
  args.allow("count", {"value"});
  return std::ranges::count_if(self.as_list(), equal_to(args.required(0, "value")));
}

Value index(const Value& self, const Args& args) {
  args.allow("index", {"value", "start", "stop"});
  const List& items = self.as_list();
  const Value& wanted = args.required(0, "value");
  const auto begin = items.begin() + clamped_index(args.optional(1, "start", 0), items);
  const auto end =
      std::max(begin, items.begin() + clamped_index(args.optional(2, "stop", items.size()), items));
  const auto found = std::find_if(begin, end, equal_to(wanted));
  if (found == end) throw Error(cat(wanted.repr(), " is not in ", self.type_name()));
  return found - items.begin();
}

Value append_item(const Value& self, const Args& args) {
  args.allow("append", {"object"});
  check_item_count(self.as_list().size() + 1);
  self.as_list().push_back(args.required(0, "object"));
  return {};
}

Value extend(const Value& self, const Args& args) {
  args.allow("extend", {"iterable"});
  List more = iterate(args.required(0, "iterable"));
  List& items = self.as_list();
  check_item_count(items.size() + more.size());
  items.insert(items.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  return {};
}

Value insert(const Value& self, const Args& args) {
  args.allow("insert", {"index", "object"});
  List& items = self.as_list();
  items.insert(items.begin() + clamped_index(args.required(0, "index"), items), args.required(1, "object"));
  return {};
}

Value pop(const Value& self, const Args& args) {
  args.allow("pop", {"index"});
  List& items = self.as_list();
  const Value position = args.optional(0, "index", -1).as_int();
  const std::optional<Value> item = get_item(self, position);
  if (!item) throw Error(items.empty() ? "pop from empty list" : "pop index out of range");
  items.erase(items.begin() + clamped_index(position, items));
  return *item;
}

Value remove(const Value& self, const Args& args) {
  args.allow("remove", {"value"});
  self.as_list().erase(self.as_list().begin() + index(self, args).as_int());
  return {};
}

Value sort(const Value& self, const Args& args) {
  if (!args.positional.empty()) throw Error("sort() takes no positional arguments");
  args.allow("sort", {"key", "reverse"});
  const Value key = args.optional(0, "key");
  const Order first = args.optional(1, "reverse").truthy() ? Order::kGreater : Order::kLess;
  std::vector<Dict::Entry> keyed;
  for (const Value& item : iterate(self)) keyed.push_back({key.is_none() ? item : call(key, {item}), item});
  std::ranges::stable_sort(
      keyed, [&](const Dict::Entry& a, const Dict::Entry& b) { return compare(a.key, b.key) == first; });
  self.as_list().clear();
  for (Dict::Entry& entry : keyed) self.as_list().push_back(std::move(entry.value));
  return {};
}

Value reverse(const Value& self, const Args& args) {
  args.allow("reverse", {});
  std::ranges::reverse(self.as_list());
  return {};
}

Value clear(const Value& self, const Args& args) {
  args.allow("clear", {});
  self.as_list().clear();
  return {};
}

Value copy(const Value& self, const Args& args) {
  args.allow("copy", {});
  return Value::list(self.as_list());
}

// A tuple has the last two.
constexpr auto kMethods = std::to_array<BuiltinMethod>({
    {"append", append_item},
    {"extend", extend},
    {"insert", insert},
    {"pop", pop},
    {"remove", remove},
    {"sort", sort},
    {"reverse", reverse},
    {"clear", clear},
    {"copy", copy},
    {"count", count},
    {"index", index},
});

}  // namespace

std::span<const BuiltinMethod> list_methods() { return kMethods; }
std::span<const BuiltinMethod> tuple_methods() { return list_methods().last(2); }

}  // namespace plait::jinja

#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/builtin_methods.h"
#include "jinja/vm/undefined.h"
#include "value/limits.h"
#include "value/operations.h"
#include "value/set.h"

namespace plait::jinja {
namespace {

enum class Part : uint8_t { kKeys, kValues, kItems };

// What keys(), values() and items() give: it follows the dict as that changes.
class DictView final : public WithMethods<DictView> {
 public:
  DictView(Value dict, Part part) : dict_(std::move(dict)), part_(part) {}

  std::string_view type_name() const override {
    constexpr std::array<std::string_view, 3> kNames = {"dict_keys", "dict_values", "dict_items"};
    return kNames[static_cast<size_t>(part_)];
  }
  std::string repr() const override { return cat(type_name(), "(", Value::list(contents()).repr(), ")"); }
  std::optional<size_t> length() const override { return dict_.entries().size(); }
  std::optional<List> iterate() override { return contents(); }
  bool contains(const Value& needle) override {
    return part_ == Part::kKeys ? has_item(dict_, needle) : Object::contains(needle);
  }

  bool equals(const Value& other) const override {
    if (part_ == Part::kValues || !is_set_like(other)) return Object::equals(other);
    return plait::length(other) == dict_.entries().size() && is_within(other);
  }
  std::optional<Value> apply(Operator op, const Value& other, bool reflected) const override {
    if (part_ == Part::kValues || op != Operator::kSubtract) return std::nullopt;
    const Value mine = make_set(contents());
    const Value theirs = make_set(plait::iterate(other));
    return reflected ? plait::apply(op, theirs, mine) : plait::apply(op, mine, theirs);
  }

  static std::span<const Method<DictView>> methods() {
    static constexpr auto kMethods = std::to_array<Method<DictView>>({{"isdisjoint", is_disjoint}});
    return kMethods;
  }

 private:
  static bool is_set_like(const Value& value) {
    const auto* view = value.object_if<DictView>();
    return view != nullptr ? view->part_ != Part::kValues : is_set(value);
  }

  static Value is_disjoint(DictView& self, const Args& args) {
    for (const Value& item : plait::iterate(args.required(0, "other"))) {
      if (self.contains(item)) return false;
    }
    return true;
  }

  bool is_within(const Value& other) const {
    const NestingGuard guard;
    for (const Value& item : contents()) {
      if (!has_item(other, item)) return false;
    }
    return true;
  }

  List contents() const {
    List items;
    items.reserve(dict_.entries().size());
    for (const auto& [key, value] : dict_.entries()) {
      if (part_ == Part::kItems) {
        items.push_back(Value::tuple({key, value}));
      } else {
        items.push_back(part_ == Part::kKeys ? key : value);
      }
    }
    return items;
  }

  Value dict_;
  Part part_;
};

template <Part Which>
Value view(const Value& self, const Args& args) {
  args.allow("a dict view", {});
  return make_object<DictView>(self, Which);
}

Value get(const Value& self, const Args& args) {
  args.allow("get", {"key", "default"});
  const Value* found = self.as_dict().lookup(args.required(0, "key"));
  return found != nullptr ? *found : args.optional(1, "default");
}

void update_from(Dict& dict, const Value& other) {
  if (other.is_undefined()) {
    use_undefined(other);  // While dbt parses, it has no keys.
    return;
  }
  if (other.is_dict()) return dict.update(other.as_dict());
  // Anything with keys() counts as a mapping here, such as a row, which iterates over its values.
  const std::optional<Value> keys =
      other.is_object() ? other.as_object().call_method("keys", {}) : std::nullopt;
  const bool by_key = keys || is_mapping(other);
  for (const Value& item : iterate(keys.value_or(other))) {
    if (by_key) {
      dict.put(item, get_item(other, item).value_or(Value()));
      continue;
    }
    const List pair = iterate(item);
    if (pair.size() != 2)
      throw Error(cat("a dict is updated with pairs, but an element has length ", pair.size()));
    dict.put(pair[0], pair[1]);
  }
}

Value update(const Value& self, const Args& args) {
  Args{args.positional, {}}.allow("update", {"other"});
  if (!args.positional.empty()) update_from(self.as_dict(), args.positional[0]);
  for (const auto& [name, value] : args.keywords) self.as_dict().put(name, value);
  return {};
}

Value pop(const Value& self, const Args& args) {
  args.allow("pop", {"key", "default"});
  const Value& key = args.required(0, "key");
  const bool has_default = args.find(1, "default") != nullptr;
  Value taken = get(self, args);
  if (!self.as_dict().erase(key) && !has_default)
    throw Error(cat("the key ", key.repr(), " is not in the dict"));
  return taken;
}

Value pop_item(const Value& self, const Args& args) {
  args.allow("popitem", {});
  if (self.as_dict().empty()) throw Error("popitem(): dictionary is empty");
  const Dict::Entry last = *(self.as_dict().end() - 1);
  self.as_dict().erase(last.key);
  return Value::tuple({last.key, last.value});
}

Value set_default(const Value& self, const Args& args) {
  args.allow("setdefault", {"key", "default"});
  Value value = get(self, args);
  self.as_dict().put(args.required(0, "key"), value);
  return value;
}

Value from_keys(const Value& /*self*/, const Args& args) {
  args.allow("fromkeys", {"iterable", "value"});
  Dict dict;
  for (const Value& key : iterate(args.required(0, "iterable"))) dict.put(key, args.optional(1, "value"));
  return dict;
}

Value copy(const Value& self, const Args& args) {
  args.allow("copy", {});
  return Dict(self.as_dict());
}

Value clear(const Value& self, const Args& args) {
  args.allow("clear", {});
  self.as_dict().clear();
  return {};
}

constexpr auto kMethods = std::to_array<BuiltinMethod>({
    {"get", get},
    {"items", view<Part::kItems>},
    {"keys", view<Part::kKeys>},
    {"values", view<Part::kValues>},
    {"update", update},
    {"pop", pop},
    {"popitem", pop_item},
    {"setdefault", set_default},
    {"fromkeys", from_keys},
    {"copy", copy},
    {"clear", clear},
});

}  // namespace

std::span<const BuiltinMethod> dict_methods() { return kMethods; }

}  // namespace plait::jinja

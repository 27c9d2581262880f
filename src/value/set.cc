#include "value/set.h"

#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/operations.h"

namespace plait {
namespace {

// The members of a set are the keys of a Dict.
Dict members_of(const List& items) {
  Dict members;
  for (const Value& item : items) members.put(item, {});
  return members;
}

Dict keep_where(const Dict& members, const Dict& other, bool is_in_other) {
  Dict kept;
  for (const Dict::Entry& member : members) {
    if ((other.lookup(member.key) != nullptr) == is_in_other) kept.put(member.key, {});
  }
  return kept;
}

Dict intersection(const Dict& a, const Dict& b) { return keep_where(a, b, true); }
Dict difference(const Dict& a, const Dict& b) { return keep_where(a, b, false); }
Dict united(const Dict& a, const Dict& b) {
  Dict all = a;
  all.update(b);
  return all;
}
Dict symmetric_difference(const Dict& a, const Dict& b) { return united(difference(a, b), difference(b, a)); }
Dict reverse_difference(const Dict& a, const Dict& b) { return difference(b, a); }

class Set final : public WithMethods<Set> {
 public:
  explicit Set(Dict members) : members_(std::move(members)) {}

  Dict& members() { return members_; }
  std::string_view type_name() const override { return "set"; }
  std::string repr() const override {
    Strings parts;
    for (const Dict::Entry& member : members_) parts.push_back(member.key.repr());
    return parts.empty() ? "set()" : cat("{", join(parts, ", "), "}");
  }
  std::optional<size_t> length() const override { return members_.size(); }
  std::optional<List> iterate() override {
    List items;
    for (const Dict::Entry& member : members_) items.push_back(member.key);
    return items;
  }
  bool contains(const Value& needle) override {
    return !is_set(needle) && members_.lookup(needle) != nullptr;
  }
  uint64_t hash() const override { throw Error("unhashable type: 'set'"); }
  bool equals(const Value& other) const override {
    const Set* set = other.object_if<Set>();
    return set != nullptr && set->members_.size() == members_.size() &&
           difference(members_, set->members_).empty();
  }
  std::optional<Value> apply(Operator op, const Value& other, bool reflected) const override {
    const Set* set = other.object_if<Set>();
    if (set == nullptr || op != Operator::kSubtract || reflected) return std::nullopt;
    return make_object<Set>(difference(members_, set->members_));
  }

  static std::span<const Method<Set>> methods();

 private:
  Dict members_;
};

using Combine = Dict (*)(const Dict&, const Dict&);

Dict combine_all(Combine combine, Set& self, const Args& args) {
  Dict result = self.members();
  for (const Value& other : args.positional) result = combine(result, members_of(iterate(other)));
  return result;
}

template <Combine How>
Value combined(Set& self, const Args& args) {
  return make_object<Set>(combine_all(How, self, args));
}

template <Combine How>
Value combine_in_place(Set& self, const Args& args) {
  self.members() = combine_all(How, self, args);
  return {};
}

template <Combine How>
Value combines_to_nothing(Set& self, const Args& args) {
  return How(self.members(), members_of(iterate(args.required(0, "other")))).empty();
}

Value add(Set& self, const Args& args) {
  args.allow("add", {"element"});
  self.members().put(args.required(0, "element"), {});
  return {};
}

Value discard(Set& self, const Args& args) {
  self.members().erase(args.required(0, "element"));
  return {};
}

Value remove(Set& self, const Args& args) {
  const Value& element = args.required(0, "element");
  if (!self.members().erase(element)) throw Error(cat(element.repr(), " is not in the set"));
  return {};
}

Value pop(Set& self, const Args& /*args*/) {
  if (self.members().empty()) throw Error("pop from an empty set");
  Value first = self.members().begin()->key;
  self.members().erase(first);
  return first;
}

Value clear(Set& self, const Args& /*args*/) {
  self.members().clear();
  return {};
}

std::span<const Method<Set>> Set::methods() {
  static constexpr auto kMethods = std::to_array<Method<Set>>({
      {"add", add},
      {"discard", discard},
      {"remove", remove},
      {"pop", pop},
      {"clear", clear},
      {"copy", combined<united>},
      {"union", combined<united>},
      {"intersection", combined<intersection>},
      {"difference", combined<difference>},
      {"symmetric_difference", combined<symmetric_difference>},
      {"update", combine_in_place<united>},
      {"intersection_update", combine_in_place<intersection>},
      {"difference_update", combine_in_place<difference>},
      {"symmetric_difference_update", combine_in_place<symmetric_difference>},
      {"isdisjoint", combines_to_nothing<intersection>},
      {"issubset", combines_to_nothing<difference>},
      {"issuperset", combines_to_nothing<reverse_difference>},
  });
  return kMethods;
}

}  // namespace

Value make_set(const List& items) { return make_object<Set>(members_of(items)); }

bool is_set(const Value& value) { return value.is_object() && typeid(value.as_object()) == typeid(Set); }

}  // namespace plait

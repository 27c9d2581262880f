#include "context/mapping_object.h"

#include "base/text.h"
#include "value/operations.h"

namespace plait {
namespace {

class Record final : public Object {
 public:
  Record(std::string_view type_name, Value attributes)
      : type_name_(type_name), attributes_(std::move(attributes)) {}

  std::string_view type_name() const override { return type_name_; }
  std::string repr() const override {
    Strings pairs;
    for (const auto& [name, value] : attributes_.entries())
      pairs.push_back(cat(name.str(), '=', value.repr()));
    return cat(type_name_, '(', join(pairs, ", "), ')');
  }
  std::optional<Value> attribute(std::string_view name) override {
    const Value* found = attributes_.entries().find(name);
    if (found == nullptr) return std::nullopt;
    return found->deep_copy();
  }

 private:
  std::string_view type_name_;
  Value attributes_;
};

List keys(MappingObject& mapping) { return mapping.iterate().value_or(List()); }

Value item_or_none(MappingObject& mapping, const Value& key) { return mapping.item(key).value_or(Value()); }

}  // namespace

std::span<const Method<MappingObject>> MappingObject::methods() {
  static constexpr Method<MappingObject> kMethods[] = {
      {"get",
       [](MappingObject& self, const Args& args) {
         std::optional<Value> found = self.item(args.required(0, "key"));
         return found ? std::move(*found) : args.optional(1, "default");
       }},
      {"keys", [](MappingObject& self, const Args&) { return Value::list(keys(self)); }},
      {"values",
       [](MappingObject& self, const Args&) {
         List values = keys(self);
         for (Value& key : values) key = item_or_none(self, key);
         return Value::list(std::move(values));
       }},
      {"items",
       [](MappingObject& self, const Args&) {
         List items = keys(self);
         for (Value& key : items) key = Value::tuple({key, item_or_none(self, key)});
         return Value::list(std::move(items));
       }},
  };
  return kMethods;
}

std::optional<size_t> MappingObject::length() const { return keys(const_cast<MappingObject&>(*this)).size(); }

Value MappingObject::entries() const { return as_plain_dict(Value(this)); }

Value make_record(std::string_view type_name, Value attributes) {
  return make_object<Record>(type_name, std::move(attributes));
}

List keys_of(const Dict& dict) {
  List names;
  names.reserve(dict.size());
  for (const auto& entry : dict) names.push_back(entry.key);
  return names;
}

Value as_plain_dict(const Value& mapping) {
  if (mapping.is_dict()) return mapping;
  Dict entries;
  for (const Value& key : iterate(mapping)) entries.put(key, get_item(mapping, key).value_or(Value()));
  return entries;
}

}  // namespace plait

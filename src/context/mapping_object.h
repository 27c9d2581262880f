#pragma once

#include "value/object.h"

namespace plait {

// A mapping whose entries are worked out when they are asked for. From item() and iterate() it
// gives the rest of Python's Mapping: get, keys, values, items, `in` and a length.
class MappingObject : public WithMethods<MappingObject> {
 public:
  static std::span<const Method<MappingObject>> methods();

  std::string repr() const override { return entries().repr(); }
  bool is_mapping() const override { return true; }
  std::optional<size_t> length() const override;
  bool contains(const Value& needle) override { return item(needle).has_value(); }
  std::optional<Value> to_data() const override { return entries(); }

 private:
  Value entries() const;
};

// An object that is nothing but its attributes, like Python's SimpleNamespace. A list or dict among them is
// handed out as a copy, so that all threads may share one.
Value make_record(std::string_view type_name, Value attributes);

List keys_of(const Dict& dict);

// A dict, or an object that stands for one, as a dict.
Value as_plain_dict(const Value& mapping);

}  // namespace plait

#include "value/named_tuple.h"

#include "base/text.h"
#include "value/operations.h"

namespace plait {
namespace {

class NamedTuple final : public Object {
 public:
  NamedTuple(std::string_view type_name, Value fields) : type_name_(type_name), fields_(std::move(fields)) {
    for (const Dict::Entry& field : fields_.entries()) tuple_.as_list().push_back(field.value);
  }

  std::string_view type_name() const override { return type_name_; }
  std::string repr() const override {
    Strings parts;
    for (const auto& [name, value] : fields_.entries()) parts.push_back(cat(name.str(), "=", value.repr()));
    return cat(type_name_, "(", join(parts, ", "), ")");
  }
  std::optional<Value> attribute(std::string_view name) override {
    const Value* found = fields_.entries().find(name);
    return found != nullptr ? std::optional(*found) : std::nullopt;
  }
  std::optional<Value> item(const Value& key) override { return get_item(tuple_, key); }
  std::optional<size_t> length() const override { return tuple_.items().size(); }
  std::optional<List> iterate() override { return tuple_.as_list(); }
  bool equals(const Value& other) const override { return tuple_ == other; }
  uint64_t hash() const override { return tuple_.hash(); }
  std::optional<Value> to_data() const override { return tuple_; }

 private:
  std::string_view type_name_;
  Value fields_;
  Value tuple_ = Value::tuple();
};

}  // namespace

Value make_named_tuple(std::string_view type_name, Value fields) {
  return make_object<NamedTuple>(type_name, std::move(fields));
}

}  // namespace plait

#include "adapter/record.h"

#include "base/text.h"
#include "value/operations.h"

namespace plait {
namespace {

class Record final : public WithMethods<Record> {
 public:
  Record(std::string_view type_name, Value fields, std::optional<std::string> text)
      : type_name_(type_name), fields_(std::move(fields)), text_(std::move(text)) {}

  static std::span<const Method<Record>> methods() {
    static constexpr Method<Record> kMethods[] = {
        {"get",
         [](Record& self, const Args& args) {
           return self.item(args.required(0, "key")).value_or(args.optional(1, "default"));
         }},
        {"to_dict",
         [](Record& self, const Args& args) {
           if (const std::optional<Value> own = self.attribute("to_dict")) return plait::call(*own, args);
           return self.data(args.optional(0, "omit_none").truthy());
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return type_name_; }
  std::string str() const override { return text_ ? *text_ : repr(); }
  std::string repr() const override {
    Strings parts;
    const Value fields = data(false);
    for (const auto& [name, value] : fields.entries()) parts.push_back(cat(name.str(), '=', value.repr()));
    return cat(type_name_, '(', join(parts, ", "), ')');
  }
  std::optional<Value> attribute(std::string_view name) override {
    const Value* found = fields_.entries().find(name);
    return found != nullptr ? std::optional(*found) : std::nullopt;
  }
  std::optional<Value> item(const Value& key) override { return attribute(key.str()); }
  bool equals(const Value& other) const override {
    const Record* record = other.object_if<Record>();
    return record != nullptr && record->type_name_ == type_name_ && record->data(false) == data(false);
  }
  std::optional<Value> to_data() const override { return data(false); }

 private:
  Value data(bool omit_none) const {
    Dict out;
    for (const auto& [name, value] : fields_.entries()) {
      if (!plait::is_callable(value) && (!omit_none || !value.is_none())) out.put(name, value);
    }
    return out;
  }

  std::string_view type_name_;
  Value fields_;
  std::optional<std::string> text_;
};

}  // namespace

Value make_record(std::string_view type_name, Value fields, std::optional<std::string> text) {
  return make_object<Record>(type_name, std::move(fields), std::move(text));
}

Value field_of(const Value& holder, std::string_view name) {
  if (!holder.is_object()) return holder[name];
  if (std::optional<Value> found = holder.as_object().attribute(name)) return *found;
  return holder.as_object().item(name).value_or(Value());
}

std::optional<std::string> optional_text(const Value& value) {
  return value.is_missing() ? std::nullopt : std::optional(value.str());
}

}  // namespace plait

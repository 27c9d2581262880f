#include "jinja/python/members.h"

#include "base/text.h"
#include "jinja/python/builtin_methods.h"
#include "jinja/python/text_enum.h"
#include "value/number.h"

namespace plait::jinja {
namespace {

const BuiltinMethod* find_in(std::span<const BuiltinMethod> methods, std::string_view name) {
  for (const BuiltinMethod& method : methods) {
    if (method.name == name) return &method;
  }
  return nullptr;
}

const BuiltinMethod* find_builtin(const Value& self, std::string_view name) {
  if (self.is_dict()) return find_in(dict_methods(), name);
  if (self.is_list()) return find_in(list_methods(), name);
  if (self.is_string()) {
    const BuiltinMethod* method = find_in(string_methods(), name);
    return method != nullptr ? method : find_in(string_case_methods(), name);
  }
  if (self.is_tuple()) return find_in(tuple_methods(), name);
  if (self.is_float()) return find_in(float_methods(), name);
  return is_integer(self) ? find_in(integer_methods(), name) : nullptr;
}

std::optional<Value> number_attribute(const Value& self, std::string_view name) {
  if (name == "real" || (name == "numerator" && !self.is_float()))
    return self.is_bool() ? Value(self.as_int()) : self;
  if (name == "imag") return self.is_float() ? Value(0.0) : Value(0);
  if (name == "denominator" && !self.is_float()) return 1;
  return std::nullopt;
}

class BoundMethod final : public Object {
 public:
  BoundMethod(Value self, std::string_view name) : self_(std::move(self)), name_(name) {}

  std::string_view type_name() const override { return "builtin_function_or_method"; }
  std::string repr() const override {
    return cat("<built-in method ", name_, " of ", self_.type_name(), " object>");
  }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override { return call_member(self_, name_, args).value_or(Value()); }
  uint64_t hash() const override { return Value(name_).hash(); }
  bool equals(const Value& other) const override {
    const auto* method = other.object_if<BoundMethod>();
    return method != nullptr && method->self_.is(self_) && method->name_ == name_;
  }

 private:
  Value self_;
  std::string name_;
};

}  // namespace

std::optional<Value> get_member(const Value& self, std::string_view name) {
  if (self.is_object()) {
    if (std::optional<Value> attribute = self.as_object().attribute(name)) return attribute;
    if (self.as_object().has_method(name)) return make_object<BoundMethod>(self, name);
  }
  if (find_builtin(self, name) != nullptr) return make_object<BoundMethod>(self, name);
  if (self.is_string()) return text_enum_attribute(self, name);
  return self.is_float() || is_integer(self) ? number_attribute(self, name) : std::nullopt;
}

std::optional<Value> call_member(const Value& self, std::string_view name, const Args& args) {
  if (const BuiltinMethod* method = find_builtin(self, name)) return method->body(self, args);
  return self.is_object() ? self.as_object().call_method(name, args) : std::nullopt;
}

}  // namespace plait::jinja

#include "value/object.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "base/text.h"

namespace plait {
namespace {

class Function final : public Object {
 public:
  Function(std::string_view name, std::function<Value(const Args&)> body)
      : name_(name), body_(std::move(body)) {}

  std::string_view type_name() const override { return "function"; }
  std::string repr() const override { return cat("<function ", name_, ">"); }
  std::optional<Value> attribute(std::string_view name) override {
    return name == "__name__" ? std::optional<Value>(name_) : std::nullopt;
  }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override { return body_(args); }

 private:
  std::string name_;
  std::function<Value(const Args&)> body_;
};

}  // namespace

const Value* Args::find(size_t index, std::string_view name) const {
  return index < positional.size() ? &positional[index] : keyword(name);
}

const Value* Args::keyword(std::string_view name) const {
  for (const Keyword& given : keywords) {
    if (given.name.as_string() == name) return &given.value;
  }
  return nullptr;
}

const Value& Args::required(size_t index, std::string_view name) const {
  if (const Value* found = find(index, name)) return *found;
  throw Error(cat("missing required argument '", name, "'"));
}

Value Args::optional(size_t index, std::string_view name, Value fallback) const {
  if (const Value* found = find(index, name)) return *found;
  return fallback;
}

void Args::allow(std::string_view function, std::initializer_list<std::string_view> parameters) const {
  if (positional.size() > parameters.size()) {
    throw Error(cat(function, "() takes at most ", plural(parameters.size(), "argument"), " (",
                    positional.size(), " given)"));
  }
  for (const Keyword& given : keywords) {
    const std::string_view name = given.name.as_string();
    const auto* found = std::ranges::find(parameters, name);
    if (found == parameters.end()) {
      throw Error(cat(function, "() got an unexpected keyword argument '", name, "'"));
    }
    if (static_cast<size_t>(found - parameters.begin()) < positional.size()) {
      throw Error(cat(function, "() got multiple values for argument '", name, "'"));
    }
  }
}

std::string Object::repr() const { return cat("<", type_name(), " object>"); }

bool Object::truthy() const { return length().value_or(1) != 0; }

std::optional<Value> Object::attribute(std::string_view /*name*/) { return std::nullopt; }

bool Object::has_method(std::string_view /*name*/) const { return false; }

std::optional<Value> Object::call_method(std::string_view /*name*/, const Args& /*args*/) {
  return std::nullopt;
}

Value Object::call(const Args& /*args*/) { throw Error(cat("'", type_name(), "' object is not callable")); }

std::optional<Value> Object::item(const Value& /*key*/) { return std::nullopt; }

std::optional<size_t> Object::length() const { return std::nullopt; }

std::optional<List> Object::iterate() { return std::nullopt; }

bool Object::contains(const Value& needle) {
  if (is_mapping()) return item(needle).has_value();
  const std::optional<List> items = iterate();
  if (!items) throw Error(cat("argument of type '", type_name(), "' is not iterable"));
  return std::ranges::find(*items, needle) != items->end();
}

bool Object::equals(const Value& other) const { return other.is_object() && &other.as_object() == this; }

uint64_t Object::hash() const { return reinterpret_cast<uintptr_t>(this) / alignof(std::max_align_t); }

std::optional<int> Object::compare(const Value& /*other*/) const { return std::nullopt; }

std::optional<Value> Object::apply(Operator /*op*/, const Value& /*other*/, bool /*reflected*/) const {
  return std::nullopt;
}

std::optional<Value> Object::to_data() const { return std::nullopt; }

Value make_function(std::string_view name, std::function<Value(const Args&)> body) {
  return make_object<Function>(name, std::move(body));
}

}  // namespace plait

#pragma once

#include <functional>
#include <optional>

#include "value/value.h"

namespace plait {

struct Keyword {
  Value name;  // A string.
  Value value;
};

// The arguments of one call. They live only as long as the call.
struct Args {
  std::span<const Value> positional;
  std::span<const Keyword> keywords;

  // The argument given at `index` or as `name`, or null.
  const Value* find(size_t index, std::string_view name) const;
  const Value* keyword(std::string_view name) const;
  const Value& required(size_t index, std::string_view name) const;  // Throws, naming it.
  Value optional(size_t index, std::string_view name, Value fallback = {}) const;
  // Throws for more arguments, or other names, than `function` has.
  void allow(std::string_view function, std::initializer_list<std::string_view> parameters) const;
};

enum class Operator : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kFloorDivide, kModulo, kPower };

// Every value that is not one of Python's few built-in kinds: macros, relations, dates, sets.
// The defaults answer as a plain Python object does.
class Object : public Cell {
 public:
  Object() = default;
  Object(const Object& /*other*/) : Cell() {}
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  virtual std::string_view type_name() const = 0;
  virtual std::string repr() const;
  virtual std::string str() const { return repr(); }
  virtual bool truthy() const;  // False when length() is 0.

  // Data attributes; nullopt when there is none of that name.
  virtual std::optional<Value> attribute(std::string_view name);
  // Methods are apart from attributes so that calling one allocates nothing. call_method returns
  // nullopt for a name that is no method; has_method serves `x.method` without a call.
  virtual bool has_method(std::string_view name) const;
  virtual std::optional<Value> call_method(std::string_view name, const Args& args);

  virtual bool is_callable() const { return false; }
  virtual Value call(const Args& args);

  virtual bool is_mapping() const { return false; }
  virtual std::optional<Value> item(const Value& key);
  virtual std::optional<size_t> length() const;
  virtual std::optional<List> iterate();  // nullopt when not iterable.
  virtual bool contains(const Value& needle);

  virtual bool equals(const Value& other) const;
  virtual uint64_t hash() const;
  virtual std::optional<int> compare(const Value& other) const;  // Negative, zero or positive.
  // `this op other`, or `other op this` when reflected.
  virtual std::optional<Value> apply(Operator op, const Value& other, bool reflected) const;

  // What stands for it in JSON and YAML; nullopt where Python's json would refuse it.
  virtual std::optional<Value> to_data() const;
};

template <typename T, typename... Arguments>
Value make_object(Arguments&&... arguments) {
  return Value(static_cast<const Object*>(new T(std::forward<Arguments>(arguments)...)));
}

Value make_function(std::string_view name, std::function<Value(const Args&)> body);

// One row of a class's method table.
template <typename T>
struct Method {
  std::string_view name;
  Value (*body)(T& self, const Args& args);
};

// Gives T its methods from `static std::span<const Method<T>> methods()`.
template <typename T, typename Base = Object>
class WithMethods : public Base {
 public:
  using Base::Base;

  bool has_method(std::string_view name) const override { return find(name) || Base::has_method(name); }
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    if (const Method<T>* method = find(name)) return method->body(static_cast<T&>(*this), args);
    return Base::call_method(name, args);
  }

 private:
  static const Method<T>* find(std::string_view name) {
    for (const Method<T>& method : T::methods()) {
      if (method.name == name) return &method;
    }
    return nullptr;
  }
};

}  // namespace plait

#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace plait {

class Dict;
class Object;
class Value;
using List = std::vector<Value>;

enum class Kind : uint8_t {
  kNone,
  kBool,
  kInt,  // Integers past 64 bits are Objects.
  kFloat,
  // These point at a Cell; an undefined value may have none.
  kUndefined,
  kString,
  kList,
  kTuple,
  kDict,
  kObject,
};

// What every value on the heap starts with.
struct Cell {
  mutable std::atomic<uint32_t> references = 0;
  // Never counted and never freed, so that threads share it without fighting over its cache line.
  mutable bool immortal = false;
  mutable uint8_t tag = 0;
};

// A Python value. Copies of a list, dict or object share it, as Python's names do; so `const` says
// nothing about the contents.
//
// A container has one of three owners:
// - local: the render that made it;
// - constant: the manifest or a project. Templates get a deep_copy(), never the original;
// - shared: `graph`, which templates write into. The context layer's lock guards all of it.
class Value {
 public:
  Value() = default;  // None
  template <std::same_as<bool> T>
  Value(T flag) : kind_(Kind::kBool), int_(flag ? 1 : 0) {}
  template <std::integral T>
    requires(!std::same_as<T, bool> && !std::same_as<T, char>)
  Value(T number) : kind_(Kind::kInt), int_(static_cast<int64_t>(number)) {}
  Value(double number) : kind_(Kind::kFloat), float_(number) {}
  Value(std::string_view text);  // UTF-8
  Value(const std::string& text) : Value(std::string_view(text)) {}
  Value(const char* text) : Value(std::string_view(text)) {}
  Value(const std::optional<std::string>& text);  // None when empty.
  Value(const std::vector<std::string>& texts);   // A list.
  Value(Dict&& dict);
  explicit Value(const Object* object);  // Shares an object made by make_object; `this` will do.

  // With braces, these take items: Value::list({1, "a"}).
  static Value list(List items = {});
  static Value tuple(List items = {});
  static Value dict(std::initializer_list<std::pair<std::string_view, Value>> entries = {});
  // `hint` is the message for when it is used: "'x' is undefined".
  static Value undefined(std::string_view hint = {});
  // An immortal string, the same one for equal text. For names and keys; takes a lock, so keep the result.
  static Value interned(std::string_view text);
  // A string that is likely to recur, such as a key: shared, without a lock, while a fixed table has room.
  static Value recurring(std::string_view text);

  Value(const Value& other) : kind_(other.kind_), int_(other.int_) { retain(); }
  Value(Value&& other) noexcept : kind_(std::exchange(other.kind_, Kind::kNone)), int_(other.int_) {}
  Value& operator=(Value other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(int_, other.int_);
    return *this;
  }
  ~Value() {
    if (is_counted()) release();
  }

  Kind kind() const { return kind_; }
  bool is_none() const { return kind_ == Kind::kNone; }
  bool is_undefined() const { return kind_ == Kind::kUndefined; }
  bool is_missing() const { return is_none() || is_undefined(); }
  bool is_bool() const { return kind_ == Kind::kBool; }
  bool is_int() const { return kind_ == Kind::kInt; }
  bool is_float() const { return kind_ == Kind::kFloat; }
  bool is_string() const { return kind_ == Kind::kString; }
  bool is_list() const { return kind_ == Kind::kList; }
  bool is_tuple() const { return kind_ == Kind::kTuple; }
  bool is_sequence() const { return is_list() || is_tuple(); }
  bool is_dict() const { return kind_ == Kind::kDict; }
  bool is_object() const { return kind_ == Kind::kObject; }

  // Each throws an Error ("expected a string, got int") for another kind.
  int64_t as_int() const;   // Takes a bool too.
  double as_float() const;  // Takes any number.
  std::string_view as_string() const;
  List& as_list() const;  // Takes a tuple too.
  Dict& as_dict() const;
  Object& as_object() const;
  // Throws the hint of an undefined value, and does nothing for any other.
  void require_defined() const;
  std::string_view undefined_hint() const;
  // Null for any other value.
  template <typename T>
  T* object_if() const {
    return is_object() ? dynamic_cast<T*>(&as_object()) : nullptr;
  }

  bool truthy() const;
  std::string str() const;
  void append_str(std::string& out) const;
  std::string repr() const;
  std::string_view type_name() const;  // "str", "NoneType"
  uint64_t hash() const;               // Throws for a list, dict or set.
  bool is(const Value& other) const { return kind_ == other.kind_ && (is_none() || int_ == other.int_); }
  friend bool operator==(const Value& a, const Value& b);

  // For reading data without checks: None, no items or no entries where the shape is another.
  const Value& operator[](std::string_view key) const;
  std::span<const Value> items() const;
  const Dict& entries() const;
  std::string string_or(std::string_view fallback = {}) const;  // str(), unless missing.
  std::vector<std::string> strings() const;                     // One string counts as a list of one.

  // A tag marks a string, tuple or undefined value as being of a subclass. Operations ignore it and drop it.
  static constexpr uint8_t kMarkupTag = 1;
  uint8_t tag() const { return kind_ >= Kind::kUndefined && cell_ != nullptr ? cell_->tag : 0; }
  Value with_tag(uint8_t tag) const;  // A copy.

  // New lists and dicts all the way down; strings and objects are shared.
  Value deep_copy() const;
  // For constants that all threads read, such as a module or a built-in function. Not deep.
  const Value& make_immortal() const;

 private:
  friend struct CellAccess;

  bool is_counted() const { return kind_ >= Kind::kUndefined && cell_ != nullptr && !cell_->immortal; }
  void retain() const {
    if (is_counted()) cell_->references.fetch_add(1, std::memory_order_relaxed);
  }
  void release() noexcept;

  Kind kind_ = Kind::kNone;
  union {
    int64_t int_ = 0;
    double float_;
    const Cell* cell_;
  };
};

// Python's dict: keys stay in the order of their first insertion.
class Dict {
 public:
  struct Entry {
    Value key;
    Value value;
  };

  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  const Entry* begin() const { return entries_.data(); }
  const Entry* end() const { return entries_.data() + entries_.size(); }
  Entry* begin() { return entries_.data(); }  // Change values only.
  Entry* end() { return entries_.data() + entries_.size(); }

  // By a string key.
  const Value* find(std::string_view key) const;
  Value* find(std::string_view key);
  bool contains(std::string_view key) const { return find(key) != nullptr; }
  const Value& operator[](std::string_view key) const;  // None when absent.
  void set(std::string_view key, Value value);
  Value take(std::string_view key);  // Removes it; None when absent.

  // By any hashable key. put() shares the key, so prefer it where the key is a Value already.
  const Value* lookup(const Value& key) const;
  void put(const Value& key, Value value);
  bool erase(const Value& key);

  void update(const Dict& other);
  void reserve(size_t count);
  void clear();

 private:
  template <typename Matches>
  const Entry* probe(uint64_t hash, const Matches& matches) const;
  const Entry* entry_named(std::string_view key) const;
  const Entry* entry_for(const Value& key) const;
  void add(Value key, Value value);
  void remove(const Entry* entry);
  void index_entry(size_t position);
  void rebuild_index();

  std::vector<Entry> entries_;
  std::vector<uint32_t> index_;  // Only once a scan would be slow.
};

}  // namespace plait

#include "value/value.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/cells.h"
#include "value/limits.h"
#include "value/numeric.h"
#include "value/operations.h"

namespace plait {
namespace {

[[noreturn]] void throw_expected(std::string_view wanted, const Value& got) {
  got.require_defined();
  throw Error(cat("expected ", wanted, ", got ", got.type_name()));
}

struct DeadCell {
  Kind kind;
  const Cell* cell;
};

void destroy(DeadCell dead) {
  if (dead.kind == Kind::kDict) {
    delete static_cast<const DictCell*>(dead.cell);
  } else if (dead.kind == Kind::kObject) {
    delete static_cast<const Object*>(dead.cell);
  } else {
    delete static_cast<const ListCell*>(dead.cell);
  }
}

// Containers far down are put off until the stack has unwound, so that no nesting overflows it.
void destroy_without_deep_recursion(DeadCell dead) {
  constexpr int kDeepestDestruction = 100;
  struct Progress {
    int depth = 0;
    std::vector<DeadCell>* postponed = nullptr;
  };
  static thread_local Progress this_thread;
  Progress& progress = this_thread;
  if (progress.depth >= kDeepestDestruction) {
    progress.postponed->push_back(dead);
    return;
  }
  if (++progress.depth > 1) {
    destroy(dead);
  } else {
    std::vector<DeadCell> postponed;
    progress.postponed = &postponed;
    destroy(dead);
    while (!postponed.empty()) {
      const DeadCell next = postponed.back();
      postponed.pop_back();
      destroy(next);
    }
    progress.postponed = nullptr;
  }
  --progress.depth;
}

Value make_sequence(Kind kind, List items) {
  auto* cell = new ListCell;
  cell->items = std::move(items);
  return CellAccess::adopt(kind, cell);
}

uint64_t mix(uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15ULL;
  return bits ^ (bits >> 32);
}

bool same_or_equal(const Value& a, const Value& b) { return a.is(b) || a == b; }

bool equal_containers(const Value& a, const Value& b) {
  const NestingGuard guard;
  if (!a.is_dict()) return std::ranges::equal(a.as_list(), b.as_list(), same_or_equal);
  const Dict& other = b.as_dict();
  return a.as_dict().size() == other.size() &&
         std::ranges::all_of(a.as_dict(), [&](const Dict::Entry& entry) {
           const Value* found = other.lookup(entry.key);
           return found != nullptr && same_or_equal(entry.value, *found);
         });
}

}  // namespace

// Equal numbers of any two types round to the same double.
uint64_t hash_number(double number) { return number == 0 ? 0 : mix(std::bit_cast<uint64_t>(number)); }

Value::Value(const std::optional<std::string>& text) {
  if (text) *this = Value(*text);
}

Value::Value(const std::vector<std::string>& texts) : Value(list(List(texts.begin(), texts.end()))) {}

Value::Value(Dict&& dict) : kind_(Kind::kDict) {
  auto* cell = new DictCell;
  cell->dict = std::move(dict);
  cell->references.store(1, std::memory_order_relaxed);
  cell_ = cell;
}

Value::Value(const Object* object) : kind_(Kind::kObject), cell_(object) { retain(); }

Value Value::list(List items) { return make_sequence(Kind::kList, std::move(items)); }
Value Value::tuple(List items) { return make_sequence(Kind::kTuple, std::move(items)); }

Value Value::dict(std::initializer_list<std::pair<std::string_view, Value>> entries) {
  Dict dict;
  dict.reserve(entries.size());
  for (const auto& [key, value] : entries) dict.set(key, value);
  return dict;
}

Value Value::undefined(std::string_view hint) {
  if (!hint.empty()) return CellAccess::adopt(Kind::kUndefined, StringCell::make(hint));
  Value value;
  value.kind_ = Kind::kUndefined;
  return value;
}

void Value::release() noexcept {
  // The only holder need not pay for a locked instruction.
  if (cell_->references.load(std::memory_order_acquire) != 1 &&
      cell_->references.fetch_sub(1, std::memory_order_acq_rel) != 1) {
    return;
  }
  if (kind_ <= Kind::kString) {
    ::operator delete(const_cast<Cell*>(cell_));
  } else {
    destroy_without_deep_recursion({kind_, cell_});
  }
}

void Value::require_defined() const {
  if (!is_undefined()) return;
  throw Error(std::string(undefined_hint().empty() ? "an undefined value was used" : undefined_hint()));
}

std::string_view Value::undefined_hint() const {
  return is_undefined() && cell_ != nullptr ? CellAccess::string(*this).text() : "";
}

Value Value::with_tag(uint8_t tag) const {
  Value copy = is_sequence() ? make_sequence(kind_, as_list())
                             : CellAccess::adopt(
                                   kind_, StringCell::make(is_undefined() ? undefined_hint() : as_string()));
  copy.cell_->tag = tag;
  return copy;
}

int64_t Value::as_int() const {
  if (is_int() || is_bool()) return int_;
  if (is_big_integer(*this)) throw Error("the integer is too large to use here");
  throw_expected("an integer", *this);
}

double Value::as_float() const {
  if (is_float()) return float_;
  if (is_int() || is_bool()) return static_cast<double>(int_);
  if (is_big_integer(*this)) return integer_to_float(*this);
  if (const DecimalNumber* decimal = decimal_if(*this)) return decimal->to_float();
  throw_expected("a number", *this);
}

std::string_view Value::as_string() const {
  if (!is_string()) throw_expected("a string", *this);
  return CellAccess::string(*this).text();
}

List& Value::as_list() const {
  if (!is_sequence()) throw_expected("a list", *this);
  return static_cast<const ListCell*>(cell_)->items;
}

Dict& Value::as_dict() const {
  if (!is_dict()) throw_expected("a dict", *this);
  return static_cast<const DictCell*>(cell_)->dict;
}

Object& Value::as_object() const {
  if (!is_object()) throw_expected("an object", *this);
  return *const_cast<Object*>(static_cast<const Object*>(cell_));
}

bool Value::truthy() const {
  switch (kind_) {
    case Kind::kNone:
    case Kind::kUndefined:
      return false;
    case Kind::kBool:
    case Kind::kInt:
      return int_ != 0;
    case Kind::kFloat:
      return float_ != 0;
    case Kind::kString:
      return !as_string().empty();
    case Kind::kList:
    case Kind::kTuple:
      return !as_list().empty();
    case Kind::kDict:
      return !as_dict().empty();
    case Kind::kObject:
      break;
  }
  return as_object().truthy();
}

std::string_view Value::type_name() const {
  static constexpr std::array<std::string_view, 9> kNames = {
      "NoneType", "bool", "int", "float", "Undefined", "str", "list", "tuple", "dict"};
  return is_object() ? as_object().type_name() : kNames[static_cast<size_t>(kind_)];
}

uint64_t Value::hash() const {
  switch (kind_) {
    case Kind::kString:
      return CellAccess::string(*this).hash();
    case Kind::kNone:
    case Kind::kUndefined:
      return 1;
    case Kind::kBool:
    case Kind::kInt:
    case Kind::kFloat:
      return hash_number(as_float());
    case Kind::kTuple: {
      const NestingGuard guard;
      uint64_t combined = 2;
      for (const Value& item : as_list()) combined = mix(combined + item.hash());
      return combined;
    }
    case Kind::kObject:
      return as_object().hash();
    case Kind::kList:
    case Kind::kDict:
      break;
  }
  throw Error(cat("unhashable type: '", type_name(), "'"));
}

bool operator==(const Value& a, const Value& b) {
  if (a.is_dict() && b.is_object()) return b == a;
  if (a.is_object() && b.is_dict() && is_mapping(a))
    return a.as_object().equals(b) || a.as_object().to_data() == b;
  if (a.is_object() || b.is_object()) {
    return (a.is_object() && a.as_object().equals(b)) || (b.is_object() && b.as_object().equals(a));
  }
  if (a.kind_ != b.kind_) return is_number(a) && is_number(b) && compare_numbers(a, b) == Order::kEqual;
  switch (a.kind_) {
    case Kind::kString:
      return a.cell_ == b.cell_ || CellAccess::string(a).text() == CellAccess::string(b).text();
    case Kind::kNone:
    case Kind::kUndefined:
      return true;
    case Kind::kBool:
    case Kind::kInt:
      return a.int_ == b.int_;
    case Kind::kFloat:
      return a.float_ == b.float_;
    default:
      return a.cell_ == b.cell_ || equal_containers(a, b);
  }
}

const Value& Value::operator[](std::string_view key) const { return entries()[key]; }

std::span<const Value> Value::items() const {
  return is_sequence() ? std::span<const Value>(as_list()) : std::span<const Value>();
}

const Dict& Value::entries() const {
  if (is_dict()) return as_dict();
  static const Dict kNoEntries;
  return kNoEntries;
}

std::string Value::string_or(std::string_view fallback) const {
  return is_missing() ? std::string(fallback) : str();
}

std::vector<std::string> Value::strings() const {
  if (is_string()) return {str()};
  std::vector<std::string> texts;
  texts.reserve(items().size());
  for (const Value& item : items()) texts.push_back(item.str());
  return texts;
}

Value Value::deep_copy() const {
  if (!is_sequence() && !is_dict()) return *this;
  const NestingGuard guard;
  if (is_dict()) {
    Dict copy = as_dict();
    for (Dict::Entry& entry : copy) {
      if (entry.value.kind_ > Kind::kString) entry.value = entry.value.deep_copy();
    }
    return copy;
  }
  List copy;
  copy.reserve(as_list().size());
  for (const Value& item : as_list()) copy.push_back(item.deep_copy());
  return make_sequence(kind_, std::move(copy));
}

const Value& Value::make_immortal() const {
  if (is_counted()) cell_->immortal = true;
  return *this;
}

}  // namespace plait

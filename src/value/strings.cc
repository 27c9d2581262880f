#include <array>
#include <cstring>
#include <mutex>
#include <new>
#include <unordered_map>

#include "value/cells.h"
#include "value/limits.h"

namespace plait {
namespace {

struct TinyString {
  StringCell cell;
  char character = 0;
};

constexpr size_t kAsciiCharacters = 128;

// Each ASCII character, and then the empty string.
struct TinyStrings {
  std::array<TinyString, kAsciiCharacters + 1> all;

  constexpr TinyStrings() {
    for (size_t i = 0; i < all.size(); ++i) {
      all[i].cell.immortal = true;
      all[i].cell.size = i < kAsciiCharacters ? 1 : 0;
      all[i].character = static_cast<char>(i % kAsciiCharacters);
    }
  }
};
constinit TinyStrings tiny_strings;

const StringCell* find_tiny(std::string_view text) {
  if (text.empty()) return &tiny_strings.all.back().cell;
  const auto first = static_cast<unsigned char>(text[0]);
  return text.size() == 1 && first < kAsciiCharacters ? &tiny_strings.all[first].cell : nullptr;
}

constexpr size_t kLongestRecurring = 32;
constexpr size_t kRecurringSlots = 8192;
constexpr size_t kRecurringProbes = 4;

// Slots are filled once and never emptied, so readers need no lock and the memory held is bounded.
std::array<std::atomic<const StringCell*>, kRecurringSlots> recurring_strings;

const StringCell* find_recurring(std::string_view text) {
  if (const StringCell* tiny = find_tiny(text)) return tiny;
  if (text.size() > kLongestRecurring) return nullptr;
  const uint32_t hash = StringCell::hash_of(text);
  for (size_t probe = 0; probe < kRecurringProbes; ++probe) {
    std::atomic<const StringCell*>& slot = recurring_strings[(hash + probe) % kRecurringSlots];
    const StringCell* held = slot.load(std::memory_order_acquire);
    if (held == nullptr) {
      const StringCell* made = StringCell::make_immortal(text);
      if (slot.compare_exchange_strong(held, made, std::memory_order_acq_rel)) return made;
      ::operator delete(const_cast<StringCell*>(made));
    }
    if (held->text() == text) return held;
  }
  return nullptr;
}

}  // namespace

StringCell* StringCell::make(std::string_view text) {
  if (text.size() > kLongestText) check_text_size(text.size());
  void* memory = ::operator new(sizeof(StringCell) + text.size());
  std::memcpy(static_cast<char*>(memory) + sizeof(StringCell), text.data(), text.size());
  auto* cell = new (memory) StringCell;
  cell->size = static_cast<uint32_t>(text.size());
  return cell;
}

const StringCell* StringCell::make_immortal(std::string_view text) {
  const StringCell* cell = make(text);
  cell->immortal = true;
  return cell;
}

Value::Value(std::string_view text) : kind_(Kind::kString), cell_(find_tiny(text)) {
  if (cell_ != nullptr) return;
  cell_ = StringCell::make(text);
  cell_->references.store(1, std::memory_order_relaxed);
}

Value Value::recurring(std::string_view text) {
  const StringCell* shared = find_recurring(text);
  return shared != nullptr ? CellAccess::adopt(Kind::kString, shared) : Value(text);
}

Value Value::interned(std::string_view text) {
  if (const StringCell* shared = find_recurring(text)) return CellAccess::adopt(Kind::kString, shared);
  static std::mutex mutex;
  static auto& overflow = *new std::unordered_map<std::string_view, const StringCell*>();
  const std::lock_guard lock(mutex);
  auto found = overflow.find(text);
  if (found == overflow.end()) {
    const StringCell* made = StringCell::make_immortal(text);
    found = overflow.emplace(made->text(), made).first;
  }
  return CellAccess::adopt(Kind::kString, found->second);
}

}  // namespace plait

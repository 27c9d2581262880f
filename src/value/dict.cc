#include <bit>

#include "value/cells.h"

namespace plait {
namespace {

// Up to here a scan, which mostly compares lengths, beats hashing.
constexpr size_t kLargestUnindexed = 12;
constexpr size_t kFirstCapacity = 4;

// Keys of one length mostly differ in their first byte, which spares the call to memcmp.
[[gnu::always_inline]] inline bool is_named(const Value& key, std::string_view name) {
  if (!key.is_string()) return false;
  const std::string_view text = CellAccess::string(key).text();
  return text.size() == name.size() && (name.empty() || (text[0] == name[0] && text == name));
}

}  // namespace

// The index is open-addressed and at most half full. A slot holds an entry's position plus one.
template <typename Matches>
const Dict::Entry* Dict::probe(uint64_t hash, const Matches& matches) const {
  const size_t mask = index_.size() - 1;
  for (size_t slot = hash & mask; index_[slot] != 0; slot = (slot + 1) & mask) {
    const Entry& entry = entries_[index_[slot] - 1];
    if (matches(entry.key)) return &entry;
  }
  return nullptr;
}

const Dict::Entry* Dict::entry_named(std::string_view key) const {
  if (!index_.empty()) {
    return probe(StringCell::hash_of(key), [&](const Value& held) { return is_named(held, key); });
  }
  for (const Entry& entry : *this) {
    if (is_named(entry.key, key)) return &entry;
  }
  return nullptr;
}

const Dict::Entry* Dict::entry_for(const Value& key) const {
  const bool is_text = key.is_string();
  const auto matches = [&](const Value& held) {
    if (held.is(key)) return true;
    return is_text && held.is_string() ? is_named(held, CellAccess::string(key).text()) : held == key;
  };
  if (!index_.empty()) return probe(key.hash(), matches);
  if (!is_text) key.hash();  // Refuses a key that has none.
  for (const Entry& entry : *this) {
    if (matches(entry.key)) return &entry;
  }
  return nullptr;
}

void Dict::index_entry(size_t position) {
  const size_t mask = index_.size() - 1;
  size_t slot = entries_[position].key.hash() & mask;
  while (index_[slot] != 0) slot = (slot + 1) & mask;
  index_[slot] = static_cast<uint32_t>(position + 1);
}

void Dict::rebuild_index() {
  index_.clear();
  if (entries_.size() <= kLargestUnindexed) return;
  index_.resize(std::bit_ceil(entries_.size() * 3));
  for (size_t i = 0; i < entries_.size(); ++i) index_entry(i);
}

void Dict::add(Value key, Value value) {
  if (entries_.capacity() == 0) entries_.reserve(kFirstCapacity);
  entries_.push_back({std::move(key), std::move(value)});
  if (entries_.size() <= kLargestUnindexed) return;
  if (entries_.size() * 2 > index_.size()) {
    rebuild_index();
  } else {
    index_entry(entries_.size() - 1);
  }
}

void Dict::remove(const Entry* entry) {
  entries_.erase(entries_.begin() + (entry - entries_.data()));
  rebuild_index();
}

const Value* Dict::find(std::string_view key) const {
  const Entry* entry = entry_named(key);
  return entry != nullptr ? &entry->value : nullptr;
}

Value* Dict::find(std::string_view key) { return const_cast<Value*>(std::as_const(*this).find(key)); }

const Value& Dict::operator[](std::string_view key) const {
  if (const Value* found = find(key)) return *found;
  static const Value kAbsent{};
  return kAbsent;
}

void Dict::set(std::string_view key, Value value) {
  if (Value* found = find(key)) {
    *found = std::move(value);
  } else {
    add(Value::recurring(key), std::move(value));
  }
}

Value Dict::take(std::string_view key) {
  const Entry* entry = entry_named(key);
  if (entry == nullptr) return {};
  Value taken = entry->value;
  remove(entry);
  return taken;
}

const Value* Dict::lookup(const Value& key) const {
  const Entry* entry = entry_for(key);
  return entry != nullptr ? &entry->value : nullptr;
}

void Dict::put(const Value& key, Value value) {
  if (const Value* found = lookup(key)) {
    *const_cast<Value*>(found) = std::move(value);
  } else {
    add(key, std::move(value));
  }
}

bool Dict::erase(const Value& key) {
  const Entry* entry = entry_for(key);
  if (entry != nullptr) remove(entry);
  return entry != nullptr;
}

void Dict::update(const Dict& other) {
  if (empty()) {
    *this = other;
    return;
  }
  for (const Entry& entry : other) put(entry.key, entry.value);
}

void Dict::reserve(size_t count) { entries_.reserve(count); }

void Dict::clear() {
  entries_.clear();
  index_.clear();
}

}  // namespace plait

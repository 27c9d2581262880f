#pragma once

#include "base/hash.h"
#include "value/value.h"

// How strings and containers lie on the heap. For this folder alone.
namespace plait {

// The bytes follow it in the same allocation.
struct StringCell : Cell {
  uint32_t size = 0;
  mutable std::atomic<uint32_t> cached_hash = 0;  // Zero until asked for: most long texts never are.

  std::string_view text() const { return {reinterpret_cast<const char*>(this + 1), size}; }
  static uint32_t hash_of(std::string_view text) {
    return static_cast<uint32_t>(hash_bytes(text)) | 0x80000000U;
  }
  uint32_t hash() const {
    uint32_t known = cached_hash.load(std::memory_order_relaxed);
    if (known == 0) {
      known = hash_of(text());
      cached_hash.store(known, std::memory_order_relaxed);
    }
    return known;
  }

  static StringCell* make(std::string_view text);
  static const StringCell* make_immortal(std::string_view text);
};

struct ListCell : Cell {
  mutable List items;
};

struct DictCell : Cell {
  mutable Dict dict;
};

struct CellAccess {
  static const StringCell& string(const Value& value) { return *static_cast<const StringCell*>(value.cell_); }
  // For a cell that no other thread can see yet, or an immortal one.
  static Value adopt(Kind kind, const Cell* cell) {
    Value value;
    value.kind_ = kind;
    value.cell_ = cell;
    if (!cell->immortal) cell->references.store(1, std::memory_order_relaxed);
    return value;
  }
};

}  // namespace plait

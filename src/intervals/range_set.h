#pragma once

#include "intervals/grain.h"

namespace plait {

// Spans of time, kept sorted and merged. What it costs depends on the gaps, not on the time covered.
class RangeSet {
 public:
  RangeSet() = default;
  explicit RangeSet(Window window) { add(window); }

  // A list of [start, end], each in microseconds since 1970. None is the empty set.
  static RangeSet from_value(const Value& stored);
  Value to_value() const;

  const std::vector<Window>& ranges() const { return ranges_; }
  bool empty() const { return ranges_.empty(); }
  Window hull() const;  // Of a set that is not empty.

  void add(Window window);
  void add(const RangeSet& other);
  void remove(Window window);
  void remove(const RangeSet& other);
  RangeSet within(Window window) const;

  bool operator==(const RangeSet&) const = default;

 private:
  std::vector<Window> ranges_;
};

}  // namespace plait

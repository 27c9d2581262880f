#include "intervals/range_set.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace plait {

RangeSet RangeSet::from_value(const Value& stored) {
  RangeSet set;
  for (const Value& pair : stored.items()) {
    if (pair.items().size() != 2) throw Error(ErrorKind::kRuntime, "A ledger of intervals is damaged.");
    set.add({pair.items()[0].as_int(), pair.items()[1].as_int()});
  }
  return set;
}

Value RangeSet::to_value() const {
  List pairs;
  for (const Window& range : ranges_) pairs.push_back(Value::list({range.start, range.end}));
  return Value::list(std::move(pairs));
}

Window RangeSet::hull() const { return {ranges_.front().start, ranges_.back().end}; }

void RangeSet::add(Window window) {
  if (window.start >= window.end) return;
  const auto first = std::ranges::lower_bound(ranges_, window.start, {}, &Window::end);
  const auto last = std::ranges::upper_bound(ranges_, window.end, {}, &Window::start);
  if (first < last) window = {std::min(window.start, first->start), std::max(window.end, (last - 1)->end)};
  ranges_.insert(ranges_.erase(first, last), window);
}

void RangeSet::add(const RangeSet& other) {
  for (const Window& range : other.ranges_) add(range);
}

void RangeSet::remove(Window window) {
  const auto first = std::ranges::upper_bound(ranges_, window.start, {}, &Window::end);
  const auto last = std::ranges::lower_bound(ranges_, window.end, {}, &Window::start);
  if (window.start >= window.end || first >= last) return;
  const Window before{first->start, window.start};
  const Window after{window.end, (last - 1)->end};
  ranges_.erase(first, last);
  add(before);
  add(after);
}

void RangeSet::remove(const RangeSet& other) {
  for (const Window& range : other.ranges_) remove(range);
}

RangeSet RangeSet::within(Window window) const {
  RangeSet part;
  for (const Window& range : ranges_)
    part.add({std::max(range.start, window.start), std::min(range.end, window.end)});
  return part;
}

}  // namespace plait

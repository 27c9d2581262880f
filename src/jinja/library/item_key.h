#pragma once

#include "value/value.h"

namespace plait::jinja {

// What a filter's `attribute` argument picks from an item: "name", "config.tags.0", an index, or None for
// the item itself.
class ItemKey {
 public:
  explicit ItemKey(const Value& attribute, bool ignore_case = false, Value fallback = {});

  Value operator()(Value item) const;

 private:
  List path_;
  bool ignore_case_;
  Value fallback_;  // For what is undefined, unless it is None.
};

}  // namespace plait::jinja

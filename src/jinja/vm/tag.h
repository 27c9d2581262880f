#pragma once

#include "value/value.h"

namespace plait::jinja {

// What Python tells apart by subclass, and the objects that the machine knows without a dynamic_cast.
enum class Tag : uint8_t {
  kPlain,
  // Strings. The markers come from dbt's as_text, as_native, as_bool and as_number in native mode.
  kMarkup = Value::kMarkupTag,
  kTextMarker,
  kNativeMarker,
  kBoolMarker,
  kNumberMarker,

  kGroup,            // A tuple from groupby.
  kStrictUndefined,  // Not chainable, even while parsing.

  kMacro,
  kRange,
  kNamespace,
};

inline Tag tag_of(const Value& value) { return static_cast<Tag>(value.tag()); }
inline Value tagged(const Value& value, Tag tag) { return value.with_tag(static_cast<uint8_t>(tag)); }

}  // namespace plait::jinja

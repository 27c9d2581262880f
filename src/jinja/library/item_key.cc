#include "jinja/library/item_key.h"

#include <algorithm>

#include "base/text.h"
#include "jinja/syntax/characters.h"
#include "jinja/vm/access.h"
#include "value/operations.h"

namespace plait::jinja {

ItemKey::ItemKey(const Value& attribute, bool ignore_case, Value fallback)
    : ignore_case_(ignore_case), fallback_(std::move(fallback)) {
  if (!attribute.is_string()) {
    if (!attribute.is_none()) path_.push_back(attribute);
    return;
  }
  for (const std::string& part : split(attribute.as_string(), '.')) {
    path_.push_back(!part.empty() && std::ranges::all_of(part, is_digit) ? to_int(part) : Value(part));
  }
}

Value ItemKey::operator()(Value item) const {
  for (const Value& part : path_) {
    item = read_item(item, part);
    if (item.is_undefined() && !fallback_.is_none()) item = fallback_;
  }
  return ignore_case_ && item.is_string() ? call_method(item, "lower") : std::move(item);
}

}  // namespace plait::jinja

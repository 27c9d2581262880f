#include "jinja/vm/native.h"

#include <algorithm>

#include "base/text.h"
#include "jinja/syntax/literal.h"
#include "jinja/vm/tag.h"
#include "value/number.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

// Jinja folds a constant only if it can write it back as Python.
bool is_foldable(const Value& value) {
  if (value.is_undefined() || tag_of(value) > Tag::kMarkup) return false;
  if (value.is_object()) return is_big_integer(value);
  return std::ranges::all_of(value.items(), is_foldable) &&
         std::ranges::all_of(value.entries(), [](const Dict::Entry& entry) {
           return is_foldable(entry.key) && is_foldable(entry.value);
         });
}

}  // namespace

void NativeResult::wrote(const Instruction& instruction, const Value* value, size_t /*begin*/) {
  if (++pieces_ > 1 || value == nullptr) return;
  if ((instruction.mode & PrintMode::kConstant) == 0 || !is_foldable(*value)) first_ = *value;
}

Value NativeResult::finish(std::string_view text) const {
  if (pieces_ != 1 || !first_) return text;
  const Tag tag = tag_of(*first_);
  if (tag < Tag::kTextMarker || tag > Tag::kNumberMarker) return *first_;
  if (tag == Tag::kTextMarker) return text;
  Value result = parse_python_literal(text).value_or(text);
  if (tag == Tag::kBoolMarker && !result.is_bool())
    throw Error(cat("Could not convert value '", text, "' into type 'bool'"));
  if (tag == Tag::kNumberMarker && (!is_number(result) || result.is_bool())) {
    throw Error(cat("Could not convert value '", text, "' into type 'number'"));
  }
  return result;
}

}  // namespace plait::jinja

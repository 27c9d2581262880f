#include "jinja/library/filters.h"

#include "jinja/vm/access.h"
#include "jinja/vm/runtime.h"
#include "jinja/vm/tag.h"
#include "jinja/vm/undefined.h"

namespace plait::jinja {
namespace {

Value or_default(const Value& subject, const Args& args) {
  args.allow("default", {"default_value", "boolean"});
  const bool replaced = subject.is_undefined() || (args.optional(1, "boolean").truthy() && !subject.truthy());
  return replaced ? args.optional(0, "default_value", "") : subject;
}

Value attr(const Value& subject, const Args& args) {
  args.allow("attr", {"name"});
  const Value& name = args.required(0, "name");
  if (subject.is_undefined()) return attribute_of_undefined(subject, name.as_string());
  std::optional<Value> member = safe_member(subject, name.as_string());
  return member ? std::move(*member) : undefined_member(subject, name);
}

// These do nothing outside native mode.
template <Tag kMarker>
Value mark(const Value& subject, const Args& args) {
  args.allow("filter", {});
  const Frame* frame = Runtime::current().frame;
  return frame != nullptr && frame->native ? tagged(as_text(subject), kMarker) : subject;
}

Value is_list(const Value& subject, const Args& args) {
  args.allow("is_list", {});
  return subject.is_list();
}

constexpr Filter kFilters[] = {
    {"default", or_default},
    {"d", or_default},
    {"attr", attr},
    {"as_text", mark<Tag::kTextMarker>},
    {"as_native", mark<Tag::kNativeMarker>},
    {"as_bool", mark<Tag::kBoolMarker>},
    {"as_number", mark<Tag::kNumberMarker>},
    {"is_list", is_list},
};

}  // namespace

const Filter* find_filter(std::string_view name) {
  for (const std::span<const Filter> group :
       {text_filters(), std::span<const Filter>(kFilters), sequence_filters(), generator_filters(),
        number_filters(), web_filters()}) {
    for (const Filter& filter : group) {
      if (filter.name == name) return &filter;
    }
  }
  return nullptr;
}

}  // namespace plait::jinja

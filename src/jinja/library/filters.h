#pragma once

#include "value/object.h"

namespace plait::jinja {

struct Filter {
  std::string_view name;
  Value (*apply)(const Value& subject, const Args& args);
  bool needs_render = false;  // Jinja never applies it while it compiles.
};

const Filter* find_filter(std::string_view name);

std::span<const Filter> text_filters();
std::span<const Filter> sequence_filters();
std::span<const Filter> generator_filters();
std::span<const Filter> number_filters();
std::span<const Filter> web_filters();

// A string as it is, so that Markup stays Markup; anything else as its text.
inline Value as_text(const Value& value) { return value.is_string() ? value : Value(value.str()); }

}  // namespace plait::jinja

#pragma once

#include "value/value.h"

namespace plait::jinja {

struct Filter;
struct Test;

// An identifier, with all that can be known from its spelling. There is one for each spelling, and it
// is never freed, so names compare by address.
struct Name {
  Value value;
  std::string_view text;
  const Filter* filter = nullptr;
  const Test* test = nullptr;
  bool is_dict_method = false;
};

const Name& intern_name(std::string_view text);

}  // namespace plait::jinja

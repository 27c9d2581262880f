#pragma once

#include "value/object.h"

namespace plait::jinja {

// What follows `is`.
struct Test {
  std::string_view name;
  bool (*of_one)(const Value& subject) = nullptr;
  bool (*of_two)(const Value& subject, const Value& argument) = nullptr;
  std::string_view parameter = {};  // Of `of_two`, where it may be given by name.

  bool apply(const Value& subject, const Args& args) const;
};

const Test* find_test(std::string_view name);

// Whether it has a length and takes subscripts, as a string and a dict also do.
bool is_sequence(const Value& value);

}  // namespace plait::jinja

#pragma once

#include <optional>

#include "base/text.h"
#include "value/value.h"

// What --select, --exclude and selectors.yml say, as a tree. A mistake throws an Error.
namespace plait {

// Which tests come along with the nodes that they test.
enum class Indirect : uint8_t {
  kEager,      // Those with any selected parent.
  kCautious,   // Those whose parents are all selected.
  kBuildable,  // Those whose parents are all selected or above the selection.
  kEmpty,      // None.
};

Indirect parse_indirect(std::string_view name);

// "2+tag:nightly+"
struct Criterion {
  static constexpr size_t kAnyDepth = SIZE_MAX;

  std::string method;
  Strings arguments;  // "materialized" in config.materialized:view
  Value value;        // A string, except where selectors.yml gives another type.
  bool childrens_parents = false;
  size_t parents_depth = 0;
  size_t children_depth = 0;
};

struct SelectionSpec {
  enum class Form : uint8_t { kCriterion, kUnion, kIntersection, kDifference };

  Form form = Form::kUnion;
  Criterion criterion;
  std::vector<SelectionSpec> parts;
  Indirect indirect = Indirect::kEager;
  std::string expected;  // As typed, where matching nothing deserves a warning.
};

// One criterion's text in the long form of selectors.yml: {method, value, parents, ...}.
Value expand_criterion(std::string_view text);

// With no `select`, everything.
SelectionSpec parse_selection(const Strings& select, const Strings& exclude, Indirect indirect);

// A selector's `definition`.
SelectionSpec parse_definition(const Value& definition, Indirect indirect);

}  // namespace plait

#include "jinja/library/tests.h"

#include "jinja/library/filters.h"
#include "jinja/library/markup.h"
#include "jinja/vm/access.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/set.h"

namespace plait::jinja {
namespace {

template <Comparison kComparison>
bool compares(const Value& subject, const Value& argument) {
  return holds(kComparison, subject, argument);
}

bool leaves(const Value& subject, const Value& divisor, int remainder) {
  return calculate(Operator::kModulo, subject, divisor) == remainder;
}

template <typename Entry>
bool names(const Value& subject, const Entry* (*find)(std::string_view)) {
  subject.hash();  // Python looks it up in a dict, which a list cannot be a key of.
  return subject.is_string() && find(subject.as_string()) != nullptr;
}

constexpr Test kTests[] = {
    {"equalto", nullptr, compares<Comparison::kEqual>},
    {"eq", nullptr, compares<Comparison::kEqual>},
    {"==", nullptr, compares<Comparison::kEqual>},
    {"in", nullptr, compares<Comparison::kIn>, "seq"},
    {"ne", nullptr, compares<Comparison::kNotEqual>},
    {"!=", nullptr, compares<Comparison::kNotEqual>},
    {"lessthan", nullptr, compares<Comparison::kLess>},
    {"lt", nullptr, compares<Comparison::kLess>},
    {"<", nullptr, compares<Comparison::kLess>},
    {"le", nullptr, compares<Comparison::kLessEqual>},
    {"<=", nullptr, compares<Comparison::kLessEqual>},
    {"greaterthan", nullptr, compares<Comparison::kGreater>},
    {"gt", nullptr, compares<Comparison::kGreater>},
    {">", nullptr, compares<Comparison::kGreater>},
    {"ge", nullptr, compares<Comparison::kGreaterEqual>},
    {">=", nullptr, compares<Comparison::kGreaterEqual>},
    {"sameas", nullptr, [](const Value& v, const Value& other) { return v.is(other); }, "other"},
    {"divisibleby", nullptr, [](const Value& v, const Value& divisor) { return leaves(v, divisor, 0); },
     "num"},
    {"odd", [](const Value& v) { return leaves(v, 2, 1); }},
    {"even", [](const Value& v) { return leaves(v, 2, 0); }},
    {"defined", [](const Value& v) { return !v.is_undefined(); }},
    {"undefined", [](const Value& v) { return v.is_undefined(); }},
    {"none", [](const Value& v) { return v.is_none(); }},
    {"boolean", [](const Value& v) { return v.is_bool(); }},
    {"true", [](const Value& v) { return v.is_bool() && v.truthy(); }},
    {"false", [](const Value& v) { return v.is_bool() && !v.truthy(); }},
    {"integer", [](const Value& v) { return v.is_int() || is_big_integer(v); }},
    {"float", [](const Value& v) { return v.is_float(); }},
    {"number", is_number},
    {"string", [](const Value& v) { return v.is_string(); }},
    {"lower", [](const Value& v) { return call_method(as_text(v), "islower").truthy(); }},
    {"upper", [](const Value& v) { return call_method(as_text(v), "isupper").truthy(); }},
    {"escaped", is_markup},
    {"mapping", is_mapping},
    {"sequence", is_sequence},
    {"iterable", is_iterable},
    {"callable", is_callable},
    {"filter", [](const Value& v) { return names(v, find_filter); }},
    {"test", [](const Value& v) { return names(v, find_test); }},
};

}  // namespace

bool Test::apply(const Value& subject, const Args& args) const {
  if (of_two != nullptr) {
    args.allow(name, {parameter});
    return of_two(subject, args.required(0, parameter.empty() ? "other" : parameter));
  }
  args.allow(name, {});
  return of_one(subject);
}

const Test* find_test(std::string_view name) {
  for (const Test& test : kTests) {
    if (test.name == name) return &test;
  }
  return nullptr;
}

bool is_sequence(const Value& value) {
  if (!value.is_object()) return value.kind() >= Kind::kUndefined;
  const std::string_view type = value.type_name();
  return !is_set(value) && !type.starts_with("dict_") && type != "LoopContext" && value.as_object().length();
}

}  // namespace plait::jinja

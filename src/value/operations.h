#pragma once

#include "value/object.h"

// Python's operators, on any value. Each throws an Error where Python raises.
namespace plait {

Value apply(Operator op, const Value& left, const Value& right);  // `%` on a string formats.
Value negate(const Value& operand);

enum class Order : uint8_t { kLess, kEqual, kGreater, kUnordered };
Order compare(const Value& left, const Value& right);

bool is_number(const Value& value);  // bool, int of any size, float, Decimal
bool is_iterable(const Value& value);
bool is_callable(const Value& value);
bool is_mapping(const Value& value);

size_t length(const Value& value);
List iterate(const Value& value);  // A dict's keys, a string's code points, nothing for undefined.
bool has_item(const Value& container, const Value& needle);               // `in`
std::optional<Value> get_item(const Value& container, const Value& key);  // nullopt when absent.
// An object may take this over with a method __slice__(start, stop, step); otherwise it gives a tuple.
Value slice(const Value& sequence, const Value& start, const Value& stop, const Value& step);

// A string, or the text of an object that stands for one, such as a member of a string enum.
std::optional<Value> text_of(const Value& value);
Value to_int(const Value& value, int base = 10);  // int()
double to_float(const Value& value);              // float()
Value absolute(const Value& number);
Value round_number(const Value& number, const Value& digits);  // round()

Value call(const Value& callee, const Args& args);
Value call(const Value& callee, std::initializer_list<Value> positional);

}  // namespace plait

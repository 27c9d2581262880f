#pragma once

#include "sql/emit/emitter.h"

// An instant that a query gave an offset is held, in a column, as a struct of the two. Reading the column
// takes them apart again. lost_detail.cc has what happens within an expression.
namespace plait::sql {

// The precision, which no engine has, of a stored column that holds such structs.
inline constexpr int kPrecisionWithOffset = 10;

Type carrier_type();
bool is_carrier(const Sql& value);
bool has_own_offset(const Sql& value);

Sql carried(Emitter& emitter, const Sql& value, NodeId node);
// Any other value stays as it is.
Sql taken_apart(Emitter& emitter, Sql value, NodeId node);
// For values of which one will be picked. If any has an offset, each instant becomes a carrier.
void carry_offsets(Emitter& emitter, Fragments& values, NodeId node);

// The offset counts as lost until this use of the value reads or carries it.
void expect_offset_read(Emitter& emitter, Sql& value, NodeId node);
void forget_offset(Emitter& emitter, const Sql& value);

}  // namespace plait::sql

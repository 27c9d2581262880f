#pragma once

#include "sql/emit/emitter.h"

// Snowflake's collations. A string that has one gets a type of its own, which no ordinary rule takes, and is
// compared by a key.
namespace plait::sql {

bool is_collated(const Sql& value);
bool is_collated(Type type);
bool has_collation(const Fragments& values);
// That of a column, or with `is_explicit` that of a COLLATE, which wins over it.
Type collated_type(std::string_view specification, bool is_explicit);
Sql with_collation(Emitter& emitter, Sql value, std::string_view specification, NodeId node);
Sql without_collation(Sql value);

// If any of them has a collation, each becomes its key under the one that wins.
void use_collation_keys(Emitter& emitter, Fragments& values, NodeId node);
// A call of which some argument has a collation.
Sql apply_collated(Emitter& emitter, Call call, std::string_view what);

}  // namespace plait::sql

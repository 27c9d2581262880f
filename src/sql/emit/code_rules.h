#pragma once

#include "sql/emit/emitter.h"

// The rules that a line of a rule file cannot say. A right side calls one as @name(...).
namespace plait::sql {

// constructors.cc
Sql struct_of(Emitter& emitter, const Call& call);

}  // namespace plait::sql

#pragma once

#include "sql/plan/words.h"

namespace plait::local {

using sql::abridged;
using sql::split_script;
using sql::Words;

// A name as the dialect quotes it.
std::string quoted_name(std::string_view name, const sql::Dialect& dialect);

// "This cannot run locally: ..."
[[noreturn]] void refuse(std::string_view what);

// Likewise, for a question about the warehouse's own objects. A hook that asks one is left out.
[[noreturn]] void refuse_warehouse_question(std::string_view what);
bool is_warehouse_question(const Error& error);

}  // namespace plait::local

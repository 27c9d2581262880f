#pragma once

#include "run/result.h"

namespace plait {

// Compares two bags of rows. Gives a table that marks each row as missing (---), unexpected (+++) or
// changed (→), or nullopt when they are equal.
std::optional<std::string> diff_rows(const Strings& columns, const std::vector<List>& expected,
                                     const std::vector<List>& actual);

}  // namespace plait

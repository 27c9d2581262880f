#pragma once

#include "run/result.h"

// Both mask secrets.
namespace plait {

// A grid with every column, and no final newline.
std::string format_rows(const Rows& rows);

// A JSON list with a dict for each row, on a line of its own. Numbers keep every digit.
std::string rows_to_json(const Rows& rows);

}  // namespace plait

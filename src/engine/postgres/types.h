#pragma once

#include "engine/connection.h"

namespace plait::pq {

ResultColumn describe_column(std::string name, uint32_t type_code, int modifier);

// From the server's text format.
Value decode(uint32_t type_code, std::string_view text);

// psycopg2's name for the type, which contracts compare and print; empty for one that it does not know.
std::string_view driver_type_name(uint32_t type_code);

}  // namespace plait::pq

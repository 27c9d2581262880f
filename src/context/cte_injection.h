#pragma once

#include <string>
#include <string_view>

namespace plait {

// Puts `ctes` ("a as (...), b as (...)") at the head of the query's WITH clause, making one if need be.
// The spacing is dbt's, to the byte.
std::string inject_ctes(std::string_view sql, std::string_view ctes);

}  // namespace plait

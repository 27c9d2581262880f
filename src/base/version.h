#pragma once

#include <string_view>

namespace plait {

inline constexpr std::string_view kVersion = "0.1.0";

// The dbt-core release whose behaviour plait matches. Templates and artifacts see this one.
inline constexpr std::string_view kDbtVersion = "1.12.8";

}  // namespace plait

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace plait {

std::optional<std::string> environment_variable(std::string_view name);

// Names, prefix included, with their values.
std::vector<std::pair<std::string, std::string>> environment_with_prefix(std::string_view prefix);

}  // namespace plait

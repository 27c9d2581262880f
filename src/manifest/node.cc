#include "manifest/node.h"

#include <array>
#include <cstdlib>

namespace plait {
namespace {

struct TypeNames {
  std::string_view name;
  std::string_view section;
};

constexpr std::array<TypeNames, 15> kTypeNames{{
    {"model", "models"},
    {"seed", "seeds"},
    {"snapshot", "snapshots"},
    {"test", "data_tests"},
    {"analysis", "analyses"},
    {"operation", "models"},
    {"sql_operation", "models"},
    {"function", "functions"},
    {"source", "sources"},
    {"exposure", "exposures"},
    {"metric", "metrics"},
    {"semantic_model", "semantic_models"},
    {"saved_query", "saved_queries"},
    {"unit_test", "unit_tests"},
    {"group", "groups"},
}};

std::optional<double> as_number(const std::string& text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') return std::nullopt;
  return number;
}

}  // namespace

std::string_view resource_type_name(ResourceType type) { return kTypeNames[static_cast<size_t>(type)].name; }

std::string_view resource_section(ResourceType type) { return kTypeNames[static_cast<size_t>(type)].section; }

bool version_precedes(const Value& a, const Value& b) {
  const auto left = as_number(a.str());
  const auto right = as_number(b.str());
  return left && right ? *left < *right : a.str() < b.str();
}

std::string_view Node::materialized() const {
  const Value& value = config["materialized"];
  return value.is_string() ? value.as_string() : std::string_view();
}

}  // namespace plait

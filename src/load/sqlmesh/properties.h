#pragma once

#include "sqlmesh/expander.h"
#include "sqlmesh/model_file.h"
#include "value/value.h"

namespace plait {

// What MODEL (...) says.
struct ModelProperties {
  Strings name;
  std::string kind = "view";  // In lower case.
  Dict config;                // In dbt's terms.
  std::optional<std::string> description;
  Dict columns;  // Types by name.
  Dict column_descriptions;
  Strings grain;
  std::vector<std::pair<Strings, Location>> depends_on;
  std::vector<sqlmesh::AuditCall> audits;
  std::string seed_path;
  Location seed_location;
  Location name_location;
};

// Reads `written`, which are the model's own properties and then the defaults that it does not set. Throws
// an Error for the first that is wrong or unsupported.
ModelProperties read_model_properties(const std::vector<sqlmesh::Property>& written,
                                      sqlmesh::Expander& expander, std::string_view gateway);

bool read_flag(const sqlmesh::Property& property);

}  // namespace plait

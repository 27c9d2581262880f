#include "analysis/nodes/external_files.h"

#include "base/interrupt.h"

namespace plait {
namespace {

using sql::TypeKind;

bool is_text_format(const Node& model) {
  const std::string given = to_lower(model.config["format"].string_or());
  const std::string location = to_lower(model.config["location"].string_or());
  return given.empty() ? location.ends_with(".csv") || location.ends_with(".json")
                       : given == "csv" || given == "json";
}

// Text has no types: the engine guesses them from the values, so only the last build can tell.
void adopt_guessed_types(Scope& scope, const Node& model, sql::TableSchema& schema) {
  for (sql::ColumnSchema& column : schema.columns) column.type = {};
  try {
    const std::vector<DescribedTable> tables =
        scope.reader.describe_schema(model.database, model.schema, model.id);
    const DescribedTable* built = find_described(tables, model.alias);
    if (built == nullptr) return;
    for (const sql::ColumnSchema& stored : schema_of(*built, scope.dialect).columns) {
      for (sql::ColumnSchema& column : schema.columns) {
        if (column.name == stored.name) column.type = stored.type;
      }
    }
  } catch (const Error&) {
    throw_if_interrupted();  // Otherwise they stay unknown.
  }
}

}  // namespace

void adopt_file_types(Scope& scope, const Node& model, sql::TableSchema& schema) {
  if (is_text_format(model)) return adopt_guessed_types(scope, model, schema);
  for (sql::ColumnSchema& column : schema.columns) {
    if (column.type.is(TypeKind::kInt128) || column.type.is(TypeKind::kUInt128))
      column.type = TypeKind::kDouble;
  }
}

}  // namespace plait

#include "adapter/offline/bigquery_methods.h"

#include <algorithm>

#include "adapter/record.h"
#include "adapter/warehouse.h"

namespace plait::bigquery {
namespace {

// `fields` has PartitionConfig's, in lower case.
std::string partition_expression(const Value& fields, const Value& alias, bool wrapped) {
  const std::string type = fields["data_type"].str();
  const bool by_ingestion = fields["time_ingestion_partitioning"].truthy();
  const std::string pseudocolumn = type == "date" ? "_PARTITIONDATE" : "_PARTITIONTIME";
  std::string column =
      cat(alias.truthy() ? cat(alias.str(), '.') : "", by_ingestion ? pseudocolumn : fields["field"].str());
  if (type == "int64") {
    const Value& range = fields["range"];
    if (!wrapped || range.is_none() || range["interval"].str() == "1") return column;
    return cat('(', column, " - MOD(", column, " - ", range["start"].str(), ", ", range["interval"].str(),
               "))");
  }
  if (type != "date" || fields["granularity"].str() != "day")
    return cat(type, "_trunc(", column, ", ", fields["granularity"].str(), ')');
  return wrapped && !by_ingestion ? cat("date(", column, ')') : column;
}

struct NestedColumn {
  std::string name;
  std::string type;  // With its constraints. For one that has fields, "struct" or "array" and constraints.
  std::vector<NestedColumn> fields;

  NestedColumn& field(const std::string& field_name) {
    const auto found = std::ranges::find(fields, field_name, &NestedColumn::name);
    return found != fields.end() ? *found : fields.emplace_back(NestedColumn{field_name});
  }

  std::string full_type() const {
    if (fields.empty()) return type;
    Strings parts;
    for (const NestedColumn& inner : fields)
      parts.emplace_back(trim(cat(inner.name, ' ', inner.full_type())));
    const std::string record = cat("struct<", join(parts, ", "), '>');
    const size_t space = std::min(type.find(' '), type.size());
    const bool repeats = equals_ignoring_case(type.substr(0, space), "array");
    return cat(repeats ? cat("array<", record, '>') : record, type.substr(space));
  }
};

std::vector<NestedColumn> nest(const Value& columns,
                               const std::function<std::string(const Value&)>& type_of) {
  NestedColumn table;
  for (const auto& [key, column] : columns.entries()) {
    NestedColumn* place = &table;
    for (const std::string& part : split(column["name"].str(), '.')) place = &place->field(part);
    if (column["data_type"].truthy()) place->type = type_of(column);
  }
  return std::move(table.fields);
}

}  // namespace

Value parse_partition_by(const AdapterCall& call) {
  const Value& written = call.args.required(0, "raw_partition_by");
  if (written.is_none()) return {};
  if (!written["field"].is_string())
    throw Error(cat("partition_by must be a mapping with a 'field', not ", written.repr(), "."));
  const Value fields = Value::dict({{"field", Value()},
                                    {"data_type", "date"},
                                    {"granularity", "day"},
                                    {"range", Value()},
                                    {"time_ingestion_partitioning", false},
                                    {"copy_partitions", false}});
  for (auto& [key, value] : fields.as_dict()) {
    const Value& given = written[key.as_string()];
    if (!given.is_none()) value = given.is_string() ? Value(to_lower(given.as_string())) : given;
  }
  Dict members = fields.entries();
  for (const std::string_view name : {"render", "render_wrapped"}) {
    members.set(name, make_function(name, [fields, name](const Args& args) {
                  return Value(partition_expression(fields, args.optional(0, "alias"), name != "render"));
                }));
  }
  return make_record("PartitionConfig", std::move(members));
}

Value nest_column_data_types(const AdapterCall& call) {
  const Value& columns = call.args.required(0, "columns");
  const Value constraints = call.args.optional(1, "constraints");
  const auto type_of = [&](const Value& column) {
    return std::string(
        trim(cat(column["data_type"].str(), ' ', constraints[column["name"].str()].string_or())));
  };
  Dict nested;
  if (call.session == nullptr) return nested;
  for (const NestedColumn& column : nest(columns, type_of)) {
    const std::string type = column.full_type();
    Dict entry = Value::dict({{"name", column.name}, {"data_type", Value()}}).entries();
    entry.update(columns[column.name].entries());
    entry.set("data_type", type.empty() ? Value() : Value(type));
    nested.set(column.name, std::move(entry));
  }
  return nested;
}

Value render_columns_constraints(const AdapterCall& call) {
  const auto shared =
      std::ranges::find(config_methods(), "render_raw_columns_constraints", &AdapterMethod::name);
  const auto type_of = [&](const Value& column) {
    const Value nameless = Value::dict(
        {{"name", ""}, {"data_type", column["data_type"]}, {"constraints", column["constraints"]}});
    const Value alone = Value::dict({{"", nameless}});
    const Value definitions = shared->body({call.warehouse, call.session, {.positional = {&alone, 1}}});
    return std::string(trim(definitions.items().front().as_string()));
  };
  const Value& columns = call.args.required(0, "raw_columns");
  Strings definitions;
  for (const NestedColumn& column : nest(columns, type_of)) {
    const bool quoted = columns[column.name]["quote"].truthy();
    definitions.push_back(
        cat(quoted ? call.warehouse.quote(column.name) : column.name, ' ', column.full_type()));
  }
  return definitions;
}

}  // namespace plait::bigquery

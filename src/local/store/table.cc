#include "local/store/table.h"

#include "base/hash.h"
#include "local/store/types.h"
#include "value/json.h"

namespace plait::local {
namespace {

constexpr std::string_view kStart = R"({"plait_table": 1, )";

std::string spelt(sql::Type type, const sql::Dialect& dialect) {
  return dialect.catalog().spell(type).value_or("");
}

}  // namespace

bool is_loose(const sql::TranslatedColumn& column) {
  return column.type.is(sql::TypeKind::kDecimal) && !column.type.has_size() && column.stored_type.has_size();
}

TableRef seal(Table table) {
  table.schema = {};
  for (const sql::TranslatedColumn& column : table.columns)
    table.schema.columns.push_back({column.name, column.stored_type});
  return std::make_shared<const Table>(std::move(table));
}

std::string write_table(const Table& table, const sql::Dialect& dialect) {
  List columns;
  for (const sql::TranslatedColumn& column : table.columns) {
    Dict facts = information_of(column.type, dialect);
    facts.set("name", column.name);
    facts.set("type", spelt(column.type, dialect));
    if (column.stored_type != column.type) facts.set("stored", spelt(column.stored_type, dialect));
    columns.emplace_back(std::move(facts));
  }
  List reads;
  for (const Reading& read : table.reads) reads.push_back(Value::list({read.name, read.columns, read.hash}));
  return to_json(Value::dict({{"plait_table", 1},
                              {"dialect", dialect.name},
                              {"name", table.name},
                              {"is_view", table.is_view},
                              {"function", table.function},
                              {"columns", Value::list(std::move(columns))},
                              {"reads", Value::list(std::move(reads))}}));
}

Table read_table(std::string_view text, const sql::Dialect& dialect) {
  const Value facts = text.starts_with(kStart) ? parse_json(text) : Value();
  if (facts["dialect"] != Value(dialect.name)) return {};
  Table table{.name = facts["name"].strings(),
              .is_view = facts["is_view"].truthy(),
              .function = facts["function"].string_or()};
  for (const Value& column : facts["columns"].items()) {
    const sql::Type type = sql::parse_type(column["type"].str(), dialect);
    table.columns.push_back(
        {column["name"].str(), type,
         column["stored"].is_none() ? type : sql::parse_type(column["stored"].str(), dialect)});
  }
  for (const Value& read : facts["reads"].items()) {
    const List& parts = read.as_list();
    table.reads.push_back(
        {parts.at(0).strings(), static_cast<size_t>(parts.at(1).as_int()), parts.at(2).str()});
  }
  return table;
}

Reading reading_of(const Table& table, const sql::Dialect& dialect, size_t columns) {
  columns = std::min(columns, table.columns.size());
  std::string text = table.function;
  for (const sql::TranslatedColumn& column : std::span(table.columns).first(columns)) {
    const sql::Type type = column.stored_type;
    append(text, column.name, ' ', type.is_string() ? "text" : spelt(type, dialect), '\n');
  }
  return {table.name, columns, md5_hex(text)};
}

std::string shown_name(const Strings& name) {
  Strings parts = name;
  std::erase(parts, "");
  return join(parts, ".");
}

}  // namespace plait::local

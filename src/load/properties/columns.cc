#include "load/properties/columns.h"

#include "load/yaml/render.h"

namespace plait {
namespace {

// A dimension or entity takes its column's name and description unless it has its own.
void complete_semantic_role(Dict& column, std::string_view role, const YamlPlace& place) {
  if (!column[role].is_dict()) return;
  Value record = Shape::named(cat("column_", role)).conform(column[role], place / role);
  for (const std::string_view key : {"name", "description"}) {
    if (!record[key].truthy()) record.as_dict().set(key, column[key]);
  }
  column.set(role, std::move(record));
}

Value make_column(Loading& loading, const Node& node, const ColumnEntry& entry) {
  static const Shape& kColumn = Shape::named("column");
  Value record = kColumn.conform(entry.written, entry.place);
  Dict& column = record.as_dict();
  if (column.size() > kColumn.defaults().entries().size())
    loading.warn_of_slips(kColumn, entry.written, entry.place);

  if (column["meta"].truthy() || column["tags"].truthy() ||
      !column["config"].is(kColumn.defaults()["config"])) {
    const Value meta = merged(column["meta"], column["config"]["meta"]);
    const Value tags = column_tags(entry.written);
    column.set("meta", meta);
    column.set("tags", tags);
    column.set("config", Value::dict({{"meta", meta}, {"tags", tags}}));
  }
  if (jinja::has_markup(column["description"].as_string()) && node.enabled()) {
    Strings docs_used;
    column.set("description", render_description(loading, column["description"].as_string(),
                                                 node.package_name, entry.place, &docs_used));
    column.set("doc_blocks", docs_used);
  }
  complete_semantic_role(column, "dimension", entry.place);
  complete_semantic_role(column, "entity", entry.place);
  return record;
}

}  // namespace

std::vector<ColumnEntry> columns_of(const Value& owner, const YamlPlace& place) {
  std::vector<ColumnEntry> columns;
  const std::span<const Value> written = owner["columns"].items();
  columns.reserve(written.size());
  for (const Value& column : written) columns.push_back({column, place / "columns" / columns.size()});
  return columns;
}

void set_columns(Loading& loading, Node& node, const std::vector<ColumnEntry>& columns) {
  Dict by_name;
  by_name.reserve(columns.size());
  for (const ColumnEntry& entry : columns) {
    const auto add = [&] {
      const Value column = make_column(loading, node, entry);
      by_name.put(column["name"], column);
    };
    loading.attempt(add, [&] { return entry.place.location(); });
  }
  node.columns = std::move(by_name);
}

Strings column_tags(const Value& column) {
  Strings tags;
  for (const Value* written : {&column["tags"], &column["config"]["tags"]}) {
    for (const std::string& tag : written->strings()) add_once(tags, tag);
  }
  return tags;
}

}  // namespace plait

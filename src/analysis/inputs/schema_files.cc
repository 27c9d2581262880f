#include "analysis/inputs/schema_files.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "engine/duckdb/database.h"
#include "engine/sql_text.h"
#include "value/json.h"
#include "value/yaml.h"

namespace plait {
namespace {

// Parquet has no room for an engine's own type names, so they go in its key-value metadata, as one line
// of JSON. The footer is never compressed, and so reading that line back needs no Parquet library.
constexpr std::string_view kMetadataStart = R"({"plait_schema": 1, )";
constexpr int kExportVersion = 1;
constexpr size_t kLongestFileName = 120;

Value columns_value(const DescribedTable& table) {
  Dict columns;
  for (const auto& [name, type] : table.columns) columns.set(name, type);
  return columns;
}

DescribedTable table_from(const Value& columns) {
  DescribedTable table;
  for (const auto& [name, type] : columns.entries()) table.columns.emplace_back(name.str(), type.string_or());
  return table;
}

std::string safe_file_name(std::string_view name) {
  std::string safe(name.substr(0, kLongestFileName));
  const auto is_unsafe = [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '-'; };
  std::ranges::replace_if(safe, is_unsafe, '_');
  return safe == name && !name.empty() ? safe : cat(safe, '-', md5_hex(name).substr(0, 8));
}

std::string nearest_duckdb_type(std::string_view spelling, const sql::Dialect& dialect) {
  const sql::Type type = sql::parse_type(spelling, dialect);
  const bool is_plain = !type.is(sql::TypeKind::kNamed) && !type.is_string() && !type.is_semistructured();
  return is_plain ? sql::find_dialect("duckdb")->catalog().spell(type).value_or("VARCHAR") : "VARCHAR";
}

}  // namespace

std::string SchemaCache::folder_in(std::string_view target_path) { return join_path(target_path, "db"); }

Strings SchemaCache::list(std::string_view target_path) {
  const std::string folder = folder_in(target_path);
  Strings files = is_folder(folder) ? list_files_below(folder) : Strings();
  std::erase_if(files, [&](const std::string& name) {
    return file_extension(name) != ".parquet" ||
           !contains(read_file(join_path(folder, name)), kMetadataStart);
  });
  std::ranges::sort(files);
  return files;
}

SchemaCache::SchemaCache(std::string_view target_path, const sql::Dialect& dialect)
    : folder_(folder_in(target_path)), dialect_(dialect) {}

SchemaCache::~SchemaCache() = default;

std::string SchemaCache::path_of(const Node& source) const {
  return cat(folder_, '/', safe_file_name(source.database.value_or("default")), '/',
             safe_file_name(source.schema), '/', safe_file_name(source.alias), ".parquet");
}

std::optional<DescribedTable> SchemaCache::find(const Node& source) const {
  const std::string path = path_of(source);
  if (!is_file(path)) return std::nullopt;
  try {
    const std::string bytes = read_file(path);
    const size_t start = bytes.rfind(kMetadataStart);
    if (start == std::string::npos) return std::nullopt;
    const Value facts = parse_json(std::string_view(bytes).substr(start, bytes.find('\n', start) - start));
    if (facts["dialect"] != Value(dialect_.name) ||
        facts["relation"] != Value(md5_hex(source.relation_name))) {
      return std::nullopt;
    }
    DescribedTable table = table_from(facts["columns"]);
    table.name = source.alias;
    table.is_view = facts["is_view"].truthy();
    return table;
  } catch (const Error&) {
    return std::nullopt;  // A damaged file is a miss.
  }
}

void SchemaCache::write(const Node& source, const DescribedTable& table, bool with_types) {
  if (!connection_) {
    database_ = std::make_unique<DuckDatabase>(
        ":memory:", Value::dict({{"autoinstall_known_extensions", false}, {"threads", 1}}).entries());
    connection_ = database_->connect();
  }
  Strings items;
  for (const auto& [name, type] : table.columns) {
    items.push_back(cat("cast(null as ", with_types ? nearest_duckdb_type(type, dialect_) : "VARCHAR",
                        ") as ", quote_identifier(name)));
  }
  const std::string facts = to_json(Value::dict({{"plait_schema", 1},
                                                 {"dialect", dialect_.name},
                                                 {"relation", md5_hex(source.relation_name)},
                                                 {"is_view", table.is_view},
                                                 {"columns", columns_value(table)}}));
  const std::string path = path_of(source);
  make_folders(std::string(parent_path(path)));
  connection_->execute(
      {.sql = cat("copy (select ", join(items, ", "), " limit 0) to ", quote_string(path),
                  " (format parquet, kv_metadata {plait: ", quote_string(facts + "\n"), "})")});
}

void SchemaCache::store(const Node& source, const DescribedTable& table) {
  // Parquet lacks some types; and a cache that cannot be written at all costs only time.
  for (const bool with_types : {true, false}) {
    try {
      write(source, table, with_types);
      return;
    } catch (const Error&) {
      throw_if_interrupted();
    }
  }
}

StringMap<DescribedTable> read_exported_schemas(const std::string& project_root,
                                                const sql::Dialect& dialect) {
  const std::string path = join_path(project_root, kExportedSchemas);
  if (!is_file(path)) return {};
  const SourceRef file = read_source(path, std::string(kExportedSchemas));
  const Value document = parse_yaml(file);
  const auto refuse = [&](std::string_view need, const List& place) {
    throw Error(ErrorKind::kParsing, cat("This file needs ", need, ". `plait cache export` writes it anew."),
                locate_in_yaml(file, place));
  };
  if (document["version"].str() != cat(kExportVersion) || !document["sources"].is_dict())
    refuse("`version: 1` and `sources:`", {"version"});
  const sql::Dialect* written_for = sql::find_dialect(to_lower(document["dialect"].string_or()));
  if (written_for == nullptr)
    refuse(cat("the warehouse's kind, as in `dialect: ", dialect.name, '`'), {"dialect"});
  StringMap<DescribedTable> tables;
  if (written_for->name != dialect.name) return tables;
  for (const auto& [id, columns] : document["sources"].entries()) {
    const auto is_named = [](const Dict::Entry& column) { return column.key.is_string(); };
    if (!columns.is_dict() || !std::ranges::all_of(columns.entries(), is_named))
      refuse("`name: type` for each column, with quotes around a name such as 'on' or '2024'",
             {"sources", id});
    if (columns.truthy()) tables.emplace(id.str(), table_from(columns));
  }
  return tables;
}

void write_exported_schemas(const std::string& project_root, const sql::Dialect& dialect,
                            const std::map<std::string, DescribedTable>& tables) {
  Dict sources;
  for (const auto& [id, table] : tables) sources.set(id, columns_value(table));
  const Value document =
      Value::dict({{"version", kExportVersion}, {"dialect", dialect.name}, {"sources", std::move(sources)}});
  replace_file(
      join_path(project_root, kExportedSchemas),
      "# Written by `plait cache export`, so that `plait check` needs no credentials.\n" + to_yaml(document));
}

}  // namespace plait

#include "local/data/sources.h"

#include <algorithm>
#include <filesystem>

#include "adapter/relation.h"
#include "adapter/seed/seed.h"
#include "adapter/warehouse.h"
#include "analysis/inputs/source_schemas.h"
#include "analysis/relation_index.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "context/node_context.h"
#include "engine/sql_text.h"
#include "local/adapters/adapters.h"
#include "local/local.h"
#include "local/store/types.h"
#include "local/store/words.h"
#include "value/json.h"

namespace plait::local {
namespace {

constexpr std::string_view kEmptyStamp = "empty ";

Value table_relation(const Services& services, const Node& node) {
  if (node.type == ResourceType::kSource) return relation_of(services, node);
  return services.adapter().make_relation({node.database, node.schema, node.alias, node.config["quoting"]});
}

Strings name_of(const Services& services, const Node& node) {
  return Words(relation_data(table_relation(services, node)).render(), dialect_of(services.adapter())).path();
}

// Empty where there is none.
std::string find_data(const Configuration& configuration, const Node& source) {
  Strings found;
  for (const std::string_view extension : {".csv", ".parquet", ".jsonl"}) {
    std::string path =
        cat(kDataFolder, '/', source.details["source_name"].str(), '/', source.name, extension);
    if (is_file(join_path(configuration.root().root, path))) found.push_back(std::move(path));
  }
  if (found.size() > 1) {
    throw Error(ErrorKind::kRuntime, cat("The source ", source_label(source), " has two files, ", found[0],
                                         " and ", found[1], ". Keep one."));
  }
  if (!found.empty()) return join_path(configuration.root().root, found[0]);
  const std::string sample = sample_path(configuration, source);
  return is_file(sample) ? sample : "";
}

std::string stamp_of(const std::string& path, const Table& known, const sql::Dialect& dialect) {
  const std::string columns = md5_hex(write_table(known, dialect));
  if (path.empty()) return cat(kEmptyStamp, columns);
  return cat(file_name(path), ' ', std::filesystem::file_size(path), ' ',
             std::filesystem::last_write_time(path).time_since_epoch().count(), ' ', columns);
}

// A file's column is the known one of that name, if there is one.
sql::TranslatedColumn& column_for(Table& table, const std::string& header, const sql::Dialect& dialect) {
  for (sql::TranslatedColumn& column : table.columns) {
    if (equals_ignoring_case(column.name, header)) return column;
  }
  const bool is_word =
      std::ranges::all_of(header, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  return table.columns.emplace_back(
      sql::TranslatedColumn{is_word ? sql::fold_name(header, dialect) : header});
}

// `values` has an expression for each column that is not NULL.
std::string typed_select(const Table& table, const StringMap<std::string>& values,
                         const sql::Dialect& dialect) {
  Strings items;
  for (const sql::TranslatedColumn& column : table.columns) {
    const auto value = values.find(column.name);
    items.push_back(cat("cast(", value != values.end() ? value->second : "null", " as ",
                        storage_of(column, dialect), ") as ", quote_identifier(column.name)));
  }
  return "select " + join(items, ", ");
}

void make_empty(Session& session, const Table& table) {
  with_connection(session, "Making " + shown_name(table.name), [&](LocalConnection& connection) {
    connection.replace(table, typed_select(table, {}, dialect_of(session.adapter())) + " limit 0");
  });
}

// As a seed is read, with the known types in place of `column_types`.
void load_csv(Session& session, const Value& relation, Table table, const std::string& path,
              std::string shown_path) {
  const sql::Dialect& dialect = dialect_of(session.adapter());
  SeedRequest request{.path = path, .shown_path = std::move(shown_path), .column_types = Value::dict()};
  Value file = read_seed(request);
  for (const std::string& header : as_table(file).column_names()) {
    if (column_for(table, header, dialect).type.known()) request.column_types.as_dict().set(header, "known");
  }
  if (request.column_types.truthy()) file = read_seed(request);
  const TableData& rows = *as_table(file).data();
  for (size_t i = 0; i < rows.names.size(); ++i) {
    sql::TranslatedColumn& column = column_for(table, rows.names[i], dialect);
    if (column.type.known()) continue;
    column.type = column.stored_type =
        sql::parse_type(storage_type(rows, i, session.warehouse().traits().loading), dialect);
  }
  make_empty(session, table);
  load_rows(session, relation, rows);
  session.commit();
}

void load_with_duckdb(Session& session, Table table, const std::string& path) {
  const sql::Dialect& dialect = dialect_of(session.adapter());
  // DuckDB would take these for a pattern.
  const std::string literal =
      quote_string(replace_all(replace_all(replace_all(path, "[", "[[]"), "*", "[*]"), "?", "[?]"));
  const bool is_parquet = file_extension(path) == ".parquet";
  const std::string reader = cat(is_parquet ? "read_parquet(" : "read_json(", literal,
                                 ", hive_partitioning = false", is_parquet ? ")" : ", sample_size = -1)");
  with_connection(session, "Loading " + path, [&](LocalConnection& connection) {
    const std::string facts =
        cat("select decode(value) from parquet_kv_metadata(", literal, ") where key = 'plait'");
    for (const List& row : is_parquet ? connection.native(facts, true).rows : std::vector<List>()) {
      if (Table sampled = read_table(row[0].str(), dialect); !sampled.name.empty())
        table.columns = sampled.columns;
    }
    StringMap<std::string> values;
    for (const List& row : connection.native("describe from " + reader, true).rows) {
      sql::TranslatedColumn& column = column_for(table, row[0].str(), dialect);
      if (!column.stored_type.known()) column.type = column.stored_type = type_holding(row[1].str(), dialect);
      const bool becomes_json = column.type.is_semistructured() && row[1].str() != "VARCHAR";
      values[column.name] = cat(becomes_json ? "to_json(" : "(", quote_identifier(row[0].str()), ')');
    }
    connection.replace(table, cat(typed_select(table, values, dialect), " from ", reader));
  });
}

class Provider {
 public:
  Provider(Services& services, Session& session, const std::vector<NodeId>& sources)
      : services_(services),
        session_(session),
        dialect_(dialect_of(services.adapter())),
        reader_(services, {}, {.may_connect = false}),
        schemas_(services, dialect_, reader_),
        stamps_path_(join_path(tables_folder(services.configuration()), "sources.json")),
        stamps_(is_file(stamps_path_) ? parse_json(read_file(stamps_path_)) : Value::dict()) {
    schemas_.load(sources);
  }

  // Returns whether the source has a table afterwards.
  bool provide(const Node& source, bool makes_empty) {
    const Value relation = relation_of(services_, source);
    if (relation_data(relation).external) return true;
    const sql::TableSchema schema = schemas_.analyze(source).schema;
    Table table{.name = name_of(services_, source)};
    for (const sql::ColumnSchema& column : schema.columns)
      table.columns.push_back({column.name, column.type, column.type});

    const std::string path = find_data(services_.configuration(), source);
    const std::string key = to_lower(join(table.name, "."));
    const std::string stamp = stamp_of(path, table, dialect_);
    const std::string recorded = stamps_[key].string_or();
    const bool exists = find_table(services_, session_, source) != nullptr;
    // Several sources may name one table, and the first with data fills it.
    if (exists && (recorded == stamp || filled_.contains(key))) return settle(key, path);
    if (path.empty()) {
      // The project's hooks or operations have made or filled it.
      if (exists && (recorded.empty() || (recorded.starts_with(kEmptyStamp) && has_rows(relation))))
        return true;
      if (exists && schema.open) session_.execute("drop table " + relation.str());
      if (schema.open || (!makes_empty && !exists)) return false;
    }
    record(key, "incomplete");
    if (path.empty()) {
      make_empty(session_, table);
    } else if (file_extension(path) == ".csv") {
      load_csv(session_, relation, table, path, relative_path(path, services_.configuration().root().root));
    } else {
      load_with_duckdb(session_, table, path);
    }
    record(key, stamp);
    RelationData made = relation_data(relation);
    made.type = "table";
    session_.cache_added(make_relation(std::move(made)));
    return settle(key, path);
  }

 private:
  bool settle(const std::string& key, const std::string& path) {
    if (!path.empty()) filled_.insert(key);
    return true;
  }

  bool has_rows(const Value& relation) {
    return !session_.query({cat("select 1 as one from ", relation.str(), " limit 1"), true}).rows.empty();
  }

  void record(const std::string& key, const std::string& stamp) {
    stamps_.as_dict().set(key, stamp);
    replace_file(stamps_path_, to_json(stamps_));
  }

  Services& services_;
  Session& session_;
  const sql::Dialect& dialect_;
  WarehouseReader reader_;
  SourceSchemas schemas_;
  std::string stamps_path_;
  Value stamps_;  // By table: what it was made from.
  StringSet filled_;
};

}  // namespace

std::string source_label(const Node& source) {
  return cat(source.details["source_name"].str(), '.', source.name);
}

std::string sample_path(const Configuration& configuration, const Node& source) {
  return join_path(configuration.root().root, cat(".plait/samples/", safe_file_name(source.package_name), '/',
                                                  safe_file_name(source.details["source_name"].str()), '/',
                                                  safe_file_name(source.name), ".parquet"));
}

TableRef find_table(Services& services, Session& session, const Node& node) {
  TableRef table;
  const Strings name = name_of(services, node);
  with_connection(session, "Looking for " + shown_name(name),
                  [&](LocalConnection& connection) { table = connection.find(name); });
  return table;
}

std::vector<NodeId> sources_behind(const Services& services, std::vector<NodeId> nodes) {
  const Manifest& manifest = services.manifest();
  std::vector<bool> seen(manifest.nodes.size());
  std::vector<NodeId> sources;
  while (!nodes.empty()) {
    const Node& node = manifest.nodes[nodes.back()];
    nodes.pop_back();
    if (seen[node.id]) continue;
    seen[node.id] = true;
    if (node.type == ResourceType::kSource) sources.push_back(node.id);
    nodes.insert(nodes.end(), node.parents.begin(), node.parents.end());
  }
  if (sources.empty()) return sources;
  const RelationIndex relations(manifest, services.adapter().default_database());
  std::erase_if(sources, [&](NodeId id) { return relations.builder_of(manifest.nodes[id]) != nullptr; });
  std::ranges::sort(sources);
  return sources;
}

std::vector<const Node*> provide_sources(Services& services, Session& session,
                                         const std::vector<NodeId>& sources,
                                         const std::function<bool(NodeId)>& makes_empty) {
  std::vector<const Node*> lacking;
  if (sources.empty()) return lacking;
  Provider provider(services, session, sources);
  for (const NodeId id : sources) {
    const Node& source = services.manifest().nodes[id];
    try {
      if (!provider.provide(source, makes_empty(id))) lacking.push_back(&source);
    } catch (Error& error) {
      std::string& message = error.diagnostic().message;
      message = cat("The source ", source_label(source), " cannot be given a local table. ", message);
      throw;
    }
  }
  return lacking;
}

}  // namespace plait::local

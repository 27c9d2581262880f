#include "local/data/sources.h"

#include <algorithm>
#include <filesystem>

#include "adapter/relation.h"
#include "analysis/inputs/source_schemas.h"
#include "analysis/relation_index.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "context/node_context.h"
#include "engine/duckdb/database.h"
#include "local/adapters/adapters.h"
#include "local/data/source_file.h"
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

// The files of local_data, by the sources that they are for. Case does not count.
class DataFiles {
 public:
  explicit DataFiles(const Configuration& configuration) : configuration_(configuration) {
    const std::string folder = join_path(configuration.root().root, kDataFolder);
    for (const std::string& name : is_folder(folder) ? list_files_below(folder) : Strings()) {
      const std::string extension = to_lower(file_extension(name));
      const bool is_data = includes({".csv", ".parquet", ".jsonl", ".ndjson", ".json"}, extension);
      if (!file_name(name).starts_with('.'))
        files_[to_lower(name.substr(0, name.size() - (is_data ? extension.size() : 0)))].push_back(
            cat(kDataFolder, '/', name));
    }
  }

  // Else its sample. Empty where there is neither.
  std::string find(const Node& source) const {
    const auto found = files_.find(key_of(source));
    if (found == files_.end()) {
      const std::string sample = sample_path(configuration_, source);
      return is_file(sample) ? sample : "";
    }
    const Strings& paths = found->second;
    if (paths.size() > 1) {
      throw Error(ErrorKind::kRuntime, cat("The source ", source_label(source), " has two files, ", paths[0],
                                           " and ", paths[1], ". Keep one."));
    }
    return join_path(configuration_.root().root, paths[0]);
  }

  Strings unclaimed(const Manifest& manifest) const {
    auto left = files_;
    for (const Node& node : manifest.nodes) {
      if (node.type == ResourceType::kSource) left.erase(key_of(node));
    }
    Strings paths;
    for (const auto& [key, found] : left) {
      if (!key.ends_with(".md")) paths.push_back(found[0]);
    }
    return paths;
  }

 private:
  static std::string key_of(const Node& source) {
    return to_lower(cat(source.details["source_name"].str(), '/', source.name));
  }

  const Configuration& configuration_;
  std::map<std::string, Strings> files_;
};

Table known_table(const Services& services, const Node& source, const sql::TableSchema& schema) {
  Table table{.name = name_of(services, source)};
  for (const sql::ColumnSchema& column : schema.columns)
    table.columns.push_back({column.name, column.type, column.type});
  return table;
}

SourceFile open_file(const Services& services, const std::string& path, Table known,
                     const SourceFile::Ask& ask) {
  return {path, relative_path(path, services.configuration().root().root), std::move(known),
          dialect_of(services.adapter()), ask};
}

std::string stamp_of(const std::string& path, const Table& known, const sql::Dialect& dialect) {
  const std::string columns = md5_hex(write_table(known, dialect));
  if (path.empty()) return cat(kEmptyStamp, columns);
  return cat(file_name(path), ' ', std::filesystem::file_size(path), ' ',
             std::filesystem::last_write_time(path).time_since_epoch().count(), ' ', columns);
}

class Provider {
 public:
  Provider(Services& services, Session& session, const std::vector<NodeId>& sources)
      : services_(services),
        session_(session),
        dialect_(dialect_of(services.adapter())),
        files_(services.configuration()),
        reader_(services, {}, {.may_connect = false}),
        schemas_(services, dialect_, reader_),
        stamps_path_(join_path(tables_folder(services.configuration()), "sources.json")),
        stamps_(is_file(stamps_path_) ? parse_json(read_file(stamps_path_)) : Value::dict()) {
    schemas_.load(sources);
  }

  SourceRows provide(const Node& source, bool makes_empty) {
    const Value relation = relation_of(services_, source);
    if (relation_data(relation).external) return SourceRows::kSome;
    const sql::TableSchema schema = schemas_.analyze(source).schema;
    const Table table = known_table(services_, source, schema);
    const bool is_described =
        !schema.open && std::ranges::all_of(schema.columns, [](const sql::ColumnSchema& column) {
          return column.type.wholly_known();
        });
    const std::string path = files_.find(source);
    const std::string key = to_lower(join(table.name, "."));
    const std::string stamp = stamp_of(path, table, dialect_);
    const std::string recorded = stamps_[key].string_or();
    const bool exists = find_table(services_, session_, source) != nullptr;
    // Several sources may name one table, and the first with data fills it.
    if (exists && filled_.contains(key)) return SourceRows::kSome;
    if (exists && recorded == stamp)
      return path.empty() && has_rows(relation) ? SourceRows::kSome : settle(key, path);
    if (path.empty()) {
      // The project's hooks or operations have made or filled it.
      if (exists && (recorded.empty() || (recorded.starts_with(kEmptyStamp) && has_rows(relation))))
        return SourceRows::kSome;
      if (exists && !is_described) session_.execute("drop table " + relation.str());
      if (!is_described || (!makes_empty && !exists)) return SourceRows::kNoTable;
    }
    record(key, "incomplete");
    path.empty() ? make_empty(session_, table) : load(path, table, relation);
    record(key, stamp);
    RelationData made = relation_data(relation);
    made.type = "table";
    session_.cache_added(make_relation(std::move(made)));
    return settle(key, path);
  }

 private:
  void load(const std::string& path, const Table& known, const Value& relation) {
    const SourceFile file = open_file(services_, path, known, [&](const std::string& query) {
      std::vector<List> rows;
      with_connection(session_, "Reading " + path,
                      [&](LocalConnection& connection) { rows = connection.native(query, true).rows; });
      return rows;
    });
    if (!file.absent_columns().empty()) {
      services_.messages().log(cat(relative_path(path, services_.configuration().root().root), " lacks ",
                                   join(file.absent_columns(), ", "), ", which will be NULL."),
                               true);
    }
    file.load(session_, relation);
  }

  SourceRows settle(const std::string& key, const std::string& path) {
    if (path.empty()) return SourceRows::kNone;
    filled_.insert(key);
    return SourceRows::kSome;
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
  const DataFiles files_;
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

Strings unclaimed_files(const Services& services) {
  return DataFiles(services.configuration()).unclaimed(services.manifest());
}

SourceColumns columns_of_files(const Services& services) {
  return [&services, files = DataFiles(services.configuration()), scratch = std::shared_ptr<DuckDatabase>()](
             const Node& source, const sql::TableSchema& known) mutable -> std::optional<sql::TableSchema> {
    const std::string path = files.find(source);
    if (path.empty()) return std::nullopt;
    const auto ask = [&](const std::string& query) {
      if (!scratch) {
        scratch = std::make_shared<DuckDatabase>(":memory:");
      }
      return scratch->connect()->execute({.sql = query, .fetch = true}).rows;
    };
    return seal(open_file(services, path, known_table(services, source, known), ask).table())->schema;
  };
}

std::map<NodeId, SourceRows> provide_sources(Services& services, Session& session,
                                             const std::vector<NodeId>& sources,
                                             const std::function<bool(NodeId)>& makes_empty) {
  std::map<NodeId, SourceRows> provided;
  if (sources.empty()) return provided;
  Provider provider(services, session, sources);
  for (const NodeId id : sources) {
    const Node& source = services.manifest().nodes[id];
    try {
      provided[id] = provider.provide(source, makes_empty(id));
    } catch (Error& error) {
      std::string& message = error.diagnostic().message;
      message = cat("The source ", source_label(source), " cannot be given a local table. ",
                    message.substr(0, message.find("\n\nLINE ")));
      throw;
    }
  }
  return provided;
}

}  // namespace plait::local

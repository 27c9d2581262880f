#include "local/data/samples.h"

#include <algorithm>
#include <filesystem>

#include "adapter/number_text.h"
#include "adapter/read_only.h"
#include "analysis/inputs/source_schemas.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "context/node_context.h"
#include "engine/duckdb/database.h"
#include "engine/sql_text.h"
#include "local/data/sources.h"
#include "local/local.h"
#include "local/store/types.h"

// Values travel as text, which both engines write without loss.
namespace plait::local {
namespace {

using sql::TypeKind;

constexpr int64_t kMostDigits = 38;

class ResultRows final : public TextRows {
 public:
  explicit ResultRows(const std::vector<List>& rows) : rows_(rows) {}

  size_t size() const override { return rows_.size(); }
  std::optional<std::string_view> cell(size_t row, size_t column) override {
    const Value& value = rows_[row][column];
    return value.is_none() ? std::nullopt : std::optional(value.as_string());
  }

 private:
  const std::vector<List>& rows_;
};

std::string as_text(const sql::TranslatedColumn& column, bool is_duckdb) {
  const std::string name = quote_identifier(column.name);
  if (is_duckdb) return cat("cast(", name, " as varchar)");
  if (column.type.is(TypeKind::kBinary)) return cat("encode(", name, ", 'hex')");
  return cat("cast(", column.type.is(TypeKind::kArray) ? cat("to_json(", name, ')') : name, " as text)");
}

std::string from_text(const std::string& text, const sql::TranslatedColumn& column,
                      const sql::Dialect& dialect) {
  const sql::Type type = column.stored_type;
  const bool is_duckdb = &dialect == &duckdb_dialect();
  if (!is_duckdb && type.is(TypeKind::kBinary)) return cat("from_hex(", text, ')');
  if (!is_duckdb && type.is(TypeKind::kArray))
    return cat("cast(cast(", text, " as json) as ", storage_of(column, dialect), ')');
  // Parquet would round the others, or has no type for them.
  const bool is_plain = (type.is_number() && !type.is(TypeKind::kInt128) && !type.is(TypeKind::kUInt128)) ||
                        type.is_datetime() || type.is(TypeKind::kBoolean);
  return is_plain ? cat("cast(", text, " as ", storage_of(column, dialect), ')') : text;
}

// A type that DuckDB lacks is kept as text, and a decimal of any size gets the one that its values need.
sql::Type stored_type(sql::Type type, const sql::Dialect& dialect, const std::vector<List>& rows,
                      size_t column) {
  if (type.is(TypeKind::kDecimal) && !type.has_size()) {
    int64_t scale = 0;
    for (const List& row : rows) {
      const std::string text = row[column].string_or();
      if (const std::optional<NumberText> number = parse_number(text))
        scale = std::max(scale, std::ssize(number->fraction));
    }
    return {TypeKind::kDecimal, kMostDigits, static_cast<int>(std::min(scale, kMostDigits))};
  }
  const bool is_held =
      &dialect == &duckdb_dialect() || sql::stored_type_name(type, dialect, duckdb_dialect());
  return is_held ? type : type_holding("VARCHAR", dialect);
}

class Puller {
 public:
  Puller(Snapshot& snapshot, const SampleRequest& request)
      : services_(*snapshot.services),
        request_(request),
        dialect_(dialect_of(*snapshot.adapter)),
        scratch_(":memory:") {}

  // Before any rows are read: DuckDB lets a process open a file once.
  void describe(const std::vector<NodeId>& sources) {
    WarehouseReader reader(services_, settings(), {.listener = request_.listener});
    reader.query("select 1");
    SourceSchemas schemas(services_, dialect_, reader);
    schemas.load(sources);
    schemas.refresh(sources);
    for (const NodeId id : sources) described_[id] = schemas[id];
  }

  void pull(Sample& sample) {
    const Node& source = *sample.source;
    const SourceSchemas::Source& known = described_[source.id];
    if (!known.table || known.is_absent || !known.failure.empty())
      throw Error(ErrorKind::kDatabase,
                  known.failure.empty() ? "The warehouse shows no such table." : known.failure);
    Table table{.name = {source.database.value_or(""), source.schema, source.alias}};
    Strings items;
    for (const sql::ColumnSchema& column : schema_of(*known.table, dialect_).columns) {
      table.columns.push_back({column.name, column.type});
      items.push_back(as_text(table.columns.back(), &dialect_ == &duckdb_dialect()));
    }
    RelationData relation = relation_data(relation_of(services_, source));
    const std::string time =
        source.config["event_time"].string_or(source.details["loaded_at_field"].string_or());
    sample.is_windowed = request_.window && !time.empty();
    if (sample.is_windowed)
      relation.event_time = EventTimeFilter{time, request_.window->first, request_.window->second};

    const std::vector<List> rows =
        read(cat("select ", join(items, ", "), " from ", relation.str(), " limit ", request_.most_rows));
    sample.rows = rows.size();
    write(std::move(table), rows, sample.path);
  }

 private:
  AdapterSettings settings() const {
    const Configuration& configuration = services_.configuration();
    return {configuration.profile.adapter_type, configuration.profile.output,
            configuration.root().settings["quoting"], configuration.root().root};
  }

  std::vector<List> read(const std::string& query) {
    if (!adapter_) {
      adapter_ = make_read_only_adapter(settings());
      adapter_->set_listener(request_.listener);
    }
    Session session(*adapter_, "sample");
    begin_read_only(session);
    if (&dialect_ != &duckdb_dialect())
      session.execute("set local datestyle = iso; set local intervalstyle = postgres");
    return session.query({.sql = query, .fetch = true}).rows;
  }

  void write(Table table, const std::vector<List>& rows, const std::string& path) {
    Strings names;
    Strings items;
    for (sql::TranslatedColumn& column : table.columns) {
      column.stored_type = stored_type(column.type, dialect_, rows, names.size());
      names.push_back(cat('c', names.size()));
      items.push_back(cat(from_text(names.back(), column, dialect_), " as ", quote_identifier(column.name)));
    }
    const std::unique_ptr<Connection> connection = scratch_.connect();
    connection->execute(
        {.sql = cat("create or replace table pulled (", join(names, " varchar, "), " varchar)")});
    ResultRows texts(rows);
    connection->load("pulled", names, texts);
    make_ignored_folder(join_path(services_.configuration().root().root, ".plait/samples"));
    make_folders(std::string(parent_path(path)));
    const std::string staged = path + ".new";
    connection->execute({.sql = cat("copy (select ", join(items, ", "), " from pulled) to ",
                                    quote_string(staged), " (format parquet, kv_metadata {plait: ",
                                    quote_string(write_table(table, dialect_)), "})")});
    std::filesystem::rename(staged, path);
  }

  Services& services_;
  const SampleRequest& request_;
  const sql::Dialect& dialect_;
  DuckDatabase scratch_;
  std::map<NodeId, SourceSchemas::Source> described_;
  std::unique_ptr<Adapter> adapter_;
};

}  // namespace

void pull_samples(Snapshot& snapshot, const SampleRequest& request,
                  const std::function<void(const Sample&)>& done) {
  std::vector<NodeId> wanted;
  for (const NodeId id : sources_behind(*snapshot.services, request.nodes)) {
    const Node& source = snapshot.manifest.nodes[id];
    const std::string path = sample_path(snapshot.configuration, source);
    if (is_file(path) && !request.again) {
      done({.source = &source, .path = path, .was_kept = true});
    } else {
      wanted.push_back(id);
    }
  }
  if (wanted.empty()) return;
  snapshot.adapter->require_connection();
  Puller puller(snapshot, request);
  puller.describe(wanted);
  for (const NodeId id : wanted) {
    const Node& source = snapshot.manifest.nodes[id];
    Sample sample{.source = &source, .path = sample_path(snapshot.configuration, source)};
    try {
      puller.pull(sample);
    } catch (const Error& error) {
      throw_if_interrupted();
      sample.error = error.diagnostic();
    }
    done(sample);
  }
}

}  // namespace plait::local

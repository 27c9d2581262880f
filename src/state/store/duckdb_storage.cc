// DuckDB binds views by name, has no grants, and cannot move a table to another schema.
#include "base/hash.h"
#include "engine/sql_text.h"
#include "state/store/duckdb_file.h"
#include "state/store/storage.h"

namespace plait {
namespace {

// Below this, reading a table costs no more than asking where it is stored.
constexpr int64_t kFewestCellsForASign = 500'000;

// What follows the name in a CREATE TABLE or CREATE INDEX of the catalog.
std::string from_bracket(std::string_view creation) {
  return std::string(creation.substr(find_unquoted(creation, '(')));
}

// What follows the name in a CREATE VIEW of the catalog.
std::string after_view_name(std::string_view creation) {
  constexpr std::string_view kHead = "CREATE VIEW ";
  return std::string(creation.substr(find_unquoted(creation, ' ', kHead.size())));
}

class DuckStorage final : public Storage {
 public:
  explicit DuckStorage(Session& session)
      : Storage(session), database_(session.adapter().default_database()) {}

  using Storage::sql;
  std::string sql(std::string_view schema, std::string_view name) const override {
    return cat(schema_sql(schema), '.', quote_identifier(name));
  }
  std::string schema_sql(std::string_view schema) const override {
    return cat(quote_identifier(database_), '.', quote_identifier(schema));
  }

  Listing list(const Strings& schemas) const override {
    Listing listing;
    if (schemas.empty()) return listing;
    const std::string where = in_schemas(schemas);
    for (const List& row :
         query(cat("select schema_name, table_name, 'table', sql, estimated_size * column_count from "
                   "duckdb_tables()",
                   where, " union all select schema_name, view_name, 'view', sql, 0 from duckdb_views()",
                   where, " and not internal"))) {
      const Place found = place(row[0].str(), row[1].str());
      listing[found.key] = {found, row[2].str(),
                            (row[2] == "table" ? from_bracket : after_view_name)(row[3].str()),
                            row[4].is_int() ? row[4].as_int() : 0};
    }
    return listing;
  }

  bool has_schema(std::string_view schema) const override {
    return !query("select 1 from duckdb_schemas()" + in_schemas({std::string(schema)})).empty();
  }

  bool has_table(const Place& table) const override {
    return !query(cat("select 1 from duckdb_tables()", in_schemas({table.schema}),
                      " and lower(table_name) = lower(", quote_string(table.name), ')'))
                .empty();
  }

  StringMap<WriteSign> write_signs(const std::vector<const Listed*>& relations) const override {
    StringMap<WriteSign> signs;
    // A transaction's own writes are in no block yet.
    if (session().in_transaction()) return signs;
    for (const Listed* table : relations) {
      if (table->cells < kFewestCellsForASign) continue;
      if (const std::string stored = describe_storage(table->place); !stored.empty())
        signs[table->place.key] = {md5_hex(table->shape + stored), true};
    }
    return signs;
  }

  StringMap<std::string> view_definitions(const std::vector<Place>& views) const override {
    StringMap<std::string> definitions;
    StringMap<Blueprint> blueprints = read_blueprints(views, "view");
    for (const Place& view : views) {
      const Blueprint& blueprint = blueprints[view.key];
      Strings statements{cat("create view ", sql(view), after_view_name(blueprint.creation))};
      add_finishing(blueprint, "view", view, statements);
      definitions[view.key] = join(statements, "\n;\n");
    }
    return definitions;
  }

  void copy(const Place& model, std::string_view rows, const Place& to) const override {
    Strings statements;
    add_copy(read_blueprints({model}, "table").at(model.key), rows, to, statements);
    run(statements);
  }

  std::string empty_like(const Place& model, const Place& to) const override {
    return cat("create table ", sql(to),
               from_bracket(read_blueprints({model}, "table").at(model.key).creation));
  }

  bool moves_by_copying() const override { return true; }

  void move(const std::vector<Move>& moves) const override {
    std::vector<Place> sources;
    for (const Move& move : moves) sources.push_back(move.from);
    const StringMap<Blueprint> blueprints = read_blueprints(sources, "table");
    Strings statements;
    for (const auto& [from, to] : moves) {
      const auto found = blueprints.find(from.key);
      if (found == blueprints.end())
        throw Error(ErrorKind::kRuntime, cat("The table ", sql(from), " is gone."));
      add_copy(found->second, sql(from), place(to, from.name), statements);
    }
    run(statements);
  }

  std::vector<Dependent> dependents(const std::vector<Place>& relations) const override {
    const Listing listing = list(schemas_of(relations));
    std::vector<Dependent> views;
    for (const Place& relation : relations) {
      const auto found = listing.find(relation.key);
      if (found != listing.end() && found->second.kind == "view")
        views.push_back({relation, "drop view " + sql(relation)});
    }
    return views;
  }

  std::vector<Place> readers(const Place& relation) const override {
    std::vector<Place> views;
    for (const List& row :
         query(cat("select schema_name, view_name from duckdb_views() where not internal and "
                   "regexp_matches(sql, '(^|\\W)' || regexp_escape(",
                   quote_string(relation.name), ") || '\\W', 'i')"))) {
      views.push_back(place(row[0].str(), row[1].str()));
    }
    return views;
  }

  std::string same_key(std::string_view left, std::string_view right,
                       std::string_view null_type) const override {
    return cat(left, null_type.empty() ? " = " : " is not distinct from ", right);
  }
  std::string row_text(std::string_view alias) const override { return cat("cast(", alias, " as varchar)"); }
  std::string row_address(std::string_view alias) const override { return cat(alias, ".rowid"); }
  std::string fields_of(std::string_view row) const override { return cat(row, ".*"); }
  std::string_view type_of_function() const override { return "typeof"; }

 private:
  struct Blueprint {
    std::string creation;
    Value comment;
    std::vector<std::pair<std::string, std::string>> indexes;          // Before and after the table's name.
    std::vector<std::pair<std::string, std::string>> column_comments;  // By name.
  };

  std::string_view rows_stamp() const override { return "concat(count(*), ':', sum(hash(*columns(*))))"; }

  // Where its values are, with the checksum of each block, since a block's number is used again. Deleting
  // changes only the count. Empty while any value is not in the file.
  std::string describe_storage(const Place& table) const {
    const List found = query(cat(R"(
      select bool_and(persistent and not has_updates), (select count(*) from )",
                                 sql(table), R"(),
        sum(hash(row_group_id, column_path, start, count, compression, stats::text, block_id, block_offset))::text,
        array_to_string(list_sort(list_distinct(flatten(list([block_id] || additional_block_ids)))), ','),
        (select block_size from pragma_database_size() where lower(database_name) = lower()",
                                 quote_string(database_), R"())
      from pragma_storage_info()",
                                 quote_string(sql(table)), ')'))
                           .at(0);
    if (!found[0].truthy()) return {};
    const std::optional<std::string> checksums = read_block_checksums(
        duckdb_file_of(session().adapter()), split(found[3].str(), ','), found[4].as_int());
    return checksums ? cat(found[1].str(), ' ', found[2].str(), ' ', *checksums) : "";
  }

  std::string select_replacing(const std::vector<std::pair<std::string, std::string>>& columns,
                               std::string_view rows) const override {
    Strings items;
    for (const auto& [name, value] : columns) items.push_back(cat(value, " as ", name));
    return cat("select listed.* replace (", join(items, ", "), ") from ", rows);
  }

  static Strings schemas_of(const std::vector<Place>& places) {
    Strings schemas;
    for (const Place& each : places) add_once(schemas, each.schema);
    return schemas;
  }

  std::string in_schemas(Strings schemas) const {
    for (std::string& schema : schemas) schema = "lower(" + quote_string(schema) + ")";
    return cat(" where lower(database_name) = lower(", quote_string(database_),
               ") and lower(schema_name) in (", join(schemas, ", "), ')');
  }

  StringMap<Blueprint> read_blueprints(const std::vector<Place>& places, std::string_view kind) const {
    StringMap<Blueprint> blueprints;
    if (places.empty()) return blueprints;
    const std::string where = in_schemas(schemas_of(places));
    for (const List& row : query(cat("select schema_name, ", kind,
                                     "_name, 'relation', sql, comment from duckdb_", kind, "s()", where,
                                     " union all select schema_name, table_name, if(is_unique, 'unique "
                                     "index', 'index'), index_name, sql"
                                     " from duckdb_indexes()",
                                     where,
                                     " union all select schema_name, table_name, 'column', column_name, "
                                     "comment from duckdb_columns()",
                                     where, " and comment is not null"))) {
      Blueprint& blueprint = blueprints[place(row[0].str(), row[1].str()).key];
      if (row[2] == "relation") {
        blueprint.creation = row[3].str();
        blueprint.comment = row[4];
      } else if (row[2] == "column") {
        blueprint.column_comments.emplace_back(row[3].str(), row[4].str());
      } else {
        blueprint.indexes.emplace_back(
            cat("create ", row[2].str(), ' ', quote_identifier(row[3].str()), " on "),
            from_bracket(row[4].str()));
      }
    }
    return blueprints;
  }

  void add_finishing(const Blueprint& blueprint, std::string_view kind, const Place& to,
                     Strings& statements) const {
    for (const auto& [head, columns] : blueprint.indexes) statements.push_back(cat(head, sql(to), columns));
    if (!blueprint.comment.is_none())
      statements.push_back(
          cat("comment on ", kind, ' ', sql(to), " is ", quote_string(blueprint.comment.str())));
    for (const auto& [column, text] : blueprint.column_comments)
      statements.push_back(
          cat("comment on column ", sql(to), '.', quote_identifier(column), " is ", quote_string(text)));
  }

  void add_copy(const Blueprint& blueprint, std::string_view rows, const Place& to,
                Strings& statements) const {
    statements.push_back(cat("create table ", sql(to), from_bracket(blueprint.creation)));
    statements.push_back(cat("insert into ", sql(to), " select * from ", rows, " as plait_rows"));
    add_finishing(blueprint, "table", to, statements);
  }

  std::string database_;
};

}  // namespace

std::unique_ptr<Storage> make_duckdb_storage(Session& session) {
  return std::make_unique<DuckStorage>(session);
}

}  // namespace plait

#include <algorithm>

#include "adapter/duckdb/adapter.h"
#include "base/path.h"
#include "engine/sql_text.h"
#include "local/adapters/adapters.h"
#include "local/local.h"
#include "local/store/types.h"
#include "local/store/words.h"

namespace plait::local {
namespace {

// What it would open or write belongs to the target.
bool reaches_outside(std::string_view statement) {
  if (!includes({"attach ", "detach ", "export ", "copy ", "create "}, leading_words(statement, 1)))
    return false;
  Words words(statement, duckdb_dialect());
  if (words.eat("create or replace|create")) return words.at("secret|persistent secret|temporary secret");
  if (!words.eat("copy")) return true;
  words.until("to|from");
  return words.at("to");
}

std::string sql_name(std::span<const std::string> name) {
  Strings parts;
  for (const std::string& part : name) parts.push_back(quote_identifier(part));
  return join(parts, ".");
}

class CopyConnection final : public LocalConnection {
 public:
  CopyConnection(std::unique_ptr<Connection> engine, const LeftOut& left_out)
      : LocalConnection(std::move(engine)), left_out_(left_out) {}

  ResultSet execute(const Query& query) override {
    const std::vector<std::string_view> statements = split_statements(query.sql);
    if (std::ranges::none_of(statements, reaches_outside)) return engine().execute(query);
    ResultSet result{.status = std::string(kNotRun), .code = std::string(kNotRun)};
    for (const std::string_view statement : statements) {
      if (reaches_outside(statement)) {
        left_out_(Words(statement, duckdb_dialect()).rest());
      } else {
        result = engine().execute({statement, query.fetch, query.limit});
      }
    }
    return result;
  }

  void load(std::string_view table, const Strings& columns, TextRows& rows) override {
    engine().load(table, columns, rows);
  }

  std::string bind(std::string_view sql, const Value& bindings) const override {
    return engine().bind(sql, bindings);
  }

  TableRef find(const Strings& name) override {
    try {
      return seal({.name = name, .columns = ask_engine(sql_name(name))});
    } catch (const Error& error) {
      if (contains(error.what(), "does not exist")) return nullptr;
      throw;
    }
  }

  // Analysis takes a tenth of the engine's time.
  Columns describe(std::string_view query) override {
    const sql::Analysis analysis = sql::analyze(query, duckdb_dialect());
    Columns columns;
    for (const sql::OutputColumn& column : analysis.columns) {
      if (column.type.wholly_known() && !column.type.is(sql::TypeKind::kNull) && !column.name_is_guess)
        columns.push_back({column.name, column.type, column.type});
    }
    const bool is_known = !analysis.has_errors() && !analysis.open && !columns.empty() &&
                          columns.size() == analysis.columns.size();
    return is_known ? columns : ask_engine(cat("select * from (", query, "\n)"));
  }

  void replace(Table table, std::string_view query) override {
    native(cat("create schema if not exists ", sql_name(std::span(table.name).first(table.name.size() - 1)),
               ";\ncreate or replace table ", sql_name(table.name), " as ", query));
  }

 private:
  Columns ask_engine(std::string_view subject) {
    Columns columns;
    for (const List& row : native(cat("describe ", subject), true).rows) {
      const sql::Type type = type_holding(row[1].str(), duckdb_dialect());
      columns.push_back({row[0].str(), type, type});
    }
    return columns;
  }

  const LeftOut& left_out_;
};

// Each database of the profile becomes a local file of the same name.
DuckProfile on_local_files(DuckProfile profile, const std::string& folder) {
  const auto file_of = [&](const std::string& name) {
    return join_path(folder, safe_file_name(name) + ".duckdb");
  };
  const auto needs_secrets = [](const std::string& sql) {
    return sql.starts_with("create ") || sql.starts_with("attach ") || sql.starts_with("set s3_") ||
           sql.starts_with("set azure_") || sql.starts_with("set motherduck_");
  };
  std::erase_if(profile.database_set_up, needs_secrets);
  std::erase_if(profile.connection_set_up, needs_secrets);
  // DuckDB names the first database after its file.
  profile.path = join_path(folder, profile.databases.front() + ".duckdb");
  for (const std::string& name : std::span(profile.databases).subspan(1))
    profile.database_set_up.push_back(
        cat("attach if not exists ", quote_string(file_of(name)), " as ", quote_identifier(name)));
  profile.options.take("access_mode");
  profile.options.take("motherduck_token");
  profile.ducklakes.clear();
  profile.capabilities.clear();
  profile.unsupported.clear();
  profile.keep_open = true;
  return profile;
}

class DuckCopy final : public DuckAdapter {
 public:
  DuckCopy(const AdapterSettings& settings, const DuckProfile& profile, std::string folder)
      : DuckAdapter(settings, on_local_files(profile, folder)), folder_(std::move(folder)) {}

  std::unique_ptr<Connection> connect() override {
    std::call_once(made_folder_, [this] { make_ignored_folder(folder_); });
    return std::make_unique<CopyConnection>(DuckAdapter::connect(), left_out_);
  }

  // A file on this machine is read in place. One behind a URL is the target's.
  Value make_source_relation(const RelationName& name, const Value& source) const override {
    Value relation = DuckAdapter::make_source_relation(name, source);
    return contains(relation_data(relation).external.value_or(""), "://") ? make_relation(name) : relation;
  }

 private:
  std::string folder_;
  std::once_flag made_folder_;
  LeftOut left_out_ = reporter_for(*this);
};

}  // namespace

std::unique_ptr<Adapter> make_duckdb_copy(const Configuration& configuration, const Adapter& target) {
  return std::make_unique<DuckCopy>(AdapterSettings{.quoting = target.quoting()},
                                    dynamic_cast<const DuckAdapter&>(target).profile(),
                                    tables_folder(configuration));
}

}  // namespace plait::local

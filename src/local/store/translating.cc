#include "local/store/translating.h"

#include <algorithm>

#include "engine/sql_text.h"
#include "local/store/information_schema.h"
#include "local/store/types.h"
#include "sql/plan/sql_function.h"
#include "value/operations.h"

namespace plait::local {
namespace {

constexpr std::string_view kQueries = "select|with|values|table|from|(";
constexpr std::string_view kBegins = "begin|start transaction";
constexpr std::string_view kCommits = "commit|end";
constexpr std::string_view kRollbacks = "rollback|abort";
// They look after the warehouse, or call code that is there.
constexpr std::string_view kWarehouseCommands =
    "grant|revoke|deny|comment|analyze|analyse|vacuum|optimize|cluster|reindex|lock|checkpoint|notify|listen|"
    "refresh table|cache|uncache|clear cache|msck|repair|reorg|fsck|security "
    "label|reassign|discard|call|do|execute|"
    "copy|put|get|remove|rm|unload|export|load|undrop|add|use warehouse|use role|use secondary";
constexpr std::string_view kQuestions = "show|describe|desc|explain|list|ls";
// Later statements rest on them.
constexpr std::string_view kUnsupportedCommands = "declare|refresh|savepoint|release|prepare";
// Settings that would change what later statements compute. Each is a part of a name.
constexpr std::string_view kMeaningfulSettings[] = {
    "timezone", "time_zone", "time zone", "week_",  "_format", "datestyle",         "intervalstyle",
    "mapping",  "ansi",      "collation", "legacy", "century", "quoted_identifiers"};

bool changes_meaning(std::string_view setting) {
  const std::string text = to_lower(setting);
  const std::string_view name = std::string_view(text).substr(0, text.find_first_of("='"));
  if (contains(name, "zone")) return !contains(text, "utc");
  return std::ranges::any_of(kMeaningfulSettings,
                             [&](std::string_view part) { return contains(name, part); });
}

bool is_system_table(const Strings& name) {
  constexpr std::string_view kStarts[] = {
      "information_schema", "account_usage", "pg_", "svv_", "svl_", "stl_", "stv_"};
  return std::ranges::any_of(
      std::span(name).last(std::min<size_t>(name.size(), 2)), [&](const std::string& part) {
        return std::ranges::any_of(kStarts,
                                   [&](std::string_view start) { return to_lower(part).starts_with(start); });
      });
}

// Packages store a response's message and code.
void add_command_tag(Words statement, std::optional<int64_t> created_rows, ResultSet& result) {
  const bool is_query = statement.at(kQueries);
  std::string code = is_query ? "SELECT" : to_upper(statement.name());
  statement.eat("or replace");
  statement.eat("temporary|temp|unlogged");
  const bool is_view = statement.at("view");
  if (is_query) {
    result.rows_affected = std::ssize(result.rows);
  } else if (code == "CREATE" && created_rows && !is_view) {
    code = "SELECT";
    result.rows_affected = created_rows;
  } else if (code == "CREATE" || code == "DROP" || code == "ALTER") {
    append(code, ' ', to_upper(statement.name()));
  }
  result.status =
      result.rows_affected ? cat(code, code == "INSERT" ? " 0 " : " ", *result.rows_affected) : code;
  result.code = std::move(code);
  result.rows_affected = result.rows_affected.value_or(-1);
}

bool only_calls(std::string_view statement, const sql::Dialect& dialect) {
  Words words(statement, dialect);
  if (!words.eat("select")) return false;
  words.until("from|into");
  return words.at_end();
}

std::string excerpt(std::string_view statement, sql::Span span) {
  constexpr size_t kMostBefore = 80;
  constexpr size_t kMostAfter = 120;
  const size_t at = std::min<size_t>(span.begin, statement.size());
  const std::string_view before = statement.substr(0, at);
  const std::string_view start = before.substr(before.rfind('\n') + 1);
  const std::string_view end = statement.substr(at, statement.find('\n', at) - at);
  const std::string lead =
      cat("LINE ", std::ranges::count(before, '\n') + 1, ": ", start.size() > kMostBefore ? "... " : start);
  return cat(lead, end.size() > kMostAfter ? abridged(end) : std::string(end), '\n',
             std::string(count_code_points(lead), ' '), '^');
}

[[noreturn]] void report(const sql::Translation& translation, std::string_view statement) {
  const auto is_mistake = [](const sql::Problem& problem) {
    return problem.code != sql::kUntranslatable && problem.code != sql::kNeedsSchema;
  };
  const auto mistake = std::ranges::find_if(translation.problems, is_mistake);
  const sql::Problem& problem =
      mistake != translation.problems.end() ? *mistake : translation.problems.front();
  const std::string_view advice = problem.code == "unknown-table"
                                      ? " Build it first, or if it is a source, give it a file in local_data."
                                      : "";
  const std::string message = cat(problem.message, advice, '\n', excerpt(statement, problem.span));
  if (is_mistake(problem)) throw Error(ErrorKind::kDatabase, message);
  throw Error(ErrorKind::kRuntime, "This cannot run locally. " + message);
}

}  // namespace

std::string written_name(const Table& table, const sql::Dialect& dialect) {
  Strings parts;
  for (const std::string& part : std::span(table.name).last(table.is_temporary ? 1 : 3)) {
    if (!part.empty()) parts.push_back(quoted_name(part, dialect));
  }
  return join(parts, ".");
}

TranslatingConnection::TranslatingConnection(Database& database, std::unique_ptr<Connection> engine)
    : LocalConnection(std::move(engine)),
      database_(database),
      dialect_(database.dialect()),
      search_path_(database.search_path()) {}

ResultSet TranslatingConnection::execute(const Query& query) {
  const std::vector<std::string_view> statements = split_script(query.sql, dialect_);
  ResultSet result{.status = "OK"};
  if (!statements.empty()) result = {.status = std::string(kNotRun), .code = std::string(kNotRun)};
  const auto run_all = [&] {
    for (const std::string_view statement : statements) {
      created_rows_.reset();
      if (std::optional<ResultSet> own = run(statement, query)) {
        result = std::move(*own);
        if (dialect_.name == "postgres") add_command_tag(Words(statement, dialect_), created_rows_, result);
      } else {
        database_.report_left_out(statement);
      }
    }
  };
  const auto steers = [](std::string_view text) {
    return transaction_effect(text) != TransactionEffect::kNone;
  };
  try {
    statements.size() > 1 && std::ranges::none_of(statements, steers) ? atomically(run_all) : run_all();
  } catch (Error& error) {
    // DuckDB quotes the translation, which the user never wrote, after an empty line.
    std::string& message = error.diagnostic().message;
    message.resize(std::min(message.size(), message.find("\n\nLINE ")));
    throw;
  }
  return result;
}

std::optional<ResultSet> TranslatingConnection::run(std::string_view statement, const Query& query) {
  Words words(statement, dialect_);
  const auto outcome = [](bool was_run) {
    return was_run ? std::optional(ResultSet{.status = "OK"}) : std::nullopt;
  };
  if (words.at(kWarehouseCommands) || (words.at(kQuestions) && !query.fetch)) return std::nullopt;
  if (words.at(kQuestions)) refuse_warehouse_question(cat('`', abridged(statement), '`'));
  if (words.at(kUnsupportedCommands)) refuse(cat('`', abridged(statement), '`'));
  if (words.at("set|unset|reset|use|alter session")) return outcome(change_session(words));
  if (words.at(kBegins) || words.at(kCommits) || words.at(kRollbacks)) {
    const bool begins = words.at(kBegins);
    const bool commits = words.at(kCommits);
    words.skip();
    words.eat("transaction|work");
    if (!words.at_end() && !words.at("isolation|name|read")) refuse(cat('`', abridged(statement), '`'));
    if (begins && !in_transaction()) native("begin");
    if (!begins) end_transaction(commits);
    return outcome(true);
  }
  if (words.at("create|drop|alter|truncate")) {
    bool was_run = true;
    atomically([&] {
      if (words.eat("truncate")) return truncate(words);
      was_run = words.eat("create") ? create(words) : words.eat("drop") ? drop(words) : alter(words);
    });
    return outcome(was_run);
  }
  sql::TranslatedStatement translated;
  try {
    Translated first = translate(statement);
    translated =
        widen_decimals(words, first.read) ? translate(statement).statement : std::move(first.statement);
  } catch (const Error& error) {
    // A query whose rows nobody reads is there to call one of the warehouse's own functions.
    if (!query.fetch && only_calls(statement, dialect_) && error.diagnostic().kind == ErrorKind::kRuntime)
      return std::nullopt;
    throw;
  }
  ResultSet result = engine().execute({translated.sql, query.fetch, query.limit});
  for (size_t i = 0;
       translated.is_query && translated.columns.size() == result.columns.size() && i < result.columns.size();
       ++i)
    result.columns[i].name = translated.columns[i].name;
  return result;
}

bool TranslatingConnection::change_session(Words& words) {
  const std::string_view statement = words.rest();
  if (words.eat("use database|use catalog")) {
    search_path_.database = words.name();
  } else if (words.eat("use schema|use")) {
    const Strings schema = full_name(words.path(), 2);
    search_path_ = {schema[0], {schema[1]}};
  } else if (words.eat("set search_path|set local search_path|set session search_path")) {
    words.expect("to|=");
    search_path_.schemas.clear();
    for (const std::string_view item : words.comma_list()) {
      const bool is_text = item.starts_with('\'');
      search_path_.schemas.push_back(is_text ? replace_all(item, "'", "") : Words(item, dialect_).name());
    }
  } else if (words.eat("alter session set quoted_identifiers_ignore_case")) {
    // It stands for the account's setting, so it holds for every connection.
    words.expect("=");
    database_.ignore_quoted_case(words.eat("true"));
    words.eat("false");
    if (!words.at_end()) refuse(cat('`', abridged(statement), '`'));
  } else {
    if (!words.eat("set|alter session set")) return false;
    if (std::ranges::any_of(words.comma_list(), changes_meaning))
      refuse(cat('`', abridged(statement), "` changes what later statements compute"));
    return false;
  }
  return true;
}

void TranslatingConnection::end_transaction(bool commits) {
  if (!in_transaction()) return;
  const TableChanges changes = std::exchange(uncommitted_, {});
  TableChanges temporary = std::exchange(temporary_, temporary_at_commit_);
  native(commits ? "commit" : "rollback");
  if (!commits) return;
  database_.apply(changes);
  temporary_at_commit_ = temporary_ = std::move(temporary);
}

void TranslatingConnection::atomically(const std::function<void()>& work) {
  if (in_transaction()) return work();
  native("begin");
  try {
    work();
  } catch (const Error&) {
    end_transaction(false);
    throw;
  }
  end_transaction(true);
}

Strings TranslatingConnection::full_name(Strings name, size_t parts) const {
  if (name.size() > parts)
    throw Error(ErrorKind::kDatabase, cat("The name ", join(name, "."), " has too many parts."));
  if (name.size() + 2 == parts)
    name.insert(name.begin(), search_path_.schemas.empty() ? "" : search_path_.schemas[0]);
  if (name.size() < parts) name.insert(name.begin(), search_path_.database);
  return name;
}

TableRef TranslatingConnection::find_exact(const Strings& name, bool is_temporary) const {
  const std::string key = is_temporary ? to_lower(name.back()) : table_key(name);
  const TableChanges& own = is_temporary ? temporary_ : uncommitted_;
  const auto found = own.find(key);
  return found != own.end() ? found->second : is_temporary ? nullptr : database_.find(key);
}

TableRef TranslatingConnection::find_information(const Strings& name) {
  std::string database = name.size() > 2 ? name[0] : search_path_.database;
  std::string schema = name.size() > 3 ? name[1] : "";
  // Where a dataset has these views, a lone name before them is one, unless it is the project's.
  if (dialect_.has(sql::Feature::kDashedTableNames) && name.size() == 3 &&
      database != search_path_.database && !equals_ignoring_case(name.back(), "schemata")) {
    schema = std::exchange(database, search_path_.database);
  }
  if (schema.starts_with("region-")) schema.clear();
  TableRef view = information_view(database, schema, name.back(), dialect_);
  if (view && (database != database_.search_path().database || !schema.empty()))
    native(information_schema_sql(database, schema));
  return view;
}

TableRef TranslatingConnection::find(const Strings& name) {
  if (name.size() > 1 && equals_ignoring_case(name[name.size() - 2], "information_schema"))
    return find_information(name);
  const auto matches = [&](const TableRef& table) {
    return table && (!dialect_.has(sql::Feature::kCaseSensitive) || table->name.back() == name.back());
  };
  const Strings full = full_name(name, 3);
  TableRef temporary = find_exact(name, true);
  if (!matches(temporary)) temporary = nullptr;
  if (temporary && (name.size() == 1 || table_key(temporary->name) == table_key(full))) return temporary;
  for (const std::string& schema : name.size() == 1 ? search_path_.schemas : Strings{full[1]}) {
    if (TableRef table = find_exact({full[0], schema, full[2]}, false); matches(table)) return table;
  }
  // dbt's macros make a temporary table under its bare name, and may read it under a whole one.
  return temporary;
}

TableRef TranslatingConnection::require(const Strings& name) {
  if (TableRef table = find(name)) return table;
  throw Error(ErrorKind::kDatabase, cat("There is no local table ", shown_name(name), '.'));
}

std::vector<TableRef> TranslatingConnection::tables_in(const Strings& schema) const {
  const std::string prefix = table_key(schema) + '\n';
  TableChanges all = database_.with_prefix(prefix);
  for (const auto& [key, table] : uncommitted_) {
    if (key.starts_with(prefix)) all[key] = table;
  }
  std::vector<TableRef> tables;
  for (const auto& [key, table] : all) {
    if (table) tables.push_back(table);
  }
  return tables;
}

Strings TranslatingConnection::schemas_in(const std::string& database) {
  Strings names;
  for (const List& row : native("select schema_name from duckdb_schemas()", true).rows) {
    const std::string name = row[0].str();
    const size_t dot = name.rfind('.');
    if (dot != std::string::npos && equals_ignoring_case(name.substr(0, dot), database))
      names.push_back(name.substr(dot + 1));
  }
  return names;
}

// DuckDB would bind the old translation to the new types, and might compute something else.
void TranslatingConnection::require_current(const Table& view, StringSet& checked) const {
  if (view.reads.empty() || !checked.insert(table_key(view.name)).second) return;
  for (const Reading& reading : view.reads) {
    const TableRef table = find_exact(reading.name, false);
    if (!table) continue;
    if (reading_of(*table, dialect_, reading.columns).hash != reading.hash) {
      throw Error(
          ErrorKind::kRuntime,
          cat("The local view ", shown_name(view.name), " was made when ", shown_name(table->name),
              table->function.empty() ? " had other columns" : " had another body", ". Build it again."));
    }
    require_current(*table, checked);
  }
}

TranslatingConnection::Translated TranslatingConnection::translate(std::string_view statement,
                                                                   const Table* created) {
  std::map<Strings, TableRef> seen;
  std::optional<Error> failure;  // The translator lets nothing be thrown through it.
  std::string system_table;
  const auto look_up = [&](const Strings& name) {
    const auto [entry, is_new] = seen.try_emplace(name);
    try {
      if (is_new) entry->second = find(name);
    } catch (const Error& error) {
      failure = error;
    }
    return entry->second;
  };
  const auto answer = [&](const Strings& name) {
    const TableRef table = look_up(name);
    if (!table && is_system_table(name)) system_table = shown_name(name);
    return sql::TableAnswer{.schema = table ? &table->schema : nullptr, .missing = !table};
  };
  const auto table_name = [&](const Strings& name) -> std::optional<std::string> {
    if (created != nullptr && name.size() == 1 && equals_ignoring_case(name[0], kCreatedName))
      return place_of(*created);
    const TableRef table = look_up(name);
    return table ? std::optional(place_of(*table)) : std::nullopt;
  };
  const auto find_function = [&](Strings name) -> std::optional<sql::FunctionSignature> {
    if (!database_.has_functions() || name.empty() || name.size() > 3 ||
        (name.size() == 1 && dialect_.catalog().function(sql::key_of(name[0])) != nullptr))
      return std::nullopt;
    name.back() += kFunctionMark;
    const TableRef entry = look_up(name);
    const auto definition = entry ? sql::parse_function("", entry->function, dialect_) : nullptr;
    return definition ? std::optional(sql::FunctionSignature{.definition = definition}) : std::nullopt;
  };
  sql::Translation translation = sql::translate(statement, {dialect_,
                                                            duckdb_dialect(),
                                                            {answer, find_function},
                                                            table_name,
                                                            true,
                                                            database_.ignores_quoted_case()});
  if (failure) throw Error(*failure);
  if (!system_table.empty()) refuse_warehouse_question(system_table);
  if (!translation.problems.empty()) report(translation, statement);
  if (translation.statements.empty()) refuse(cat('`', abridged(statement), '`'));
  Translated translated{std::move(translation.statements.back())};
  translation.statements.pop_back();
  std::string earlier;
  for (const sql::TranslatedStatement& step : translation.statements) append(earlier, step.sql, ";\n");
  translated.statement.sql.insert(0, earlier);
  StringSet checked;
  for (const auto& [name, table] : seen) {
    if (!table) continue;
    require_current(*table, checked);
    translated.read.push_back(table);
  }
  restore_loose_types(statement, translated);
  return translated;
}

// The translator was told the size that a decimal without one has here, and passes that on as its type.
void TranslatingConnection::restore_loose_types(std::string_view statement, Translated& translated) {
  Columns& columns = translated.statement.columns;
  const auto has_loose = [](const TableRef& table) { return std::ranges::any_of(table->columns, is_loose); };
  if (columns.empty() || std::ranges::none_of(translated.read, has_loose)) return;
  std::map<Strings, sql::TableSchema> schemas;
  const auto answer = [&](const Strings& name) {
    const auto [entry, is_new] = schemas.try_emplace(name);
    const TableRef table = find(name);
    for (size_t i = 0; is_new && table && i < table->columns.size(); ++i)
      entry->second.columns.push_back({table->columns[i].name, table->columns[i].type});
    return sql::TableAnswer{table ? &entry->second : nullptr};
  };
  const sql::Analysis analysis = sql::analyze(statement, dialect_, {.table = answer});
  for (size_t i = 0; i < columns.size() && analysis.columns.size() == columns.size(); ++i) {
    if (analysis.columns[i].type.is(sql::TypeKind::kDecimal)) columns[i].type = analysis.columns[i].type;
  }
}

Columns TranslatingConnection::describe(std::string_view query) {
  const std::vector<std::string_view> statements = split_script(query, dialect_);
  if (statements.empty() || !Words(statements.back(), dialect_).at(kQueries))
    refuse(cat("the columns of `", abridged(query), '`'));
  execute({.sql = query.substr(0, statements.back().data() - query.data())});  // A model's sql_header.
  return translate(statements.back()).statement.columns;
}

void TranslatingConnection::note(Table table) {
  if (table.is_temporary) {
    const std::string key = to_lower(table.name.back());
    temporary_[key] = seal(std::move(table));
    return;
  }
  native(cat("comment on ", table.is_view ? "view " : "table ", place_of(table), " is ",
             quote_string(write_table(table, dialect_))));
  const std::string key = table_key(table.name);
  uncommitted_[key] = seal(std::move(table));
}

void TranslatingConnection::forget(const Table& table) {
  if (table.is_temporary) {
    temporary_.erase(to_lower(table.name.back()));
  } else {
    uncommitted_[table_key(table.name)] = nullptr;
  }
}

void TranslatingConnection::replace(Table table, std::string_view query) {
  table.name = full_name(table.name, 3);
  atomically([&] {
    if (const TableRef old = find_exact(table.name, false)) drop_table(*old);
    native(cat("create schema if not exists ", schema_place(table.name), ";\ncreate table ", place_of(table),
               " as ", query));
    note(std::move(table));
  });
}

void TranslatingConnection::load(std::string_view table, const Strings& columns, TextRows& rows) {
  engine().load(place_of(*require(Words(table, dialect_).path())), columns, rows);
}

std::string TranslatingConnection::bind(std::string_view sql, const Value& bindings) const {
  List literals;
  for (const Value& value : iterate(bindings)) {
    const bool is_escaped = value.is_string() && dialect_.has(sql::Feature::kBackslashEscapes);
    literals.emplace_back(
        is_escaped ? cat('\'', replace_all(replace_all(value.str(), "\\", "\\\\"), "'", "\\'"), '\'')
                   : sql_literal(value));
  }
  return apply(Operator::kModulo, sql, Value::tuple(std::move(literals))).str();
}

}  // namespace plait::local

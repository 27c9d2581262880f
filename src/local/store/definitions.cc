// CREATE, DROP and TRUNCATE.
#include <algorithm>

#include "engine/sql_text.h"
#include "local/store/translating.h"
#include "local/store/types.h"
#include "sql/plan/sql_function.h"

namespace plait::local {
namespace {

constexpr std::string_view kTemporary = "temporary|temp|volatile";
constexpr std::string_view kModifiers =
    "local|global|transient|unlogged|secure|materialized|dynamic|iceberg|hybrid|streaming";
constexpr std::string_view kTableConstraints = "constraint|primary key|foreign key|unique (|check (|exclude";
constexpr std::string_view kColumnOptions =
    "not|null|default|primary|unique|references|foreign|check|constraint|collate|comment|options|encode|"
    "distkey|"
    "sortkey|with masking|with tag|masking|generated|identity|autoincrement|as|after|first";

// Elsewhere keys are only declared.
bool enforces_keys(const sql::Dialect& dialect) { return dialect.has(sql::Feature::kFunctionalGrouping); }

}  // namespace

bool TranslatingConnection::create(Words& words) {
  const bool replaces = words.eat("or replace");
  Table table;
  while (words.at(kTemporary) || words.at(kModifiers)) {
    table.is_temporary = table.is_temporary || words.at(kTemporary);
    words.skip();
  }
  if (words.eat("schema")) {
    words.eat("if not exists");
    native(cat("create schema if not exists ", schema_place(full_name(words.path(), 2))));
    return true;
  }
  if (words.eat("function")) return create_function(words, std::move(table), replaces);
  table.is_view = words.at("view");
  if (words.at("table function") || !words.eat("table|view")) return false;
  const bool keeps_existing = words.eat("if not exists");
  table.name = full_name(words.path(), 3);
  if (const TableRef old = find_exact(table.name, table.is_temporary)) {
    if (old->name.back() != table.name.back() && dialect_.has(sql::Feature::kCaseSensitive))
      refuse(cat(shown_name(table.name), " differs from ", shown_name(old->name), " only in case"));
    if (keeps_existing) return true;
    if (!replaces) throw Error(ErrorKind::kDatabase, cat(shown_name(table.name), " already exists."));
  }
  if (!table.is_temporary) native(cat("create schema if not exists ", schema_place(table.name)));
  create_table(words, std::move(table));
  return true;
}

bool TranslatingConnection::create_function(Words& words, Table entry, bool replaces) {
  const bool keeps_existing = words.eat("if not exists");
  entry.name = full_name(words.path(), 3);
  entry.name.back() += kFunctionMark;
  entry.is_view = true;
  entry.function = words.rest();
  const TableRef old = find_exact(entry.name, entry.is_temporary);
  if (old && keeps_existing && !replaces) return true;
  if (old) drop_table(*old);
  const auto function = sql::parse_function("", entry.function, dialect_);
  if (!function) return false;
  // One definition is kept for a name.
  const bool is_first = database_.note_function(entry.name);
  const auto earlier = old && !is_first ? sql::parse_function("", old->function, dialect_) : nullptr;
  if (earlier && earlier->parameters != function->parameters)
    refuse(cat("overloads of ", shown_name(entry.name)));
  if (!entry.is_temporary) native(cat("create schema if not exists ", schema_place(entry.name)));
  native(cat("create ", entry.is_temporary ? "temporary " : "", "view ", place_of(entry),
             " as select 1 limit 0"));
  note(std::move(entry));
  return true;
}

// What stands between the name and the query says how the warehouse stores the rows.
void TranslatingConnection::create_table(Words& words, Table table) {
  std::string_view definitions = words.at("(") && !words.at("( select|( with") ? words.bracketed() : "";
  Words inner(definitions, dialect_);
  if (inner.eat("like"))
    return create_from_query(std::move(table), "",
                             cat("select * from ", inner.until("including|excluding"), " limit 0"));
  words.until("as|select|( select|( with|like|clone|inherits|partition of|location|partitioned by");
  std::string all_definitions(definitions);
  while (words.at("partitioned by|location")) {
    // Hive's way: the columns of the partitions are declared there, and come last.
    if (words.eat("partitioned by") && !definitions.empty()) {
      for (const std::string_view item : Words(words.bracketed(), dialect_).comma_list()) {
        if (contains(item, " ") && !contains(item, "(")) append(all_definitions, ", ", item);
      }
    }
    words.eat("location");
    words.until("as|select|( select|( with|partitioned by");
  }
  if (words.at("like|clone")) {
    const bool is_empty = words.at("like");
    words.skip();
    const std::string_view original = words.until("copy grants|cluster by|options");
    return create_from_query(std::move(table), "",
                             cat("select * from ", original, is_empty ? " limit 0" : ""));
  }
  if (words.at("inherits|partition of")) refuse("a table that is part of another");
  if (words.at_end() && definitions.empty())
    refuse(cat(shown_name(table.name), " has neither columns nor a query"));
  if (words.at_end()) return create_empty(std::move(table), all_definitions);

  words.eat("as");
  const std::string_view rest = words.rest();
  words.skip();  // It may start with a CTE named data.
  words.until("with no data|with data|with no schema");
  std::string query(rest.substr(0, rest.size() - words.rest().size()));
  if (words.at("with no data")) query = cat("select * from (", query, "\n) as query limit 0");
  const std::vector<std::string_view> items = inner.comma_list();
  Words first(items.empty() ? "" : items[0], dialect_);
  first.skip();
  if (first.at_end() || first.at("comment|options|with")) {
    Strings names;
    for (const std::string_view item : items)
      names.push_back(quoted_name(Words(item, dialect_).name(), dialect_));
    return create_from_query(std::move(table), names.empty() ? "" : cat(" (", join(names, ", "), ')'), query);
  }
  const std::string name = written_name(table, dialect_);
  create_empty(std::move(table), all_definitions);
  native(translate(cat("insert into ", name, ' ', query)).statement.sql);
}

void TranslatingConnection::create_from_query(Table table, std::string_view column_list,
                                              std::string_view query) {
  const std::string head = cat("create or replace ", table.is_temporary ? "temporary " : "",
                               table.is_view ? "view " : "table ", kCreatedName, column_list, " as ");
  Translated translated = translate(cat(head, query), &table);
  created_rows_ = native(translated.statement.sql).rows_affected;
  table.columns = std::move(translated.statement.columns);
  table.reads.clear();
  for (const TableRef& read : translated.read) {
    if (table.is_view && !read->is_temporary) table.reads.push_back(reading_of(*read, dialect_));
  }
  const auto is_vague = [](const sql::TranslatedColumn& column) {
    return !column.stored_type.wholly_known();
  };
  if (translated.statement.open || std::ranges::any_of(table.columns, is_vague)) {
    const std::vector<List> stored = native("describe " + place_of(table), true).rows;
    if (stored.size() != table.columns.size()) table.columns.assign(stored.size(), {});
    for (size_t i = 0; i < stored.size(); ++i) {
      if (!is_vague(table.columns[i])) continue;
      const sql::Type type = type_holding(stored[i][1].str(), dialect_);
      table.columns[i] = {stored[i][0].str(), type, type};
    }
  }
  note(std::move(table));
}

void TranslatingConnection::create_empty(Table table, std::string_view definitions) {
  Strings parts;
  for (const std::string_view item : Words(definitions, dialect_).comma_list()) {
    Words words(item, dialect_);
    if (!words.at(kTableConstraints)) {
      parts.push_back(define_column(words, table));
    } else if (std::string constraint = define_constraint(words); !constraint.empty()) {
      parts.push_back(std::move(constraint));
    }
  }
  native(cat("create or replace ", table.is_temporary ? "temporary " : "", "table ", place_of(table), " (",
             join(parts, ", "), ')'));
  note(std::move(table));
}

std::string TranslatingConnection::define_constraint(Words& words) {
  const std::string_view whole = words.rest();
  if (words.eat("constraint")) words.skip();
  if (!enforces_keys(dialect_)) return {};
  const bool is_primary = words.at("primary key");
  if (!words.eat("primary key|unique")) {
    database_.report_left_out(whole);
    return {};
  }
  Strings names;
  if (words.at("(")) {
    for (const std::string_view item : Words(words.bracketed(), dialect_).comma_list())
      names.push_back(quote_identifier(Words(item, dialect_).name()));
  }
  return cat(is_primary ? "primary key" : "unique", names.empty() ? "" : cat(" (", join(names, ", "), ')'));
}

// Adds the column to `table`, and gives its definition for DuckDB.
std::string TranslatingConnection::define_column(Words& words, Table& table) {
  const std::string name = words.name();
  const std::string_view type = words.until(kColumnOptions);
  if (contains(to_lower(type), "serial")) refuse(cat("the column ", name, " numbers itself"));
  const sql::Type parsed = sql::parse_type(type, dialect_);
  const sql::TranslatedColumn& column =
      table.columns.emplace_back(sql::TranslatedColumn{name, parsed, parsed});
  std::string definition = cat(quote_identifier(name), ' ', storage_of(column, dialect_));
  while (!words.at_end()) {
    if (words.at("generated|identity|autoincrement|as|collate"))
      refuse(cat("the column ", name, ' ', abridged(words.rest())));
    if (words.eat("not null")) {
      definition += " not null";
    } else if (words.eat("default") && !words.at("null")) {
      const std::string query =
          translate(cat("select cast(", words.until(kColumnOptions), " as ", type, ") as v")).statement.sql;
      Words translated(query, duckdb_dialect());
      translated.expect("select");
      append(definition, " default (", translated.until("as"), ')');
    } else if (words.at("primary key|unique|check|references")) {
      Words constraint(words.rest(), dialect_);
      append(definition, ' ', define_constraint(constraint));
      words.skip();
    } else {
      words.skip();
    }
  }
  return definition;
}

bool TranslatingConnection::drop(Words& words) {
  while (words.at(kTemporary) || words.at(kModifiers)) words.skip();
  if (words.eat("function if exists|function")) {
    Strings name = words.path();
    name.back() += kFunctionMark;
    const TableRef entry = find(name);
    if (entry) drop_table(*entry);
    return entry != nullptr;
  }
  const bool is_schema = words.at("schema");
  if (words.at("table function") || !words.eat("schema|table|view")) return false;
  const bool may_be_missing = words.eat("if exists");
  do {
    const Strings name = words.path();
    if (is_schema) {
      const Strings schema = full_name(name, 2);
      const bool cascades =
          words.at("cascade") || (!words.at("restrict") && dialect_.folding == sql::Folding::kUpper);
      native(cat("drop schema if exists ", schema_place(schema), cascades ? " cascade" : ""));
      for (const TableRef& table : tables_in(schema)) forget(*table);
    } else if (const TableRef table = may_be_missing ? find(name) : require(name)) {
      drop_table(*table);
    }
  } while (words.eat(","));
  return true;
}

void TranslatingConnection::drop_table(const Table& table) {
  native(cat("drop ", table.is_view ? "view " : "table ", place_of(table)));
  forget(table);
}

void TranslatingConnection::truncate(Words& words) {
  words.eat("table");
  const bool may_be_missing = words.eat("if exists");
  do {
    words.eat("only");
    const Strings name = words.path();
    if (words.at("partition")) refuse("TRUNCATE of a partition");
    if (const TableRef table = may_be_missing ? find(name) : require(name))
      native("delete from " + place_of(*table));
  } while (words.eat(","));
}

}  // namespace plait::local

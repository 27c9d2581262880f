// ALTER.
#include <algorithm>

#include "engine/sql_text.h"
#include "local/store/translating.h"
#include "local/store/types.h"

namespace plait::local {
namespace {

// They change how the warehouse keeps or guards a table, not its columns or rows.
constexpr std::string_view kUpkeep =
    "set|unset|reset|owner|cluster|enable|disable|force|no "
    "force|suspend|resume|recluster|refresh|execute|replica|"
    "validate|alter sortkey|alter diststyle|alter distkey|add row access|add search optimization|add data "
    "metric|"
    "drop constraint|drop primary|drop foreign|drop row access|drop all|drop search optimization|drop "
    "clustering";

Columns::iterator require_column(Table& table, const std::string& name) {
  const auto found = std::ranges::find_if(table.columns, [&](const sql::TranslatedColumn& column) {
    return equals_ignoring_case(column.name, name);
  });
  if (found != table.columns.end()) return found;
  throw Error(ErrorKind::kDatabase, cat(shown_name(table.name), " has no column ", name, '.'));
}

bool has_column(const Table& table, const std::string& name) {
  return std::ranges::any_of(table.columns, [&](const sql::TranslatedColumn& column) {
    return equals_ignoring_case(column.name, name);
  });
}

}  // namespace

bool TranslatingConnection::alter(Words& words) {
  words.expect("alter");
  words.eat("materialized|dynamic|iceberg");
  if (words.eat("schema")) {
    words.until("rename|swap");
    if (!words.at_end()) refuse("renaming a schema");
  }
  if (!words.eat("table|view")) return false;
  const bool may_be_missing = words.eat("if exists");
  words.eat("only");
  const Strings name = words.path();
  if (words.at(kUpkeep) && !words.at("set schema")) return false;
  if (may_be_missing && !find(name)) return true;
  bool was_run = false;
  std::string_view verb;
  for (const std::string_view item : words.comma_list()) {
    // In ADD a INT, b INT the verb serves for both.
    const bool has_verb = Words(item, dialect_).at(cat("add|drop|alter|modify|change|rename|swap|", kUpkeep));
    if (has_verb) verb = item.substr(0, item.find_first_of(" \t\r\n("));
    const std::string text = has_verb ? std::string(item) : cat(verb, ' ', item);
    Words action(text, dialect_);
    was_run = alter_table(action, *require(name)) || was_run;
  }
  return was_run;
}

bool TranslatingConnection::alter_table(Words& action, Table table) {
  const std::string head = cat("alter table ", place_of(table), ' ');
  if (action.eat("rename to")) {
    rename(table, action.path());
  } else if (action.eat("set schema")) {
    rename(table, {action.name(), table.name[2]});
  } else if (action.eat("swap with")) {
    const Table other = *require(action.path());
    const Strings spare = {table.name[0], table.name[1], "plait_swapped"};
    rename(table, spare);
    rename(other, table.name);
    rename(*require(spare), other.name);
  } else if (action.at(kUpkeep) || action.at("add constraint|add primary|add unique|add foreign|add check")) {
    return false;
  } else if (action.at("add partition|drop partition|drop if exists partition|add if not exists partition")) {
    refuse(cat("A change of partitions, ALTER TABLE ", abridged(action.rest())));
  } else if (action.eat("add columns|add column|add")) {
    const bool may_exist = action.eat("if not exists");
    for (const std::string_view item :
         Words(action.at("(") ? action.bracketed() : action.rest(), dialect_).comma_list()) {
      if (may_exist && has_column(table, Words(item, dialect_).name())) continue;
      Words definition(item, dialect_);
      native(cat(head, "add column ", define_column(definition, table)));
    }
    note(std::move(table));
  } else if (action.eat("drop columns|drop column|drop")) {
    const bool may_be_missing = action.eat("if exists");
    for (const std::string_view item :
         Words(action.at("(") ? action.bracketed() : action.rest(), dialect_).comma_list()) {
      const std::string name = Words(item, dialect_).name();
      if (may_be_missing && !has_column(table, name)) continue;
      table.columns.erase(require_column(table, name));
      native(cat(head, "drop column ", quote_identifier(name)));
    }
    note(std::move(table));
  } else if (action.eat("rename column|rename")) {
    std::string& name = require_column(table, action.name())->name;
    action.expect("to");
    const std::string old = std::exchange(name, action.name());
    native(cat(head, "rename column ", quote_identifier(old), " to ", quote_identifier(name)));
    note(std::move(table));
  } else if (action.eat("alter column|modify column|change column|alter|modify")) {
    return alter_column(action, std::move(table));
  } else {
    refuse(cat("ALTER TABLE ", abridged(action.rest())));
  }
  return true;
}

bool TranslatingConnection::alter_column(Words& action, Table table) {
  if (action.at("(")) return false;  // Snowflake's list of comments.
  const std::string name = require_column(table, action.name())->name;
  if (action.at("set not null|drop not null")) {
    native(
        cat("alter table ", place_of(table), " alter column ", quote_identifier(name), ' ', action.rest()));
    return true;
  }
  if (action.at("set default|drop default")) refuse("changing a column's default");
  if (!action.eat("set data type|type") && action.at("set|unset|comment|reset|drop|encode")) return false;
  const std::string_view type = action.until("using");
  const std::string value = action.eat("using") ? std::string(action.rest()) : quoted_name(name, dialect_);
  // Through a query, so that values are converted as the warehouse converts them.
  Strings items;
  for (const sql::TranslatedColumn& column : table.columns) {
    const std::string own = quoted_name(column.name, dialect_);
    items.push_back(column.name == name ? cat("cast(", value, " as ", type, ") as ", own) : own);
  }
  const std::string query = cat("select ", join(items, ", "), " from ", written_name(table, dialect_));
  create_from_query(std::move(table), "", query);
  return true;
}

// The warehouse would keep every digit of what is written to such a column. Returns whether any changed.
bool TranslatingConnection::widen_decimals(Words& statement, const std::vector<TableRef>& read) {
  constexpr int kMostDigits = 38;
  if (!statement.eat("insert into|merge into|update")) return false;
  statement.eat("table|only");
  Table table = *require(statement.path());
  bool changed = false;
  for (sql::TranslatedColumn& column : table.columns) {
    if (!is_loose(column)) continue;
    const sql::Type before = column.stored_type;
    for (const TableRef& other : read) {
      for (const sql::TranslatedColumn& given : other->columns) {
        const sql::Type type = given.stored_type;
        if (given.name != column.name || !type.is(sql::TypeKind::kDecimal) || type == before) continue;
        const sql::Type held = sql::parse_type(storage_of(given, dialect_), duckdb_dialect());
        if (held.scale > column.stored_type.scale ||
            held.size - held.scale > column.stored_type.size - column.stored_type.scale)
          column.stored_type = {sql::TypeKind::kDecimal, kMostDigits,
                                std::max(held.scale, column.stored_type.scale)};
      }
    }
    changed = changed || column.stored_type != before;
  }
  if (!changed) return false;
  atomically([&] {
    for (const sql::TranslatedColumn& column : table.columns) {
      if (is_loose(column))
        native(cat("alter table ", place_of(table), " alter ", quote_identifier(column.name), " type ",
                   storage_of(column, dialect_)));
    }
    note(std::move(table));
  });
  return true;
}

void TranslatingConnection::rename(const Table& table, Strings name) {
  Table renamed = table;
  renamed.name =
      name.size() == 1 ? Strings{table.name[0], table.name[1], name[0]} : full_name(std::move(name), 3);
  if (table.is_temporary || schema_place(renamed.name) == schema_place(table.name)) {
    native(cat("alter ", table.is_view ? "view " : "table ", place_of(table), " rename to ",
               quote_identifier(renamed.name[2])));
    forget(table);
  } else {
    if (table.is_view) refuse("moving a view to another schema");
    native(cat("create schema if not exists ", schema_place(renamed.name), ";\ncreate table ",
               place_of(renamed), " as from ", place_of(table)));
    drop_table(table);
  }
  note(std::move(renamed));
}

}  // namespace plait::local

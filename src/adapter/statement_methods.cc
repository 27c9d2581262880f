// The adapter's methods that send SQL or write pieces of it.
#include "adapter/record.h"
#include "adapter/redirect.h"
#include "adapter/table/views.h"
#include "adapter/warehouse.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

using Call = const AdapterCall&;

Value execute(Call call) {
  call.args.allow("execute", {"sql", "auto_begin", "fetch", "limit"});
  const Value limit = call.args.optional(3, "limit");
  const Executed executed = call.session->execute(
      call.args.required(0, "sql").str(),
      {.auto_begin = call.args.optional(1, "auto_begin").truthy(),
       .fetch = call.args.optional(2, "fetch").truthy(),
       .limit = limit.truthy() && limit.as_int() > 0 ? std::optional<size_t>(limit.as_int()) : std::nullopt});
  return Value::tuple({executed.response.to_value(), executed.table});
}

Value make_cursor(ResultSet result) {
  List description;
  for (const ResultColumn& column : result.columns)
    description.push_back(Value::tuple({column.name, column.type_code}));
  const Value unread = Value::list();
  for (List& row : result.rows) unread.as_list().push_back(Value::tuple(std::move(row)));
  const auto fetch_all = [unread](const Args&) { return Value::list(std::exchange(unread.as_list(), {})); };
  const auto fetch_one = [unread](const Args&) {
    List& rows = unread.as_list();
    if (rows.empty()) return Value();
    Value row = rows.front();
    rows.erase(rows.begin());
    return row;
  };
  return make_record(
      "Cursor",
      Value::dict({{"description", description.empty() ? Value() : Value::list(std::move(description))},
                   {"rowcount", result.rows_affected.value_or(-1)},
                   {"statusmessage", result.status},
                   {"fetchall", make_function("fetchall", fetch_all)},
                   {"fetchone", make_function("fetchone", fetch_one)}}));
}

Value add_query(Call call) {
  constexpr size_t kAbridgedLength = 512;
  call.args.allow("add_query", {"sql", "auto_begin", "bindings", "abridge_sql_log"});
  std::string sql = call.args.required(0, "sql").str();
  if (Redirect* redirect = call.session->redirect()) sql = redirect->statement(sql);
  const Value bindings = call.args.optional(2, "bindings");
  const size_t cut = call.args.optional(3, "abridge_sql_log").truthy()
                         ? sql.find_first_of(" ,\n", kAbridgedLength)
                         : std::string::npos;
  ResultSet result = call.session->send(
      cut == std::string::npos ? sql : cat(sql.substr(0, cut), "..."),
      call.args.optional(1, "auto_begin", true).truthy(), [&](Connection& connection) {
        return connection.execute(
            {.sql = bindings.truthy() ? connection.bind(sql, bindings) : sql, .fetch = true});
      });
  return Value::tuple({make_record("Connection", Value::dict({{"name", call.session->name()}})),
                       make_cursor(std::move(result))});
}

Value quote_as_configured(Call call) {
  const Value& identifier = call.args.required(0, "identifier");
  const Value policy = field_of(call.warehouse.make_relation({}), "quote_policy");
  return field_of(policy, call.args.required(1, "quote_key").str()).truthy()
             ? call.warehouse.quote(identifier.str())
             : identifier;
}

Value quote_seed_column(Call call) {
  const Value& column = call.args.required(0, "column");
  const Value& quote = call.args.required(1, "quote_config");
  if (!quote.is_missing() && !quote.is_bool()) {
    throw Error(cat("The seed config 'quote_columns' must be true or false, not ", quote.repr(), "."));
  }
  const bool quotes = quote.is_missing() ? call.warehouse.traits().loading.quotes_columns : quote.truthy();
  return quotes ? call.warehouse.quote(column.str()) : column;
}

Value convert_type(Call call) {
  const TableData& table = *as_table(call.args.required(0, "agate_table")).data();
  return storage_type(table, column_index(table, call.args.required(1, "col_idx")),
                      call.warehouse.traits().loading);
}

Value require_connection(Call call) {
  call.warehouse.require_connection();
  return {};
}

[[noreturn]] Value refuse_method(std::string_view name) {
  throw Error(cat("plait does not support adapter.", name, "()."));
}

constexpr AdapterMethod kMethods[] = {
    {"get_partitions_metadata", [](Call) { return refuse_method("get_partitions_metadata"); },
     StandIn::kEmptyResult},
    {"run_sql_for_tests", [](Call) { return refuse_method("run_sql_for_tests"); }},
    {"type", [](Call call) { return Value(call.warehouse.type()); }},
    {"require_connection", require_connection, StandIn::kNone},
    // A warehouse that connects has its own.
    {"get_column_schema_from_query", require_connection, StandIn::kEmptyList},
    {"execute", execute, StandIn::kEmptyResult},
    {"add_query", add_query, StandIn::kPairOfNones},
    {"commit",
     [](Call call) {
       call.session->commit();
       return Value();
     },
     StandIn::kNone},
    {"hold_lock",
     [](Call call) {
       call.session->hold_lock(call.args.required(0, "name").str());
       return Value();
     },
     StandIn::kNone},
    {"quote",
     [](Call call) { return Value(call.warehouse.quote(call.args.required(0, "identifier").str())); }},
    {"quote_as_configured", quote_as_configured},
    {"quote_seed_column", quote_seed_column},
    {"string_literal", [](Call call) { return Value(quote_string(call.args.required(0, "text").str())); }},
    {"convert_type", convert_type},
    {"load_seed_rows",
     [](Call call) {
       return Value(load_rows(*call.session, call.args.required(0, "relation"),
                              *as_table(call.args.required(1, "agate_table")).data()));
     },
     StandIn::kEmptyText},
    {"warn_once",
     [](Call call) {
       call.warehouse.warn_once(call.args.required(0, "msg").str());
       return Value();
     }},
};

}  // namespace

std::span<const AdapterMethod> statement_methods() { return kMethods; }

}  // namespace plait

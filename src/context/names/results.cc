// The store through which `statement` hands a query's result to whoever asked for it.

#include "adapter/session.h"
#include "adapter/table.h"
#include "context/names/names.h"
#include "value/number.h"

namespace plait {
namespace {

Value store(RenderContext& context, const Value& name, const Value& response, const Value& given_table) {
  const Value table = given_table.is_none() ? empty_table() : given_table;
  context.results().as_dict().put(
      name, Value::dict({{"response", response}, {"data", table_matrix(table)}, {"table", table}}));
  return "";
}

Value store_result(RenderContext& context, const Args& args) {
  args.allow("store_result", {"name", "response", "agate_table"});
  return store(context, args.required(0, "name"), args.required(1, "response"),
               args.optional(2, "agate_table"));
}

Value store_raw_result(RenderContext& context, const Args& args) {
  args.allow("store_raw_result", {"name", "message", "code", "rows_affected", "agate_table"});
  Response response{.message = args.optional(1, "message").string_or()};
  if (const Value code = args.optional(2, "code"); !code.is_missing()) response.code = code.str();
  if (const Value rows = args.optional(3, "rows_affected"); !rows.is_missing()) {
    if (const std::optional<Value> count = parse_integer(rows.str()); count && count->is_int()) {
      response.rows_affected = count->as_int();
    }
  }
  return store(context, args.required(0, "name"), response.to_value(), args.optional(4, "agate_table"));
}

// Any result but "main" can be loaded once.
Value load_result(RenderContext& context, const Args& args) {
  const Value& name = args.required(0, "name");
  Dict& results = context.results().as_dict();
  const Value* stored = results.lookup(name);
  if (stored == nullptr) return {};
  if (stored->is_none()) {
    throw Error(
        cat("The 'statement' result named '", name.str(), "' has already been loaded into a variable"));
  }
  Value result = *stored;
  if (name != Value("main")) results.put(name, {});
  return result;
}

}  // namespace

void add_result_names(NameTable& table) {
  table.function("store_result", kInMacros, store_result);
  table.function("store_raw_result", kInMacros, store_raw_result);
  table.function("load_result", kInMacros, load_result);
  table.property("_sql_results", kInMacros, [](RenderContext& context) { return context.results(); });
}

}  // namespace plait

#include "local/store/translating.h"

#include "adapter/table.h"
#include "adapter/warehouse.h"
#include "analysis/project_analysis.h"
#include "local/adapters/adapters.h"
#include "local/local.h"
#include "local/store/types.h"

namespace plait::local {
namespace {

using Call = const AdapterCall&;

Value ask(Call call, std::string_view purpose, const std::function<Value(TranslatingConnection&)>& question) {
  Value answer;
  with_connection(*call.session, purpose, [&](LocalConnection& connection) {
    answer = question(dynamic_cast<TranslatingConnection&>(connection));
  });
  return answer;
}

Columns columns_of(Call call) {
  const Value& relation = call.args.required(0, "relation");
  const std::string name = relation.is_string() ? relation.str() : relation_data(relation).render();
  Columns columns;
  ask(call, "The columns of " + name, [&](TranslatingConnection& connection) {
    if (const TableRef table = connection.find_written(name)) columns = table->columns;
    return Value();
  });
  return columns;
}

Columns columns_of_query(Call call) {
  Columns columns;
  ask(call, "The columns of a query", [&](TranslatingConnection& connection) {
    columns = connection.describe(call.args.required(0, "sql").str());
    return Value();
  });
  return columns;
}

Value type_names(Call call, const Columns& columns) {
  Dict types;
  for (const sql::TranslatedColumn& column : columns)
    types.set(column.name, whole_type_name(column.type, dialect_of(call.warehouse)));
  return types;
}

Value list_relations(Call call) {
  RelationData schema = relation_data(call.args.required(0, "schema_relation"));
  schema.included[RelationData::kIdentifier] = false;
  return ask(call, "The tables of " + schema.render(), [&](TranslatingConnection& connection) {
    std::vector<List> rows;
    const Strings name = connection.full_name(Words(schema.render(), dialect_of(call.warehouse)).path(), 2);
    for (const TableRef& table : connection.tables_in(name)) {
      if (!table->function.empty()) continue;
      rows.push_back({name[0].empty() ? Value() : Value(table->name[0]), table->name[2], table->name[1],
                      table->is_view ? "view" : "table"});
    }
    return make_typed_table({"database", "name", "schema", "type"}, std::vector(4, CellType::kText),
                            std::move(rows));
  });
}

Value list_schemas(Call call) {
  std::string database = call.args.required(0, "database").string_or(call.warehouse.default_database());
  std::erase_if(database, [](char c) { return c == '"' || c == '`'; });
  if (!call.warehouse.traits().relations.has_databases) database.clear();
  return ask(call, "The schemas of " + database, [&](TranslatingConnection& connection) {
    std::vector<List> rows;
    for (const std::string& name : connection.schemas_in(database)) rows.push_back({name});
    return make_typed_table({"name"}, {CellType::kText}, std::move(rows));
  });
}

Value count_schemas(Call call) {
  const Value names = list_schemas(call);
  int64_t count = 0;
  for (size_t row = 0; row < as_table(names).row_count(); ++row)
    count += equals_ignoring_case(as_table(names).cell(row, 0).str(), call.args.required(1, "schema").str())
                 ? 1
                 : 0;
  return make_table({"count"}, {{count}});
}

// The macros of macros/dbt_translated call those whose names start with local_.
constexpr AdapterMethod kMethods[] = {
    {"local_columns", [](Call call) { return relation_columns(call.warehouse, columns_of(call)); },
     StandIn::kEmptyList},
    {"local_column_types", [](Call call) { return type_names(call, columns_of(call)); }, StandIn::kNone},
    {"local_query_types", [](Call call) { return type_names(call, columns_of_query(call)); }, StandIn::kNone},
    {"local_query_columns",
     [](Call call) { return relation_columns(call.warehouse, columns_of_query(call)); }, StandIn::kEmptyList},
    {"local_relations", list_relations, StandIn::kEmptyList},
    {"local_schemas", list_schemas, StandIn::kEmptyList},
    {"local_schema_count", count_schemas, StandIn::kEmptyList},
    {"local_hook",
     [](Call call) {
       const Value& hook = call.args.required(1, "sql");
       attempt_hook(*call.session, hook.str(),
                    [&] { call.args.required(0, "run").as_object().call({.positional = {&hook, 1}}); });
       return Value();
     },
     StandIn::kNone},
    {"get_columns_in_select_sql",
     [](Call call) { return relation_columns(call.warehouse, columns_of_query(call)); }, StandIn::kEmptyList},
    {"get_column_schema_from_query",
     [](Call call) { return result_columns(call.warehouse, columns_of_query(call)); }, StandIn::kEmptyList},
    {"get_incremental_strategy_macro",
     [](Call call) {
       return call.session->run_macro(
           "plait_local_strategy",
           {{"scope", call.args.required(0, "model_context")}, {"name", call.args.required(1, "strategy")}});
     },
     StandIn::kNone},
};

// The target's traits, with the methods above before its own.
const WarehouseTraits& traits_for(const WarehouseTraits& target) {
  struct Extended {
    std::vector<AdapterMethod> methods;
    WarehouseTraits traits;
  };
  static std::mutex mutex;
  static std::map<std::string_view, Extended> by_type;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = by_type.try_emplace(target.type);
  Extended& extended = entry->second;
  if (is_new) {
    extended.methods.assign(std::begin(kMethods), std::end(kMethods));
    extended.methods.insert(extended.methods.end(), target.own_methods.begin(), target.own_methods.end());
    extended.traits = target;
    extended.traits.own_methods = extended.methods;
    extended.traits.folds_to_upper = sql::find_dialect(target.type)->folding == sql::Folding::kUpper;
  }
  return extended.traits;
}

class TranslatingAdapter final : public Warehouse {
 public:
  TranslatingAdapter(std::unique_ptr<Adapter> target, std::string folder)
      : Warehouse(traits_for(target->warehouse().traits()), target->quoting(), target->default_database(),
                  target->default_schema()),
        target_(std::move(target)),
        folder_(std::move(folder)) {}
  ~TranslatingAdapter() override { pool().close_idle(); }

  Value target() const override { return target_->target(); }

  // Elsewhere dbt leaves each statement to commit itself.
  bool uses_transactions() const override {
    return type() == "postgres" ? target_->warehouse().uses_transactions() : type() == "redshift";
  }

  void require_connection() const override { refuse_warehouse_question("this call"); }

  std::unique_ptr<Connection> connect() override {
    const std::lock_guard lock(mutex_);
    if (!database_) {
      make_ignored_folder(folder_);
      database_.emplace(folder_, dialect_of(*this), search_path(), reporter_for(*this));
    }
    return database_->connect();
  }

 private:
  SearchPath search_path() const {
    const sql::Dialect& dialect = dialect_of(*this);
    // A connection's own database is named as in a relation.
    const auto stored = [&](const std::string& name, std::string_view part) {
      return quoting()[part].truthy() ? name : sql::fold_name(name, dialect);
    };
    SearchPath path{stored(default_database(), "database"), {stored(default_schema(), "schema")}};
    if (!includes(type_names(), "postgres")) return path;
    path.schemas.clear();
    for (const std::string& name : split(target()["search_path"].string_or("public"), ','))
      path.schemas.push_back(replace_all(trim(name), "\"", ""));
    return path;
  }

  std::unique_ptr<Adapter> target_;
  std::string folder_;
  std::mutex mutex_;
  std::optional<Database> database_;
};

}  // namespace

std::unique_ptr<Adapter> make_translating_adapter(const Configuration& configuration,
                                                  std::unique_ptr<Adapter> target) {
  return std::make_unique<TranslatingAdapter>(std::move(target), tables_folder(configuration));
}

}  // namespace plait::local

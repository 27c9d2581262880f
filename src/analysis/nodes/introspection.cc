#include "analysis/nodes/introspection.h"

#include <algorithm>

#include "adapter/read_only.h"
#include "adapter/record.h"
#include "adapter/relation.h"
#include "adapter/table.h"
#include "analysis/nodes/column_objects.h"
#include "base/interrupt.h"

namespace plait {
namespace {

constexpr size_t kMostRowsNoted = 1000;
constexpr size_t kLongestQuestion = 80;

// The adapter's methods that change the warehouse. They give nothing, so they can be left undone.
const Strings& writing_methods() {
  static const Strings kNames = {"create_schema",   "drop_schema",       "drop_relation",
                                 "rename_relation", "truncate_relation", "expand_target_column_types"};
  return kNames;
}

std::string on_one_line(std::string_view sql) {
  Strings words = split(replace_all(replace_all(replace_all(sql, "\n", " "), "\r", " "), "\t", " "), ' ');
  std::erase(words, "");
  return join(words, " ");
}

std::string result_of(std::string_view sql) {
  std::string text = on_one_line(sql);
  if (text.size() > kLongestQuestion) text = text.substr(0, text.rfind(' ', kLongestQuestion)) + " ...";
  return cat("the result of `", text, '`');
}

Value made_up_table(const Table& real) {
  List row(real.column_names().size(), kMadeUpValue);
  for (size_t column = 0; column < row.size() && real.row_count() > 0; ++column) {
    if (!real.cell(0, column).is_string()) row[column] = real.cell(0, column);
  }
  return make_table(real.column_names(), {row});
}

std::string_view relation_type(const Node& node) {
  const std::string_view kind = node.materialized();
  return kind == "view" || kind == "materialized_view" ? kind : "table";
}

std::optional<std::string> name_argument(const Args& args, size_t index, std::string_view parameter) {
  const std::optional<std::string> name = optional_text(args.optional(index, parameter));
  return name ? std::optional(std::string(without_quotes(*name))) : std::nullopt;
}

}  // namespace

Introspection::Record Introspection::take_record() {
  record_.guessed = std::exchange(*read_unknown_type_, false) || record_.guessed;
  return std::exchange(record_, {});
}

void Introspection::give_up(std::string question) {
  throw_if_interrupted();
  if (record_.unanswered.empty()) record_.unanswered = std::move(question);
  throw Error(ErrorKind::kRuntime, cat("Only the warehouse knows ", record_.unanswered, '.'));
}

std::optional<Value> Introspection::call(std::string_view method, const Args& args) {
  if (method == "get_relation") {
    return find_relation({name_argument(args, 0, "database"), name_argument(args, 1, "schema"),
                          name_argument(args, 2, "identifier")});
  }
  if (method == "already_exists") {
    return find_relation({{}, name_argument(args, 0, "schema"), name_argument(args, 1, "name")}).truthy();
  }
  if (method == "list_relations") {
    return list_relations(name_argument(args, 0, "database"), name_argument(args, 1, "schema").value_or(""));
  }
  if (method == "get_columns_in_relation") return columns_of(args.required(0, "relation"));
  if (method == "get_column_schema_from_query") {
    const std::string sql = args.required(0, "sql").str();
    const std::optional<sql::TableSchema> schema = columns_of_query(sql);
    if (!schema) give_up(cat("the columns of ", result_of(sql)));
    return make_column_objects(*scope_.adapter, scope_.dialect, *schema, read_unknown_type_);
  }
  if (method == "location_exists") give_up("whether a file exists");
  if (std::ranges::count(writing_methods(), method) == 0) return std::nullopt;
  record_.wrote = true;
  return Value();
}

const Node* Introspection::node_named(const RelationName& name) const {
  return scope_.relations.find_table({name.database.value_or(scope_.adapter->default_database()),
                                      name.schema.value_or(""), name.identifier.value_or("")},
                                     tables_.node());
}

Value Introspection::existing(const RelationName& name, std::string_view type) const {
  RelationData data = relation_data(scope_.adapter->make_relation(name));
  if (!data.database()) data.path[RelationData::kDatabase] = scope_.adapter->default_database();
  data.type = type;
  return make_relation(std::move(data));
}

std::vector<DescribedTable> Introspection::describe_schema(const RelationName& name) {
  const std::string question = cat("the tables of the schema ", name.schema.value_or(""));
  if (!may_ask_) give_up(question);
  try {
    return scope_.reader.describe_schema(name.database.value_or(scope_.adapter->default_database()),
                                         name.schema.value_or(""), tables_.node().id);
  } catch (const Error&) {
    give_up(question);
  }
}

Value Introspection::find_relation(const RelationName& name) {
  if (!name.schema || !name.identifier) return {};
  const Node* node = node_named(name);
  if (node == &tables_.node()) {
    record_.asked_about_itself = true;
    if (tables_.own() == nullptr) return {};
  }
  // A table that is not there today may be by the time of the run.
  if (node != nullptr) {
    const SourceSchemas::Source& source = scope_.sources[node->id];
    const NodeAnalysis* known = source.is_absent ? tables_.analysis_of(*node) : nullptr;
    if (source.is_absent && (known == nullptr || known->schema.open)) {
      record_.guessed = true;
      return {};
    }
    return existing(name, source.table && source.table->is_view ? "view" : relation_type(*node));
  }
  if (!scope_.reader.has_warehouse()) return {};
  const std::vector<DescribedTable> tables = describe_schema(name);
  const DescribedTable* table = find_described(tables, *name.identifier);
  record_.guessed = record_.guessed || table == nullptr;
  return table == nullptr ? Value() : existing(name, table->is_view ? "view" : "table");
}

Value Introspection::list_relations(const std::optional<std::string>& database, const std::string& schema) {
  record_.guessed = true;
  List relations;
  for (const DescribedTable& table : describe_schema({database, schema})) {
    relations.push_back(existing({database, schema, table.name}, table.is_view ? "view" : "table"));
  }
  return Value::list(std::move(relations));
}

Value Introspection::columns_of(const Value& relation) {
  const RelationName name{optional_text(field_of(relation, "database")),
                          optional_text(field_of(relation, "schema")),
                          optional_text(field_of(relation, "identifier"))};
  const std::string question = cat("the columns of ", relation.str());
  if (!name.schema || !name.identifier) give_up(question);
  const Node* node = node_named(name);
  if (node == nullptr) {
    const std::vector<DescribedTable> tables = describe_schema(name);
    const DescribedTable* table = find_described(tables, *name.identifier);
    if (table == nullptr) give_up(question);
    return make_column_objects(*scope_.adapter, scope_.dialect, schema_of(*table, scope_.dialect),
                               read_unknown_type_);
  }
  const NodeAnalysis* analysis = tables_.analysis_of(*node);
  if (node == &tables_.node()) {
    record_.asked_about_itself = true;
    record_.guessed = record_.guessed || analysis == nullptr;
    if (analysis == nullptr) return Value::list();
  }
  if (analysis == nullptr || analysis->schema.open) give_up(question);
  record_.guessed = record_.guessed || analysis->may_have_more;
  return make_column_objects(*scope_.adapter, scope_.dialect, analysis->schema, read_unknown_type_);
}

std::optional<sql::TableSchema> Introspection::columns_of_query(std::string_view sql) {
  const sql::Analysis query = tables_.bind(sql, true);
  const bool guesses_a_name = std::ranges::any_of(query.columns, &sql::OutputColumn::name_is_guess);
  if (query.has_errors() || query.open || query.columns.empty() || guesses_a_name) return std::nullopt;
  return query.schema();
}

Executed Introspection::rows_of(std::string_view sql) {
  const NodeId asker = tables_.node().id;
  std::optional<Executed> plain;
  try {
    plain = scope_.reader.query(sql, asker);
    // The catalog does not fail for what is not built: it leaves that out.
    if (!contains(to_lower(sql), "information_schema")) return *plain;
  } catch (const Error&) {
    throw_if_interrupted();
  }
  if (!scope_.reader.may_connect() && scope_.reader.has_warehouse())
    return plain ? *plain : scope_.reader.query(sql, asker);
  const std::optional<StandIns::Query> query = scope_.stand_ins.rewrite(sql, tables_);
  if (scope_.reader.is_unreachable()) {
    if (plain) return *plain;
    return scope_.embedded.query(query ? query->sql : sql);
  }
  if (!query && !plain) give_up(result_of(sql));
  if (!query) return *plain;
  record_.saw_a_part = record_.saw_a_part || query->is_partial;
  return scope_.reader.query(query->sql, asker);
}

void Introspection::note_data(const Table& rows) {
  record_.read_data = true;
  record_.got_no_rows = record_.got_no_rows || rows.row_count() == 0;
  for (size_t row = 0; row < std::min(rows.row_count(), kMostRowsNoted); ++row) {
    for (size_t column = 0; column < rows.column_names().size(); ++column) {
      const Value cell = rows.cell(row, column);
      record_.got_null = record_.got_null || cell.is_none();
      if (cell.is_string() || rows.row_count() > 1) record_.words.push_back(cell.str());
    }
  }
}

Executed Introspection::execute(std::string_view sql, const ExecuteOptions& options,
                                const std::function<Executed()>& /*send*/) {
  const Response done{.message = "OK"};
  if (!is_lone_query(sql)) {
    record_.wrote = record_.guessed = true;
    return {done, empty_table()};
  }
  if (!options.fetch) return {done, empty_table()};
  if (to_lower(on_one_line(sql)).ends_with(" limit 0")) {
    const std::optional<sql::TableSchema> schema = columns_of_query(sql);
    if (!schema) give_up(cat("the columns of ", result_of(sql)));
    Strings names;
    for (const sql::ColumnSchema& column : schema->columns) names.push_back(column.name);
    return {done, make_table(std::move(names), {})};
  }
  // What a statement that was not sent would have changed cannot be read.
  if (record_.wrote || options.limit || !may_ask_) give_up(result_of(sql));
  Executed answer;
  try {
    answer = rows_of(sql);
  } catch (const Error&) {
    give_up(result_of(sql));
  }
  const Table& rows = as_table(answer.table);
  note_data(rows);
  if (makes_up_data_) answer.table = made_up_table(rows);
  return answer;
}

}  // namespace plait

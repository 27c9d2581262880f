#include "adapter/offline/adapter.h"

namespace plait {
namespace {

constexpr NamePair kAliases[] = {{"catalog", "database"}};
constexpr std::string_view kIntegerTypes[] = {"tinyint", "smallint", "integer", "int", "bigint"};
constexpr std::string_view kFloatTypes[] = {"real", "double precision", "double"};
constexpr std::string_view kNumericTypes[] = {"decimal"};
constexpr std::string_view kStringTypes[] = {"varchar", "char"};
constexpr NamePair kTypeLabels[] = {{"STRING", "VARCHAR"}, {"FLOAT", "DOUBLE"}};

// Other types keep what they have in parentheses: `timestamp(6)`, `row(a integer)`.
Value from_description(const ColumnData& blank, const Args& args) {
  const Value& name = args.required(0, "name");
  const std::string type = args.required(1, "raw_data_type").str();
  const std::string lowered = to_lower(type);
  const bool is_sized =
      lowered.starts_with("varchar") || lowered.starts_with("char") || lowered.starts_with("decimal");
  return make_column(is_sized ? describe_column(*blank.rules, name, type)
                              : ColumnData{blank.rules, name, type});
}

constexpr ColumnMember kColumnMethods[] = {{"from_description", from_description}};
constexpr NamePair kSeedTypes[] = {{"text", "VARCHAR"},
                                   {"integer", "INTEGER"},
                                   {"float8", "DOUBLE"},
                                   {"date", "DATE"},
                                   {"timestamp without time zone", "TIMESTAMP"}};
constexpr std::string_view kUnsupportedConstraints[] = {"check", "unique", "primary_key", "foreign_key"};
constexpr BehaviorFlag kFlags[] = {{"require_certificate_validation"}};
constexpr AdapterMethod kMethods[] = {
    {"sync_row_columns", only_in_a_run_or_dict},
    {"persist_starburst_docs", only_in_a_run},
};

}  // namespace

constinit const OfflineWarehouse kTrino = {
    .title = "Trino",
    .target_keys = R"({host, port, user, database, schema, cert, prepared_statements_enabled: true,
      starburst_url, starburst_metadata_failure_strategy: continue_on_error,
      starburst_max_column_batch_size: 100})",
    .traits = {.type = "trino",
               .ignores_identifier_case = true,
               .project = {.key_aliases = kAliases},
               .relations = {.class_name = "TrinoRelation",
                             .near_match = NearMatch::kMatches,
                             .time_literal = "TIMESTAMP '{}'",
                             .subquery_needs_alias = false},
               .columns = {.class_name = "TrinoColumn",
                           .integer_types = kIntegerTypes,
                           .float_types = kFloatTypes,
                           .numeric_types = kNumericTypes,
                           .string_types = kStringTypes,
                           .type_labels = kTypeLabels,
                           .sized_string = "varchar",
                           .unknown_string_size = 2'147'483'646,
                           .has_unbounded_text = true,
                           .own_methods = kColumnMethods},
               .loading = {.longest_number_type = "text", .type_names = kSeedTypes},
               .constraints = {.unsupported = kUnsupportedConstraints},
               .behavior_flags = kFlags,
               .own_methods = kMethods},
};

}  // namespace plait

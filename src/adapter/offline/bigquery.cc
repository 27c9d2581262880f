#include "adapter/offline/adapter.h"
#include "adapter/offline/bigquery_methods.h"
#include "adapter/profile_keys.h"

namespace plait {
namespace {

constexpr Quotes kQuotes = {.mark = '`', .escapes_with_backslash = true};
constexpr NamePair kAliases[] = {
    {"project", "database"},
    {"dataset", "schema"},
    {"target_project", "target_database"},
    {"target_dataset", "target_schema"},
    {"retries", "job_retries"},
    {"timeout_seconds", "job_execution_timeout_seconds"},
    {"dataproc_region", "compute_region"},
};

void settle_target(Dict& target, const Value& /*output*/) {
  if (target["database"].is_none())
    refuse_profile("it needs a 'project', because plait does not ask Google for the default one");
  if (target["execution_project"].is_none()) target.set("execution_project", target["database"]);
}

// Most views belong to a dataset, some to the project, and some to a region.
Value information_schema(Relation& self, const Args& args) {
  const RelationData& from = self.data();
  const std::string view = args.optional(0, "identifier").string_or();
  RelationData data{.rules = from.rules,
                    .path = {from.database(), from.schema(), "INFORMATION_SCHEMA"},
                    .quoted = {from.quoted[0], from.quoted[1], false},
                    .included = {from.included[0], !includes({"", "SCHEMATA", "SCHEMATA_OPTIONS"}, view),
                                 view != "__TABLES__"},
                    .type = "view",
                    .information_schema_view = view};
  if (view == "OBJECT_PRIVILEGES" || view == "TABLE_STORAGE") {
    if (!from.own["location"].truthy())
      throw Error(cat("The view ", view, " needs a relation with a location."));
    data.path[RelationData::kSchema] = cat("region-", from.own["location"].str());
    data.quoted[RelationData::kSchema] = true;
  }
  return make_relation(std::move(data));
}

constexpr std::string_view kRenameable[] = {"table"};
constexpr std::string_view kReplaceable[] = {"table", "view"};
constexpr std::string_view kRelationFields[] = {"location"};
constexpr RelationAttribute kRelationAttributes[] = {
    {"project", [](const RelationData& self) { return Value(self.database()); }},
    {"dataset", [](const RelationData& self) { return Value(self.schema()); }},
};
constexpr Method<Relation> kRelationMethods[] = {
    {"information_schema", information_schema},
    {"information_schema_only", information_schema},
};

Value construct_column(const ColumnRules& rules, const Args& args) {
  List fields;
  const Value given = args.optional(2, "fields");
  for (const Value& field : given.items()) fields.push_back(make_column(column_data(field)));
  return make_column(
      {.rules = &rules,
       .name = args.required(0, "column"),
       .dtype = args.required(1, "dtype"),
       .own = Value::dict({{"fields", Value::list(std::move(fields))}, {"mode", args.optional(3, "mode")}})});
}

std::string mode_of(const ColumnData& column) { return column.own["mode"].string_or("NULLABLE"); }

Value data_type(const ColumnData& column, const Args& args) {
  std::string type = column.dtype.str();
  if (equals_ignoring_case(type, "record")) {
    Strings fields;
    for (const Value& field : column.own["fields"].items()) {
      const ColumnData& inner = column_data(field);
      fields.push_back(cat(kQuotes.around(inner.name.str()), ' ', data_type(inner, args).str()));
    }
    type = cat("STRUCT<", join(fields, ", "), '>');
  }
  return equals_ignoring_case(mode_of(column), "repeated") ? cat("ARRAY<", type, '>') : type;
}

Value flatten(const ColumnData& column, const Args& args) {
  List leaves;
  for (const Value& field : column.own["fields"].items()) {
    ColumnData inner = column_data(field);
    inner.name = cat(column.name.str(), '.', inner.name.str());
    const Value below = flatten(inner, args);
    leaves.insert(leaves.end(), below.items().begin(), below.items().end());
  }
  if (leaves.empty()) leaves.push_back(make_column(column));
  return Value::list(std::move(leaves));
}

constexpr std::string_view kIntegerTypes[] = {"int64"};
constexpr std::string_view kFloatTypes[] = {"float64"};
constexpr std::string_view kNumericTypes[] = {"numeric"};
constexpr std::string_view kStringTypes[] = {"string"};
constexpr NamePair kTypeLabels[] = {{"TEXT", "STRING"}, {"FLOAT", "FLOAT64"}, {"INTEGER", "INT64"}};
constexpr ColumnMember kColumnAttributes[] = {
    {"data_type", data_type},
    {"expanded_data_type", data_type},
    {"mode", [](const ColumnData& self, const Args&) { return Value(mode_of(self)); }},
    {"fields", [](const ColumnData& self,
                  const Args&) { return self.own["fields"].is_none() ? Value::list() : self.own["fields"]; }},
};
constexpr ColumnMember kColumnMethods[] = {
    {"flatten", flatten},
    {"numeric_type", [](const ColumnData&, const Args& args) { return args.required(0, "dtype"); }},
    {"__repr__",
     [](const ColumnData& self, const Args& args) {
       return Value(cat("<BigQueryColumn ", self.name.str(), " (", data_type(self, args).str(), ", ",
                        mode_of(self), ")>"));
     }},
};

constexpr NamePair kSeedTypes[] = {{"text", "string"},
                                   {"integer", "int64"},
                                   {"bigint", "int64"},
                                   {"float8", "float64"},
                                   {"boolean", "bool"},
                                   {"timestamp without time zone", "datetime"},
                                   {"timestamp with time zone", "timestamp"}};
constexpr std::string_view kUnsupportedConstraints[] = {"check", "unique"};
constexpr BehaviorFlag kFlags[] = {
    {"bigquery_use_batch_source_freshness"},
    {"bigquery_noop_alter_relation_comment"},
    {"bigquery_reject_wildcard_metadata_source_freshness"},
    {"bigquery_use_standard_sql_for_partitions", true},
};

constexpr AdapterMethod kMethods[] = {
    {"parse_partition_by", bigquery::parse_partition_by},
    {"nest_column_data_types", bigquery::nest_column_data_types},
    {"render_raw_columns_constraints", bigquery::render_columns_constraints},
    {"add_time_ingestion_partition_column", only_in_a_run, StandIn::kEmptyList},
    {"alter_table_add_columns", only_in_a_run},
    {"alter_table_add_remove_columns", only_in_a_run},
    {"copy_table", only_in_a_run, StandIn::kEmptyText},
    {"describe_relation", only_in_a_run},
    {"get_bq_table", only_in_a_run_or_true},
    {"get_columns_in_select_sql", only_in_a_run, StandIn::kFalse},
    {"get_common_options", only_in_a_run_or_dict},
    {"get_dataset_location", only_in_a_run},
    {"get_partitions_metadata", only_in_a_run, StandIn::kEmptyResult},
    {"get_table_options", only_in_a_run_or_dict},
    {"get_view_options", only_in_a_run_or_dict},
    {"grant_access_to", only_in_a_run},
    {"is_replaceable", only_in_a_run_or_true},
    {"load_dataframe", only_in_a_run},
    {"sync_struct_columns", only_in_a_run_or_dict},
    {"update_columns", only_in_a_run},
    {"update_table_description", only_in_a_run},
    {"upload_file", only_in_a_run},
};

}  // namespace

constinit const OfflineWarehouse kBigQuery = {
    .title = "BigQuery",
    .target_keys = R"({method, database, execution_project, schema, location, priority, maximum_bytes_billed,
      reservation, impersonate_service_account, job_retry_deadline_seconds, job_retries: 1,
      job_creation_timeout_seconds, job_execution_timeout_seconds, job_link_info_level_log: false, client_id,
      token_uri, compute_region, dataproc_cluster_name, gcs_bucket, dataproc_batch})",
    .settle_target = settle_target,
    .traits = {.type = "bigquery",
               .project = {.key_aliases = kAliases,
                           .now_sql = "CURRENT_TIMESTAMP()",
                           .has_javascript_functions = true},
               .relations = {.class_name = "BigQueryRelation",
                             .quotes = kQuotes,
                             .near_match = NearMatch::kDiffers,
                             .time_column = "cast({} as timestamp)",
                             .subquery_needs_alias = false,
                             .renameable_types = kRenameable,
                             .replaceable_types = kReplaceable,
                             .own_fields = kRelationFields,
                             .own_attributes = kRelationAttributes,
                             .own_methods = kRelationMethods},
               .columns = {.class_name = "BigQueryColumn",
                           .quotes = kQuotes,
                           .integer_types = kIntegerTypes,
                           .float_types = kFloatTypes,
                           .numeric_types = kNumericTypes,
                           .string_types = kStringTypes,
                           .type_labels = kTypeLabels,
                           .has_sizes = false,
                           .own_attributes = kColumnAttributes,
                           .own_methods = kColumnMethods,
                           .construct = construct_column},
               .loading = {.longest_number_type = "text", .type_names = kSeedTypes},
               .constraints = {.unsupported = kUnsupportedConstraints, .key_suffix = " not enforced"},
               .behavior_flags = kFlags,
               .own_methods = kMethods},
};

}  // namespace plait

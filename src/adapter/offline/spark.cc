// Spark, and Databricks, which builds on it.
#include "adapter/offline/adapter.h"
#include "adapter/profile_keys.h"
#include "adapter/record.h"
#include "base/hash.h"

namespace plait {
namespace {

using Call = const AdapterCall&;

Value numeric_type(const ColumnData& /*blank*/, const Args& args) {
  const Value& precision = args.required(1, "precision");
  const Value& scale = args.required(2, "scale");
  if (precision.is_none() || scale.is_none()) return "decimal";
  return cat("decimal(", precision.str(), ',', scale.str(), ')');
}

Value column_repr(const ColumnData& column, const Args& /*args*/) {
  return cat('<', column.rules->class_name, ' ', column.name.str(), " (", column_data_type(column).str(),
             ")>");
}

constexpr ColumnMember kColumnMethods[] = {{"numeric_type", numeric_type}, {"__repr__", column_repr}};
constexpr std::string_view kColumnFields[] = {
    "table_database", "table_schema",  "table_name", "table_type", "table_owner", "table_stats",
    "column_index",   "table_comment", "comment",    "not_null",   "mask",        "databricks_tags"};
constexpr NamePair kSeedTypes[] = {{"text", "string"},
                                   {"integer", "bigint"},
                                   {"float8", "double"},
                                   {"timestamp without time zone", "timestamp"},
                                   {"timestamp with time zone", "timestamp"}};

void settle_spark_target(Dict& target, const Value& output) {
  if (!output["database"].is_none() && output["database"] != output["schema"])
    refuse_profile("on Spark, 'database' must be left out or be the same as 'schema'");
  if (const Value host = target["host"]; host.is_string())
    target.set("host", host.as_string().substr(0, host.as_string().find_last_not_of('/') + 1));
}

constexpr std::string_view kSparkRelationFields[] = {"is_delta", "is_hudi", "is_iceberg", "information"};

void settle_databricks_target(Dict& target, const Value& output) {
  if (contains(target["schema"].str(), "."))
    refuse_profile("'schema' has a dot. Name a catalog with 'catalog'");
  Dict properties = output["session_properties"].entries();
  const Value catalog = properties.take("databricks.catalog");
  if (target["database"].is_none()) target.set("database", catalog.string_or("hive_metastore"));
  if (!properties.empty()) target.set("session_properties", std::move(properties));
}

constexpr size_t kLongestName = 255;
constexpr NamePair kAliases[] = {{"catalog", "database"}, {"target_catalog", "target_database"}};
constexpr std::string_view kMergedConfigs[] = {"databricks_tags"};
constexpr RelationType kTypes[] = {
    {"streaming_table", "StreamingTable", "is_streaming_table"},
    {"metric_view", "MetricView", "is_metric_view"},
    {"foreign", "Foreign", "is_foreign_table"},
    {"unknown", "Unknown"},
};
constexpr std::string_view kRelationFields[] = {"is_delta", "temporary", "databricks_table_type", "metadata"};

bool has_provider(const RelationData& relation, std::string_view provider) {
  return relation.own["metadata"]["Provider"] == Value(provider);
}

Value can_be_replaced(const RelationData& relation) {
  if (relation.type == "table") return relation.own["is_delta"].truthy() || has_provider(relation, "iceberg");
  return relation.type == "view" || relation.type == "materialized_view";
}

constexpr RelationAttribute kRelationAttributes[] = {
    {"temporary", [](const RelationData& self) { return Value(self.own["temporary"].truthy()); }},
    {"is_hudi", [](const RelationData& self) { return Value(has_provider(self, "hudi")); }},
    {"is_iceberg", [](const RelationData& self) { return Value(has_provider(self, "iceberg")); }},
    {"is_dlt",
     [](const RelationData& self) {
       return Value(self.type == "materialized_view" || self.type == "streaming_table");
     }},
    {"is_external_table",
     [](const RelationData& self) { return Value(self.own["databricks_table_type"] == Value("external")); }},
    {"can_be_renamed",
     [](const RelationData& self) { return Value(self.type == "table" || self.type == "view"); }},
    {"can_be_replaced", can_be_replaced},
};

constexpr Method<Relation> kRelationMethods[] = {
    {"relation_max_name_length", [](Relation&, const Args&) { return Value(kLongestName); }},
    {"has_information",
     [](Relation& self, const Args&) { return Value(!self.data().own["metadata"].is_none()); }},
    {"is_hive_metastore",
     [](Relation& self, const Args&) {
       const RelationData& data = self.data();
       return Value(equals_ignoring_case(data.database().value_or("hive_metastore"), "hive_metastore") &&
                    !data.own["temporary"].truthy());
     }},
};

constexpr NamePair kTypeLabels[] = {{"LONG", "BIGINT"}};
constexpr std::string_view kUnsupportedConstraints[] = {"unique"};
constexpr BehaviorFlag kFlags[] = {
    {"use_user_folder_for_python", true},
    {"use_materialization_v2"},
    {"use_replace_on_for_insert_overwrite", true},
    {"use_managed_iceberg"},
    {"use_concurrent_microbatch"},
    {"use_describe_as_json_for_relation_metadata"},
};

constexpr AdapterMethod kMethods[] = {
    {"get_behavior_flag_no_warn",
     [](Call call) {
       return Value(
           field_of(call.warehouse.behavior(), call.args.required(0, "behavior_flag_name").str()).truthy());
     }},
    {"generate_unique_temporary_table_suffix",
     [](Call call) {
       return Value(cat(call.args.optional(0, "suffix_initial").string_or("__dbt_tmp"), '_',
                        replace_all(random_uuid(), "-", "_")));
     }},
    {"valid_incremental_strategies",
     [](Call) {
       return Value::list(
           {"append", "merge", "insert_overwrite", "replace_where", "delete+insert", "microbatch"});
     }},
    {"has_dbr_capability", only_in_a_run, StandIn::kFalse},
    {"compare_dbr_version", only_in_a_run_or_zero},
    {"compute_external_path", only_in_a_run_or_zero},
    {"is_uniform", only_in_a_run_or_zero},
    {"update_tblproperties_for_uniform_iceberg", only_in_a_run_or_zero},
    {"clean_sql", only_in_a_run_or_dict},
    {"get_config_from_model", only_in_a_run_or_dict},
    {"get_persist_doc_columns", only_in_a_run_or_dict},
    {"get_relation_config", only_in_a_run_or_dict},
    {"is_cluster", only_in_a_run},
};

}  // namespace

constinit const OfflineWarehouse kSpark = {
    .title = "Spark",
    .target_keys = R"({host, port: 443, cluster, endpoint, schema, organization: "0"})",
    .settle_target = settle_spark_target,
    .traits = {.type = "spark",
               .ignores_identifier_case = true,
               .project = {.now_sql = "current_timestamp()"},
               .relations = {.class_name = "SparkRelation",
                             .quotes = {'`'},
                             .quoted = {false, false, false},
                             .has_databases = false,
                             .subquery_needs_alias = false,
                             .own_fields = kSparkRelationFields},
               .columns = {.class_name = "SparkColumn",
                           .quotes = {'`'},
                           .type_labels = {},
                           .has_sizes = false,
                           .own_fields = kColumnFields,
                           .own_methods = kColumnMethods},
               .loading = {.longest_number_type = "text", .type_names = kSeedTypes}},
};

constinit const OfflineWarehouse kDatabricks = {
    .title = "Databricks",
    .target_keys = "{host, http_path, database, schema}",
    .settle_target = settle_databricks_target,
    .traits = {.type = "databricks",
               .ignores_identifier_case = true,
               .project = {.parent_type = "spark",
                           .key_aliases = kAliases,
                           .merged_configs = kMergedConfigs,
                           .now_sql = "current_timestamp()"},
               .relations = {.class_name = "DatabricksRelation",
                             .quotes = {'`'},
                             .renders_lower_case = true,
                             .near_match = NearMatch::kMatches,
                             .max_name_length = kLongestName,
                             .subquery_needs_alias = false,
                             .own_types = kTypes,
                             .own_fields = kRelationFields,
                             .own_attributes = kRelationAttributes,
                             .own_methods = kRelationMethods},
               .columns = {.class_name = "DatabricksColumn",
                           .quotes = {.mark = '`', .trusts_marked_names = true},
                           .type_labels = kTypeLabels,
                           .lowers_types = true,
                           .has_sizes = false,
                           .own_fields = kColumnFields,
                           .own_methods = kColumnMethods},
               .loading = {.longest_number_type = "text", .type_names = kSeedTypes},
               .constraints = {.unsupported = kUnsupportedConstraints},
               .behavior_flags = kFlags,
               .own_methods = kMethods},
};

}  // namespace plait

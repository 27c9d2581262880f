#include "adapter/offline/adapter.h"

namespace plait {
namespace {

void settle_target(Dict& target, const Value& /*output*/) {
  if (target["account"].is_string()) target.set("account", replace_all(target["account"].str(), "_", "-"));
  if (target["reuse_connections"].is_none() && target["client_session_keep_alive"].is(false))
    target.set("reuse_connections", true);
}

constexpr RelationType kTypes[] = {
    {"dynamic_table", "DynamicTable", "is_dynamic_table"},
    {"interactive_table", "InteractiveTable", "is_interactive_table"},
};
constexpr std::string_view kRenameable[] = {"table", "view", "dynamic_table", "interactive_table"};
constexpr std::string_view kRelationFields[] = {"table_format"};

bool is_iceberg(const RelationData& relation) { return relation.own["table_format"] == Value("ICEBERG"); }

constexpr RelationAttribute kRelationAttributes[] = {
    {"table_format",
     [](const RelationData& self) { return Value(self.own["table_format"].string_or("DEFAULT")); }},
    {"is_iceberg_format", [](const RelationData& self) { return Value(is_iceberg(self)); }},
    {"is_materialized_view", [](const RelationData& self) { return Value(self.type == "dynamic_table"); }},
    {"can_be_renamed",
     [](const RelationData& self) {
       return Value(!is_iceberg(self) &&
                    includes({std::begin(kRenameable), std::end(kRenameable)}, self.type.value_or("")));
     }},
};

Value as_case_sensitive(Relation& self, const Args& /*args*/) {
  RelationData data = self.data();
  for (size_t part = 0; part < data.path.size(); ++part) {
    std::optional<std::string>& name = data.path[part];
    if (name && data.included[part] && !data.quoted[part]) name = to_upper(*name);
  }
  return make_relation(std::move(data));
}

constexpr Method<Relation> kRelationMethods[] = {
    {"as_case_sensitive", as_case_sensitive},
    {"get_ddl_prefix_for_alter",
     [](Relation& self, const Args&) { return Value(is_iceberg(self.data()) ? "iceberg" : ""); }},
};

constexpr std::string_view kNumericTypes[] = {"int",     "integer", "bigint",  "smallint", "tinyint",
                                              "byteint", "numeric", "decimal", "number"};
constexpr std::string_view kColumnFields[] = {"collation"};

Value type_starts_with(const ColumnData& column, std::string_view word) {
  return to_lower(column.dtype.str()).starts_with(word);
}

Value from_description(const ColumnData& blank, const Args& args) {
  const Value& name = args.required(0, "name");
  const std::string type = args.required(1, "raw_data_type").str();
  const std::string lowered = to_lower(type);
  for (const std::string_view structured : {"array", "object", "map", "vector"}) {
    // Iceberg tables report a longer limit than a column can be given.
    if (lowered.starts_with(structured))
      return make_column({blank.rules, name, replace_all(type, "VARCHAR(134217728)", "VARCHAR(16777216)")});
  }
  const size_t collate = lowered.find(" collate ");
  ColumnData column = describe_column(*blank.rules, name, std::string(trim(type.substr(0, collate))));
  if (const Strings parts = split(type, '\''); collate != std::string::npos && parts.size() > 2)
    column.own = Value::dict({{"collation", parts[1]}});
  return make_column(std::move(column));
}

constexpr ColumnMember kColumnAttributes[] = {
    {"expanded_data_type",
     [](const ColumnData& self, const Args&) {
       const Value& collation = self.own["collation"];
       const Value type = column_data_type(self);
       return collation.truthy() ? cat(type.str(), " collate '", collation.str(), "'") : type;
     }},
};

constexpr ColumnMember kColumnMethods[] = {
    {"from_description", from_description},
    {"is_array", [](const ColumnData& self, const Args&) { return type_starts_with(self, "array"); }},
    {"is_object", [](const ColumnData& self, const Args&) { return type_starts_with(self, "object"); }},
    {"is_map", [](const ColumnData& self, const Args&) { return type_starts_with(self, "map"); }},
};

constexpr std::string_view kUnsupportedConstraints[] = {"check"};
constexpr BehaviorFlag kFlags[] = {{"snowflake_default_transient_dynamic_tables"}};
constexpr AdapterMethod kMethods[] = {
    {"describe_dynamic_table", only_in_a_run},
    {"describe_interactive_table", only_in_a_run},
    {"standardize_grants_dict", only_in_a_run},
};

}  // namespace

constinit const OfflineWarehouse kSnowflake = {
    .title = "Snowflake",
    .target_keys = R"({account, user, database, warehouse, role, schema, authenticator, oauth_client_id,
      query_tag, client_session_keep_alive: false, host, port, proxy_host, proxy_port, protocol,
      connect_retries: 1, connect_timeout, retry_on_database_errors: false, retry_all: false,
      insecure_mode: false, reuse_connections, s3_stage_vpce_dns_name, workload_identity_provider,
      workload_identity_entra_resource, platform_detection_timeout_seconds: 0.0})",
    .settle_target = settle_target,
    .traits = {.type = "snowflake",
               .project = {.now_sql = "CURRENT_TIMESTAMP()", .has_javascript_functions = true},
               .relations = {.class_name = "SnowflakeRelation",
                             .quoted = {false, false, false},
                             .time_literal = "to_timestamp_tz('{}')",
                             .subquery_needs_alias = false,
                             .renameable_types = kRenameable,
                             .replaceable_types = kRenameable,
                             .own_types = kTypes,
                             .own_fields = kRelationFields,
                             .own_attributes = kRelationAttributes,
                             .own_methods = kRelationMethods},
               .columns = {.class_name = "SnowflakeColumn",
                           .integer_types = {},
                           .numeric_types = kNumericTypes,
                           .unknown_string_size = 16'777'216,
                           .own_fields = kColumnFields,
                           .own_attributes = kColumnAttributes,
                           .own_methods = kColumnMethods},
               .loading = {.longest_number_type = "text", .quotes_columns = false},
               .constraints = {.unsupported = kUnsupportedConstraints},
               .behavior_flags = kFlags,
               .own_methods = kMethods},
};

}  // namespace plait

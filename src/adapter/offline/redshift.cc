#include "adapter/offline/adapter.h"

namespace plait {
namespace {

using Call = const AdapterCall&;

constexpr size_t kLongestName = 127;
constexpr NamePair kAliases[] = {{"dbname", "database"}, {"pass", "password"}};
constexpr std::string_view kRenameable[] = {"table", "view"};
constexpr std::string_view kReplaceable[] = {"view"};
constexpr Method<Relation> kRelationMethods[] = {
    {"relation_max_name_length", [](Relation&, const Args&) { return Value(kLongestName); }},
};
// Redshift's `text` holds only 256 bytes.
constexpr NamePair kSeedTypes[] = {{"text", "varchar(65535)"}};
constexpr std::string_view kUnsupportedConstraints[] = {"check"};
constexpr BehaviorFlag kFlags[] = {{"redshift_grants_extended"},
                                   {"redshift_skip_autocommit_transaction_statements"}};

Value verify_database(Call call) {
  const std::string database = replace_all(call.args.required(0, "database").str(), "\"", "");
  const std::string& own = call.warehouse.default_database();
  const Value target = call.warehouse.target();
  if (equals_ignoring_case(database, own) || target["ra3_node"].truthy() || target["datasharing"].truthy())
    return "";
  throw Error(ErrorKind::kRuntime, cat("The database ", database, " is not the profile's, ", own,
                                       ". That needs `ra3_node` or `datasharing` in the profile."));
}

constexpr AdapterMethod kMethods[] = {
    {"verify_database", verify_database},
    {"use_show_apis", [](Call call) { return Value(call.warehouse.target()["datasharing"].truthy()); }},
    {"drop_without_cascade",
     [](Call call) { return Value(call.warehouse.target()["drop_without_cascade"].truthy()); }},
    {"use_grants_extended", [](Call call) { return Value(call.warehouse.behavior_flag(kFlags[0])); }},
};

}  // namespace

constinit const OfflineWarehouse kRedshift = {
    .title = "Redshift",
    .target_keys = R"({host, user, port, database, method: database, cluster_id, iam_profile, schema,
      sslmode: prefer, region, autocreate: false, db_groups: [], ra3_node: false, datasharing: false,
      connect_timeout, role, retries: 1, retry_all: false, autocommit: true, access_key_id, is_serverless,
      serverless_work_group, serverless_acct_id, tcp_keepalive: true, tcp_keepalive_idle,
      tcp_keepalive_interval, tcp_keepalive_count, query_group, allow_concurrent_drops: false,
      drop_without_cascade: false})",
    .traits = {.type = "redshift",
               .project = {.parent_type = "postgres", .key_aliases = kAliases, .now_sql = "getdate()"},
               .relations = {.class_name = "RedshiftRelation",
                             .max_name_length = kLongestName,
                             .subquery_needs_alias = false,
                             .renameable_types = kRenameable,
                             .replaceable_types = kReplaceable,
                             .own_methods = kRelationMethods},
               .columns = {.class_name = "Column"},
               .loading = {.longest_number_type = "text", .type_names = kSeedTypes},
               .constraints = {.unsupported = kUnsupportedConstraints},
               .behavior_flags = kFlags,
               .own_methods = kMethods},
};

}  // namespace plait

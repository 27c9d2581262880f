#include "load/sqlmesh/connection.h"

#include "base/path.h"
#include "base/text.h"
#include "value/number.h"

namespace plait {
namespace {

constexpr int64_t kMostThreads = 1024;

// From an environment variable, a number is text.
Value whole_number(const Value& value) { return parse_integer(value.str()).value_or(value); }

void set_duckdb_databases(Dict& output, const Value& database, const Value& catalogs,
                          const std::string& root) {
  const auto locate = [&](const std::string& path) {
    return contains(path, ":") ? path : join_path(root, path);
  };
  if (database.truthy()) output.set("path", locate(database.str()));
  List attachments;
  for (const auto& [alias, catalog] : catalogs.entries()) {
    Dict attachment = catalog.entries();
    const bool is_remote =
        catalog["type"].truthy() && catalog["type"] != "duckdb" && catalog["type"] != "sqlite";
    const std::string path = (catalog.is_dict() ? catalog["path"] : catalog).str();
    attachment.set("path", is_remote ? path : locate(path));
    attachment.put("alias", alias);
    if (!output.contains("database")) output.set("database", alias);
    if (attachments.empty() && !output.contains("path") && catalog.is_string() && alias == file_stem(path)) {
      output.set("path", attachment["path"]);
    } else {
      attachments.emplace_back(std::move(attachment));
    }
  }
  if (!attachments.empty()) output.set("attach", Value::list(std::move(attachments)));
}

Value duckdb_secrets(const Value& secrets) {
  List listed(secrets.items().begin(), secrets.items().end());
  for (const auto& [name, secret] : secrets.entries()) {
    listed.push_back(secret.deep_copy());
    listed.back().as_dict().set("name", name);
  }
  return Value::list(std::move(listed));
}

void refuse_other_keys(const Dict& rest, const Strings& known, const YamlPlace& place) {
  for (const auto& [key, value] : rest) {
    const std::string name = key.str();
    if (!includes(known, name) && value.truthy())
      (place / name)
          .fail(cat("plait does not support '", name, "' in this connection.", did_you_mean(name, known)));
  }
}

}  // namespace

Value connection_as_output(const Value& connection, const std::string& project_root, const YamlPlace& place) {
  if (!connection["type"].is_string())
    place.fail("The gateway needs a connection with a 'type', such as duckdb or postgres.");
  Dict output = connection.entries();
  const std::string type = to_lower(output.take("type").str());
  const Value tasks = output.take("concurrent_tasks");
  const Value threads = tasks.is_none() ? Value(4) : whole_number(tasks);
  if (!threads.is_int() || threads.as_int() < 1 || threads.as_int() > kMostThreads)
    (place / "concurrent_tasks").fail("'concurrent_tasks' must be a whole number, 1 or more.");
  for (const std::string_view own : {"pre_ping", "pretty_sql", "schema_differ_overrides"}) output.take(own);
  const Value comments = output.take("register_comments");
  if (type == "duckdb") {
    refuse_other_keys(output, {"database", "catalogs", "extensions", "connector_config", "secrets"}, place);
    if (output["database"].truthy() && output["catalogs"].truthy())
      place.fail("Set either 'database' or 'catalogs', not both.");
    const Value database = output.take("database");
    set_duckdb_databases(output, database, output.take("catalogs"), project_root);
    output.set("config_options", output.take("connector_config"));
    output.set("secrets", duckdb_secrets(output["secrets"]));
  } else if (type == "postgres") {
    refuse_other_keys(output,
                      {"host", "port", "user", "password", "database", "role", "sslmode", "connect_timeout",
                       "keepalives_idle", "application_name"},
                      place);
    for (const std::string_view key : {"port", "connect_timeout", "keepalives_idle"})
      output.set(key, whole_number(output[key]));
    if (!output["password"].is_none()) output.set("password", output["password"].str());
  }
  if (!output.contains("schema")) output.set("schema", type == "duckdb" ? "main" : "public");
  output.set("type", type);
  output.set("threads", threads);
  output.set("register_comments", comments.is_none() || to_lower(comments.str()) != "false");
  return output;
}

}  // namespace plait

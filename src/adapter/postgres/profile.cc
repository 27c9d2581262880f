#include "adapter/postgres/profile.h"

#include <algorithm>

#include "adapter/profile_keys.h"

namespace plait {
namespace {

Value require_either(const Value& output, std::string_view key, std::string_view alias) {
  if (!output[key].is_none() && !output[alias].is_none())
    refuse_profile(cat("it has both '", key, "' and '", alias, "'"));
  return require_key(output, output[alias].is_none() ? key : alias, KeyType::kText);
}

}  // namespace

PostgresProfile read_postgres_profile(const Value& output) {
  const Value database = require_either(output, "dbname", "database");
  const Value target = Value::dict({
      {"host", require_key(output, "host", KeyType::kText)},
      {"port", require_key(output, "port", KeyType::kInteger)},
      {"user", require_key(output, "user", KeyType::kText)},
      {"database", database},
      {"schema", require_key(output, "schema", KeyType::kText)},
      {"connect_timeout", read_key(output, "connect_timeout", KeyType::kInteger, 10)},
      {"role", read_key(output, "role", KeyType::kText)},
      {"search_path", read_key(output, "search_path", KeyType::kText)},
      {"keepalives_idle", read_key(output, "keepalives_idle", KeyType::kInteger, 0)},
      {"sslmode", read_key(output, "sslmode", KeyType::kText)},
      {"sslcert", read_key(output, "sslcert", KeyType::kText)},
      {"sslkey", read_key(output, "sslkey", KeyType::kText)},
      {"sslrootcert", read_key(output, "sslrootcert", KeyType::kText)},
      {"application_name", read_key(output, "application_name", KeyType::kText, "dbt")},
      {"autocommit", read_key(output, "autocommit", KeyType::kBoolean, false)},
      {"retries", read_key(output, "retries", KeyType::kInteger, 1)},
      {"dbname", database},
      {"type", "postgres"},
  });
  const Value given = require_either(output, "password", "pass");
  const std::string password = is_unset_setting(given) ? "" : given.str();
  register_password(password, target.entries());

  PostgresServer server{.parameters = {{"password", password}}};
  // Only a command that never connects lets a setting be unset.
  if (std::ranges::any_of(target.entries(), is_unset_setting, &Dict::Entry::value))
    return {target, std::move(server)};
  for (const char* key : {"host", "port", "user", "dbname", "connect_timeout", "keepalives_idle", "sslmode",
                          "sslcert", "sslkey", "sslrootcert", "application_name"}) {
    if (target[key].truthy()) server.parameters.emplace_back(key, target[key].str());
  }
  if (target["search_path"].truthy()) {
    const std::string path = replace_all(replace_all(target["search_path"].str(), "\\", "\\\\"), " ", "\\ ");
    server.parameters.emplace_back("options", cat("-c search_path=", path));
  }
  if (target["role"].truthy()) server.set_up = cat("set role ", target["role"].str());
  return {target, std::move(server)};
}

}  // namespace plait

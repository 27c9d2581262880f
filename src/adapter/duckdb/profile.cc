#include "adapter/duckdb/profile.h"

#include <algorithm>

#include "adapter/profile_keys.h"
#include "base/path.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

bool is_motherduck(std::string_view path) {
  return path.starts_with("md:") || path.starts_with("motherduck:");
}

// The name that DuckDB gives the database in a file.
std::string database_name(std::string_view path) {
  if (path.empty() || path.starts_with(":memory:")) return "memory";
  std::string_view name = file_name(path.substr(0, path.find('?')));
  name.remove_prefix(name.rfind(':') + 1);
  name.remove_prefix(std::min(name.find_first_not_of('.'), name.size()));
  return std::string(name.empty() && is_motherduck(path) ? "my_db" : name.substr(0, name.find('.')));
}

bool names_a_secret(std::string_view key) {
  const std::string name = to_lower(key);
  return std::ranges::any_of(
      Strings{"secret", "password", "token", "key", "connection_string", "http_headers"},
      [&](const std::string& word) { return contains(name, word); });
}

void register_passwords(const Value& entries) {
  for (const auto& [key, value] : entries.entries()) {
    if (!names_a_secret(key.str())) continue;
    if (value.is_string()) register_password(value.as_string());
    for (const auto& [name, inner] : value.entries()) register_password(inner.str());
  }
}

// In `password=...` or `scheme://user:password@host`.
void register_passwords_in_path(std::string_view path) {
  for (const std::string_view key : {"password=", "token="}) {
    if (const size_t at = path.find(key); at != std::string_view::npos) {
      const std::string_view rest = path.substr(at + key.size());
      register_password(rest.starts_with('\'') ? rest.substr(1, rest.find('\'', 1) - 1)
                                               : rest.substr(0, rest.find_first_of(" &;")));
    }
  }
  const size_t user = path.find("://");
  const size_t colon = user == std::string_view::npos ? user : path.find(':', user + 1);
  const size_t host = path.rfind('@');
  if (host != std::string_view::npos && colon < host)
    register_password(path.substr(colon + 1, host - colon - 1));
}

std::string secret_value(std::string_view key, const Value& value) {
  Strings parts;
  for (const auto& [name, item] : value.entries())
    parts.push_back(cat(quote_string(name.str()), ": ", quote_string(item.str())));
  for (const Value& item : value.items()) parts.push_back(quote_string(item.str()));
  if (value.is_dict()) return cat("map {", join(parts, ", "), '}');
  if (value.is_sequence()) return cat('[', join(parts, ", "), ']');
  return key == "type" || key == "provider" || key == "extra_http_headers" ? value.str()
                                                                           : quote_string(value.str());
}

std::string secret_sql(const Value& secret, size_t number) {
  require_key(secret, "type", KeyType::kText);
  register_passwords(secret);
  Strings parameters;
  for (const auto& [key, value] : secret.entries()) {
    const std::string name = key.str();
    if (!value.is_none() && name != "name" && name != "persistent")
      parameters.push_back(cat(name, ' ', secret_value(name, value)));
  }
  return cat("create or replace ", secret["persistent"].truthy() ? "persistent " : "", "secret ",
             secret["name"].string_or(cat("_dbt_secret_", number)), " (", join(parameters, ", "), ')');
}

std::string attach_option(const std::string& name, const Value& value) {
  if (name == "type" || name == "secret") return cat(name, ' ', value.str());
  const std::string text = value.str();
  const bool quoted =
      text.size() > 1 && text.front() == text.back() && (text.front() == '\'' || text.front() == '"');
  return cat(name, ' ', value.is_string() && !quoted ? quote_string(text) : text);
}

std::string attach_sql(const Value& attachment) {
  const std::string path = require_key(attachment, "path", KeyType::kText).str();
  const Value options = read_key(attachment, "options", KeyType::kDict, Value::dict()).deep_copy();
  register_passwords_in_path(path);
  for (const char* key : {"type", "secret", "read_only"}) {
    if (!attachment[key].truthy()) continue;
    if (options.entries().contains(key))
      refuse_profile(cat("an attachment has '", key, "' both as a key and in its options"));
    options.as_dict().set(key, attachment[key]);
  }
  Strings parts;
  for (const auto& [key, value] : options.entries()) {
    if (value.is_none()) continue;
    if (key.str() != "secret" && names_a_secret(key.str())) register_password(value.str());
    parts.push_back(attach_option(key.str(), value));
  }
  return cat("attach if not exists ", quote_string(path),
             attachment["alias"].truthy() ? cat(" as ", attachment["alias"].str()) : "",
             parts.empty() ? "" : cat(" (", join(parts, ", "), ')'));
}

void add_extension(const Value& extension, Strings& statements) {
  const std::string name =
      quote_string((extension.is_dict() ? require_key(extension, "name", KeyType::kText) : extension).str());
  const std::string repository = extension["repo"].string_or();
  const bool named = repository.find_first_of("/.") == std::string::npos;
  statements.push_back(cat("install ", name, repository.empty() ? "" : " from ",
                           named ? repository : quote_string(repository)));
  statements.push_back(cat("load ", name));
}

// `entry` is the target, or one of its attachments.
std::string add_catalog(const Value& entry, DuckProfile& profile) {
  const std::string path = entry["path"].string_or();
  std::string name = entry["alias"].string_or(database_name(path));
  const std::string type = to_lower(entry["type"].string_or(entry["options"]["type"].string_or()));
  if (entry["is_ducklake"].truthy() || type == "ducklake" || contains(to_lower(path), "ducklake:"))
    profile.ducklakes.insert(to_lower(name));
  profile.capabilities.set(to_lower(name), read_key(entry, "capabilities", KeyType::kDict));
  return name;
}

void read_set_up(const Value& output, DuckProfile& profile) {
  const Value& target = profile.target;
  for (const Value& extension : target["extensions"].items())
    add_extension(extension, profile.database_set_up);
  List secrets = read_key(output, "secrets", KeyType::kList, Value::list()).as_list();
  if (const Value& provider = target["use_credential_provider"]; provider.truthy()) {
    if (provider.str() != "aws") refuse_profile("'use_credential_provider' can only be aws");
    secrets.push_back(Value::dict({{"type", "s3"}, {"provider", "credential_chain"}}));
  }
  for (size_t i = 0; i < secrets.size(); ++i)
    profile.database_set_up.push_back(secret_sql(secrets[i], i + 1));
  for (const Value& attachment : target["attach"].items())
    profile.database_set_up.push_back(attach_sql(attachment));
  for (const auto& [name, value] : target["settings"].entries()) {
    profile.connection_set_up.push_back(cat("set ", name.str(), " = ", quote_string(value.str())));
  }
  register_passwords(target["settings"]);
  register_passwords(target["config_options"]);
  // A profile that names none of these has asked for no download.
  profile.options.set("autoinstall_known_extensions",
                      !profile.database_set_up.empty() || !profile.ducklakes.empty());
  profile.options.update(target["config_options"].entries());
}

void read_retries(const Value& retries, DuckProfile& profile) {
  profile.connect_attempts = read_key(retries, "connect_attempts", KeyType::kInteger, 1).as_int();
  profile.query_attempts = read_key(retries, "query_attempts", KeyType::kInteger, 1).as_int();
  profile.retryable = read_key(retries, "retryable_exceptions", KeyType::kList, "IOException").strings();
}

std::string find_unsupported(const Value& output, const DuckProfile& profile) {
  constexpr std::pair<std::string_view, bool> kOnlyValues[] = {
      {"supports_transactions", true}, {"native_partitioned_by", false}, {"uses_remote_temp_schema", false}};
  for (const auto& [catalog, capabilities] : profile.capabilities) {
    for (const auto& [name, only] : kOnlyValues) {
      if (capabilities[name].is_none() || capabilities[name].truthy() == only) continue;
      return cat("plait does not support '", name, only ? ": false" : ": true",
                 "', among the capabilities of '", catalog.str(), "'.");
    }
  }
  for (const char* key :
       {"plugins", "filesystems", "remote", "flights", "extension_repositories", "motherduck_token"}) {
    if (output[key].truthy()) return cat("plait does not support '", key, "' in a DuckDB profile.");
  }
  return is_motherduck(profile.path) ? "plait does not support MotherDuck, which the profile's 'path' names."
                                     : "";
}

}  // namespace

DuckProfile read_duck_profile(const Value& output) {
  DuckProfile profile{.path = read_key(output, "path", KeyType::kText, ":memory:").str()};
  profile.module_paths = output["module_paths"].strings();
  register_passwords_in_path(profile.path);
  register_password(output["motherduck_token"].string_or());
  Strings& databases = profile.databases = {add_catalog(output, profile)};
  const Value attachments = read_key(output, "attach", KeyType::kList);
  for (const Value& attachment : attachments.items()) databases.push_back(add_catalog(attachment, profile));
  const Value database = read_key(output, output["database"].is_none() ? "dbname" : "database",
                                  KeyType::kText, databases.front());
  if (!includes(databases, database.str())) {
    refuse_profile(cat("'database' must be '", databases.front(),
                       "', to match 'path', or the name of an attached database"));
  }
  profile.target = Value::dict({
      {"database", database},
      {"schema", read_key(output, "schema", KeyType::kText, "main")},
      {"path", profile.path},
      {"config_options", read_key(output, "config_options", KeyType::kDict)},
      {"extensions", read_key(output, "extensions", KeyType::kList)},
      {"extension_repositories", output["extension_repositories"]},
      {"settings", read_key(output, "settings", KeyType::kDict, Value::dict())},
      {"external_root", read_key(output, "external_root", KeyType::kText, ".")},
      {"use_credential_provider", read_key(output, "use_credential_provider", KeyType::kText)},
      {"attach", attachments},
      {"filesystems", output["filesystems"]},
      {"plugins", output["plugins"]},
      {"disable_transactions", read_key(output, "disable_transactions", KeyType::kBoolean, false)},
      {"type", "duckdb"},
  });
  profile.keep_open = read_key(output, "keep_open", KeyType::kBoolean, true).truthy();
  read_set_up(output, profile);
  read_retries(read_key(output, "retries", KeyType::kDict), profile);
  profile.unsupported = find_unsupported(output, profile);
  return profile;
}

}  // namespace plait

#include "load/sqlmesh/project.h"

#include <algorithm>

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"
#include "context/render_context.h"
#include "context/sqlmesh/render.h"
#include "load/sqlmesh/connection.h"
#include "load/yaml/render.h"
#include "manifest/selection/patterns.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr std::string_view kOverridePrefix = "SQLMESH__";

const Strings kRead{"gateways",     "default_gateway", "default_connection", "model_defaults",
                    "variables",    "project",         "before_all",         "after_all",
                    "model_naming", "ignore_patterns", "time_column_format"};
// These set up SQLMesh's own tools and storage, and have no bearing on what the tables hold.
const Strings kForSqlmeshAlone{"linter",
                               "format",
                               "ui",
                               "plan",
                               "run",
                               "janitor",
                               "migration",
                               "cicd_bot",
                               "users",
                               "username",
                               "notification_targets",
                               "snapshot_ttl",
                               "environment_ttl",
                               "pinned_environments",
                               "log_limit",
                               "cache_dir",
                               "disable_anonymized_analytics",
                               "default_test_connection",
                               "physical_schema_mapping",
                               "physical_schema_override",
                               "physical_table_naming_convention",
                               "virtual_environment_mode",
                               "infer_python_dependencies",
                               "default_target_environment"};
const Strings kGatewayKeys{"connection",       "variables",    "model_defaults",
                           "state_connection", "state_schema", "test_connection"};

std::string find_config(const std::string& folder) {
  for (const std::string_view name : {"config.yaml", "config.yml"}) {
    if (is_file(join_path(folder, name))) return std::string(name);
  }
  return "";
}

// Mappings merge at every depth, whatever the case of their keys.
Value laid_over(const Value& base, const Value& over) {
  if (!base.is_dict() || !over.is_dict()) return over.is_none() ? base : over;
  Dict result = base.entries();
  for (const auto& [key, value] : over.entries()) {
    Value name = key;
    for (const auto& entry : base.entries())
      name = equals_ignoring_case(entry.key.str(), key.str()) ? entry.key : name;
    result.put(name, laid_over(result[name.str()], value));
  }
  return result;
}

Value with_lower_keys(const Value& mapping) {
  Dict lower;
  for (const auto& [key, value] : mapping.entries()) lower.set(to_lower(key.str()), value);
  return lower;
}

struct Config {
  SourceRef file;
  Value settings;
  std::string gateway;

  const Value& chosen() const { return settings["gateways"][gateway]; }
};

void check_keys(const Config& config) {
  const YamlPlace top(config.file);
  for (const auto& [key, value] : config.settings.entries()) {
    const std::string name = key.str();
    if (!includes(kRead, name) && !includes(kForSqlmeshAlone, name) && value.truthy())
      (top / name)
          .fail(cat("plait does not support SQLMesh's setting '", name, "'.", did_you_mean(name, kRead)));
  }
  for (const auto& entry : config.chosen().entries()) {
    const std::string name = entry.key.str();
    if (!includes(kGatewayKeys, name))
      (top / "gateways" / config.gateway / name)
          .fail(cat("plait does not support '", name, "' in a gateway.", did_you_mean(name, kGatewayKeys)));
  }
}

void choose_gateway(Config& config, const LoadOptions& options) {
  Value& gateways = *config.settings.as_dict().find("gateways");
  if (gateways["connection"].is_dict() || gateways.entries().empty())
    gateways = Value::dict({{"default", gateways}});
  gateways = with_lower_keys(gateways);
  const std::string fallback = config.settings["default_gateway"].string_or();
  config.gateway = to_lower(
      !options.target.empty() ? options.target : environment_variable("SQLMESH_GATEWAY").value_or(fallback));
  if (config.gateway.empty()) config.gateway = gateways.entries().begin()->key.str();
  if (gateways.entries().contains(config.gateway)) return;
  Strings names;
  for (const auto& entry : gateways.entries()) names.push_back(entry.key.str());
  (YamlPlace(config.file) / "gateways")
      .fail(cat("There is no gateway named '", config.gateway, "'. There are: ", join(names, ", "), '.'));
}

Config read_config(const std::string& root, const LoadOptions& options, Messages& messages) {
  if (is_file(join_path(root, "config.py"))) {
    throw Error(ErrorKind::kParsing,
                "plait does not run SQLMesh's Python config, config.py. Put its settings in config.yaml, and "
                "remove it.",
                {make_source("config.py", "")});
  }
  const Configuration configuration(options);
  const YamlScope scope{YamlScope::File::kProfile, &configuration, &messages};
  const std::string name = find_config(root);
  Config config{read_source(join_path(root, name), name, true), Value::dict({{"gateways", Value::dict()}})};
  config.settings = laid_over(config.settings, read_sqlmesh_yaml(config.file, scope));
  if (!config.settings.is_dict())
    YamlPlace(config.file).fail("This file must be a mapping of keys to values.");
  const std::string home = environment_variable("SQLMESH_HOME")
                               .value_or(join_path(environment_variable("HOME").value_or("/"), ".sqlmesh"));
  if (const std::string own = find_config(home); !own.empty())
    config.settings =
        laid_over(config.settings,
                  read_sqlmesh_yaml(read_source(join_path(home, own), join_path(home, own), true), scope));
  for (const auto& [variable, text] : environment_with_prefix(kOverridePrefix)) {
    const Strings path =
        split(replace_all(to_lower(variable.substr(kOverridePrefix.size())), "__", " "), ' ');
    Value layer = text;
    for (size_t i = path.size(); i-- > 0;) layer = Value::dict({{path[i], layer}});
    config.settings = laid_over(config.settings, layer);
  }
  if (!config.settings["gateways"].is_dict())
    (YamlPlace(config.file) / "gateways").fail("'gateways' must be a mapping of names to gateways.");
  choose_gateway(config, options);
  check_keys(config);
  return config;
}

Value hooks_of(const Value& statements, const Value& dialect) {
  Strings hooks;
  for (const std::string& statement : statements.strings())
    hooks.push_back(make_statement_hook(statement, jinja::has_markup(statement), dialect.string_or()));
  return hooks;
}

}  // namespace

bool is_sqlmesh_root(const std::string& folder) {
  if (is_file(join_path(folder, "dbt_project.yml")) || !is_folder(join_path(folder, "models"))) return false;
  return !find_config(folder).empty() || is_file(join_path(folder, "config.py"));
}

bool is_ignored_by_sqlmesh(const Project& project, const std::string& path) {
  Strings patterns = project.settings["sqlmesh"]["ignore_patterns"].strings();
  patterns.emplace_back(".ipynb_checkpoints/*");
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return matches_pattern(path, pattern) || matches_pattern(path, "*/" + pattern);
  });
}

Value read_sqlmesh_yaml(const SourceRef& file, const YamlScope& scope) {
  if (!jinja::has_markup(file->text)) return parse_yaml(file);
  RenderContext context({.place = scope.file == YamlScope::File::kProfile ? kInProfile : kInProperties,
                         .yaml = &scope,
                         .package = scope.package});
  // SQLMesh's own gives None for a variable that is not set.
  context.set("env_var", make_function("env_var", [](const Args& args) {
                const std::optional<std::string> value = environment_variable(args.required(0, "key").str());
                return value ? Value(*value) : args.optional(1, "default");
              }));
  return parse_yaml(make_source(file->path, context.render(*jinja::compile(SourceSlice::whole(file))),
                                file->holds_secrets));
}

Value read_sqlmesh_settings(const ProjectRequest& request, SourceRef& file) {
  const Config config = read_config(request.root, request.options, request.messages);
  const Value& settings = config.settings;
  file = config.file;
  const Value defaults = laid_over(settings["model_defaults"], config.chosen()["model_defaults"]);
  // Not the folder's name, which would give each checkout other ids.
  std::string name = settings["project"].truthy() ? settings["project"].str() : "sqlmesh";
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  const Value none = Value::list();
  return Value::dict({
      {"name", name},
      {"profile", name},
      {"seed-paths", none},
      {"snapshot-paths", none},
      {"test-paths", none},
      {"analysis-paths", none},
      {"function-paths", none},
      {"vars", merged(with_lower_keys(settings["variables"]), with_lower_keys(config.chosen()["variables"]))},
      {"on-run-start", hooks_of(settings["before_all"], defaults["dialect"])},
      {"on-run-end", hooks_of(settings["after_all"], defaults["dialect"])},
      {"sqlmesh", Value::dict({{"model_defaults", defaults},
                               {"time_column_format", settings["time_column_format"]},
                               {"infer_names", settings["model_naming"]["infer_names"]},
                               {"ignore_patterns", settings["ignore_patterns"]}})},
  });
}

Profile read_gateway(const Project& project, const LoadOptions& options, Messages& messages) {
  const Config config = read_config(project.root, options, messages);
  const Value& own = config.chosen()["connection"];
  const YamlPlace top(config.file);
  const Value output = connection_as_output(
      own.is_none() ? config.settings["default_connection"] : own, project.root,
      own.is_none() ? top / "default_connection" : top / "gateways" / config.gateway / "connection");
  return {.name = project.name,
          .target_name = config.gateway,
          .adapter_type = output["type"].str(),
          .threads = options.threads.value_or(static_cast<int>(output["threads"].as_int())),
          .output = output};
}

}  // namespace plait

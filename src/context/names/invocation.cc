// The names that describe the command, its target and the project.

#include <algorithm>

#include "base/environment.h"
#include "base/path.h"
#include "base/version.h"
#include "context/mapping_object.h"
#include "context/names/names.h"
#include "context/node_context.h"
#include "context/shared_state.h"
#include "value/temporal.h"

namespace plait {
namespace {

// Templates see only these in `flags`.
constexpr std::string_view kFlags[] = {
    "cache_selected_only",
    "debug",
    "empty",
    "fail_fast",
    "full_refresh",
    "hints_enabled",
    "indirect_selection",
    "introspect",
    "invocation_command",
    "log_cache_events",
    "log_format",
    "log_path",
    "maximum_seed_size_mib",
    "no_print",
    "partial_parse",
    "printer_width",
    "profiles_dir",
    "quiet",
    "sample",
    "send_anonymous_usage_stats",
    "static_parser",
    "store_failures",
    "target_path",
    "use_colors",
    "use_experimental_parser",
    "version_check",
    "warn_error",
    "warn_error_options",
    "which",
    "write_json",
};

// The recorded flags lack these unless they are on.
constexpr std::string_view kOffWhenAbsent[] = {
    "debug", "fail_fast", "full_refresh", "log_cache_events", "store_failures", "use_experimental_parser",
};

Value flag_value(const Configuration& configuration, std::string_view flag) {
  const Value& value = configuration.options.flags[flag];
  if (value.is_none() && flag == "introspect") return true;
  return value.is_none() && std::ranges::count(kOffWhenAbsent, flag) > 0 ? Value(false) : value.deep_copy();
}

class Flags final : public Object {
 public:
  explicit Flags(const Configuration& configuration) : configuration_(configuration) {}

  std::string_view type_name() const override { return "Namespace"; }
  std::string repr() const override {
    Dict all;
    for (const std::string_view flag : kFlags) all.set(to_upper(flag), flag_value(configuration_, flag));
    return make_record(type_name(), std::move(all)).repr();
  }
  std::optional<Value> attribute(std::string_view name) override {
    const std::string flag = to_lower(name);
    if (to_upper(name) != name) return std::nullopt;
    if (flag == "require_sql_header_in_test_configs") {
      return !configuration_.projects.empty() && configuration_.behavior(flag);
    }
    for (const std::string_view known : kFlags) {
      if (known == flag) return flag_value(configuration_, flag);
    }
    return std::nullopt;
  }

 private:
  const Configuration& configuration_;
};

Value invocation_arguments(RenderContext& context) {
  Dict arguments;
  for (const auto& [name, value] : context.configuration().options.flags.entries()) {
    if (!value.is_none()) arguments.put(name, value.deep_copy());
  }
  return arguments;
}

Value target(RenderContext& context) {
  const YamlScope* yaml = context.subject().yaml;
  return (yaml != nullptr ? yaml->target : context.services().shared().target).deep_copy();
}

Value metadata_variables(RenderContext& /*context*/) {
  constexpr std::string_view kPrefix = "DBT_ENV_CUSTOM_ENV_";
  Dict variables;
  for (const auto& [name, value] : environment_with_prefix(kPrefix))
    variables.set(name.substr(kPrefix.size()), value);
  return variables;
}

Value dict_or_empty(const Value& value) { return value.is_dict() ? value : Value::dict(); }

Dict describe_project(const Project& project) {
  const Value vars = dict_or_empty(project.settings["vars"]);
  const std::span<const Value> dispatch = project.settings["dispatch"].items();
  Dict quoting = Value::dict({{"database", true}, {"schema", true}, {"identifier", true}}).entries();
  quoting.update(project.settings["quoting"].entries());
  const Value to_dict = make_function("to_dict", [vars](const Args&) { return vars.deep_copy(); });
  return Value::dict(
             {
                 {"project_name", project.name},
                 {"version", project.settings["version"]},
                 {"project_root", project.root},
                 {"model_paths", project.model_paths},
                 {"macro_paths", project.macro_paths},
                 {"seed_paths", project.seed_paths},
                 {"test_paths", project.test_paths},
                 {"analysis_paths", project.analysis_paths},
                 {"snapshot_paths", project.snapshot_paths},
                 {"docs_paths", project.docs_paths},
                 {"target_path", relative_path(project.target_path, project.root)},
                 {"log_path", project.log_path},
                 {"packages_install_path", relative_path(project.packages_install_path, project.root)},
                 {"quoting", std::move(quoting)},
                 {"models", dict_or_empty(project.settings["models"])},
                 {"seeds", dict_or_empty(project.settings["seeds"])},
                 {"snapshots", dict_or_empty(project.settings["snapshots"])},
                 {"sources", dict_or_empty(project.settings["sources"])},
                 {"dispatch", Value::list(List(dispatch.begin(), dispatch.end()))},
                 {"on_run_start", project.settings["on-run-start"].strings()},
                 {"on_run_end", project.settings["on-run-end"].strings()},
                 {"flags", dict_or_empty(project.settings["flags"])},
                 {"vars", make_record("VarProvider", Value::dict({{"vars", vars}, {"to_dict", to_dict}}))},
             })
      .entries();
}

}  // namespace

Value make_runtime_config(const Services& services) {
  const Configuration& configuration = services.configuration();
  Dict dependencies;
  for (const Project& project : configuration.projects) {
    dependencies.set(project.name, make_record("Project", describe_project(project)));
  }
  Dict arguments;
  for (const auto& [name, value] : configuration.options.flags.entries()) {
    arguments.put(name, value);
    arguments.set(to_upper(name.str()), value);
  }
  Dict config = describe_project(configuration.root());
  config.set("dependencies", std::move(dependencies));
  config.set("args", make_record("Flags", std::move(arguments)));
  config.set("credentials", make_record("Credentials", services.shared().target.deep_copy()));
  config.set("cli_vars", dict_or_empty(configuration.options.vars));
  config.set("profile_name", configuration.profile.name);
  config.set("target_name", configuration.profile.target_name);
  config.set("threads", configuration.profile.threads);
  return make_record("RuntimeConfig", std::move(config));
}

void add_invocation_names(NameTable& table) {
  table.constant("dbt_version", kEverywhere, kDbtVersion);
  table.property("thread_id", kEverywhere, [](RenderContext& /*context*/) { return Value(thread_name()); });
  table.property("invocation_id", kEverywhere,
                 [](RenderContext& context) { return Value(context.configuration().invocation_id); });
  table.property("run_started_at", kEverywhere, [](RenderContext& context) {
    return make_utc_datetime(context.configuration().started_at);
  });
  table.property("flags", kEverywhere,
                 [](RenderContext& context) { return make_object<Flags>(context.configuration()); });
  table.property("target", kInLoadedProject | kInProject, target);
  table.property("env", kInMacros, target);
  table.property("project_name", kInLoadedProject,
                 [](RenderContext& context) { return Value(context.configuration().root().name); });
  table.property("invocation_args_dict", kInMacros, invocation_arguments);
  table.property("dbt_metadata_envs", kInMacros, metadata_variables);
  table.property("selected_resources", kInMacros, [](RenderContext& context) {
    return context.services().shared().selected_resources.deep_copy();
  });
  // dbt gives these zeros too when it is not tracing.
  table.function("otel_trace_id", kEverywhere,
                 [](RenderContext&, const Args&) { return Value(std::string(32, '0')); });
  table.function("otel_span_id", kEverywhere,
                 [](RenderContext&, const Args&) { return Value(std::string(16, '0')); });
}

}  // namespace plait

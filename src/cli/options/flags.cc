#include "cli/options/flags.h"

#include <algorithm>

#include "base/environment.h"
#include "base/files.h"
#include "manifest/behavior_flags.h"
#include "value/json.h"
#include "value/temporal.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr int64_t kMostThreads = 1024;

struct FormerVariable {
  std::string_view flag;
  std::string_view name;
  bool negated = false;
};

constexpr FormerVariable kFormerVariables[] = {
    {"defer", "DEFER_TO_STATE"},
    {"favor_state", "FAVOR_STATE_MODE"},
    {"print", "NO_PRINT", true},
    {"state", "ARTIFACT_STATE_PATH"},
};

// run_results.json leaves these out unless they are on.
constexpr std::string_view kRecordedOnlyWhenOn[] = {
    "debug",           "full_refresh",     "fail_fast",      "warn_error",
    "single_threaded", "log_cache_events", "store_failures", "use_experimental_parser",
};

Value read_variable(const FlagSpec& flag, std::string_view name) {
  for (const std::string_view prefix : {"DBT_ENGINE_", "DBT_"}) {
    const std::string variable = cat(prefix, name);
    const std::string text = environment_variable(variable).value_or("");
    if (!text.empty()) return convert_flag(flag, text, variable);
  }
  return {};
}

Value from_environment(const FlagSpec& flag) {
  if (!flag.has(kEnvironment)) return {};
  Value value = read_variable(flag, to_upper(flag.name()));
  const auto* former = std::ranges::find(kFormerVariables, flag.name(), &FormerVariable::flag);
  if (!value.is_none() || former == std::end(kFormerVariables)) return value;
  value = read_variable(flag, former->name);
  return former->negated && !value.is_none() ? Value(!value.truthy()) : value;
}

Value from_file(const FlagSpec& flag, const Value& flags, std::string_view file) {
  const Value& written = flags[flag.name()];
  if (written.is_none()) return {};
  return convert_flag(flag, written.is_dict() ? to_json(written) : written.str(),
                      cat("flags.", flag.name(), " in ", file));
}

Value read_user_flags() {
  const std::string path = environment_variable("HOME").value_or("") + "/.dbt/user_settings.yml";
  if (!is_file(path)) return {};
  return parse_yaml(read_source(path, path))["flags"];
}

Value default_of(const FlagSpec& flag) {
  if (flag.type == FlagType::kWords) return Value::list();
  return flag.fallback.empty() ? Value() : convert_flag(flag, flag.fallback, flag.name());
}

}  // namespace

Flags::Flags(const Arguments& arguments, const Value& project_flags) {
  for (const ProjectFlag& flag : kBehaviorFlags) values_.set(flag.name, flag.is_on);
  values_.update(project_flags.entries());
  values_.take("local");  // Where a command runs is never the project's choice.
  const Value user_flags = read_user_flags();
  StringSet chosen;
  for (const FlagSpec* flag : arguments.command->all_flags()) {
    Value value = arguments.given[flag->name()];
    if (value.is_none()) value = from_environment(*flag);
    if (value.is_none() && flag->has(kProject)) value = from_file(*flag, project_flags, "dbt_project.yml");
    if (value.is_none()) value = from_file(*flag, user_flags, "user_settings.yml");
    if (flag->has(kRefused) && value.truthy())
      refuse_usage(cat(flag->spelling(), " is not supported. ", flag->help));
    if (!value.is_none()) chosen.emplace(flag->name());
    values_.set(flag->name(), value.is_none() ? default_of(*flag) : value);
  }
  for (const std::string_view name : {"log_level", "log_format"}) {
    if (chosen.contains(name) && !chosen.contains(cat(name, "_file"))) set(cat(name, "_file"), values_[name]);
  }
  set("which", arguments.which);
  set("invocation_command", arguments.line);
  check_combinations();
}

void Flags::check_combinations() const {
  if (!environment_variable("DBT_RECORDER_MODE").value_or("").empty())
    refuse_usage("DBT_RECORDER_MODE is not supported. It records and replays calls of dbt's Python.");
  constexpr std::pair<std::string_view, std::string_view> kExclusive[] = {
      {"warn_error", "warn_error_options"},
      {"select", "inline"},
      {"selector", "inline"},
      {"models", "select"},
      {"models", "resource_types"},
      {"macro", "sql"},
      {"cte", "inline_direct"},
      {"local", "use_query_cache"},
  };
  for (const auto& [first, second] : kExclusive) {
    if (on(first) && on(second)) {
      refuse_usage(replace_all(cat("'", first, "' and '", second, "' cannot be used together."), "_", "-"));
    }
  }
  if (on("event_time_start") != on("event_time_end")) {
    refuse_usage("--event-time-start and --event-time-end must be given together.");
  }
  if (on("event_time_start") && time("event_time_start") >= time("event_time_end")) {
    refuse_usage("--event-time-start must be before --event-time-end.");
  }
  const Value& threads = values_["threads"];
  if (!threads.is_none() && (threads.as_int() < 1 || threads.as_int() > kMostThreads)) {
    refuse_usage(cat("--threads must be from 1 to ", kMostThreads, "."));
  }
}

std::optional<Instant> Flags::time(std::string_view name) const {
  const std::optional<Value> parsed = parse_datetime(text(name));
  return parsed ? instant_of(*parsed) : std::nullopt;
}

LoadOptions Flags::load_options() const {
  Dict recorded;
  for (const auto& [name, value] : values_) {
    const bool optional = std::ranges::count(kRecordedOnlyWhenOn, name.str()) > 0;
    if (optional ? value.truthy() : !value.is_none()) recorded.put(name, value);
  }
  return {
      .project_dir = text("project_dir"),
      .profiles_dir = text("profiles_dir"),
      .profile = text("profile"),
      .target = text("target"),
      .target_path = text("target_path"),
      .log_path = text("log_path"),
      .threads = on("threads") ? std::optional(static_cast<int>(values_["threads"].as_int())) : std::nullopt,
      .version_check = on("version_check"),
      .vars = values_["vars"],
      .flags = std::move(recorded)};
}

}  // namespace plait

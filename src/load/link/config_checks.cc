#include <algorithm>

#include "base/files.h"
#include "base/parallel.h"
#include "base/path.h"
#include "intervals/timetable.h"
#include "load/link/linker.h"
#include "value/temporal.h"

namespace plait {
namespace {

using enum ResourceType;

// Each of these gives what is wrong, or nothing.

std::string snapshot_problem(const Node& snapshot) {
  const Value& config = snapshot.config;
  const std::string strategy = config["strategy"].string_or();
  const Value& checked = config["check_cols"];
  if (strategy.empty() || !config["unique_key"].truthy())
    return "A snapshot needs a 'strategy' and a 'unique_key'.";
  if (strategy == "check" && (!checked.truthy() || (checked.is_string() && checked.as_string() != "all"))) {
    return "The check strategy needs 'check_cols': a list of columns, or 'all'.";
  }
  if (strategy == "timestamp" && !config["updated_at"].truthy())
    return "The timestamp strategy needs 'updated_at'.";
  if (strategy == "timestamp" && checked.truthy()) return "The timestamp strategy takes no 'check_cols'.";
  if (snapshot.materialized() != "snapshot")
    return cat("A snapshot cannot be materialized as '", snapshot.materialized(), "'.");
  return {};
}

std::string microbatch_problem(const Value& config) {
  static const Strings kSizes{"hour", "day", "month", "year"};
  if (!config["event_time"].is_string())
    return "A microbatch model needs 'event_time', the name of its time column.";
  if (!parse_datetime(config["begin"].str()))
    return "A microbatch model needs 'begin', a date such as '2024-01-31'.";
  if (!includes(kSizes, config["batch_size"].str()))
    return "A microbatch model needs 'batch_size': hour, day, month or year.";
  if (!config["lookback"].is_int() && !config["lookback"].is_none())
    return "'lookback' must be a whole number of batches.";
  const Value& concurrent = config["concurrent_batches"];
  return concurrent.is_bool() || concurrent.is_none() ? "" : "'concurrent_batches' must be true or false.";
}

std::string model_problem(const Node& model) {
  const Value& config = model.config;
  if (model.is_ephemeral() && model.details["access"].as_string() == "public") {
    return "An ephemeral model cannot be public, since it has no table for others to read.";
  }
  if (model.materialized() != "incremental") return {};
  const std::string on_change = config["on_schema_change"].string_or();
  if (config["contract"]["enforced"].truthy() && on_change != "append_new_columns" && on_change != "fail") {
    return "An incremental model with an enforced contract must set on_schema_change to 'append_new_columns' "
           "or 'fail'.";
  }
  return config["incremental_strategy"].string_or() == "microbatch" ? microbatch_problem(config) : "";
}

std::string function_problem(const Node& function) {
  if (function.details["returns"].is_none())
    return "A function needs an entry under `functions:` that says what it returns.";
  bool after_default = false;
  for (const Value& argument : function.details["arguments"].items()) {
    const bool has_default = !argument["default_value"].is_none();
    if (after_default && !has_default)
      return cat("The argument '", argument["name"].str(),
                 "' follows one with a default, so it needs one too.");
    after_default = has_default;
  }
  return {};
}

std::string problem_of(const Node& node, const Strings& groups) {
  const Value& group = node.details["group"];
  if (group.truthy() && !includes(groups, group.as_string()) && !node.is_generic_test()) {
    return cat("There is no group named '", group.str(), "'.", did_you_mean(group.as_string(), groups));
  }
  if (node.type == kSnapshot) return snapshot_problem(node);
  if (node.type == kFunction) return function_problem(node);
  return node.type == kModel ? model_problem(node) : "";
}

void warn_of_unknown_schema_policy(Loading& loading, const Node& model) {
  static const Strings kPolicies{"ignore", "fail", "append_new_columns", "sync_all_columns"};
  if (model.type != kModel || model.materialized() != "incremental") return;
  const std::string policy = model.config["on_schema_change"].string_or("ignore");
  if (includes(kPolicies, policy)) return;
  const std::string hint = did_you_mean(policy, kPolicies);
  loading.warn("LikelyMisspelling",
               cat("on_schema_change has no option '", policy, "', so ", model.name, " ignores new columns.",
                   hint.empty() ? cat(" The options are ", join(kPolicies, ", "), '.') : hint),
               model.location);
}

void warn_of_unused_settings(Loading& loading) {
  const Project& root = loading.configuration.root();
  const Strings unused = loading.configs.unused_paths({&loading.manifest.nodes, &loading.manifest.disabled});
  if (!unused.empty()) {
    loading.warn("UnusedResourceConfigPath",
                 cat("These paths have settings but match nothing: ", join(unused, ", "), "."), {root.file});
  }
  for (const std::string& folder : root.settings["osi-paths"].strings()) {
    const Strings files = list_files_below(join_path(root.root, folder));
    if (std::ranges::none_of(files, [](const std::string& file) { return file.ends_with(".json"); }))
      continue;
    loading.warn("UnsupportedSetting",
                 cat("plait does not read OSI documents, so those in ", folder, " are not in the manifest."),
                 {});
  }
  if (is_file(join_path(root.root, "catalogs.yml"))) {
    loading.warn("UnsupportedSetting", "plait does not read catalogs.yml.", {});
  }
}

}  // namespace

void check_configs(const Linker& linker) {
  const std::vector<Node>& nodes = linker.loading.manifest.nodes;
  Strings groups;
  for (const Node& node : nodes) {
    if (node.type == kGroup) groups.push_back(node.name);
  }
  parallel_for(nodes.size(), [&](size_t i) {
    std::string problem = problem_of(nodes[i], groups);
    if (!problem.empty()) return linker.fail(nodes[i], std::move(problem));
    const auto check_schedule = [&] {
      const Manifest& manifest = linker.loading.manifest;
      if (loads_by_interval(manifest, nodes[i]))
        timetable_of(manifest, nodes[i], linker.loading.configuration.started_at);
      cron_of(nodes[i]);
    };
    linker.loading.attempt(check_schedule, [&] { return linker.locate(nodes[i]); });
  });
  for (const Node& node : nodes) warn_of_unknown_schema_policy(linker.loading, node);
  warn_of_unused_settings(linker.loading);
}

}  // namespace plait

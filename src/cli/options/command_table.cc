#include "cli/options/command_table.h"

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/commands/plan.h"

namespace plait {
namespace {

using enum FlagType;

constexpr unsigned kAnywhere = kEnvironment | kProject;
constexpr std::string_view kFormats = "text debug json default";
constexpr std::string_view kLevels = "debug info warn error none";
constexpr std::string_view kResourceTypes =
    "model seed snapshot test unit_test analysis function source exposure metric semantic_model saved_query "
    "default all";

// clang-format off
constexpr FlagSpec kGlobalFlags[] = {
  {"project_dir", kText, kEnvironment, "", "The folder of dbt_project.yml. Default: here, or the nearest above."},
  {"profiles_dir", kText, kEnvironment, "", "The folder of profiles.yml. Default: the project's, or ~/.dbt."},
  {"profile", kText, kEnvironment, "", "The profile, in place of the one that dbt_project.yml names."},
  {"target", kText, kEnvironment, "", "The output of the profile to use.", "-t"},
  {"vars", kYaml, 0, "{}", "Vars that override the project's, as in '{key: value}'."},
  {"state", kText, kEnvironment, "", "The folder of earlier artifacts, for state:, result: and --defer."},
  {"defer", kToggle, kEnvironment, "false", "Read unselected, unbuilt nodes where --state has them."},
  {"defer_state", kText, kEnvironment, "", "A folder for --defer, in place of --state."},
  {"favor_state", kToggle, kEnvironment, "false", "Defer even to nodes that are built in this target."},
  {"indirect_selection", kText, kAnywhere, "eager", "Which tests come with the selected nodes.", "", "eager cautious buildable empty"},
  {"fail_fast", kToggle, kAnywhere, "false", "Stop at the first failure.", "-x"},
  {"show_failed_rows", kToggle, kAnywhere, "true", "Print and log a few rows of each failed test."},
  {"warn_error", kSwitch, kAnywhere, "false", "Treat each warning as an error."},
  {"warn_error_options", kYaml, kAnywhere, "{}", "Warnings by name, as in '{error: all, warn: [...], silence: [...]}'."},
  {"show_all_deprecations", kToggle, 0, "false", "Show each deprecation, not only the first of its kind."},
  {"quiet", kToggle, kEnvironment, "false", "Print only errors and results.", "-q"},
  {"debug", kToggle, kAnywhere, "false", "Print everything, each statement too.", "-d"},
  {"print", kToggle, kEnvironment, "true", "Show what templates print()."},
  {"log_level", kText, kAnywhere, "info", "The least that is printed.", "", kLevels},
  {"log_level_file", kText, kAnywhere, "debug", "The least that goes to dbt.log.", "", kLevels},
  {"log_format", kText, kAnywhere, "default", "The form of what is printed.", "", kFormats},
  {"log_format_file", kText, kAnywhere, "debug", "The form of dbt.log.", "", kFormats},
  {"log_path", kText, kEnvironment, "", "The folder of dbt.log."},
  {"log_file_max_bytes", kInteger, kEnvironment, "10485760", "The size at which dbt.log is rotated; 0 for never."},
  {"use_colors", kToggle, kAnywhere, "true", "Use colour on a terminal."},
  {"printer_width", kInteger, kAnywhere, "80", "The column at which a node's status is printed."},
  {"write_json", kToggle, kAnywhere, "true", "Write manifest.json and run_results.json."},
  {"populate_cache", kToggle, kAnywhere, "true", "List the selected schemas' relations before the first node."},
  {"version_check", kToggle, kAnywhere, "true", "Check require-dbt-version."},
  {"maximum_seed_size_mib", kInteger, kAnywhere, "1", "The largest seed whose checksum in manifest.json is that of its rows."},
  {"cache_selected_only", kToggle, kAnywhere | kNoEffect, "false"},
  {"hints_enabled", kToggle, kAnywhere | kNoEffect, "true"},
  {"log_cache_events", kToggle, kEnvironment | kNoEffect, "false"},
  {"macro_debugging", kToggle, kEnvironment | kNoEffect, "false"},
  {"partial_parse", kToggle, kAnywhere | kNoEffect, "true"},
  {"partial_parse_file_diff", kToggle, kEnvironment | kNoEffect, "true"},
  {"partial_parse_file_path", kText, kEnvironment | kNoEffect},
  {"send_anonymous_usage_stats", kToggle, kAnywhere | kNoEffect, "false"},
  {"show_resource_report", kToggle, kEnvironment | kNoEffect, "false"},
  {"single_threaded", kToggle, kEnvironment | kNoEffect, "false"},
  {"static_parser", kToggle, kAnywhere | kNoEffect, "true"},
  {"use_colors_file", kToggle, kAnywhere | kNoEffect, "true"},
  {"use_experimental_parser", kToggle, kAnywhere | kNoEffect, "false"},
  {"use_fast_test_edges", kToggle, kEnvironment | kNoEffect, "false"},
  {"use_v2_parser", kToggle, kAnywhere | kNoEffect, "false"},
  {"v2_parser", kText, kAnywhere | kNoEffect},
  {"record_timing_info", kText, kRefused, "", "It profiles dbt's Python; the timings of nodes are in run_results.json.", "-r"},
  {"snowflake_projects_otel", kToggle, kAnywhere | kRefused, "false", "plait sends no traces."},
  {"upload_to_artifacts_ingest_api", kToggle, kEnvironment | kRefused, "false", "plait uploads nothing."},
};

constexpr FlagSpec kCommandFlags[] = {
  {"select", kWords, 0, "", "The nodes to use.", "-s -m --models --model"},
  {"select/list", kWords, 0, "", "The nodes to list.", "-s"},
  {"models", kWords, 0, "", "Like --select, for models alone.", "-m --model"},
  {"exclude", kWords, 0, "", "The nodes to leave out."},
  {"selector", kText, 0, "", "A selector of selectors.yml."},
  {"resource_types", kWords, kEnvironment, "", "Only nodes of these types.", "--resource-type", kResourceTypes},
  {"exclude_resource_types", kWords, kEnvironment, "", "No nodes of these types.", "--exclude-resource-type", kResourceTypes},
  {"target_path", kText, kEnvironment, "", "The folder for artifacts and compiled SQL."},
  {"threads", kInteger, 0, "", "How many nodes run at once, in place of the profile's number."},
  {"full_refresh", kSwitch, kEnvironment, "false", "Rebuild incremental models and seeds from nothing.", "-f"},
  {"empty", kToggle, kEnvironment, "false", "Read no rows from refs and sources."},
  {"sample", kText, kEnvironment, "", "Read only this span of event time: '3 days', or '{start: ..., end: ...}'."},
  {"event_time_start", kTime, kEnvironment, "", "Where microbatch models start, in UTC."},
  {"event_time_end", kTime, kEnvironment, "", "Where microbatch models end; not included."},
  {"store_failures", kSwitch, kEnvironment, "false", "Keep each test's failing rows in a table."},
  {"environment", kArgument, 0, "", "An environment, whose schemas are SCHEMA__ENVIRONMENT. Without it, production."},
  {"environment/diff", kArgument, 0, "", "The environment to compare with production, or with the next."},
  {"other_environment", kArgument, 0, "", "A second environment, in place of production."},
  {"key", kWords, 0, "", "The columns that tell rows apart, in place of those that the project declares."},
  {"limit/diff", kInteger, 0, "3", "The most added, removed and changed rows to show of each relation; -1 for all."},
  {"verbose", kSwitch, 0, "false", "List unchanged nodes and tests too, and show SQL differences whole."},
  {"yes", kSwitch, 0, "false", "Go ahead without asking.", "-y"},
  {"keep_snapshots", kSwitch, 0, "false", "Leave snapshots as they are, with the history that they have recorded since."},
  {"start", kTime, 0, "", "Where the range starts, in UTC."},
  {"end", kTime, 0, "", "Where the range ends; not included. Default: now."},
  {"execution_time", kTime, 0, "", "The moment up to which intervals are due, in UTC. Default: now."},
  {"local", kSwitch, 0, "", "Run on a DuckDB file in .plait, with the target's meaning, and never connect to the target."},
  {"limit/sample", kInteger, 0, "10000", "The most rows to copy from each source."},
  {"sample/pull", kText, 0, "", "Copy only this span of event time: '3 days', or '{start: ..., end: ...}'."},
  {"full_refresh/sample", kSwitch, 0, "false", "Replace the samples that there are.", "-f"},
  {"to/engine", kText, 0, "duckdb", "The engine to run on.", "", "duckdb postgres snowflake bigquery spark databricks trino redshift"},
  {"show", kSwitch, 0, "false", "Print a sample of each seed."},
  {"inline", kText, 0, "", "A query to use in place of a node. It may hold Jinja."},
  {"inline_direct", kText, 0, "", "A query to send as it is, without loading the project."},
  {"limit", kInteger, 0, "5", "The most rows to show; -1 for all."},
  {"cte", kText, 0, "", "Show this CTE of the query, in place of its result."},
  {"static_analysis", kText, 0, "", "With strict, nothing runs if `plait check` finds an error in the selection.", "", "off baseline strict"},
  {"use_query_cache", kSwitch, 0, "", "Answer templates' queries from results up to 12 hours old."},
  {"model", kArgument, 0, "", "A model, seed or snapshot, or a source as SOURCE.TABLE."},
  {"column", kArgument, 0, "", "MODEL.COLUMN. A seed, snapshot or source may stand for MODEL."},
  {"downstream", kSwitch, 0, "false", "Follow the column to all that it feeds, not to where it comes from."},
  {"action", kArgument, 0, "status", "What to do. export writes source_schemas.yml, to commit.", "", "status refresh clear export"},
  {"introspect", kToggle, kEnvironment, "true", "Let templates query the warehouse."},
  {"inject_ephemeral_ctes", kToggle, 0, "true", "Write ephemeral models into the SQL that reads them."},
  {"output", kText, 0, "text", "The form of the result.", "", "text json"},
  {"output/list", kText, 0, "selector", "What to print of each node.", "", "selector name path json"},
  {"output/lineage", kText, 0, "text", "The form of the result.", "", "text json tree dot mermaid"},
  {"output/freshness", kText, 0, "", "The file to write, in place of sources.json.", "-o"},
  {"output_keys", kWords, 0, "", "The fields for --output json, such as name or config.materialized."},
  {"macro", kArgument, 0, "", "The macro to call: NAME or PACKAGE.NAME."},
  {"args", kYaml, 0, "{}", "The macro's arguments, as in '{key: value}'."},
  {"sql", kText, 0, "", "Statements to run in place of a macro. They may hold Jinja."},
  {"compile", kToggle, 0, "true", "Compile the project first."},
  {"empty_catalog", kSwitch, 0, "false", "Ask the warehouse nothing for catalog.json."},
  {"static", kSwitch, kRefused, "false", "plait writes manifest.json and catalog.json, but no web site."},
  {"lock", kSwitch, 0, "false", "Write package-lock.yml, and install nothing."},
  {"upgrade", kSwitch, 0, "false", "Choose versions anew, whatever package-lock.yml says."},
  {"add_package", kText, 0, "", "Add NAME@VERSION to packages.yml first."},
  {"source", kText, 0, "hub", "Where the added package is.", "", "hub git local"},
  {"project_name", kArgument, 0, "", "The name of the project and of its new folder."},
  {"skip_profile_setup", kSwitch, 0, "false", "Write no profile.", "-s"},
  {"connection", kSwitch, 0, "false", "Check the connection alone."},
  {"config_dir", kSwitch, 0, "false", "Print the folder of profiles.yml."},
  {"dialect", kText, 0, "", "The dialect that the SQL is written in.", "", "duckdb postgres snowflake bigquery spark databricks trino redshift"},
  {"to", kText, 0, "", "The dialect to translate to. The default is duckdb.", "", "duckdb postgres snowflake bigquery spark databricks trino redshift"},
  {"file", kArgument, 0, "", "A file of SQL, or - for standard input."},
  {"shell", kArgument, 0, "", "The shell to write a script for.", "", "bash zsh fish"},
  {"line", kText, 0, "", "Print the words that may end this command line."},
  {"clean_project_files_only", kToggle, kEnvironment, "true", "Delete nothing outside the project's folder."},
  {"export_saved_queries", kToggle, kEnvironment | kNoEffect, "false"},
  {"include_saved_query", kToggle, kEnvironment | kNoEffect, "false"},
  {"skip_debug", kSwitch, kNoEffect, "false"},
  {"sqlparse", kYaml, kEnvironment | kNoEffect},
};

constexpr CommandSpec kCommands[] = {
  {"build", run_nodes<Command::kBuild>, "Run seeds, models, snapshots and tests, each after what it reads.",
   "select exclude selector resource_types exclude_resource_types full_refresh empty sample event_time_start event_time_end "
   "store_failures show static_analysis local threads target_path export_saved_queries include_saved_query sqlparse"},
  {"run", run_nodes<Command::kRun>, "Build models.",
   "select exclude selector full_refresh empty sample event_time_start event_time_end static_analysis local threads target_path sqlparse"},
  {"test", run_nodes<Command::kTest>, "Run data tests and unit tests.",
   "select exclude selector resource_types exclude_resource_types store_failures local threads target_path sqlparse"},
  {"seed", run_nodes<Command::kSeed>, "Load CSV files.",
   "select exclude selector full_refresh empty show local threads target_path sqlparse"},
  {"snapshot", run_nodes<Command::kSnapshot>, "Record what changed in the snapshots' sources.",
   "select exclude selector empty local threads target_path sqlparse"},
  {"plan", plan_changes, "Show what apply would build, and why.",
   "environment select exclude selector full_refresh execution_time verbose output threads target_path"},
  {"diff", diff_tables, "Compare the schemas and rows of an environment with production's, or another's.",
   "environment/diff other_environment select exclude selector key limit/diff output target_path"},
  {"apply", apply_changes, "Build what has changed out of sight, test it, and only then publish it.",
   "environment yes select exclude selector resource_types exclude_resource_types store_failures full_refresh execution_time output static_analysis threads target_path"},
  {"restate", restate_range, "Recompute a range of time in some models and all below them, test it and publish it.",
   "environment yes select start end execution_time output static_analysis threads target_path"},
  {"rollback", roll_back_environment, "Return to the publication before the current one.", "environment yes keep_snapshots output"},
  {"env list", list_all_environments, "List the environments, and the tables that no model owns any more.", "output"},
  {"env drop", drop_one_environment, "Drop an environment's views, and the versions that only it uses.", "environment yes"},
  {"env clean", clean_all_environments, "Drop the published tables of deleted models, and hidden ones that nothing uses.", "yes output"},
  {"show", show_nodes, "Print the first rows of a model or query, without building it.",
   "select exclude selector inline inline_direct cte limit output full_refresh introspect local threads target_path sqlparse"},
  {"compile", run_nodes<Command::kCompile>, "Write each node's SQL to the target folder.",
   "select exclude selector inline output full_refresh empty introspect use_query_cache inject_ephemeral_ctes local threads target_path sqlparse"},
  {"check", check_project, "Find mistakes in the SQL's syntax, names and types, without building anything.",
   "select exclude selector output introspect threads target_path"},
  {"describe", describe_tables, "Print a model's columns and their types, without building it.", 
   "model select exclude output introspect target_path"},
  {"lineage", show_lineage, "Print the columns that a column comes from, or feeds.",
   "column downstream output/lineage introspect target_path"},
  {"cache", manage_caches, "Show, refresh, clear or export the source schemas and query results that analysis keeps.",
   "action output target_path"},
  {"sample pull", pull_samples, "Copy some rows of each source to this machine, once, for --local.",
   "select exclude selector limit/sample sample/pull full_refresh/sample output target_path"},
  {"portability", report_portability, "Say which models another engine could run, and what stops the others.",
   "select exclude selector to/engine output target_path"},
  {"parse", parse_project, "Check the project and write manifest.json.", "threads target_path"},
  {"list", list_nodes, "List the selected nodes.",
   "select/list models exclude selector resource_types exclude_resource_types output/list output_keys target_path", "ls"},
  {"retry", retry_last_command, "Run what the last command failed, skipped or never reached.", "full_refresh threads target_path"},
  {"run-operation", run_nodes<Command::kRunOperation>, "Call a macro.", "macro args sql local threads target_path"},
  {"clone", run_nodes<Command::kClone>, "Copy the relations of --state into this target.",
   "select exclude selector resource_types exclude_resource_types full_refresh threads target_path"},
  {"source freshness", run_nodes<Command::kFreshness>, "Check how old each source's newest row is.",
   "select exclude selector output/freshness threads target_path sqlparse", "source snapshot-freshness"},
  {"docs generate", run_nodes<Command::kDocsGenerate>, "Write catalog.json.",
   "select exclude selector compile empty_catalog static threads target_path sqlparse"},
  {"docs serve", nullptr, "plait writes manifest.json and catalog.json, but no web site."},
  {"deps", install_dependencies, "Install the packages of packages.yml.", "lock upgrade add_package source"},
  {"init", init_project, "Start a project that builds at once on DuckDB.", "project_name skip_profile_setup skip_debug"},
  {"debug", debug_setup, "Check the project file, the profile and the connection.", "connection config_dir"},
  {"clean", clean_project, "Delete the folders of clean-targets.", "target_path clean_project_files_only"},
  {"sql check", check_sql, "Check a file of SQL by itself, and print its columns.", "file dialect output"},
  {"sql translate", translate_sql, "Write a file of SQL in another dialect, with the same meaning.", "file dialect to output"},
  {"sql run", run_sql, "Run a file of SQL on an empty DuckDB, with its dialect's meaning.", "file dialect output"},
  {"completion", print_completion, "Print a script that completes commands, flags and model names.", "shell line"},
};
// clang-format on

}  // namespace

Strings words_of(std::string_view text) {
  Strings words = split(text, ' ');
  std::erase(words, "");
  return words;
}

std::string FlagSpec::spelling() const { return "--" + replace_all(name(), "_", "-"); }

Strings FlagSpec::spellings() const {
  if (type == kArgument) return {};
  Strings all = words_of(aliases);
  all.insert(all.begin(), spelling());
  if (type == kToggle) all.push_back("--no" + spelling().substr(1));
  return all;
}

std::vector<const FlagSpec*> CommandSpec::own_flags() const {
  std::vector<const FlagSpec*> found;
  for (const std::string& id : words_of(flags))
    found.push_back(std::ranges::find(kCommandFlags, id, &FlagSpec::id));
  return found;
}

std::vector<const FlagSpec*> CommandSpec::all_flags() const {
  std::vector<const FlagSpec*> found = own_flags();
  for (const FlagSpec& flag : kGlobalFlags) found.push_back(&flag);
  return found;
}

std::span<const CommandSpec> commands() { return kCommands; }

const CommandSpec* find_command(std::string_view name) {
  for (const CommandSpec& command : kCommands) {
    if (command.name == name || (!name.empty() && command.alias == name)) return &command;
  }
  return nullptr;
}

std::vector<const FlagSpec*> global_flags() { return CommandSpec().all_flags(); }

}  // namespace plait

#pragma once

#include "run/run.h"

// What each row of the command table does. Each returns whether all went well, and throws an Error when
// it cannot start.
namespace plait {

class CommandCall;

bool run_selection(CommandCall& call, Command command);
template <Command kCommand>
bool run_nodes(CommandCall& call) {
  return run_selection(call, kCommand);
}

bool apply_changes(CommandCall& call);
bool restate_range(CommandCall& call);
bool roll_back_environment(CommandCall& call);
bool list_all_environments(CommandCall& call);
bool drop_one_environment(CommandCall& call);
bool clean_all_environments(CommandCall& call);
bool show_nodes(CommandCall& call);
bool parse_project(CommandCall& call);
bool check_project(CommandCall& call);
bool describe_tables(CommandCall& call);
bool show_lineage(CommandCall& call);
bool manage_caches(CommandCall& call);
bool pull_samples(CommandCall& call);
bool report_portability(CommandCall& call);
bool list_nodes(CommandCall& call);
bool retry_last_command(CommandCall& call);
bool install_dependencies(CommandCall& call);
bool init_project(CommandCall& call);
bool debug_setup(CommandCall& call);
bool clean_project(CommandCall& call);
bool check_sql(CommandCall& call);
bool translate_sql(CommandCall& call);
bool run_sql(CommandCall& call);
bool print_completion(CommandCall& call);

}  // namespace plait

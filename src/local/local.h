#pragma once

#include "context/services.h"

// --local: templates render for the target, and their SQL runs on a DuckDB file in the project's .plait
// folder. docs/local.md has the rules.
namespace plait::local {

bool is_local(const Configuration& configuration);

// `target`, or under --local one that answers templates as it does, and never connects to it.
std::unique_ptr<Adapter> adapter_to_run_on(const Configuration& configuration,
                                           std::unique_ptr<Adapter> target);

// Where the target's local tables are.
std::string tables_folder(const Configuration& configuration);
// Makes a folder in .plait that git ignores.
void make_ignored_folder(const std::string& folder);
std::string safe_file_name(std::string_view name);

// Runs `work`. If it asks about the warehouse's own objects, reports the hook as not run and gives false.
bool attempt_hook(Session& session, std::string_view hook, const std::function<void()>& work);
Value left_out_response();

// Whether this is the `adapter_response` of a script none of whose statements was run.
bool was_left_out(const Value& response);

}  // namespace plait::local

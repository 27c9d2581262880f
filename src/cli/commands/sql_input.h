#pragma once

#include "cli/command_call.h"
#include "sql/plan/analysis.h"

// What the commands that read SQL without a project share.
namespace plait {

const sql::Dialect& named_dialect(CommandCall& call, std::string_view flag);
SourceRef read_sql(const std::string& path);

Value problem_data(const sql::Problem& problem, const SourceRef& file);
Diagnostic problem_diagnostic(const sql::Problem& problem, const SourceRef& file);

}  // namespace plait

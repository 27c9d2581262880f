#pragma once

#include "load/nodes/draft.h"
#include "load/project/file_list.h"

// The nodes that SQL, Python and CSV files hold. A node that fails is reported and kept, so that refs to
// it raise no second error.
namespace plait {

void add_model_details(Dict& details);

std::vector<Draft> read_code_file(Loading& loading, const ProjectFile& file);
std::vector<Draft> read_run_hooks(Loading& loading, const Project& project);
Draft read_inline_sql(Loading& loading, const std::string& sql);

}  // namespace plait

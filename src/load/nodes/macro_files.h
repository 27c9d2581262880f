#pragma once

#include "load/loading.h"
#include "load/project/file_list.h"

namespace plait {

// Finds a file's macros. Only the root project's are compiled now, for their mistakes.
std::vector<MacroNode> read_macro_file(Loading& loading, const ProjectFile& file);
std::vector<DocBlock> read_docs_file(Loading& loading, const ProjectFile& file);

// Adds the built-in macros and docs of this adapter to the manifest.
void add_built_ins(Loading& loading);

// These refuse two of one name in a package.
void index_macros(Loading& loading);
void index_docs(Loading& loading);

// Fills MacroNode::calls from the macro's text.
void find_macro_calls(const Services& services, MacroNode& macro);

}  // namespace plait

#pragma once

#include "jinja/compiler/program.h"
#include "jinja/syntax/tree.h"

namespace plait::jinja {

// `tree` is the parse of `source`: a template or an expression.
std::shared_ptr<const Program> compile_program(const SourceSlice& source, Tree tree);

// `block` is one macro, test or materialization, which becomes the program's main function. Its
// strings are immortal, because all threads run it at once.
std::shared_ptr<const Program> compile_macro(const SourceSlice& block);

// Reports the syntax errors that dbt does as it loads, and no others.
std::vector<std::string> parse_macro_parameters(const SourceSlice& block);

}  // namespace plait::jinja

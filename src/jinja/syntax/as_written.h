#pragma once

#include "jinja/syntax/tree.h"

namespace plait::jinja {

// The named arguments of the first call of the bare name `function`, as a dict; None if there is no such
// call. A literal is its value, with tuples as lists. Anything else is text, spelt as dbt's manifests
// have it, since saved state is compared by it.
Value keywords_as_written(const Tree& tree, const Name& function);

}  // namespace plait::jinja

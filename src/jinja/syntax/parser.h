#pragma once

#include "jinja/syntax/lexer.h"
#include "jinja/syntax/tree.h"

namespace plait::jinja {

// The root is a kGroup of statements, or the expression. Throws an Error that points at the mistake.
Tree parse(const SourceSlice& source, SourceForm form);

}  // namespace plait::jinja

#pragma once

#include "run/invocation.h"

// Reasons not to start a command at all, because it would destroy data. Each gives all that it finds.
namespace plait {

// A node that would overwrite a source that it reads, or another node's relation.
std::vector<Diagnostic> find_clashing_relations(const Invocation& run);

// A view, table or seed that would replace the accumulated rows of an incremental model or a snapshot.
std::vector<Diagnostic> find_endangered_history(const Invocation& run, Session& session);

}  // namespace plait

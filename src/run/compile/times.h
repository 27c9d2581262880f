#pragma once

#include "context/node_context.h"
#include "run/invocation.h"

namespace plait {

// Gives SQLMesh's time variables their values outside a batch: the model's whole history, or for an audit
// what its model has just loaded.
void set_default_times(NodeContext& context, const Invocation& run, const Node& node);

// `facts` are added to the window that the macros see.
void set_times(NodeContext& context, Window window, Instant execution, const Value& facts = {});

}  // namespace plait

#pragma once

#include "adapter/session.h"

// `adapter` in templates, but for `dispatch` and `config`, which need the project: the context layer
// wraps these objects, forwarding attribute(), has_method() and call_method().
namespace plait {

// The session needs a macro runner, and must outlive every use of the value.
Value make_adapter_object(Session& session);

// Methods that would reach the warehouse give dbt's stand-ins instead: None, [], an empty table.
// It holds no state, so one serves every thread.
Value make_parse_adapter_object(Adapter& adapter);

}  // namespace plait

#pragma once

#include "adapter/session.h"

// Asking a warehouse with no chance of changing it.
namespace plait {

// Whether the text is one statement, of a kind that gives rows.
bool is_lone_query(std::string_view sql);

// An adapter that creates no database and opens files for reading only. Its `target` is not for templates.
std::unique_ptr<Adapter> make_read_only_adapter(AdapterSettings settings);

// The engine refuses whatever the session would write, until its transaction ends.
void begin_read_only(Session& session);

}  // namespace plait

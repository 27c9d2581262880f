#pragma once

#include "context/macro_tables.h"
#include "context/services.h"
#include "context/shared_cache.h"

namespace plait {

// What Services keeps for the renders of one command.
struct SharedState {
  explicit SharedState(const Services& services);

  // A short template that many nodes render: a var's value, or a test's argument.
  const jinja::Program& program(std::string_view text);

  MacroTables macros;
  Value target;
  Value selected_resources = Value::list();
  Value parse_adapter;
  Value graph;  // Guarded by the graph lock, and made by the first render to take it.

  SharedCache<jinja::ProgramRef> programs;
  SharedCache<const MacroNode*> materializations;
  SharedCache<Value> source_relations;  // By unique id.
  SharedCache<Value> generated_names;   // By macro and custom name, where the node made no difference.
  SharedCache<const void*> warned_places;

  std::once_flag query_comment_made;
  std::unique_ptr<jinja::Macro> query_comment;
};

// The path in messages about a template that SharedState::program compiled.
inline constexpr std::string_view kInlineTemplate = "<inline template>";

}  // namespace plait

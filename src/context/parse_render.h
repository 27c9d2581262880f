#pragma once

#include "context/services.h"
#include "jinja/template.h"

// The renders that loading needs. All may run on many threads at once.
namespace plait {

// The names that a YAML file may use.
struct YamlScope {
  enum class File : uint8_t {
    kProfile,     // profiles.yml and packages.yml: env_var() may read secrets.
    kProject,     // dbt_project.yml and selectors.yml
    kProperties,  // Adds the vars of `package`.
    kDocs,        // A description: adds doc().
  };

  File file = File::kProfile;
  const Configuration* configuration = nullptr;  // May still lack its profile and projects.
  Messages* messages = nullptr;
  Value target;  // None until the profile is read.
  std::string_view package;
  const Manifest* manifest = nullptr;  // For doc().
  Strings* docs_used = nullptr;        // Gets the unique id of each block that doc() returns.
};

// Renders one YAML string, natively except for kDocs. Errors point at `text` under `shown_name`.
Value render_yaml_text(const YamlScope& scope, std::string_view text, std::string_view shown_name);

// The value of `target`.
Value make_target(const Profile& profile, const Adapter& adapter);

struct ParseRender {
  const jinja::Program& program;
  // Gets the dict of each config() call, as written.
  std::function<void(const Value&)> on_config;
  // Names above all others, such as `_dbt_generic_test_kwargs`; a dict or None.
  Value overrides;
};

// Renders with `execute` false, adding to the node's refs, sources, metrics, functions, macros and
// vars_read. `this` and `model` come from the node as it stands.
void render_for_parse(Services& services, Node& node, const ParseRender& request);

// Renders a generic test's details.test_metadata.kwargs as dbt does, so that the ref() and source()
// calls in them are recorded, then calls `test_macro` with them, as render_for_parse would. It is
// null where no macro has the name: such a test fails only when it is run.
void render_test_for_parse(Services& services, Node& node, const MacroNode* test_macro,
                           const std::function<void(const Value&)>& on_config);

// The macro that a bare `name` means in a node of `package`, or null.
const MacroNode* resolve_macro(const Services& services, std::string_view name, std::string_view package);

// What adapter.dispatch(name, macro_namespace) gives in a node of `package`, or null. The namespace may be
// empty.
const MacroNode* resolve_dispatch(const Services& services, std::string_view name,
                                  std::string_view macro_namespace, std::string_view package = {});

// Calls `macro`, a generate_*_name, with the custom name and the node. The node's dict is made only
// if the macro reads it.
Value call_naming_macro(Services& services, const MacroNode& macro, const Value& custom_name,
                        const Node& node);

}  // namespace plait

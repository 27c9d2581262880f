#pragma once

#include "context/render_context.h"

// dbt's own names in templates. Each file of this folder adds one family to the table.
namespace plait {

using ContextFunction = Value (*)(RenderContext& context, const Args& args);

class NameTable {
 public:
  struct Row {
    Places places;
    Value constant;
    Value (*make)(RenderContext& context);
  };

  // One value for all renders, so nothing in it may change.
  void constant(std::string_view name, Places places, const Value& value);
  void function(std::string_view name, Places places, ContextFunction body);
  // Made once in each render that uses it.
  void property(std::string_view name, Places places, Value (*make)(RenderContext& context));

  const Row* find(const Value& name) const;
  List names(Places places) const;

 private:
  Dict indexes_;
  std::vector<Row> rows_;
};

const NameTable& dbt_names();

void add_adapter_names(NameTable& table);
void add_config_names(NameTable& table);
void add_context_names(NameTable& table);
void add_data_names(NameTable& table);
void add_exception_names(NameTable& table);
void add_invocation_names(NameTable& table);
void add_node_names(NameTable& table);
void add_python_names(NameTable& table);
void add_reference_names(NameTable& table);
void add_result_names(NameTable& table);
void add_sqlmesh_names(NameTable& table);
void add_variable_names(NameTable& table);

// What the families need of each other, and what the contexts need of them.

// `adapter.config` and `ref.config`: the project and the command line.
Value make_runtime_config(const Services& services);
// `model`: the node, or else the macro that is being run.
Value model_of(RenderContext& context);
void override_config(RenderContext& context, std::string_view name, Value value);
// Like relation_of(), but an ephemeral model has the relation that it would be built as.
Value built_relation(const Services& services, const Node& node);
// What ref() or source() gives once it has found `target`.
Value refer_to(RenderContext& context, const Node& target);
Value make_metric_reference(const Manifest& manifest, const Node& metric);
// Puts the secrets in the place of the marks that env_var() gives for them in profiles.yml.
std::string reveal_secrets(std::string_view text);

}  // namespace plait

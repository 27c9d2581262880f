#include "context/names/names.h"

namespace plait {

void NameTable::constant(std::string_view name, Places places, const Value& value) {
  indexes_.put(Value::interned(name), rows_.size());
  rows_.push_back({places, value.make_immortal(), nullptr});
}

void NameTable::function(std::string_view name, Places places, ContextFunction body) {
  constant(name, places,
           make_function(name, [body](const Args& args) { return body(RenderContext::current(), args); }));
}

void NameTable::property(std::string_view name, Places places, Value (*make)(RenderContext& context)) {
  constant(name, places, {});
  rows_.back().make = make;
}

const NameTable::Row* NameTable::find(const Value& name) const {
  const Value* index = indexes_.lookup(name);
  return index == nullptr ? nullptr : &rows_[static_cast<size_t>(index->as_int())];
}

List NameTable::names(Places places) const {
  List known;
  for (const auto& [name, index] : indexes_) {
    if ((find(name)->places & places) != 0) known.push_back(name);
  }
  return known;
}

const NameTable& dbt_names() {
  static const NameTable kTable = [] {
    NameTable table;
    add_adapter_names(table);
    add_config_names(table);
    add_context_names(table);
    add_data_names(table);
    add_exception_names(table);
    add_invocation_names(table);
    add_node_names(table);
    add_python_names(table);
    add_reference_names(table);
    add_result_names(table);
    add_sqlmesh_names(table);
    add_variable_names(table);
    return table;
  }();
  return kTable;
}

}  // namespace plait

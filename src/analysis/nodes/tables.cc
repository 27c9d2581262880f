#include "analysis/nodes/tables.h"

#include <algorithm>

namespace plait {

const NodeAnalysis* Tables::analysis_of(const Node& table) const {
  if (table.id == node_.id) return own_;
  if (scope_.order.is_before(table.id, node_.id)) return &scope_.nodes[table.id];
  scope_.order.note_miss(node_.id, table.id);
  return nullptr;
}

sql::Analysis Tables::bind(std::string_view text, bool doubting) {
  return sql::analyze(text, scope_.dialect,
                      {.table = [&](const Strings& name) { return find_table(name, doubting); },
                       .function = [&](const Strings& name) { return find_function(name); }});
}

sql::TableAnswer Tables::find_table(const Strings& name, bool doubting) {
  const Node* table = scope_.relations.find_table(name, node_);
  if (table == nullptr) return {.id = kNotANode};
  const NodeAnalysis* analysis = analysis_of(*table);
  if (analysis == nullptr) return {.id = table->id};
  read_doubtful_ = read_doubtful_ || analysis->may_have_more;
  if (!doubting || !analysis->may_have_more) return {.schema = &analysis->schema, .id = table->id};
  sql::TableSchema& opened = opened_.try_emplace(table->id, analysis->schema).first->second;
  opened.open = true;
  return {.schema = &opened, .id = table->id};
}

std::optional<sql::FunctionSignature> Tables::find_function(const Strings& name) const {
  const Node* function = name.size() > 1 ? scope_.relations.find_function(name) : nullptr;
  if (function == nullptr) return std::nullopt;
  sql::FunctionSignature signature{.is_aggregate = function->config["type"] == Value("aggregate")};
  if (function->details["overloads"].truthy()) return signature;
  const std::span<const Value> arguments = function->details["arguments"].items();
  const auto is_required = [](const Value& argument) { return argument["default_value"].is_none(); };
  signature.least_arguments = std::ranges::count_if(arguments, is_required);
  signature.most_arguments = arguments.size();
  signature.result = sql::parse_type(function->details["returns"]["data_type"].string_or(), scope_.dialect);
  return signature;
}

}  // namespace plait

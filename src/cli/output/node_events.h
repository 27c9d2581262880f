#pragma once

#include "run/result.h"

// How events describe nodes and their results.
namespace plait {

std::string test_label(const Node& test);  // "orders::keeps_returns" for a unit test.
std::string name_with_version(const Node& node, std::string_view separator);
std::string table_name(const Node& node);  // "orders", "orders.v2", or "shop.orders" for a source.
// "sql table model analytics.orders". The database is named only if it is not `usual_database`.
std::string describe_node_for_log(const Node& node, std::string_view usual_database);

// The `node_info` of an event.
Value started_node_info(const Node& node);
Value finished_node_info(const NodeResult& result);

// The node that this thread is running, or null. Its statements and log() calls are credited to it.
void set_running_node(const Node* node);
const Node* running_node();
Value with_running_node(Value data);

// The `run_result` of NodeFinished.
Value run_result_data(const NodeResult& result);

}  // namespace plait

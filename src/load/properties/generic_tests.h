#pragma once

#include "load/properties/columns.h"

namespace plait {

// What a group of data tests is about.
struct TestSubject {
  const Entry& entry;
  std::string name;        // As it stands in the tests' names.
  std::string expression;  // "ref('orders')"
  std::string file_key;    // "models.orders"
  RefCall ref;             // For a model, seed or snapshot,
  SourceCall source;       // or else this.
  const Node* attached = nullptr;
  bool quote_columns = false;
  Strings tags;
};

// These add a node for each test to `made`, and report the ones that fail.
void add_column_tests(Loading& loading, const TestSubject& subject, const std::vector<ColumnEntry>& columns,
                      std::vector<Draft>& made);
void add_table_tests(Loading& loading, const TestSubject& subject, const Value& owner, const YamlPlace& place,
                     std::vector<Draft>& made);

}  // namespace plait

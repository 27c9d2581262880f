#pragma once

#include <ctime>

#include "sql/plan/analysis.h"
#include "value/json.h"

// What the batch drivers share.
namespace plait::sql {

using Tables = StringMap<TableSchema>;

inline Tables read_tables(const Value& given, const Dialect& dialect) {
  Tables tables;
  for (const auto& entry : given.entries()) {
    TableSchema& schema = tables[to_lower(entry.key.as_string())];
    schema.keyless = true;
    for (const Value& column : entry.value.items()) {
      const std::string name = column.items()[0].string_or();
      schema.open = schema.open || name == "*";
      if (name != "*") schema.columns.push_back({name, parse_type(column.items()[1].string_or(), dialect)});
    }
  }
  return tables;
}

inline Environment environment_of(const Tables& tables, bool closed) {
  return {.table = [&tables, closed](const Strings& name) {
    auto found = tables.find(to_lower(join(name, ".")));
    if (found == tables.end()) found = tables.find(to_lower(name.back()));
    return found != tables.end() ? TableAnswer{&found->second} : TableAnswer{.missing = closed};
  }};
}

inline double microseconds(int64_t repeat, const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  for (int64_t i = 0; i < repeat; ++i) work();
  return static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC / static_cast<double>(repeat);
}

}  // namespace plait::sql

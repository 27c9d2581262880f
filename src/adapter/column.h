#pragma once

#include "value/object.h"

namespace plait {

// What differs between warehouses' columns. Instances are static.
struct ColumnRules {
  std::string_view class_name;
  std::span<const std::string_view> integer_types;  // In lower case.
  std::span<const std::string_view> float_types;
  bool has_unbounded_text = false;  // Then data_type gives text no length.
  bool has_structs = false;
};

struct ColumnData {
  const ColumnRules* rules = nullptr;
  Value name;
  Value dtype;
  Value char_size;
  Value numeric_precision;
  Value numeric_scale;
};

Value make_column(ColumnData data);
Value make_column_class(const ColumnRules& rules);  // `api.Column`

// The column, or for a struct its innermost fields, named by their paths.
List flatten_column(const ColumnData& column);

}  // namespace plait

#pragma once

#include "adapter/adapter.h"
#include "adapter/quoting.h"

namespace plait {

inline constexpr std::string_view kStandardIntegerTypes[] = {
    "smallint", "integer", "bigint", "smallserial", "serial",  "bigserial",
    "int2",     "int4",    "int8",   "serial2",     "serial4", "serial8"};
inline constexpr std::string_view kStandardFloatTypes[] = {"real",   "float4", "float", "double precision",
                                                           "float8", "double"};
inline constexpr std::string_view kStandardNumericTypes[] = {"numeric", "decimal"};
inline constexpr std::string_view kStandardStringTypes[] = {"text", "character varying", "character",
                                                            "varchar"};
inline constexpr NamePair kStandardTypeLabels[] = {{"STRING", "TEXT"}};

struct ColumnData;

// An attribute is given no arguments. On `api.Column` itself, `column` has only its rules.
struct ColumnMember {
  std::string_view name;
  Value (*body)(const ColumnData& column, const Args& args);
};

// What differs between warehouses' columns. Instances are static.
struct ColumnRules {
  std::string_view class_name;
  Quotes quotes;
  std::span<const std::string_view> integer_types = kStandardIntegerTypes;  // In lower case.
  std::span<const std::string_view> float_types = kStandardFloatTypes;
  std::span<const std::string_view> numeric_types = kStandardNumericTypes;
  std::span<const std::string_view> string_types = kStandardStringTypes;
  std::span<const NamePair> type_labels = kStandardTypeLabels;
  bool lowers_types = false;
  std::string_view sized_string = "character varying";
  int64_t unknown_string_size = 256;
  bool has_unbounded_text = false;  // Then data_type gives text no length.
  bool has_sizes = true;            // Otherwise data_type is dtype, and literals are casts.
  bool has_structs = false;
  std::span<const std::string_view> own_fields;  // Further keywords of Column(), kept as attributes.
  // These come before the shared ones of the same name.
  std::span<const ColumnMember> own_attributes;
  std::span<const ColumnMember> own_methods;
  Value (*construct)(const ColumnRules& rules, const Args& args) = nullptr;  // Where Column() differs.
};

struct ColumnData {
  const ColumnRules* rules = nullptr;
  Value name;
  Value dtype;
  Value char_size;
  Value numeric_precision;
  Value numeric_scale;
  Value own;  // None, or a dict of the rules' own_fields.
};

// Takes the sizes out of a type such as `numeric(10, 2)`.
ColumnData describe_column(const ColumnRules& rules, Value name, const std::string& type);
Value column_data_type(const ColumnData& column);
const ColumnData& column_data(const Value& column);  // Throws for any other value.

Value make_column(ColumnData data);
Value make_column_class(const ColumnRules& rules);  // `api.Column`

// The column, or for a struct its innermost fields, named by their paths.
List flatten_column(const ColumnData& column);

}  // namespace plait

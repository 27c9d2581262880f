#pragma once

#include <array>
#include <cstdint>

#include "base/shared_library.h"

// The part of DuckDB's C API that plait uses. It is stable across releases, so no DuckDB header is needed.
namespace plait::duck {

using Index = uint64_t;
using State = int;  // 0 for success.
using Handle = void*;

struct Result {
  std::array<void*, 6> opaque{};
};

struct Interval {
  int32_t months;
  int32_t days;
  int64_t microseconds;
};

struct ListEntry {
  uint64_t offset;
  uint64_t length;
};

enum class Type : uint8_t {
  kBoolean = 1,
  kTinyInt,
  kSmallInt,
  kInteger,
  kBigInt,
  kUTinyInt,
  kUSmallInt,
  kUInteger,
  kUBigInt,
  kFloat,
  kDouble,
  kTimestamp,
  kDate,
  kTime,
  kInterval,
  kHugeInt,
  kVarchar,
  kBlob,
  kDecimal,
  kTimestampSeconds,
  kTimestampMilliseconds,
  kTimestampNanoseconds,
  kEnum,
  kList,
  kStruct,
  kMap,
  kUuid,
  kUnion,
  kBit,
  kTimeWithZone,
  kTimestampWithZone,
  kUHugeInt,
  kArray,
  kBigNum = 35,
  kNull,
  kTimeNanoseconds = 39,
  kGeometry,
};

inline constexpr int kChangedRows = 1;  // Of result_return_type().

struct Api {
  SharedLibrary library;

#define PLAIT_FUNCTION(result, name, ...) \
  result (*name)(__VA_ARGS__) = library.function<result(__VA_ARGS__)>("duckdb_" #name)

  PLAIT_FUNCTION(const char*, library_version);
  PLAIT_FUNCTION(void, free, void*);
  PLAIT_FUNCTION(State, create_config, Handle*);
  PLAIT_FUNCTION(State, set_config, Handle, const char*, const char*);
  PLAIT_FUNCTION(void, destroy_config, Handle*);
  PLAIT_FUNCTION(State, open_ext, const char*, Handle*, Handle, char**);
  PLAIT_FUNCTION(void, close, Handle*);
  PLAIT_FUNCTION(State, connect, Handle, Handle*);
  PLAIT_FUNCTION(void, disconnect, Handle*);
  PLAIT_FUNCTION(void, interrupt, Handle);

  PLAIT_FUNCTION(State, query, Handle, const char*, Result*);
  PLAIT_FUNCTION(void, destroy_result, Result*);
  PLAIT_FUNCTION(const char*, result_error, Result*);
  PLAIT_FUNCTION(int, result_return_type, Result);
  PLAIT_FUNCTION(Index, rows_changed, Result*);
  PLAIT_FUNCTION(Index, column_count, Result*);
  PLAIT_FUNCTION(const char*, column_name, Result*, Index);
  PLAIT_FUNCTION(Handle, column_logical_type, Result*, Index);

  PLAIT_FUNCTION(Handle, fetch_chunk, Result);
  PLAIT_FUNCTION(void, destroy_data_chunk, Handle*);
  PLAIT_FUNCTION(Index, data_chunk_get_size, Handle);
  PLAIT_FUNCTION(Handle, data_chunk_get_vector, Handle, Index);
  PLAIT_FUNCTION(Handle, vector_get_column_type, Handle);
  PLAIT_FUNCTION(void*, vector_get_data, Handle);
  PLAIT_FUNCTION(uint64_t*, vector_get_validity, Handle);
  PLAIT_FUNCTION(Handle, list_vector_get_child, Handle);
  PLAIT_FUNCTION(Handle, array_vector_get_child, Handle);
  PLAIT_FUNCTION(Handle, struct_vector_get_child, Handle, Index);

  PLAIT_FUNCTION(Handle, create_logical_type, int);
  PLAIT_FUNCTION(void, destroy_logical_type, Handle*);
  PLAIT_FUNCTION(int, get_type_id, Handle);
  PLAIT_FUNCTION(uint8_t, decimal_scale, Handle);
  PLAIT_FUNCTION(int, decimal_internal_type, Handle);
  PLAIT_FUNCTION(int, enum_internal_type, Handle);
  PLAIT_FUNCTION(char*, enum_dictionary_value, Handle, Index);
  PLAIT_FUNCTION(Index, array_type_array_size, Handle);
  PLAIT_FUNCTION(Index, struct_type_child_count, Handle);
  PLAIT_FUNCTION(char*, struct_type_child_name, Handle, Index);

  PLAIT_FUNCTION(State, appender_create_query, Handle, const char*, Index, Handle*, const char*, const char**,
                 Handle*);
  PLAIT_FUNCTION(State, append_varchar_length, Handle, const char*, Index);
  PLAIT_FUNCTION(State, append_null, Handle);
  PLAIT_FUNCTION(State, appender_end_row, Handle);
  PLAIT_FUNCTION(State, appender_flush, Handle);
  PLAIT_FUNCTION(State, appender_clear, Handle);
  PLAIT_FUNCTION(const char*, appender_error, Handle);
  PLAIT_FUNCTION(State, appender_destroy, Handle*);

#undef PLAIT_FUNCTION
};

// Loads the library that PLAIT_DUCKDB_LIBRARY names, on the first call.
const Api& api();

// Frees a handle at the end of its scope.
class Owned {
 public:
  Owned(Handle handle, void (*destroy)(Handle*)) : handle_(handle), destroy_(destroy) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { destroy_(&handle_); }

  Handle get() const { return handle_; }
  Handle* address() { return &handle_; }

 private:
  Handle handle_;
  void (*destroy_)(Handle*);
};

}  // namespace plait::duck

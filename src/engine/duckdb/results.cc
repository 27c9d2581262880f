#include "engine/duckdb/results.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "base/diagnostic.h"
#include "base/interrupt.h"
#include "value/number.h"
#include "value/operations.h"
#include "value/temporal.h"

namespace plait::duck {
namespace {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

constexpr int64_t kDay = 86'400'000'000;
constexpr int64_t kFirstDay = -719'162;  // Python's dates run from the year 1 to 9999.
constexpr int64_t kLastDay = 2'932'896;
constexpr std::string_view kHexDigits = "0123456789abcdef";

Type type_of(int id) { return static_cast<Type>(id); }

std::string take_text(char* text) {
  std::string copy = text;
  api().free(text);
  return copy;
}

std::string digits_of(UInt128 number) {
  std::string digits;
  do {
    digits.insert(digits.begin(), static_cast<char>('0' + static_cast<int>(number % 10)));
    number /= 10;
  } while (number != 0);
  return digits;
}

std::string decimal_text(Int128 number, size_t scale) {
  std::string digits = digits_of(number < 0 ? -static_cast<UInt128>(number) : static_cast<UInt128>(number));
  if (digits.size() <= scale) digits.insert(0, scale + 1 - digits.size(), '0');
  if (scale > 0) digits.insert(digits.size() - scale, 1, '.');
  return number < 0 ? cat('-', digits) : digits;
}

void append_hex(std::string& out, unsigned char byte) {
  append(out, kHexDigits[byte >> 4], kHexDigits[byte & 15]);
}

// As Python prints bytes.
std::string bytes_text(std::string_view bytes) {
  const char quote = contains(bytes, "'") && !contains(bytes, "\"") ? '"' : '\'';
  std::string out = cat('b', quote);
  for (const char c : bytes) {
    if (const size_t named = std::string_view("\t\n\r").find(c); named != std::string_view::npos) {
      append(out, '\\', "tnr"[named]);
    } else if (c == quote || c == '\\') {
      append(out, '\\', c);
    } else if (c < ' ' || c > '~') {
      out += "\\x";
      append_hex(out, static_cast<unsigned char>(c));
    } else {
      out += c;
    }
  }
  return out + quote;
}

std::string uuid_text(UInt128 bits) {
  bits ^= static_cast<UInt128>(1) << 127;  // Stored so that it sorts as a signed number.
  std::string out;
  for (int byte = 0; byte < 16; ++byte) {
    if (byte == 4 || byte == 6 || byte == 8 || byte == 10) out += '-';
    append_hex(out, static_cast<unsigned char>(bits >> (120 - 8 * byte)));
  }
  return out;
}

// The first byte counts the bits of padding.
std::string bit_text(std::string_view stored) {
  std::string out;
  for (size_t bit = 8 + static_cast<size_t>(stored[0]); bit < stored.size() * 8; ++bit) {
    out += ((stored[bit / 8] >> (7 - bit % 8)) & 1) != 0 ? '1' : '0';
  }
  return out;
}

// Three bytes of header, then the magnitude; all inverted for a negative number.
std::string big_number_text(std::string_view stored) {
  const bool negative = (stored[0] & 0x80) == 0;
  std::string hex = negative ? "-" : "";
  for (const char byte : stored.substr(3))
    append_hex(hex, static_cast<unsigned char>(negative ? ~byte : byte));
  return to_int(hex, 16).str();
}

// 40 bits of time, then the offset, counted down from its maximum.
std::string zoned_time_text(uint64_t bits) {
  const int64_t offset = 16 * 3600 - 1 - static_cast<int64_t>(bits & 0xFFFFFF);
  const std::string clock = make_time(std::abs(offset) * 1'000'000).str();
  return cat(make_time(static_cast<int64_t>(bits >> 24)).str(), offset < 0 ? '-' : '+', clock.substr(0, 5));
}

Instant clamped(Int128 microseconds) {
  return static_cast<Instant>(
      std::clamp<Int128>(microseconds, Int128{kFirstDay} * kDay, Int128{kLastDay + 1} * kDay - 1));
}

// One column of one chunk.
class VectorReader {
 public:
  explicit VectorReader(Handle vector)
      : vector_(vector),
        type_(api().vector_get_column_type(vector), api().destroy_logical_type),
        id_(type_of(api().get_type_id(type_.get()))),
        data_(static_cast<const char*>(api().vector_get_data(vector))),
        validity_(api().vector_get_validity(vector)) {}

  Value read(Index row) const {
    if (validity_ != nullptr && ((validity_[row / 64] >> (row % 64)) & 1) == 0) return {};
    switch (id_) {
      case Type::kNull:
        return {};
      case Type::kBoolean:
        return at<bool>(row);
      case Type::kFloat:
        return static_cast<double>(at<float>(row));
      case Type::kDouble:
        return at<double>(row);
      case Type::kDecimal:
        return make_decimal(
            decimal_text(integer(type_of(api().decimal_internal_type(type_.get())), row).value_or(0),
                         api().decimal_scale(type_.get())));
      case Type::kUHugeInt:
        return to_int(digits_of(at<UInt128>(row)));
      default:
        break;
    }
    if (const std::optional<Int128> number = integer(id_, row)) {
      const auto word = static_cast<int64_t>(*number);
      return word == *number ? Value(word) : to_int(decimal_text(*number, 0));
    }
    if (std::optional<Value> value = textual(row)) return *value;
    if (std::optional<Value> value = temporal(row)) return *value;
    if (std::optional<Value> value = nested(row)) return *value;
    throw Error(ErrorKind::kDatabase,
                "plait cannot fetch a value of this DuckDB type, such as VARIANT. Cast it to JSON or text.");
  }

 private:
  template <typename T>
  T at(Index row) const {
    T value;
    std::memcpy(&value, data_ + row * sizeof(T), sizeof(T));
    return value;
  }

  std::optional<Int128> integer(Type type, Index row) const {
    switch (type) {
      case Type::kTinyInt:
        return at<int8_t>(row);
      case Type::kSmallInt:
        return at<int16_t>(row);
      case Type::kInteger:
        return at<int32_t>(row);
      case Type::kBigInt:
        return at<int64_t>(row);
      case Type::kUTinyInt:
        return at<uint8_t>(row);
      case Type::kUSmallInt:
        return at<uint16_t>(row);
      case Type::kUInteger:
        return at<uint32_t>(row);
      case Type::kUBigInt:
        return at<uint64_t>(row);
      case Type::kHugeInt:
        return at<Int128>(row);
      default:
        return std::nullopt;
    }
  }

  std::string_view bytes(Index row) const {
    constexpr size_t kSize = 16;
    constexpr size_t kLongestInline = 12;
    const uint32_t length = at<uint32_t>(row * (kSize / sizeof(uint32_t)));
    if (length <= kLongestInline) return {data_ + row * kSize + sizeof(uint32_t), length};
    return {at<const char*>(row * 2 + 1), length};
  }

  std::optional<Value> textual(Index row) const {
    switch (id_) {
      case Type::kVarchar:
        return bytes(row);
      case Type::kBlob:
      case Type::kGeometry:
        return bytes_text(bytes(row));
      case Type::kBit:
        return bit_text(bytes(row));
      case Type::kBigNum:
        return big_number_text(bytes(row));
      case Type::kUuid:
        return uuid_text(at<UInt128>(row));
      case Type::kEnum: {
        const Int128 index = integer(type_of(api().enum_internal_type(type_.get())), row).value_or(0);
        return take_text(api().enum_dictionary_value(type_.get(), static_cast<Index>(index)));
      }
      default:
        return std::nullopt;
    }
  }

  std::optional<Value> temporal(Index row) const {
    switch (id_) {
      case Type::kDate:
        return make_date(std::clamp<int64_t>(at<int32_t>(row), kFirstDay, kLastDay));
      case Type::kTimestamp:
        return make_naive_datetime(clamped(at<int64_t>(row)));
      case Type::kTimestampSeconds:
        return make_naive_datetime(clamped(Int128{at<int64_t>(row)} * 1'000'000));
      case Type::kTimestampMilliseconds:
        return make_naive_datetime(clamped(Int128{at<int64_t>(row)} * 1000));
      case Type::kTimestampNanoseconds:
        return make_naive_datetime(at<int64_t>(row) / 1000);
      case Type::kTimestampWithZone:
        return make_utc_datetime(clamped(at<int64_t>(row)));
      case Type::kTime:
        return make_time(std::min(at<int64_t>(row), kDay - 1));
      case Type::kTimeNanoseconds:
        return make_time(std::min(at<int64_t>(row) / 1000, kDay - 1));
      case Type::kTimeWithZone:
        return zoned_time_text(at<uint64_t>(row));
      case Type::kInterval: {
        const auto span = at<Interval>(row);
        return make_timedelta((int64_t{span.months} * 30 + span.days) * kDay + span.microseconds);
      }
      default:
        return std::nullopt;
    }
  }

  List read_range(Index begin, Index count) const {
    List items;
    for (Index row = begin; row < begin + count; ++row) items.push_back(read(row));
    return items;
  }

  Value member(Index index, Index row) const {
    return VectorReader(api().struct_vector_get_child(vector_, index)).read(row);
  }

  List list_items(Index row) const {
    const auto entry = at<ListEntry>(row);
    return VectorReader(api().list_vector_get_child(vector_)).read_range(entry.offset, entry.length);
  }

  Value structure(Index row) const {
    Dict named;
    List unnamed;
    for (Index i = 0; i < api().struct_type_child_count(type_.get()); ++i) {
      const std::string name = take_text(api().struct_type_child_name(type_.get(), i));
      if (name.empty()) {
        unnamed.push_back(member(i, row));
      } else {
        named.set(name, member(i, row));
      }
    }
    return unnamed.empty() ? Value(std::move(named)) : Value::tuple(std::move(unnamed));
  }

  std::optional<Value> nested(Index row) const {
    switch (id_) {
      case Type::kList:
        return Value::list(list_items(row));
      case Type::kArray: {
        const Index size = api().array_type_array_size(type_.get());
        return Value::tuple(VectorReader(api().array_vector_get_child(vector_)).read_range(row * size, size));
      }
      case Type::kStruct:
        return structure(row);
      case Type::kUnion:
        return member(static_cast<Index>(member(0, row).as_int()) + 1, row);
      case Type::kMap: {
        Dict entries;
        for (const Value& entry : list_items(row)) entries.set(entry["key"].str(), entry["value"]);
        return Value(std::move(entries));
      }
      default:
        return std::nullopt;
    }
  }

  Handle vector_;
  Owned type_;
  Type id_;
  const char* data_;
  const uint64_t* validity_;
};

void classify(Handle type, ResultColumn& column) {
  const auto set = [&](TypeFamily family, std::optional<int> scale = {}) {
    column.family = family;
    column.scale = scale;
  };
  const Type id = type_of(api().get_type_id(type));
  column.type_code = static_cast<uint32_t>(id);
  if ((id >= Type::kTinyInt && id <= Type::kUBigInt) || id == Type::kHugeInt || id == Type::kUHugeInt ||
      id == Type::kBigNum) {
    set(TypeFamily::kInteger, 0);
  }
  if (id == Type::kVarchar) set(TypeFamily::kText);
  if (id == Type::kDecimal) set(TypeFamily::kDecimal, api().decimal_scale(type));
  if (id == Type::kFloat || id == Type::kDouble) set(TypeFamily::kFloat);
  if (id == Type::kDate) set(TypeFamily::kDate);
  if (id == Type::kTimestampSeconds) set(TypeFamily::kTimestamp, 0);
  if (id == Type::kTimestampMilliseconds) set(TypeFamily::kTimestamp, 3);
  if (id == Type::kTimestamp) set(TypeFamily::kTimestamp, 6);
  if (id == Type::kTimestampNanoseconds) set(TypeFamily::kTimestamp, 9);
  if (id == Type::kTimestampWithZone) set(TypeFamily::kInstant, 6);
}

}  // namespace

std::vector<ResultColumn> read_columns(Result& result) {
  std::vector<ResultColumn> columns(api().column_count(&result));
  for (Index i = 0; i < columns.size(); ++i) {
    columns[i].name = api().column_name(&result, i);
    const Owned type(api().column_logical_type(&result, i), api().destroy_logical_type);
    classify(type.get(), columns[i]);
  }
  return columns;
}

std::vector<List> read_rows(Result& result, std::optional<size_t> limit) {
  const size_t wanted = limit.value_or(std::numeric_limits<size_t>::max());
  const Index width = api().column_count(&result);
  std::vector<List> rows;
  while (rows.size() < wanted) {
    throw_if_interrupted();
    const Owned chunk(api().fetch_chunk(result), api().destroy_data_chunk);
    if (chunk.get() == nullptr) break;
    const size_t first = rows.size();
    const size_t count = std::min<size_t>(api().data_chunk_get_size(chunk.get()), wanted - first);
    rows.resize(first + count, List(width));
    for (Index column = 0; column < width; ++column) {
      const VectorReader reader(api().data_chunk_get_vector(chunk.get(), column));
      for (Index row = 0; row < count; ++row) rows[first + row][column] = reader.read(row);
    }
  }
  return rows;
}

}  // namespace plait::duck

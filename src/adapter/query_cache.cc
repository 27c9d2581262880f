#include "adapter/query_cache.h"

#include <sys/stat.h>

#include "adapter/profile_keys.h"
#include "adapter/read_only.h"
#include "adapter/table.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/secrets.h"
#include "value/json.h"
#include "value/number.h"
#include "value/temporal.h"
#include "value/time/moment.h"

namespace plait {
namespace {

constexpr int64_t kLifetimeSeconds = int64_t{12} * 60 * 60;
constexpr int kFormat = 1;

bool is_fresh(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 && (now() / 1'000'000) - file.st_mtime < kLifetimeSeconds;
}

std::string encode(const Executed& answer) {
  const TableData& table = *as_table(answer.table).data();
  List types;
  for (const CellType type : table.types) types.emplace_back(static_cast<int>(type));
  List rows;
  for (size_t row = 0; row < table.row_count(); ++row) {
    List cells;
    for (size_t column = 0; column < types.size(); ++column) {
      const Value cell = table.cell(row, column);
      cells.push_back(cell.is_object() ? Value(cell.str()) : cell);
    }
    rows.push_back(Value::list(std::move(cells)));
  }
  return to_json(Value::dict({{"format", kFormat},
                              {"response", answer.response.to_dict()},
                              {"names", table.names},
                              {"types", Value::list(std::move(types))},
                              {"rows", Value::list(std::move(rows))}}),
                 {.ascii_only = false});
}

Value decode_cell(const Value& cell, CellType type) {
  if (!cell.is_string() || type == CellType::kText) return cell;
  const std::string_view text = cell.as_string();
  if (type == CellType::kNumber) return make_decimal(text);
  if (type == CellType::kInteger) return parse_integer(text).value_or(cell);
  return (type == CellType::kDate ? parse_iso(Moment::Form::kDate, text) : parse_datetime(text))
      .value_or(cell);
}

std::optional<Executed> decode(const Value& stored) {
  Strings names = stored["names"].strings();
  std::vector<CellType> types;
  for (const Value& type : stored["types"].items()) types.push_back(static_cast<CellType>(type.as_int()));
  if (stored["format"] != Value(kFormat) || types.size() != names.size()) return std::nullopt;
  std::vector<List> rows;
  for (const Value& row : stored["rows"].items()) {
    if (row.items().size() != types.size()) return std::nullopt;
    List& cells = rows.emplace_back();
    for (const Value& cell : row.items()) cells.push_back(decode_cell(cell, types[cells.size()]));
  }
  const Value& said = stored["response"];
  Response response{.message = said["_message"].string_or()};
  if (said["code"].is_string()) response.code = said["code"].str();
  if (said["rows_affected"].is_int()) response.rows_affected = said["rows_affected"].as_int();
  return Executed{std::move(response), make_typed_table(std::move(names), std::move(types), std::move(rows))};
}

}  // namespace

std::string QueryCache::folder_in(std::string_view target_path) {
  return join_path(target_path, "query_cache");
}

QueryCache::Status QueryCache::status(std::string_view target_path) {
  const std::string folder = folder_in(target_path);
  Status counts;
  for (const std::string& name : list_folder(folder)) {
    ++(is_fresh(join_path(folder, name)) ? counts.fresh : counts.expired);
  }
  return counts;
}

QueryCache::QueryCache(std::string_view target_path, const Adapter& adapter)
    : folder_(folder_in(target_path)), warehouse_([&] {
        const Value target = adapter.target();
        for (auto& [key, value] : target.as_dict()) {
          if (is_unset_setting(value)) value = Value();
        }
        return target.repr();
      }()) {}

std::string QueryCache::path_of(std::string_view sql) const {
  return cat(folder_, '/', sha256_hex(cat(warehouse_, '\n', trim(sql))).substr(0, 32), ".json");
}

std::optional<Executed> QueryCache::find(std::string_view sql) const {
  const std::string path = path_of(sql);
  try {
    return is_fresh(path) ? decode(parse_json(read_file(path))) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // A damaged entry is a miss.
  }
}

bool QueryCache::store(std::string_view sql, const Executed& answer) const {
  const std::string path = path_of(sql);
  try {
    const std::string text = encode(answer);
    const bool changes = !is_file(path) || read_file(path) != text;
    if (mask_secrets(text) == text) {
      replace_file(path, text);
    } else {
      remove_tree(path);
    }
    return changes;
  } catch (const Error&) {
    return true;  // A cache that cannot be written costs only time.
  }
}

Executed QueryCache::execute(std::string_view sql, const ExecuteOptions& options,
                             const std::function<Executed()>& send) {
  if (!options.fetch || options.limit || !is_lone_query(sql)) return send();
  if (std::optional<Executed> cached = find(sql)) return std::move(*cached);
  Executed answer = send();
  store(sql, answer);
  return answer;
}

}  // namespace plait

#include "sqlmesh/variables.h"

#include <algorithm>

#include "sql/dialect/catalog.h"
#include "sqlmesh/fragment.h"
#include "value/operations.h"
#include "value/temporal.h"
#include "value/time/moment.h"

namespace plait::sqlmesh {

TimeRead time_read_by(std::string_view name) {
  const size_t mark = name.find('_');
  if (mark == std::string_view::npos || std::ranges::count(kTimeForms, name.substr(mark + 1)) == 0)
    return TimeRead::kNone;
  const std::string_view moment = name.substr(0, mark);
  if (moment == "start" || moment == "end") return TimeRead::kWindow;
  return moment == "execution" || moment == "latest" ? TimeRead::kExecution : TimeRead::kNone;
}

Value time_variable(std::string_view name, const Times& times) {
  const Window window = times.window.value_or(Window{0, kDay});
  const Instant instant = name.starts_with("start_") ? window.start
                          : name.starts_with("end_") ? window.end - 1
                                                     : times.execution;
  const std::string_view form = name.substr(name.find('_') + 1);
  if (form == "dt") return make_utc_datetime(instant);
  if (form == "dtntz") return make_naive_datetime(instant);
  if (form == "date") return make_date(floor_divide(instant, kDay));
  if (form == "ds") return make_date(floor_divide(instant, kDay)).str();
  if (form == "ts") return make_naive_datetime(instant).str();
  if (form == "tstz") return make_utc_datetime(instant).str();
  if (form == "hour") return floor_modulo(instant, kDay) / kHour;
  const int64_t milliseconds = floor_divide(instant, 1000);
  return form == "millis" ? Value(milliseconds) : Value(static_cast<double>(milliseconds) / 1000);
}

std::string to_literal(const Value& value, const sql::Dialect& dialect) {
  if (value.is_missing()) return "NULL";
  if (value.is_bool()) return value.truthy() ? "TRUE" : "FALSE";
  if (is_number(value)) return value.str();
  if (const Moment* moment = moment_if(value); moment != nullptr && moment->has_date()) {
    const sql::TypeKind kind = !moment->has_time() ? sql::TypeKind::kDate
                               : moment->offset()  ? sql::TypeKind::kTimestampTz
                                                   : sql::TypeKind::kTimestamp;
    return cat("CAST('", value.str(), "' AS ", dialect.catalog().spell(kind).value_or("TIMESTAMP"), ')');
  }
  Strings keys;
  Strings items;
  for (const Value& item : value.items()) items.push_back(to_literal(item, dialect));
  for (const auto& [key, item] : value.entries()) {
    keys.push_back(to_literal(key, dialect));
    items.push_back(to_literal(item, dialect));
  }
  if (value.is_dict()) return cat("MAP([", join(keys, ", "), "], [", join(items, ", "), "])");
  return value.is_sequence() ? cat('(', join(items, ", "), ')') : quote_string(value.str(), dialect);
}

}  // namespace plait::sqlmesh

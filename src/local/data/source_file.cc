#include "local/data/source_file.h"

#include <algorithm>

#include "adapter/seed/csv.h"
#include "adapter/seed/load.h"
#include "adapter/seed/moment_text.h"
#include "adapter/seed/seed.h"
#include "analysis/project_analysis.h"
#include "base/path.h"
#include "engine/sql_text.h"
#include "local/adapters/adapters.h"
#include "local/store/types.h"

namespace plait::local {
namespace {

using sql::TypeKind;

constexpr std::string_view kLostOffset =
    "A local TIMESTAMP_TZ keeps no offset. Declare the column timestamp_ntz for the time on the clock, or "
    "timestamp_ltz for the instant.";

// `values` has an expression for each column that is not NULL.
std::string typed_select(const Table& table, const StringMap<std::string>& values,
                         const sql::Dialect& dialect) {
  Strings items;
  for (const sql::TranslatedColumn& column : table.columns) {
    const auto value = values.find(column.name);
    items.push_back(cat("cast(", value != values.end() ? value->second : "null", " as ",
                        storage_of(column, dialect), ") as ", quote_identifier(column.name)));
  }
  return "select " + join(items, ", ");
}

bool is_instant(sql::Type type) {
  return type.is(TypeKind::kTimestampTz) || type.is(TypeKind::kTimestampLtz);
}

// Such a dialect has another type for instants alone.
bool keeps_offset(sql::Type type, const sql::Dialect& dialect) {
  return type.is(TypeKind::kTimestampTz) &&
         sql::parse_type("timestamp_ltz", dialect).is(TypeKind::kTimestampLtz);
}

std::optional<MomentText> exported_moment(std::string_view text) {
  const bool is_utc = text.ends_with(" UTC");
  std::optional<MomentText> moment = parse_moment(trim(text.substr(0, text.size() - (is_utc ? 4 : 0))));
  if (moment && is_utc) moment->offset_seconds = 0;
  return moment;
}

bool holds_only_times(const Csv& csv, size_t column) {
  bool has_any = false;
  for (size_t row = 0; row < csv.row_count(); ++row) {
    if (csv.cell(row, column).empty()) continue;
    const std::optional<MomentText> moment = exported_moment(csv.cell(row, column));
    if (!moment || moment->separator == 0) return false;
    has_any = true;
  }
  return has_any;
}

// A type without a zone takes the time on the clock, as the warehouses' own loaders do.
void settle_offsets(Csv& csv, size_t column, sql::Type type, const sql::Dialect& dialect) {
  for (size_t row = 0; row < csv.row_count(); ++row) {
    std::optional<MomentText> moment = exported_moment(csv.cell(row, column));
    if (!moment || !moment->offset_seconds) continue;
    if (*moment->offset_seconds != 0 && keeps_offset(type, dialect))
      throw Error(ErrorKind::kRuntime, std::string(kLostOffset), csv.locate(row));
    if (!is_instant(type)) moment->offset_seconds.reset();
    csv.replace(row, column, moment->utc_text() + (is_instant(type) ? "+00:00" : ""));
  }
}

// The same, for a column of DuckDB's.
std::string with_settled_offset(const std::string& text, sql::Type type, const sql::Dialect& dialect) {
  constexpr std::string_view kOffset = R"('(:\d\d(?:\.\d+)?) ?([-+]\d\d(?::?\d\d)?)$')";
  if (keeps_offset(type, dialect)) {
    return cat("case when regexp_matches(regexp_extract(", text, ", ", kOffset, ", 2), '[1-9]') then error(",
               quote_string(kLostOffset), ") else ", text, " end");
  }
  return cat("regexp_replace(", text, ", ", kOffset, is_instant(type) ? R"(, '\1\2'))" : R"(, '\1'))");
}

}  // namespace

void make_empty(Session& session, const Table& table) {
  with_connection(session, "Making " + shown_name(table.name), [&](LocalConnection& connection) {
    connection.replace(table, typed_select(table, {}, dialect_of(session.adapter())) + " limit 0");
  });
}

SourceFile::SourceFile(std::string path, std::string shown_path, Table known, const sql::Dialect& dialect,
                       const Ask& ask)
    : path_(std::move(path)),
      shown_path_(std::move(shown_path)),
      dialect_(dialect),
      table_(std::move(known)) {
  const size_t known_columns = table_.columns.size();
  equals_ignoring_case(file_extension(path_), ".csv") ? read_csv() : read_with_duckdb(ask);
  arrange(known_columns);
}

// A file's column is the known one of that name, if there is one.
sql::TranslatedColumn& SourceFile::column_for(const std::string& header) {
  auto column = std::ranges::find_if(table_.columns, [&](const sql::TranslatedColumn& each) {
    return equals_ignoring_case(each.name, header);
  });
  if (column == table_.columns.end()) {
    const bool is_word =
        std::ranges::all_of(header, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
    column = table_.columns.insert(column, {is_word ? sql::fold_name(header, dialect_) : header});
  }
  add_once(present_, column->name);
  return *column;
}

// Known columns that are only some of the file's say nothing of their order.
void SourceFile::arrange(size_t known_columns) {
  const auto place = [&](const sql::TranslatedColumn& column) {
    return std::ranges::find(present_, column.name) - present_.begin();
  };
  for (const sql::TranslatedColumn& column : table_.columns) {
    if (place(column) == std::ssize(present_)) absent_.push_back(column.name);
  }
  if (table_.columns.size() > known_columns) std::ranges::stable_sort(table_.columns, {}, place);
  std::erase_if(table_.columns, [&](const sql::TranslatedColumn& column) {
    return !column.type.known() && includes(absent_, column.name);
  });
}

// As a seed is read, with the known types in place of `column_types`.
void SourceFile::read_csv() {
  SeedRequest request{.path = path_, .shown_path = shown_path_, .column_types = Value::dict()};
  const sql::Type timestamp = sql::parse_type("timestamp", dialect_);
  request.prepare = [&](Csv& csv) {
    for (size_t place = 0; place < csv.header().size(); ++place) {
      for (size_t row = 0; row < csv.row_count(); ++row) {
        if (csv.cell(row, place) == "\\N") csv.replace(row, place, "");
      }
      const std::string header(trim(csv.header()[place]));
      if (header.empty()) continue;
      sql::TranslatedColumn& column = column_for(header);
      if (!column.type.known() && timestamp.is(TypeKind::kTimestampTz) && holds_only_times(csv, place))
        column.type = column.stored_type = timestamp;
      if (column.type.is_datetime()) settle_offsets(csv, place, column.type, dialect_);
      if (column.type.known()) request.column_types.as_dict().set(header, "known");
    }
  };
  csv_ = read_seed(request);
  const TableData& rows = *as_table(csv_).data();
  for (size_t i = 0; i < rows.names.size(); ++i) {
    sql::TranslatedColumn& column = column_for(rows.names[i]);
    if (!column.type.known())
      column.type = column.stored_type = type_holding(storage_type(rows, i, {"text"}), dialect_);
  }
}

void SourceFile::read_with_duckdb(const Ask& ask) {
  // DuckDB would take these for a pattern.
  const std::string literal =
      quote_string(replace_all(replace_all(replace_all(path_, "[", "[[]"), "*", "[*]"), "?", "[?]"));
  const bool is_parquet = equals_ignoring_case(file_extension(path_), ".parquet");
  reader_ = cat(is_parquet ? "read_parquet(" : "read_json(", literal, ", hive_partitioning = false");
  const std::string facts =
      cat("select decode(value) from parquet_kv_metadata(", literal, ") where key = 'plait'");
  for (const List& row : is_parquet ? ask(facts) : std::vector<List>()) {
    if (Table sampled = read_table(row[0].str(), dialect_); !sampled.name.empty())
      table_.columns = sampled.columns;
  }
  Strings json_columns;
  for (const List& row : ask(cat("describe from ", reader_, is_parquet ? ")" : ", sample_size = -1)"))) {
    sql::TranslatedColumn& column = column_for(row[0].str());
    std::string held = row[1].str();
    // JSON's reader would move a time with an offset to UTC.
    if (!is_parquet && column.type.is_datetime() && held.starts_with("TIMESTAMP")) held = "VARCHAR";
    if (!column.stored_type.known()) column.type = column.stored_type = type_holding(held, dialect_);
    const std::string name = quote_identifier(row[0].str());
    values_[column.name] = held == "VARCHAR" && column.type.is_datetime()
                               ? with_settled_offset(name, column.type, dialect_)
                           : held != "VARCHAR" && column.type.is_semistructured() ? cat("to_json(", name, ')')
                                                                                  : name;
    json_columns.push_back(cat(quote_string(row[0].str()), ": ", quote_string(held)));
  }
  reader_ += is_parquet ? ")" : cat(", columns = {", join(json_columns, ", "), "})");
}

void SourceFile::load(Session& session, const Value& relation) const {
  if (!reader_.empty()) {
    return with_connection(session, "Loading " + shown_path_, [&](LocalConnection& connection) {
      connection.replace(table_, cat(typed_select(table_, values_, dialect_), " from ", reader_));
    });
  }
  make_empty(session, table_);
  load_rows(session, relation, *as_table(csv_).data());
  session.commit();
}

}  // namespace plait::local

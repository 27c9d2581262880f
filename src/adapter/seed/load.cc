#include "adapter/seed/load.h"

#include <algorithm>

#include "adapter/number_text.h"
#include "adapter/relation.h"
#include "adapter/seed/local_text.h"
#include "adapter/seed/moment_text.h"
#include "adapter/seed/seed_table.h"
#include "adapter/warehouse.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

// Any table's cells as text; a seed's as they were typed.
class CellTexts {
 public:
  explicit CellTexts(const TableData& table) : table_(table), seed_(dynamic_cast<const SeedTable*>(&table)) {}

  // Trimmed. The text lasts until the next call.
  std::optional<std::string_view> value(size_t row, size_t column) {
    if (seed_ == nullptr) return made(row, column);
    const std::string_view text = trim(seed_->csv().cell(row, column));
    return is_null_text(text) ? std::nullopt : std::optional(text);
  }

  std::optional<std::string_view> text(size_t row, size_t column, bool exact_nulls) {
    if (seed_ == nullptr) return made(row, column);
    const std::string_view text = seed_->csv().cell(row, column);
    const bool null = exact_nulls ? text.empty() || text == "null" || text == "Null" || text == "NULL"
                                  : is_null_text(trim(text));
    return null ? std::nullopt : std::optional(text);
  }

  bool is_declared(size_t column) const { return seed_ != nullptr && seed_->is_declared(column); }

  [[noreturn]] void refuse(size_t row, size_t column, std::string_view cause,
                           ErrorKind kind = ErrorKind::kCompilation) {
    throw Error(kind,
                cat("Cannot load '", value(row, column).value_or(""), "' into column '", table_.names[column],
                    "' (row ", row + 1, "): ", cause),
                seed_ != nullptr ? seed_->csv().locate(row) : Location());
  }

 private:
  std::optional<std::string_view> made(size_t row, size_t column) {
    const Value cell = table_.cell(row, column);
    if (cell.is_none()) return std::nullopt;
    made_ = cell.str();
    return made_;
  }

  const TableData& table_;
  const SeedTable* seed_;
  std::string made_;
};

std::string number_type(const TableData& table, size_t column, const LoadRules& rules) {
  constexpr int64_t kMostDigits = 38;
  CellTexts cells(table);
  int64_t scale = 0;
  int64_t whole_digits = 0;
  bool fits_32 = true;
  bool fits_64 = true;
  bool fits_double = true;
  bool finite = true;
  for (size_t row = 0; row < table.row_count(); ++row) {
    const std::optional<std::string_view> text = cells.value(row, column);
    if (!text) continue;
    const std::optional<NumberText> number = parse_number(*text);
    finite = finite && number;
    if (!number) continue;
    scale = std::max(scale, number->scale());
    if (std::ssize(number->whole) + number->exponent > whole_digits)
      whole_digits = std::max(whole_digits, number->whole_digits());
    fits_32 = fits_32 && number->fits_bits(32);
    fits_64 = fits_64 && (fits_32 || number->fits_bits(64));
    fits_double = fits_double && number->survives_double();
  }
  const bool integral = scale == 0 && finite;
  if (integral && fits_64) return fits_32 ? "integer" : "bigint";
  if (!integral && fits_double) return "float8";
  if (finite && whole_digits + scale <= kMostDigits) return cat("numeric(", kMostDigits, ',', scale, ')');
  return std::string(fits_double ? "float8" : rules.longest_number_type);
}

bool has_offsets(const TableData& table, size_t column) {
  CellTexts cells(table);
  for (size_t row = 0; row < table.row_count(); ++row) {
    const std::optional<MomentText> moment = parse_moment(cells.value(row, column).value_or(""));
    if (moment && moment->offset_seconds.value_or(0) != 0) return true;
  }
  return false;
}

// The one order in which all of a column's dates such as 1/31/2026 exist. Nothing if it has none, or if
// the choice is left to an engine that has a setting for it.
std::optional<DateOrder> find_date_order(const TableData& table, size_t column, bool engine_chooses) {
  CellTexts cells(table);
  std::vector orders = {DateOrder::kMonthFirst, DateOrder::kDayFirst, DateOrder::kYearFirst};
  const auto date_at = [&](size_t row) { return parse_local_date(cells.value(row, column).value_or("")); };
  bool found = false;
  for (size_t row = 0; row < table.row_count(); ++row) {
    const std::optional<LocalDate> date = date_at(row);
    if (!date) continue;
    if (date->short_year && engine_chooses) return std::nullopt;
    found = true;
    std::erase_if(orders, [&](DateOrder order) { return !date->iso_text(order); });
    if (orders.empty()) {
      cells.refuse(
          row, column,
          "neither month-first nor day-first fits all the dates up to here. Write them as 2024-01-31.");
    }
  }
  if (!found || (orders.size() > 1 && engine_chooses)) return std::nullopt;
  for (size_t row = 0; orders.size() > 1 && row < table.row_count(); ++row) {
    const std::optional<LocalDate> date = date_at(row);
    for (const DateOrder other : orders) {
      if (!date || date->iso_text(other) == date->iso_text(orders[0])) continue;
      cells.refuse(row, column,
                   "no date in the column shows which number is the day and which the month. Write them as "
                   "2024-01-31, or declare text and convert it in a model.");
    }
  }
  return orders[0];
}

// Gives each cell in a form that both engines read alike, having checked that its column keeps it.
class CheckedRows final : public TextRows {
 public:
  CheckedRows(const TableData& table, std::vector<ResultColumn> targets, const LoadRules& rules,
              bool engine_orders_dates)
      : table_(table),
        cells_(table),
        targets_(std::move(targets)),
        rules_(rules),
        date_orders_(targets_.size()) {
    for (size_t column = 0; column < targets_.size(); ++column) {
      const TypeFamily family = targets_[column].family;
      const bool dated =
          family == TypeFamily::kDate || family == TypeFamily::kTimestamp || family == TypeFamily::kInstant;
      if (dated && cells_.is_declared(column))
        date_orders_[column] = find_date_order(table, column, engine_orders_dates);
    }
  }

  size_t size() const override { return table_.row_count(); }

  std::optional<std::string_view> cell(size_t row, size_t column) override {
    const TypeFamily family = targets_[column].family;
    if (family == TypeFamily::kText) return cells_.text(row, column, rules_.exact_nulls);
    const std::optional<std::string_view> text = cells_.value(row, column);
    if (!text || family == TypeFamily::kOther) return text;
    const std::string_view standard = respelt(column, *text);
    if (family == TypeFamily::kFloat) return standard;
    if (family == TypeFamily::kInteger || family == TypeFamily::kDecimal)
      return number(row, column, standard);
    return moment(row, column, standard);
  }

  // The engines quote the value that they cannot convert, but do not know its line.
  void blame_a_cell(const Error& error) {
    const std::string& message = error.diagnostic().message;
    const std::string_view cause = std::string_view(message).substr(0, message.find('\n'));
    for (size_t row = 0; row < size(); ++row) {
      for (size_t column = 0; column < targets_.size(); ++column) {
        if (!cells_.is_declared(column) || targets_[column].family == TypeFamily::kText) continue;
        const std::string_view text = respelt(column, cells_.value(row, column).value_or(""));
        if (!text.empty() && contains(message, text) &&
            (contains(message, cat('"', text, '"')) || contains(message, cat('\'', text, '\'')))) {
          cells_.refuse(row, column, cause, ErrorKind::kDatabase);
        }
      }
    }
  }

 private:
  // A declared column's 1,200.50 or 1/31/2026 in the standard spelling.
  std::string_view respelt(size_t column, std::string_view text) {
    if (!cells_.is_declared(column)) return text;
    const TypeFamily family = targets_[column].family;
    std::optional<std::string> standard;
    if (const std::optional<DateOrder> order = date_orders_[column]) {
      if (const std::optional<LocalDate> date = parse_local_date(text)) standard = date->iso_text(*order);
    } else if (family == TypeFamily::kInteger || family == TypeFamily::kDecimal ||
               family == TypeFamily::kFloat) {
      if (!parse_number(text)) standard = plain_number(text);
    }
    if (!standard) return text;
    return respelt_ = std::move(*standard);
  }

  std::string_view number(size_t row, size_t column, std::string_view text) {
    const std::optional<NumberText> parsed = parse_number(text);
    const std::optional<int> kept = targets_[column].scale;
    if (!parsed) {
      // DuckDB would read 1_000 and 0x10 as other numbers.
      if (text.find_first_of("0123456789") != std::string_view::npos)
        cells_.refuse(row, column, "it is not a number.");
      return text;
    }
    if (parsed->plain_integer) return text;
    const int64_t scale = parsed->scale();
    if (kept && scale > *kept) {
      cells_.refuse(row, column,
                    cat("its type keeps ", *kept == 0 ? "whole numbers only" : plural(*kept, "decimal place"),
                        ". Declare a wider type (for a seed, in `column_types`)."));
    }
    if (parsed->exponent == 0 && kept != 0) return text;
    return rewritten_ = parsed->fixed(static_cast<size_t>(scale));
  }

  std::string_view moment(size_t row, size_t column, std::string_view text) {
    const std::optional<MomentText> parsed = parse_moment(text);
    if (!parsed) return unusual_moment(row, column, text);
    const ResultColumn& target = targets_[column];
    const auto digits = std::ssize(parsed->fraction.value_or(""));
    if (target.family == TypeFamily::kDate) {
      if (parsed->seconds == 0 && digits == 0) return text;
      cells_.refuse(row, column, kLosesTime);
    }
    if (digits > target.scale.value_or(6)) {
      cells_.refuse(
          row, column,
          cat("its type keeps ", plural(target.scale.value_or(6), "decimal place"), " of a second."));
    }
    // An inferred column takes a cell without an offset as UTC; a declared one leaves that to the session.
    const bool in_utc =
        target.family == TypeFamily::kInstant && (parsed->offset_seconds || !cells_.is_declared(column));
    const bool readable =
        parsed->dashed && (parsed->clock_fields == 3 || parsed->separator == 0) && !parsed->offset_seconds;
    if (readable && !in_utc) return text;
    return rewritten_ = cat(parsed->utc_text(), in_utc ? "+00" : "");
  }

  // The engines read more spellings than ISO's, and drop the parts that the type has no room for.
  std::string_view unusual_moment(size_t row, size_t column, std::string_view text) {
    const size_t colon = text.find(':');
    if (colon == std::string_view::npos) return text;
    const size_t begin = text.find_last_not_of("0123456789:", colon) + 1;
    const size_t end = std::min(text.find_first_not_of("0123456789:.", colon), text.size());
    const TypeFamily family = targets_[column].family;
    if (family == TypeFamily::kDate &&
        text.substr(begin, end - begin).find_first_not_of("0:.") != std::string_view::npos &&
        !equals_ignoring_case(text.substr(begin), "12:00:00 AM")) {
      cells_.refuse(row, column, kLosesTime);
    }
    for (const std::string& word : split(to_lower(text.substr(end)), ' ')) {
      const bool is_zone = word.find_first_not_of("0123456789") != std::string::npos &&
                           !includes({"am", "pm", "ad", "bc", "z", "utc", "gmt"}, word);
      if (is_zone && family == TypeFamily::kTimestamp) {
        cells_.refuse(row, column, "its time zone would be dropped. Declare timestamptz in `column_types`.");
      }
    }
    return text;
  }

  static constexpr std::string_view kLosesTime =
      "a date would lose the time of day. Declare a timestamp in `column_types`.";

  const TableData& table_;
  CellTexts cells_;
  std::vector<ResultColumn> targets_;
  const LoadRules& rules_;
  std::vector<std::optional<DateOrder>> date_orders_;
  std::string respelt_;
  std::string rewritten_;
};

// The relation's column for each of the table's: by name, or else by position, as a name may have been
// folded.
std::vector<ResultColumn> match_columns(const Strings& names, const std::vector<ResultColumn>& stored,
                                        std::string_view relation) {
  std::vector<ResultColumn> targets;
  for (const std::string& name : names) {
    auto found = std::ranges::find(stored, name, &ResultColumn::name);
    if (found == stored.end()) {
      found = std::ranges::find_if(
          stored, [&](const ResultColumn& column) { return equals_ignoring_case(column.name, name); });
    }
    if (found == stored.end() && stored.size() == names.size()) return stored;
    if (found == stored.end()) throw Error(cat(relation, " has no column '", name, "'."));
    targets.push_back(*found);
  }
  return targets;
}

std::string standard_type(const TableData& table, size_t column, const LoadRules& rules) {
  switch (table.types[column]) {
    case CellType::kInteger:
    case CellType::kNumber:
      return number_type(table, column, rules);
    case CellType::kBoolean:
      return "boolean";
    case CellType::kDate:
      return "date";
    case CellType::kDateTime:
      return has_offsets(table, column) ? "timestamp with time zone" : "timestamp without time zone";
    default:
      return "text";
  }
}

}  // namespace

std::string storage_type(const TableData& table, size_t column, const LoadRules& rules) {
  const std::string type = standard_type(table, column, rules);
  const auto own = std::ranges::find(rules.type_names, type, &NamePair::from);
  return own != rules.type_names.end() ? std::string(own->to) : type;
}

std::string load_rows(Session& session, const Value& relation, const TableData& table) {
  const std::string name = relation_data(relation).render();
  const ResultSet stored =
      session.query({.sql = cat("select * from ", name, " limit 0"), .fetch = true}, true);
  std::vector<ResultColumn> targets = match_columns(table.names, stored.columns, name);
  Strings columns;
  for (const ResultColumn& target : targets) columns.push_back(quote_identifier(target.name));
  const auto& traits = session.warehouse().traits();
  const bool has_date_style = traits.type == "postgres";
  CheckedRows rows(table, std::move(targets), traits.loading, has_date_style);
  std::string statement = cat("copy ", name, " (", join(columns, ", "), ") from stdin");
  try {
    session.send(statement, true, [&](Connection& connection) {
      connection.load(name, columns, rows);
      return ResultSet{.status = cat("COPY ", rows.size())};
    });
  } catch (const Error& error) {
    if (error.diagnostic().kind == ErrorKind::kDatabase) rows.blame_a_cell(error);
    throw;
  }
  return statement;
}

}  // namespace plait

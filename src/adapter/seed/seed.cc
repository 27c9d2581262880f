#include "adapter/seed/seed.h"

#include "adapter/number_text.h"
#include "adapter/seed/moment_text.h"
#include "adapter/seed/seed_table.h"
#include "base/files.h"
#include "base/path.h"
#include "value/number.h"
#include "value/temporal.h"

namespace plait {
namespace {

// The ways of writing a cell. A column has a type only if all its cells are written in one way.
enum class Form : uint8_t { kText, kNumber, kNotFinite, kDate, kSpacedDateTime, kIsoDateTime, kBoolean };

Form moment_form(const MomentText& moment) {
  if (moment.separator == 0) return moment.dashed ? Form::kDate : Form::kText;
  if (moment.separator == 'T')
    return moment.fraction.value_or("").size() <= 6 ? Form::kIsoDateTime : Form::kText;
  const bool plain = moment.dashed && moment.clock_fields == 3 && !moment.fraction && !moment.offset_seconds;
  return plain ? Form::kSpacedDateTime : Form::kText;
}

Form form_of(std::string_view text) {
  if (const std::optional<NumberText> number = parse_number(text)) {
    // A plus sign or a leading zero would be lost: these are phone numbers and postcodes.
    const bool is_code = number->sign == '+' || (number->whole.size() > 1 && number->whole[0] == '0');
    return is_code ? Form::kText : Form::kNumber;
  }
  if (const std::optional<MomentText> moment = parse_moment(text)) return moment_form(*moment);
  if (equals_ignoring_case(text, "true") || equals_ignoring_case(text, "false")) return Form::kBoolean;
  const std::string word = to_lower(text.substr(text.starts_with('-') ? 1 : 0));
  return word == "inf" || word == "infinity" || equals_ignoring_case(text, "nan") ? Form::kNotFinite
                                                                                  : Form::kText;
}

CellType infer_type(const Csv& csv, size_t column) {
  std::optional<Form> common;
  bool has_not_finite = false;
  for (size_t row = 0; row < csv.row_count(); ++row) {
    const std::string_view text = trim(csv.cell(row, column));
    if (is_null_text(text)) continue;
    const Form form = form_of(text);
    if (form == Form::kNotFinite) {
      has_not_finite = true;
    } else if (form == Form::kText || form != common.value_or(form)) {
      return CellType::kText;
    } else {
      common = form;
    }
  }
  if (common == Form::kNumber) return CellType::kNumber;
  if (has_not_finite) return CellType::kText;
  if (!common) return CellType::kInteger;
  if (common == Form::kBoolean) return CellType::kBoolean;
  return common == Form::kDate ? CellType::kDate : CellType::kDateTime;
}

// agate's names for what the header leaves blank (a, b, ..., aa, bb) or repeats (name_2).
Strings column_names(const Strings& header, const Dict& declared_types) {
  constexpr size_t kLetters = 26;
  Strings names;
  for (const std::string& typed : header) {
    std::string base(declared_types.contains(typed) ? typed : trim(typed));
    if (base.empty())
      base.assign(names.size() / kLetters + 1, static_cast<char>('a' + names.size() % kLetters));
    std::string name = base;
    for (int use = 2; includes(names, name); ++use) name = cat(base, '_', use);
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

SeedTable::SeedTable(Csv csv, const Dict& declared_types) : csv_(std::move(csv)) {
  names = column_names(csv_.header(), declared_types);
  for (size_t column = 0; column < names.size(); ++column) {
    declared_.push_back(declared_types.contains(names[column]));
    types.push_back(declared_.back() ? CellType::kText : infer_type(csv_, column));
  }
}

Value SeedTable::cell(size_t row, size_t column) const {
  const std::string_view text = trim(csv_.cell(row, column));
  if (is_null_text(text)) return {};
  if (types[column] == CellType::kText) return csv_.cell(row, column);
  if (types[column] == CellType::kNumber) return make_decimal(text);
  if (types[column] == CellType::kBoolean) return equals_ignoring_case(text, "true");
  const MomentText moment = parse_moment(text).value_or(MomentText());
  if (types[column] == CellType::kDate) return make_date(moment.days);
  return moment.offset_seconds ? make_utc_datetime(moment.instant()) : make_naive_datetime(moment.instant());
}

std::vector<Strings> read_csv_records(const SourceRef& file) {
  if (trim(file->text).empty()) return {};
  const Csv csv(file, ",");
  std::vector<Strings> records = {csv.header()};
  for (size_t row = 0; row < csv.row_count(); ++row) {
    if (trim(csv.locate(row).line_text()).empty()) continue;
    Strings& cells = records.emplace_back();
    for (size_t column = 0; column < csv.header().size(); ++column) cells.emplace_back(csv.cell(row, column));
  }
  return records;
}

Value read_seed(const SeedRequest& request) {
  Csv csv(read_source(request.path, request.shown_path),
          request.delimiter == "\\t" ? "\t" : request.delimiter);
  if (request.prepare) request.prepare(csv);
  auto table = std::make_shared<SeedTable>(std::move(csv), request.column_types.entries());
  table->original_path = absolute_path(request.path);
  return make_object<Table>(std::move(table));
}

}  // namespace plait

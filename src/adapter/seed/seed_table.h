#pragma once

#include "adapter/seed/csv.h"
#include "adapter/table.h"

namespace plait {

// A seed's cells stay text until a template asks for one.
class SeedTable final : public TableData {
 public:
  SeedTable(Csv csv, const Dict& declared_types);

  size_t row_count() const override { return csv_.row_count(); }
  Value cell(size_t row, size_t column) const override;

  const Csv& csv() const { return csv_; }
  bool is_declared(size_t column) const { return declared_[column]; }

 private:
  Csv csv_;
  std::vector<bool> declared_;
};

// Blank, or "null" in any case. `text` is trimmed.
inline bool is_null_text(std::string_view text) {
  return text.empty() || (text.size() == 4 && equals_ignoring_case(text, "null"));
}

}  // namespace plait

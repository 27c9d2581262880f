#pragma once

#include <vector>

#include "base/source.h"
#include "base/text.h"

namespace plait {

// A CSV file by RFC 4180. Line ends may be of any kind, and become "\n" inside a cell. Blank lines are
// skipped, except between the rows of a single column, and short rows are filled with empty cells.
// What cannot be read one way only is refused with its line.
class Csv {
 public:
  Csv(SourceRef file, std::string_view delimiter);

  const Strings& header() const { return header_; }
  size_t row_count() const { return row_offsets_.size(); }
  std::string_view cell(size_t row, size_t column) const {
    const Span span = cells_[row * header_.size() + column];
    const std::string& text = file_->text;
    if (span.begin <= text.size()) return {text.data() + span.begin, span.size};
    return {unescaped_.data() + (span.begin - text.size() - 1), span.size};
  }
  void replace(size_t row, size_t column, std::string_view text);
  Location locate(size_t row) const { return {file_, row_offsets_[row], 0}; }

 private:
  class Parser;
  // In the file's text, or from one past its end, in `unescaped_`.
  struct Span {
    uint32_t begin = 0;
    uint32_t size = 0;
  };

  SourceRef file_;
  Strings header_;
  std::vector<Span> cells_;
  std::vector<uint32_t> row_offsets_;
  std::string unescaped_;
};

}  // namespace plait

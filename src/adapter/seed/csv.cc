#include "adapter/seed/csv.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace plait {

class Csv::Parser {
 public:
  Parser(Csv& csv, std::string_view delimiter) : csv_(csv), text_(csv.file_->text), delimiter_(delimiter) {}

  void read() {
    if (const size_t zero = text_.find('\0'); zero != kNowhere) {
      fail(zero, "The file holds a NUL byte, as UTF-16 text does. Save it as UTF-8.");
    }
    read_header();
    const size_t width = csv_.header_.size();
    const size_t end = text_.find_last_not_of(" \r\n") + 1;
    while (at_ < end) {
      if (width > 1 && skip_blank_line()) continue;
      const size_t row_begin = at_;
      const size_t first_cell = csv_.cells_.size();
      read_record();
      for (size_t extra = first_cell + width; extra < csv_.cells_.size(); ++extra) {
        if (csv_.cells_[extra].size != 0) refuse_long_row(row_begin, csv_.cells_.size() - first_cell);
      }
      csv_.cells_.resize(first_cell + width);
      csv_.row_offsets_.push_back(static_cast<uint32_t>(row_begin));
    }
  }

 private:
  static constexpr size_t kNowhere = std::string_view::npos;

  [[noreturn]] void fail(size_t offset, std::string message) const {
    throw Error(ErrorKind::kCompilation, std::move(message), {csv_.file_, static_cast<uint32_t>(offset), 0});
  }

  [[noreturn]] void refuse_title() const {
    fail(header_begin_, "This line looks like a title. A seed must start with its row of column names.");
  }

  [[noreturn]] void refuse_long_row(size_t offset, size_t cells) const {
    const size_t width = csv_.header_.size();
    const auto blank = [](const Span& span) { return span.size == 0; };
    const bool first_row =
        std::all_of(csv_.cells_.begin(), csv_.cells_.end() - static_cast<ptrdiff_t>(cells), blank);
    fail(offset, cat("This row has ", cells, " cells, but the header on line ",
                     Location{csv_.file_, header_begin_, 0}.position().line, " has ", width, ". ",
                     width == 1 && first_row ? "If that line is a title, remove it; a" : "A",
                     " cell that holds '", delimiter_, "' must be in double quotes."));
  }

  void read_header() {
    while (at_ < text_.size() && skip_blank_line()) {
    }
    if (at_ == text_.size()) fail(0, "The file is empty. A seed needs a row of column names.");
    header_begin_ = static_cast<uint32_t>(at_);
    read_record();
    const std::string_view line = text_.substr(header_begin_, at_ - header_begin_);
    Strings& header = csv_.header_;
    header.resize(csv_.cells_.size());
    for (size_t column = 0; column < header.size(); ++column) header[column] = csv_.cell(0, column);
    csv_.cells_.clear();
    if (header.size() == 1 && !line.starts_with('"')) check_delimiter(line.find_first_of(";\t|,"));
    const auto blank = [](const std::string& name) { return trim(name).empty(); };
    if (header.size() > 1 && std::all_of(header.begin() + 1, header.end(), blank) && next_line_is_wider())
      refuse_title();
  }

  // A spreadsheet pads a title with delimiters, as it does a single column beside empty ones.
  bool next_line_is_wider() {
    const size_t resume = at_;
    bool wider = false;
    for (int lines = 0; lines < 3 && at_ < text_.size() && !wider; ++lines) {
      read_record();
      wider = std::any_of(csv_.cells_.begin() + 1, csv_.cells_.end(),
                          [](const Span& span) { return span.size != 0; });
      csv_.cells_.clear();
    }
    at_ = resume;
    return wider;
  }

  // `other` is where the only header cell holds a usual delimiter.
  void check_delimiter(size_t other) const {
    if (other != kNowhere) refuse_delimiter(header_begin_ + other);
  }

  [[noreturn]] void refuse_delimiter(size_t offset) const {
    const std::string shown = text_[offset] == '\t' ? "\\t" : std::string(1, text_[offset]);
    fail(offset,
         cat("CSV syntax error: the columns seem to be separated by '", shown, "', not by '", delimiter_,
             "'. Save it with that, or for a seed set `delimiter: \"", shown, "\"` in its config."));
  }

  bool skip_blank_line() {
    const size_t next = skip_spaces(at_);
    if (next < text_.size() && !is_line_end(text_[next])) return false;
    at_ = next;
    skip_line_end();
    return true;
  }

  void skip_line_end() { at_ = std::min(at_ + (text_.substr(at_, 2) == "\r\n" ? 2 : 1), text_.size()); }
  static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
  bool is_delimiter(size_t at) const {
    return text_[at] == delimiter_[0] && (delimiter_.size() == 1 || text_.substr(at).starts_with(delimiter_));
  }
  bool ends_cell(size_t at) const { return at == text_.size() || is_line_end(text_[at]) || is_delimiter(at); }
  size_t skip_spaces(size_t at) const {
    while (at < text_.size() && text_[at] == ' ' && !is_delimiter(at)) ++at;
    return at;
  }

  void read_record() {
    while (true) {
      if (!read_quoted()) {
        const size_t begin = at_;
        while (!ends_cell(at_)) ++at_;
        add(begin, at_ - begin);
      }
      if (at_ == text_.size() || is_line_end(text_[at_])) break;
      at_ += delimiter_.size();
    }
    skip_line_end();
  }

  // Spaces around the quotes are dropped. After a space, quotes that do not enclose the cell are text.
  bool read_quoted() {
    const size_t open = skip_spaces(at_);
    if (open == text_.size() || text_[open] != '"') return false;
    size_t close = text_.find('"', open + 1);
    while (close != kNowhere && text_.substr(close, 2) == "\"\"") close = text_.find('"', close + 2);
    const size_t next = close == kNowhere ? close : skip_spaces(close + 1);
    if (close == kNowhere || !ends_cell(next)) {
      if (open != at_) return false;
      if (close == kNowhere) fail(open, "This quote is never closed.");
      if (csv_.header_.empty() && contains(";\t|,", text_.substr(next, 1))) refuse_delimiter(next);
      fail(open,
           "Text follows the closing quote of this cell. A quote inside a quoted cell is written twice: "
           "\"\".");
    }
    const std::string_view content = text_.substr(open + 1, close - open - 1);
    if (content.find('"') == kNowhere && content.find('\r') == kNowhere) {
      add(open + 1, content.size());
    } else {
      const std::string plain =
          replace_all(replace_all(replace_all(content, "\"\"", "\""), "\r\n", "\n"), "\r", "\n");
      add(text_.size() + 1 + csv_.unescaped_.size(), plain.size());
      csv_.unescaped_ += plain;
    }
    at_ = next;
    return true;
  }

  void add(size_t begin, size_t size) {
    csv_.cells_.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(size)});
  }

  Csv& csv_;
  std::string_view text_;
  std::string_view delimiter_;
  size_t at_ = 0;
  uint32_t header_begin_ = 0;
};

Csv::Csv(SourceRef file, std::string_view delimiter) : file_(std::move(file)) {
  constexpr size_t kLargestFile = (size_t{1} << 31) - 1;  // A span reaches twice as far as the file.
  if (file_->text.size() > kLargestFile)
    throw Error(ErrorKind::kCompilation, "A seed must be under 2 GiB.", {file_});
  if (count_code_points(delimiter) != 1 || delimiter.find_first_of("\"\r\n") != std::string_view::npos) {
    throw Error(
        ErrorKind::kCompilation,
        cat("The `delimiter` must be one character other than a quote or a line end, not '", delimiter, "'."),
        {file_});
  }
  Parser(*this, delimiter).read();
}

void Csv::replace(size_t row, size_t column, std::string_view text) {
  cells_[row * header_.size() + column] = {static_cast<uint32_t>(file_->text.size() + 1 + unescaped_.size()),
                                           static_cast<uint32_t>(text.size())};
  unescaped_ += text;
}

}  // namespace plait

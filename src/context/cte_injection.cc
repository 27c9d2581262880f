#include "context/cte_injection.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/text.h"

namespace plait {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";

bool is_word_byte(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return std::isalnum(code) != 0 || byte == '_' || code >= 0x80;
}

// Cuts SQL just finely enough to tell keywords and semicolons from the insides of comments and strings.
class Scanner {
 public:
  explicit Scanner(std::string_view sql, size_t offset = 0) : sql_(sql), offset_(offset) {}

  size_t offset() const { return offset_; }

  // The next token that is no comment; empty at the end.
  std::string_view next() {
    for (;;) {
      const size_t begin = std::min(sql_.find_first_not_of(kSpace, offset_), sql_.size());
      const std::string_view rest = sql_.substr(begin);
      if (rest.starts_with("--")) {
        offset_ = after("\n", begin);
      } else if (rest.starts_with("/*")) {
        offset_ = after("*/", begin + 2);
      } else {
        offset_ = rest.empty() ? begin : token_end(begin);
        return sql_.substr(begin, offset_ - begin);
      }
    }
  }

 private:
  size_t after(std::string_view closer, size_t from) const {
    const size_t found = sql_.find(closer, from);
    return found == std::string_view::npos ? sql_.size() : found + closer.size();
  }

  size_t word_end(size_t from) const {
    while (from < sql_.size() && is_word_byte(sql_[from])) ++from;
    return from;
  }

  size_t token_end(size_t begin) const {
    const char first = sql_[begin];
    if (first == '\'' || first == '"' || first == '`') return after(sql_.substr(begin, 1), begin + 1);
    if (first == '$') {
      const size_t end = word_end(begin + 1);
      if (sql_.substr(end).starts_with('$')) return after(sql_.substr(begin, end + 1 - begin), end + 1);
    }
    return std::max(word_end(begin), begin + 1);
  }

  std::string_view sql_;
  size_t offset_;
};

// The offset just after the query's own WITH or WITH RECURSIVE.
std::optional<size_t> find_with(std::string_view sql) {
  Scanner scanner(sql);
  int depth = 0;
  for (std::string_view token = scanner.next(); !token.empty(); token = scanner.next()) {
    if (token == "(") ++depth;
    if (token == ")") --depth;
    if (depth > 0) continue;
    // Any later WITH is another thing, such as WITH ORDINALITY.
    if (token == ";" || equals_ignoring_case(token, "select") || equals_ignoring_case(token, "from")) break;
    if (equals_ignoring_case(token, "with")) {
      const size_t end = scanner.offset();
      return equals_ignoring_case(scanner.next(), "recursive") ? scanner.offset() : end;
    }
  }
  return std::nullopt;
}

// dbt keeps only what shares a line with a final semicolon.
std::string_view without_tail(std::string_view sql) {
  if (!contains(sql, ";")) return sql;
  Scanner scanner(sql);
  std::string_view token = scanner.next();
  while (!token.empty() && token != ";") token = scanner.next();
  size_t end = scanner.offset();
  if (!scanner.next().empty()) return sql;
  for (;;) {
    end = std::min(sql.find_first_not_of(" \t", end), sql.size());
    if (!sql.substr(end).starts_with("--")) return sql.substr(0, end);
    end = std::min(sql.find('\n', end), sql.size() - 1) + 1;
  }
}

}  // namespace

std::string inject_ctes(std::string_view sql, std::string_view ctes) {
  sql = without_tail(sql);
  const std::optional<size_t> with = find_with(sql);
  const size_t place = std::min(sql.find_first_not_of(kSpace, with.value_or(0)), sql.size());
  if (with) return cat(sql.substr(0, place), ctes, ", ", sql.substr(place));
  return cat(sql.substr(0, place), "with", ctes, " ", sql.substr(place));
}

}  // namespace plait

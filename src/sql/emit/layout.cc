#include "sql/emit/layout.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace plait::sql {
namespace {

constexpr char kTraceBegin = '\xFC';
constexpr char kTraceEnd = '\xFB';
constexpr size_t kDeepestIndent = 40;

Strings comment_lines(std::string_view comment) {
  const bool is_block = comment.starts_with("/*");
  comment.remove_prefix(comment.starts_with('#') ? 1 : 2);
  if (is_block && comment.ends_with("*/")) comment.remove_suffix(2);
  Strings lines;
  for (const std::string& line : split(replace_all(comment, "\r", "\n"), '\n')) {
    // Some engines let a backslash carry a comment on to the next line.
    const std::string_view words = trim(line);
    if (!words.empty())
      lines.push_back(cat(words.starts_with('-') ? "--" : "-- ", words, words.ends_with('\\') ? "." : ""));
  }
  return lines;
}

}  // namespace

std::string indented_in_parentheses(std::string_view text) {
  return cat('(', kIndent, kLine, text, kOutdent, kLine, ')');
}

std::string traced(uint32_t source, std::string_view text) {
  return cat(kTraceBegin, source, ' ', text, kTraceEnd);
}

std::string lay_out(std::string_view marked, std::vector<Trace>& traces) {
  std::string out;
  out.reserve(marked.size() + marked.size() / 4);
  std::vector<size_t> open;
  size_t depth = 0;
  for (const char* at = marked.begin(); at != marked.end(); ++at) {
    const auto here = static_cast<uint32_t>(out.size());
    if (static_cast<uint8_t>(*at) < static_cast<uint8_t>(kTraceEnd)) {
      out += *at;
    } else if (*at == kLine[0]) {
      out += '\n';
      out.append(2 * std::min(depth, kDeepestIndent), ' ');
    } else if (*at == kTraceBegin) {
      open.push_back(traces.size());
      at = std::from_chars(at + 1, marked.end(), traces.emplace_back(Trace{{here, here}}).source).ptr;
    } else if (*at == kTraceEnd) {
      traces[open.back()].made.end = here;
      open.pop_back();
    } else {
      *at == kIndent[0] ? ++depth : --depth;
    }
  }
  return out;
}

Comments::Comments(std::string_view text, const Dialect& dialect) : text_(text) {
  if (!contains(text, "--") && !contains(text, "/*") && !contains(text, "//") && !contains(text, "#")) return;
  uint32_t end = 0;
  uint32_t after = 0;
  for (const Token& token : tokenize(text, dialect)) {
    const bool is_last = token.kind == TokenKind::kEnd;
    find_in(end, is_last ? static_cast<uint32_t>(text.size()) : token.begin, after);
    if (is_last) break;
    end = token.end;
    if (token.key != ","_w) after = end;
  }
}

// What lies between two tokens is blanks and comments.
void Comments::find_in(uint32_t begin, uint32_t end, uint32_t after) {
  const std::string_view gap = text_.substr(0, end);
  for (size_t at = gap.find_first_of("-/#", begin); at < end; at = gap.find_first_of("-/#", at)) {
    const size_t close = gap.substr(at).starts_with("/*")
                             ? std::min(gap.find("*/", at + 2), gap.size() - 2) + 2
                             : std::min(gap.find('\n', at), gap.size());
    if (close >= at + 2)
      comments_.push_back({{static_cast<uint32_t>(at), static_cast<uint32_t>(close)}, after});
    at = std::max(close, at + 1);
  }
}

std::string Comments::take_between(uint32_t begin, uint32_t end) {
  std::string out;
  auto each = std::ranges::lower_bound(comments_, begin, {}, [](const Comment& c) { return c.span.begin; });
  for (; each != comments_.end() && each->span.begin < end; ++each) {
    if (std::exchange(each->is_taken, true)) continue;
    for (const std::string& line :
         comment_lines(text_.substr(each->span.begin, each->span.end - each->span.begin)))
      append(out, line, kLine);
  }
  return out;
}

std::string Comments::take_trailing(uint32_t end) {
  const auto next =
      std::ranges::lower_bound(comments_, end, {}, [](const Comment& c) { return c.span.begin; });
  if (next == comments_.end() || next->is_taken || next->after != end ||
      contains(text_.substr(end, next->span.end - end), "\n")) {
    return "";
  }
  next->is_taken = true;
  return cat(" ",
             join(comment_lines(text_.substr(next->span.begin, next->span.end - next->span.begin)), " "));
}

}  // namespace plait::sql

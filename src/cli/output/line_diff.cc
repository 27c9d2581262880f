#include "cli/output/line_diff.h"

#include <algorithm>

namespace plait {
namespace {

constexpr size_t kContext = 1;
// Past this many pairs of lines, all between the first and the last difference is shown as replaced.
constexpr size_t kMostPairs = 4'000'000;

Strings lines_of(std::string_view text) {
  Strings lines = split(text, '\n');
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });
  for (std::string& line : lines) line.erase(line.find_last_not_of(" \t\r") + 1);
  return lines;
}

// Every line, marked.
Strings align(const Strings& old, const Strings& now) {
  const auto same = [&](size_t i, size_t j) { return trim(old[i]) == trim(now[j]); };
  size_t head = 0;
  while (head < std::min(old.size(), now.size()) && same(head, head)) ++head;
  size_t old_end = old.size();
  size_t new_end = now.size();
  for (; old_end > head && new_end > head && same(old_end - 1, new_end - 1); --old_end) --new_end;

  const size_t width = new_end - head + 1;
  const bool aligns = (old_end - head + 1) * width <= kMostPairs;
  std::vector<uint32_t> table(aligns ? (old_end - head + 1) * width : 0);
  // The most lines that the rests can have in common.
  const auto common = [&](size_t i, size_t j) -> uint32_t& { return table[((i - head) * width) + j - head]; };
  for (size_t i = old_end; aligns && i-- > head;) {
    for (size_t j = new_end; j-- > head;)
      common(i, j) = same(i, j) ? common(i + 1, j + 1) + 1 : std::max(common(i + 1, j), common(i, j + 1));
  }

  Strings marked;
  for (size_t i = 0, j = 0; i < old.size() || j < now.size();) {
    const bool is_between = i >= head && (i < old_end || j < new_end);
    if (!is_between || (aligns && i < old_end && j < new_end && same(i, j))) {
      marked.push_back("  " + now[j++]);
      ++i;
    } else if (i < old_end && (j == new_end || !aligns || common(i + 1, j) >= common(i, j + 1))) {
      marked.push_back("- " + old[i++]);
    } else {
      marked.push_back("+ " + now[j++]);
    }
  }
  return marked;
}

}  // namespace

Strings diff_lines(std::string_view before, std::string_view after) {
  const Strings marked = align(lines_of(before), lines_of(after));
  Strings shown;
  size_t next = 0;
  for (size_t i = 0; i < marked.size(); ++i) {
    if (marked[i][0] == ' ') continue;
    const size_t first = std::max(next, i - std::min(i, kContext));
    if (first > next && !shown.empty()) shown.emplace_back("  ...");
    const size_t end = std::min(marked.size(), i + kContext + 1);
    for (next = first; next < end; ++next) shown.push_back(marked[next]);
  }
  return shown;
}

}  // namespace plait

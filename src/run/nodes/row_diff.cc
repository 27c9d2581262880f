#include "run/nodes/row_diff.h"

#include <algorithm>
#include <unordered_map>

namespace plait {
namespace {

constexpr size_t kMostMatchesShown = 5;
constexpr size_t kMostDifferencesShown = 100;

using RowRefs = std::vector<const List*>;

// The texts are compared too, so that NaN equals NaN.
bool same_cell(const Value& a, const Value& b) {
  return a == b || (a.kind() == b.kind() && a.repr() == b.repr());
}

size_t count_same_cells(const List& a, const List& b) {
  size_t count = 0;
  for (size_t i = 0; i < a.size(); ++i) count += same_cell(a[i], b[i]) ? 1 : 0;
  return count;
}

uint64_t hash_row(const List& row) {
  uint64_t hash = 0;
  for (const Value& cell : row) hash = (hash * 31) + (cell.is_sequence() || cell.is_dict() ? 0 : cell.hash());
  return hash;
}

struct Comparison {
  RowRefs matched;
  RowRefs missing;
  RowRefs unexpected;
};

Comparison compare_bags(const std::vector<List>& expected, const std::vector<List>& actual) {
  std::unordered_map<uint64_t, std::vector<size_t>> unmatched;
  for (size_t i = actual.size(); i-- > 0;) unmatched[hash_row(actual[i])].push_back(i);
  std::vector<bool> taken(actual.size());
  Comparison comparison;
  for (const List& row : expected) {
    std::vector<size_t>& candidates = unmatched[hash_row(row)];
    const auto found = std::find_if(candidates.begin(), candidates.end(),
                                    [&](size_t i) { return count_same_cells(row, actual[i]) == row.size(); });
    if (found == candidates.end()) {
      comparison.missing.push_back(&row);
      continue;
    }
    taken[*found] = true;
    candidates.erase(found);
    comparison.matched.push_back(&row);
  }
  for (size_t i = 0; i < actual.size(); ++i) {
    if (!taken[i]) comparison.unexpected.push_back(&actual[i]);
  }
  return comparison;
}

// Text is quoted where it could be taken for something else, or its spaces would not be seen.
std::string show_cell(const Value& cell) {
  if (cell.is_none()) return "null";
  std::string text = cell.str();
  const bool unclear = text.empty() || text == "null" || trim(text) != text || contains(text, "\n");
  return cell.is_string() && unclear ? cell.repr() : text;
}

Strings show_row(std::string_view mark, const List& expected, const List& actual) {
  Strings cells = {std::string(mark)};
  for (size_t i = 0; i < expected.size(); ++i) {
    cells.push_back(show_cell(expected[i]));
    if (!same_cell(expected[i], actual[i])) append(cells.back(), "→", show_cell(actual[i]));
  }
  return cells;
}

// Removes and returns the row most like `row`, if half of their cells agree.
const List* take_likeness(const List& row, RowRefs& candidates) {
  const auto best = std::max_element(candidates.begin(), candidates.end(), [&](const List* a, const List* b) {
    return count_same_cells(row, *a) < count_same_cells(row, *b);
  });
  if (best == candidates.end() || count_same_cells(row, **best) < row.size() / 2) return nullptr;
  const List* found = *best;
  candidates.erase(best);
  return found;
}

std::string align(const std::vector<Strings>& lines) {
  std::vector<size_t> widths(lines.front().size());
  for (const Strings& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], count_code_points(line[i]));
  }
  std::string text;
  for (const Strings& line : lines) {
    for (size_t i = 0; i + 1 < line.size(); ++i) {
      append(text, line[i], std::string(widths[i] - count_code_points(line[i]), ' '), " | ");
    }
    append(text, line.back(), '\n');
  }
  return text;
}

}  // namespace

std::optional<std::string> diff_rows(const Strings& columns, const std::vector<List>& expected,
                                     const std::vector<List>& actual) {
  auto [matched, missing, unexpected] = compare_bags(expected, actual);
  if (missing.empty() && unexpected.empty()) return std::nullopt;

  std::vector<Strings> lines = {{"@@"}};
  lines.front().insert(lines.front().end(), columns.begin(), columns.end());
  size_t left_out = 0;
  const auto shorten = [&left_out](RowRefs& rows, size_t most) {
    left_out += rows.size() - std::min(rows.size(), most);
    rows.resize(std::min(rows.size(), most));
  };
  shorten(matched, kMostMatchesShown);
  for (const List* row : matched) lines.push_back(show_row("", *row, *row));
  shorten(missing, kMostDifferencesShown);
  for (const List* row : missing) {
    const List* likeness = take_likeness(*row, unexpected);
    lines.push_back(likeness != nullptr ? show_row("→", *row, *likeness) : show_row("---", *row, *row));
  }
  shorten(unexpected, kMostDifferencesShown);
  for (const List* row : unexpected) lines.push_back(show_row("+++", *row, *row));

  std::string text = align(lines);
  if (left_out > 0) append(text, "... and ", plural(left_out, "more row"), '\n');
  return cat(text, "\n--- expected but missing   +++ not expected   expected→actual\n");
}

}  // namespace plait

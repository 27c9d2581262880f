#pragma once

#include <optional>

#include "sql/syntax/lexer.h"

// The PATTERN of MATCH_RECOGNIZE, as an automaton in which each step takes one row.
namespace plait::sql {

struct RowPattern {
  static constexpr size_t kAccept = SIZE_MAX;

  struct Move {
    size_t step = kAccept;
    bool needs_start = false;  // Of the partition.
    bool needs_end = false;

    auto operator<=>(const Move&) const = default;
  };
  using Moves = std::vector<Move>;  // The preferred one first.

  struct Step {
    size_t symbol = 0;
    Moves next;
  };

  Moves start;
  std::vector<Step> steps;
};

// Nothing, where the text is no pattern of these symbols, or needs too many steps.
std::optional<RowPattern> read_row_pattern(std::string_view text, const std::vector<Key>& symbols,
                                           const Dialect& dialect);

}  // namespace plait::sql

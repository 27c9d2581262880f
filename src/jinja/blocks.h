#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace plait::jinja {

// A top-level `{% tag name ... %} ... {% endtag %}`.
struct Block {
  std::string_view tag;   // "macro", "test", "data_test", "materialization", "snapshot", "docs"
  std::string_view name;  // As written after the tag.
  std::string_view rest;  // The rest of the opening tag: "(a, b=1)" or ", adapter='duckdb'".
  SourceSlice whole;      // From the opening tag to the end of the closing one, as dbt cuts it.
  SourceSlice body;
};

// Finds the blocks with one of these tags without compiling anything, as dbt does: it minds comments,
// raw blocks and quotes, and passes over all other text. Throws for an unclosed or nested block.
std::vector<Block> scan_blocks(const SourceRef& file, std::initializer_list<std::string_view> tags);

}  // namespace plait::jinja

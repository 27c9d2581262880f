#pragma once

#include "state/store/storage.h"

// The SQL of a RowPatch. `base` and `rows` are anything that can follow FROM.
namespace plait {

// A query for the rows of `base` with the patch applied.
std::string patched_rows(const Storage& storage, const RowPatch& patch, std::string_view base);
// The statements that apply it to the table itself.
Strings apply_patch(const Storage& storage, const RowPatch& patch, const Place& table);

// A query for all of `rows`, such that a view of it takes no writes.
std::string read_only_view(std::string_view rows);

// Adds the keys of `rows` to the patch, and the rows of `base` that have them to both its sides.
void widen_patch(const Storage& storage, RowPatch& patch, std::string_view base, std::string_view rows,
                 bool is_first);

}  // namespace plait

#pragma once

#include "manifest/manifest.h"
#include "state/change/digest.h"

namespace plait {

class Reads;
struct Hooks;
namespace sql {
struct Dialect;
}

// What a node's hooks and its sql_header do.
struct HookEffects {
  Digest code;
  Digest reads;
  bool shape_the_table = false;  // Then it need not hold what its query gave.
  bool write_elsewhere = false;
};

// Call it after the node's own SQL has been signed.
HookEffects sign_hooks(std::string_view header, const Hooks& hooks, const sql::Dialect& dialect,
                       Reads& reads);

// By NodeId: whether the text of another node's hook, or of a project hook, may change its rows.
std::vector<bool> find_written_by_hooks(const Manifest& manifest);

// Whether a query is one that only makes a table, for something else to fill.
bool gives_no_rows(std::string_view sql, const sql::Dialect& dialect);

}  // namespace plait

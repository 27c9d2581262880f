// A DuckDB extension that hands its database to plait.
//
// A Python model needs a connection from DuckDB's Python module, on the very database that plait builds in.
// That module neither takes a database from the C API nor gives one out, but it loads extensions, and an
// extension is given one. So Python opens the database and loads this, and plait uses what this was given.

#include <array>
#include <utility>

namespace {

// What a duckdb_database points at: one shared pointer.
using Database = std::array<void*, 2>;

struct ExtensionAccess {
  void (*set_error)(void* info, const char* message);
  Database* (*get_database)(void* info);
};

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// Of the last load. Whoever takes it passes it to duckdb_close.
void* plait_bridge_database = nullptr;

bool plait_bridge_init_c_api(void* info, const ExtensionAccess* access) {
  Database* lent = access->get_database(info);
  if (lent == nullptr) return false;
  // DuckDB frees its own copy when this function returns.
  plait_bridge_database = new Database(std::exchange(*lent, {}));
  return true;
}
}
#pragma GCC visibility pop

#include "cli/program.h"

// For profilers and sanitizers. It reaches DuckDB through a libduckdb.so named in PLAIT_DUCKDB_LIBRARY.
int main(int count, char** words) {
  return plait::run_program(plait::Strings(words + 1, words + count), true);
}

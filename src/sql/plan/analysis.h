#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/text.h"
#include "sql/dialect/catalog.h"
#include "sql/syntax/problem.h"

// SQL text in; problems, columns, types and lineage out. Nothing here changes shared state, so any number
// of threads may call it at once, and no input makes it throw. docs/sql.md has the rules.
namespace plait::sql {

struct ColumnSchema {
  std::string name;  // As the engine stores it: see fold_name.
  Type type;         // May be unknown.
  bool name_is_guess = false;
};

struct TableSchema {
  std::vector<ColumnSchema> columns;
  bool open = false;     // It may have other columns too.
  bool keyless = false;  // Known to have no primary key, which would excuse its columns from GROUP BY.
};

struct TableAnswer {
  const TableSchema* schema = nullptr;  // Null for one of which nothing is known. Must outlive the call.
  bool missing = false;                 // It does not exist, which is an error.
  uint32_t id = 0;                      // The caller's own, handed back in Analysis::tables.
};

struct SqlFunction;

struct FunctionSignature {
  size_t least_arguments = 0;
  size_t most_arguments = SIZE_MAX;
  Type result;
  bool is_aggregate = false;
  std::shared_ptr<const SqlFunction> definition;  // With one, a translation writes the function out.
};

// What the SQL may refer to. A name comes as its parts, without quotes and folded as the dialect folds.
// Either callback may be empty.
struct Environment {
  std::function<TableAnswer(const Strings& name)> table;
  // The project's own functions. They hide built-in ones.
  std::function<std::optional<FunctionSignature>(const Strings& name)> function;
};

enum class LineageKind : uint8_t {
  kCopy,
  kTransform,
  kFilter,  // It only decides which rows there are.
};

struct TableRead {
  Strings name;
  uint32_t id = 0;
  Span span;  // Of its first mention.
};

struct SourceColumn {
  uint32_t table = 0;  // In Analysis::tables.
  std::string name;    // "*" for all the unlisted columns of an open table.
};

struct Dependency {
  uint32_t source = 0;  // In Analysis::sources.
  LineageKind kind = LineageKind::kCopy;
};

struct OutputColumn {
  std::string name;
  Type type;                        // Catalog::spell gives the engine's name for it.
  Span span;                        // Of its select item.
  std::vector<Dependency> lineage;  // Besides Analysis::filters.
  bool lineage_complete = true;     // False where it passes through something unknown.
  bool name_is_guess = false;       // It has no alias, and the engine makes one up.
};

struct CteSpan {
  std::string name;
  Span name_span;
  Span whole;  // From its name to its closing parenthesis.
  Span query;
};

enum class UnknownKind : uint8_t { kType, kOpenSchema, kFunction, kSyntax };

// Where knowledge ran out. It is never an error.
struct Unknown {
  UnknownKind kind;
  Span span;
};

// Columns and lineage are those of the last query or CREATE ... AS of the text.
struct Analysis {
  std::vector<Problem> problems;  // In the order of the text.
  bool parsed = false;            // Without a syntax error.
  bool is_volatile = false;       // It reads the clock, the session or a random source.

  std::vector<OutputColumn> columns;
  bool open = false;                  // It has further columns, at unknown places among these.
  std::vector<uint32_t> open_tables;  // Those whose unlisted columns it passes on under their names.

  std::vector<TableRead> tables;  // Each once. CTEs are not among them.
  std::vector<SourceColumn> sources;
  std::vector<uint32_t> filters;  // The sources that decide which rows there are, for all columns.
  bool filters_complete = true;

  std::vector<CteSpan> ctes;  // Those of the outermost WITH.
  std::vector<Unknown> unknowns;

  bool has_errors() const;
  TableSchema schema() const;  // For the queries that read this one.
};

Analysis analyze(std::string_view text, const Dialect& dialect, const Environment& environment = {});

// A type as the engine or a user spells it. One that plait does not know keeps its spelling, and is
// treated as unknown wherever that matters.
Type parse_type(std::string_view text, const Dialect& dialect);

// The name that the engine stores for one written without quotes.
std::string fold_name(std::string_view name, const Dialect& dialect);

}  // namespace plait::sql

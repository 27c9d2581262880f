#pragma once

#include <deque>
#include <unordered_map>

#include "sql/plan/analysis.h"
#include "sql/syntax/tree.h"

// The typed plan is the syntax tree with facts beside each node, so it keeps the SQL's shape, names and
// comments. Beneath it lies a graph of columns, from which lineage is read.
namespace plait::sql {

using ColumnId = uint32_t;
inline constexpr ColumnId kUnknownColumn = 0;  // Whatever depends on it has incomplete lineage.
inline constexpr uint32_t kNoTable = UINT32_MAX;

struct Edge {
  ColumnId from;
  LineageKind kind = LineageKind::kCopy;
};

// A table's column, a computed value, or the set of a relation's rows.
struct PlanColumn {
  uint32_t first_edge = 0;
  uint32_t edge_count = 0;
  uint32_t table = kNoTable;
  std::string_view name;  // In that table.
};

// Some dialects give a literal its type only where it is used.
enum class Literal : uint8_t { kNone, kString, kInteger, kFraction, kConstructor };

// Where a value is to be had: in a table of the FROM clause, or by an expression.
struct Place {
  static constexpr uint32_t kUnlisted = UINT32_MAX;   // In an open table, if `table` says which.
  static constexpr uint32_t kValue = UINT32_MAX - 1;  // The one value that each of the table's rows is.
  static constexpr uint32_t kWholeRow = UINT32_MAX - 2;

  NodeId table = kNoNode;      // Or the join whose USING made one column of two.
  uint32_t index = kUnlisted;  // Among the table's columns, or the fields of the expression's struct.
  NodeId expression = kNoNode;

  bool operator==(const Place&) const = default;
};

struct Field {
  std::string_view name;
  Key key = 0;
  Type type;
  ColumnId column = kUnknownColumn;
  NodeId origin = kNoNode;  // The select item that gave it, or in a scope its table.
  Key identity = 0;         // In a scope: the same for all references to it.
  Literal literal = Literal::kNone;
  bool name_is_guess = false;
  Place place;
};

// Where the unlisted columns of a relation come from: an open table, or else a computed value.
struct Opening {
  uint32_t table = kNoTable;
  ColumnId column = kUnknownColumn;
};

struct Relation {
  std::vector<Field> fields;
  std::vector<Opening> openings;
  ColumnId rows = kUnknownColumn;

  bool open() const { return !openings.empty(); }
};

enum class Role : uint8_t {
  kUnbound,
  kPlain,
  kColumn,  // Of its own SELECT's tables.
  kOuterColumn,
  kAlias,
  kAggregate,
  kWindow,
  kUncertain,  // It may be or hold an aggregate.
};

struct Facts {
  Type type;
  Key fingerprint = 0;                 // Equal for expressions that mean the same.
  const Overload* overload = nullptr;  // Of a call or operator, where one was chosen.
  ColumnId column = kUnknownColumn;    // What a name refers to,
  NodeId source = kNoNode;             // and the table or select item that has it.
  Role role = Role::kUnbound;
  bool overload_is_certain = false;  // Unknown types may leave others that fit as well.
  Place place;                       // Of a name: of the column, where it may mean an alias too.
  NodeId member = kNoNode;           // The first of its parts that pick a field from that column.
};

struct FunctionCall;

// It points into the text and into the schemas that it was given.
struct Plan {
  Tree tree;
  std::vector<Facts> facts;  // By node.
  std::vector<PlanColumn> columns;
  std::vector<Edge> edges;
  std::deque<std::string> names;    // Those that are not in the text as they stand.
  std::deque<TableSchema> schemas;  // Of the tables that the text creates.
  std::vector<TableRead> tables;
  std::vector<Problem> problems;  // The binder's.
  std::vector<Unknown> unknowns;
  bool is_volatile = false;
  // The columns of each SELECT, VALUES and set operation, with stars expanded; of each table in a FROM
  // clause; and of each join with USING, as pairs of the left and the right.
  std::optional<std::unordered_map<NodeId, Relation>> outputs;
  std::unordered_map<NodeId, std::shared_ptr<const FunctionCall>> calls;  // Of users' SQL functions.
  NodeId result_query = kNoNode;
  Relation result;
};

struct FunctionCall {
  static constexpr size_t kDefault = SIZE_MAX;

  std::shared_ptr<const SqlFunction> function;
  std::vector<size_t> arguments;  // For each parameter, the place of the argument that it takes.
  TableSchema parameters;
  std::string text;  // A SELECT, from the parameters, of the body and then of the defaults in use.
  Plan plan;
  NodeId select = kNoNode;
};

Plan make_plan(std::string_view text, const Dialect& dialect, const Environment& environment);

// Fills in the columns, sources and filters.
void trace_lineage(const Plan& plan, Analysis& analysis);

}  // namespace plait::sql

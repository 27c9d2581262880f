#pragma once

#include <vector>

#include "sql/dialect/dialect.h"
#include "sql/dialect/word.h"
#include "sql/syntax/problem.h"

namespace plait::sql {

using NodeId = uint32_t;
inline constexpr NodeId kNoNode = 0;

// Each comment lists the children. Those in brackets may be missing, and are found by their kind.
enum class NodeKind : uint8_t {
  kNone,
  kError,   // Where a syntax error was skipped.
  kOpaque,  // Valid for all that plait knows, but not understood.
  kName,

  // Expressions. Parentheses leave no node.
  kColumn,  // names
  kNumber,
  kString,
  kBytes,
  kBoolean,
  kNull,
  kParameter,
  kPosition,       // #2
  kWord,           // A date part or other keyword given to a function.
  kStar,           // [expression] [kExclude] [kReplace] [kRename] [kPattern]
  kColumns,        // COLUMNS(expression)
  kInterval,       // expression [kWord]
  kOperator,       // one or two operands; `key` is the operator
  kComparison,     // two operands; `key` is the operator
  kLogical,        // operands; `key` is and, or, or not
  kIs,             // operand; `key` is null, true...
  kBetween,        // operand, low, high
  kIn,             // operand, then values or one kSubquery
  kLike,           // operand, patterns; `key` is like, ilike, similar...
  kQuantified,     // operand; `key` is any or all
  kExists,         // kQuery
  kSubquery,       // kQuery
  kArrayQuery,     // kQuery
  kCase,           // [operand] kWhen... [kElse]
  kCast,           // operand, kType, [format]
  kCall,           // kPath, arguments, [kOrderBy] [kWithinGroup] [kFilter] [kOver]; `key` is its name
  kNamedArgument,  // kName, expression
  kLambda,         // kNames, body
  kArray,          // [kType] elements
  kStruct,         // [kType] kItem...
  kMap,            // key, value...
  kRow,            // values
  kField,          // operand, kName
  kIndex,          // operand, index; `key` is offset, ordinal... or 0
  kSlice,          // operand, bounds
  kVariantPath,    // operand, kName
  kCollate,        // operand
  kComprehension,  // element, kNames, list, [condition]
  kLastExpression = kComprehension,

  // Parts of expressions
  kPath,   // names
  kNames,  // names, each with an optional kType child
  kWhen,   // condition, result
  kElse,
  kFilter,
  kWithinGroup,  // kSortKey...
  kOver,         // [kName] [kPartitionBy] [kOrderBy] [kFrame]
  kPartitionBy,
  kFrame,    // two kBound or one; `key` is rows, range or groups
  kBound,    // [expression]; `key` is preceding, following or current
  kExclude,  // kColumn...
  kReplace,  // kItem...
  kRename,   // kItem...
  kPattern,  // expression
  kType,     // kNumber... or kType... (each field after its kName); `key` is of its words

  // Queries
  kQuery,         // [kWith] body [kOrderBy] [kLimit]
  kWith,          // kCte...
  kCte,           // kName [kNames] [kItems: USING KEY] kQuery, or a statement
  kSetOperation,  // branches [kNames, only if kPartial]; `key` is union, intersect or except
  kValues,        // kRow...
  kSelect,        // [kDistinctOn] kItems [kFrom] [kWhere] [kGroupBy] [kHaving] [kWindows] [kQualify]...
  kDistinctOn,
  kItems,
  kItem,  // expression [kName or kNames]
  kFrom,  // one table, which may be a kJoin
  kWhere,
  kConnectBy,
  kGroupBy,
  kGroupingSet,  // expressions; `key` is rollup, cube or sets
  kHaving,
  kWindows,  // kName, kOver...
  kQualify,
  kOrderBy,  // kSortKey...
  kSortKey,  // expression
  kLimit,    // [count] [kOffset]
  kOffset,

  // Tables. Each may end with kAlias and kSample.
  kTable,          // kPath
  kDerivedTable,   // kQuery, or a table in parentheses
  kTableFunction,  // expression [kOrdinality]
  kJoin,           // a table, then kJoined...
  kJoined,         // table [kOn] [kUsing]; `key` is a comma, or inner, left, cross, semi...
  kPivot,          // table, kItems (aggregates), kPivotFor... [kElse] [kGroupBy]
  kMatch,          // table [kPartitionBy of kItem] kOrderBy, kItems, kOpaque (the pattern), kReplace (DEFINE)
  kUnpivot,        // table, kNames (values), kName, kItems (columns)
  kPivotFor,       // expression [kItems]
  kOn,
  kUsing,       // names
  kAlias,       // [kName] [kNames]
  kOrdinality,  // [kName]; `key` is ordinality or offset
  kSample,

  // Statements
  kScript,
  kCreate,       // kPath [kNames] [kQuery or the kTable that it copies]; `key` is table, view or function
  kDrop,         // kPath...
  kAlter,        // kPath...: the tables that change
  kInsert,       // [kWith] kTable [kNames] [kQuery] [kItems]
  kUpdate,       // [kWith] kFrom (the target first) kAssignment... [kWhere] [kItems]
  kDelete,       // [kWith] kFrom [kWhere] [kItems]
  kMerge,        // [kWith] kFrom, kOn, kMergeAction... [kItems]
  kMergeAction,  // [kWhere] kAssignment... or [kNames] [kRow]
  kAssignment,   // kColumn or kNames, expression
  kCommand,      // It changes no table's columns, as GRANT. TRUNCATE has [kPath], and SET kAssignment...
};

// The meaning of a bit depends on the kind.
enum NodeFlag : uint16_t {
  kQuoted = 1U << 0U,
  kNegated = 1U << 1U,
  kDistinct = 1U << 2U,
  kAll = 1U << 3U,  // UNION ALL, GROUP BY ALL, ORDER BY ALL
  kByName = 1U << 4U,
  kRecursive = 1U << 5U,
  kLateral = 1U << 6U,
  kNatural = 1U << 7U,
  kTry = 1U << 8U,  // TRY_CAST
  kDescending = 1U << 9U,
  kNullsFirst = 1U << 10U,
  kNullsLast = 1U << 11U,
  kIgnoreNulls = 1U << 12U,
  kAsStruct = 1U << 13U,
  kAsValue = 1U << 14U,
  kPartial = 1U << 15U,  // It has a clause that the tree does not hold.
  kRespectNulls = kNullsLast,
  kSetsAlone = kByName,  // GROUP BY a, b GROUPING SETS (...), where only the sets group.
  // Which columns a set operation that is kByName and kPartial has. With none of these, those of any branch.
  kCommonColumns = kNatural,
  kFirstColumns = kLateral,
  kSameColumns = kTry,
  kOverlapping = kAll,
  kLongestMatch = kDistinct,
};

struct Node {
  Key key = 0;
  Span span;
  NodeId first = kNoNode;
  NodeId next = kNoNode;
  NodeKind kind = NodeKind::kNone;
  uint16_t flags = 0;

  bool has(NodeFlag flag) const { return (flags & flag) != 0; }
  bool is(NodeKind other) const { return kind == other; }
  bool is_expression() const { return kind > NodeKind::kNone && kind <= NodeKind::kLastExpression; }
};

// A flat syntax tree. It points into the text, which must outlive it.
struct Tree {
  class Siblings {
   public:
    Siblings(const Node* nodes, NodeId first) : nodes_(nodes), at_(first) {}
    Siblings begin() const { return *this; }
    NodeId end() const { return kNoNode; }
    bool operator!=(NodeId other) const { return at_ != other; }
    NodeId operator*() const { return at_; }
    void operator++() { at_ = nodes_[at_].next; }

   private:
    const Node* nodes_;
    NodeId at_;
  };

  std::string_view source;
  std::vector<Node> nodes;  // Node 0 is kNone, so a missing child can be asked anything.
  NodeId root = kNoNode;
  std::vector<Problem> problems;

  const Node& operator[](NodeId id) const { return nodes[id]; }
  Siblings children(NodeId id) const { return {nodes.data(), nodes[id].first}; }
  Siblings starting_at(NodeId id) const { return {nodes.data(), id}; }
  NodeId first(NodeId id) const { return nodes[id].first; }
  NodeId second(NodeId id) const { return nodes[nodes[id].first].next; }

  NodeId last(NodeId id) const {
    NodeId found = kNoNode;
    for (const NodeId each : children(id)) found = each;
    return found;
  }

  NodeId child(NodeId id, NodeKind kind) const {
    for (const NodeId each : children(id)) {
      if (nodes[each].kind == kind) return each;
    }
    return kNoNode;
  }

  size_t count(NodeId id) const {
    size_t total = 0;
    for (NodeId each = first(id); each != kNoNode; each = nodes[each].next) ++total;
    return total;
  }

  std::string_view text(NodeId id) const {
    return source.substr(nodes[id].span.begin, nodes[id].span.end - nodes[id].span.begin);
  }
};

inline constexpr size_t kDeepestNesting = 1000;
inline constexpr size_t kLongestText = size_t{1} << 28U;

// Both always give a tree. The root is a kScript, or a kType.
Tree parse_script(std::string_view text, const Dialect& dialect);
Tree parse_type_name(std::string_view text, const Dialect& dialect);

}  // namespace plait::sql

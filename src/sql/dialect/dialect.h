#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// What sets one dialect apart. Code tests a feature, never a dialect's name.
namespace plait::sql {

class Catalog;

enum class Feature : uint8_t {
  // Tokens
  kBackquotedNames,  // And so "text" is a string.
  kBackslashEscapes,
  kDollarQuotes,
  kTripleQuotes,
  kHashComments,
  kSlashComments,
  kNestedComments,
  kFreeOperators,   // Any run of operator characters is one operator.
  kNumberSuffixes,  // 1L, 2.5BD; and a name may start with a digit.
  kAtParameters,    // @name
  kRawStrings,      // r'text'
  kQuestionParameters,

  // Syntax
  kTrailingCommas,
  kQualify,
  kColonCasts,
  kColonPaths,     // column:a.b
  kPrefixAliases,  // name: expression
  kFromFirst,
  kArrowLambdas,  // Otherwise -> is always an operator.
  kDashedTableNames,
  kMethodCalls,  // x.f(y) is f(x, y).
  kPivotStatements,
  kCaretIsPower,
  kKeywordsAsNames,  // Even FROM may name a column.
  kEmptySelect,
  kDivOperator,
  kVersionedTableNames,  // orders@v3
  kEmptyRows,            // ()
  kTableArguments,       // f(TABLE t), f(MODEL m)
  kStructConstructors,   // STRUCT(1 AS a)
  kTypedLambdas,         // x INT -> x + 1
  kSlices,               // list[1:2], and INTEGER[3]
  kModelMethods,         // model!predict(x)
  kDirectedJoins,
  kStages,  // @stage/path
  kNearestJoins,
  kInheritedTables,  // FROM t*
  kUnnestAt,         // FROM t, t.items AS item AT place
  kConnectBy,
  kTypedArrays,         // ARRAY<INT64>[1]
  kNestedJoins,         // a JOIN b JOIN c ON x ON y
  kBareValues,          // VALUES 1, 2
  kComputedIntervals,   // INTERVAL n + 1 DAY
  kLimitIsReserved,     // And OFFSET.
  kPipes,               // FROM t |> WHERE x
  kRankedBitOperators,  // | binds least, then ^, & and the shifts; || binds as * does.
  kSetOperationModes,   // BY NAME wants the same columns, unless it follows INNER, LEFT or FULL.
  kSortedPartitions,    // DISTRIBUTE BY, SORT BY and CLUSTER BY
  kTrimsSecondArgument,

  // Names
  kCaseSensitive,
  kQuotedCaseMayBeIgnored,  // A session setting decides.
  kAliasesInSelect,
  kAliasesInWhere,
  kAliasesInHaving,
  kAliasesInSortExpressions,
  kForwardAliases,  // An item may use the alias of a later one.
  kImplicitRecursion,
  kTablesAsValues,  // A table's name stands for its row.
  kTableNamesWin,   // Even over a column of the same name.
  kRenamesDuplicates,
  kFunctionalGrouping,  // Grouping by a primary key groups by its table's columns.
  kLooseAmbiguity,      // The engine settles some names that two tables have.
  kUnnestExpandsStructs,
  kPositionalColumns,       // $1
  kDottedFields,            // column.field needs no parentheses.
  kPathsAsTables,           // FROM t, t.items
  kUsingTakesColumns,       // The columns of USING no longer belong to either table.
  kUsingKeepsPlace,         // Otherwise the columns of USING come first.
  kSkipsUnusedCtes,         // The engine does not look into a CTE that nothing reads.
  kMethodsOnNames,          // Even where x is a bare column, which looks like a schema.
  kStructsUnnestToColumns,  // UNNEST of a struct gives its fields, and its column is called unnest.
  kTableFunctionOptions,    // Their arguments may be name = value, or a bare name.
  kStarExpressions,         // A star may be renamed by a pattern, or unpacked.
  kNamesSubqueries,         // One without an alias is unnamed_subquery.
  kAliasNamesLoneColumn,    // A table function's one column has two names.
  kImplicitLateral,
  kQuotedBareFunctions,  // "current_date" is the function too.
  kAnchorDecidesTypes,   // A recursive CTE is visible only after its anchor, and has its types.
  kSpareAliases,         // An alias may name more columns than there are.
  kPartialAliases,       // Or fewer.
  kCommaBindsLoosely,    // In FROM a, b JOIN c, the join does not see a.
  kGroupsThroughCasts,   // GROUP BY ignores a cast that changes nothing.
  kNumberedFields,       // An unnamed field of a struct is col1, col2... Structs combine by place.
  kPlainPivotNames,      // A lone aggregate's alias is not in them.

  // Types
  kEngineCatalog,  // The catalog was read from the engine, so a call that fits no overload is an error.
  // The catalog has each documented form with its types, and only the documented coercions apply.
  kListedSignatures,
  kStrictTypes,            // Unrelated types neither compare nor combine.
  kStringsCoerce,          // A string is converted to whatever is needed.
  kStringsAreWideNumbers,  // Beside a number, one is a BIGINT or a DOUBLE.
  kScalarsCoerce,          // A table says what a string or variant becomes, and what never converts.
  kUntypedLiterals,
  kIntegerLiteralsShrink,
  kIntegersAreDecimals,
  kIntegerLiteralsAre64Bit,
  kFractionsAreFloats,
  kUnionsFallBackToText,
  kBooleansAreNumbers,
  kSizesAreConstraints,  // An operation drops a type's length or precision.
  kUntypedContainers,    // Arrays and objects hold variants.
  kOneArrayType,         // An array of arrays has the type of an array.
  kLooseEquality,        // = takes any two types, and a condition may have any.
  kFoldsNullCalls,
  kNullIsText,
  kNullIsInteger,
  kBitStrings,  // B'01'
  kHexStringsAreBits,
  kRecordTypes,        // A row has a type of its own, which FROM expands.
  kPreferredTypes,     // What an untyped literal or a call resolves to goes by each family's preferred type.
  kSizedFloats,        // FLOAT(24) is REAL.
  kIndexedLambdas,     // A second parameter is the index.
  kTimestampUnits,     // A precision is rounded up to seconds, milli-, micro- or nanoseconds.
  kExponentsAreExact,  // 1e3 is a decimal.
};

inline constexpr size_t kMostFeatures = 128;

enum class Folding : uint8_t { kNone, kLower, kUpper };

// What a select item without an alias is called.
enum class ItemNaming : uint8_t { kPrinted, kFunction, kText, kNumberedF, kNumberedCol };

// How the precision and scale of decimal arithmetic are found.
enum class DecimalRules : uint8_t {
  kUnsized,
  kStorageBound,
  kScaleFirst,
  kPrecisionLoss,
  kWideQuotients,
  kStandard
};

// Where NULL sorts unless a query says.
enum class NullOrder : uint8_t { kLast, kLargest, kSmallest };

// The columns that a PIVOT makes are named after its values.
enum class PivotNaming : uint8_t { kValueFirst, kAggregateFirst, kQuotedValue };

// A % stands for what the type holds.
struct NestedSpelling {
  std::string_view array, map, structure, tuple;
  std::string_view after_field_name = " ";
  std::string_view separator = ", ";
};

struct Dialect {
  std::string_view name;
  std::array<bool, kMostFeatures> features{};
  Folding folding = Folding::kNone;
  size_t longest_name = SIZE_MAX;  // In bytes. The engine drops the rest.
  ItemNaming item_naming = ItemNaming::kText;
  DecimalRules decimal_rules = DecimalRules::kStandard;
  NullOrder null_order = NullOrder::kLast;
  PivotNaming pivot_naming = PivotNaming::kValueFirst;
  std::string_view values_prefix;  // The columns of VALUES are this and a number,
  int first_values_number = 0;     // counted from here.
  NestedSpelling nested;

  bool has(Feature feature) const { return features[static_cast<size_t>(feature)]; }
  std::string_view kept_part(std::string_view identifier) const;
  const Catalog& catalog() const;  // Read on first use.
};

std::span<const Dialect> dialects();
const Dialect* find_dialect(std::string_view name);

}  // namespace plait::sql

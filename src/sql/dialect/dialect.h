#pragma once

#include <cstdint>
#include <initializer_list>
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
  kRenamesDuplicates,
  kFunctionalGrouping,  // Grouping by a primary key groups by its table's columns.
  kLooseAmbiguity,      // The engine settles some names that two tables have.
  kUnnestExpandsStructs,
  kPositionalColumns,  // $1
  kDottedFields,       // column.field needs no parentheses.
  kPathsAsTables,      // FROM t, t.items
  kUsingKeepsPlace,    // Otherwise the columns of USING come first.
  kSkipsUnusedCtes,    // The engine does not look into a CTE that nothing reads.
  // Types
  kEngineCatalog,  // The catalog was read from the engine, so a call that fits no overload is an error.
  kStrictTypes,    // Unrelated types neither compare nor combine.
  kStringsCoerce,  // A string is converted to whatever is needed.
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
  kNullIsText,
  kNullIsInteger,
};

class Features {
 public:
  constexpr Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) bits_ |= bit(feature);
  }
  constexpr bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }

 private:
  static constexpr uint64_t bit(Feature feature) { return uint64_t{1} << static_cast<unsigned>(feature); }
  uint64_t bits_ = 0;
};

enum class Folding : uint8_t { kNone, kLower, kUpper };

// What a select item without an alias is called.
enum class ItemNaming : uint8_t { kPrinted, kFunction, kText, kNumberedF, kNumberedCol };

// How the precision and scale of decimal arithmetic are found.
enum class DecimalRules : uint8_t { kUnsized, kStorageBound, kScaleFirst, kPrecisionLoss, kStandard };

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
  Features features;
  Folding folding = Folding::kNone;
  ItemNaming item_naming = ItemNaming::kText;
  DecimalRules decimal_rules = DecimalRules::kStandard;
  NullOrder null_order = NullOrder::kLast;
  PivotNaming pivot_naming = PivotNaming::kValueFirst;
  std::string_view values_prefix;  // The columns of VALUES are this and a number,
  int first_values_number = 0;     // counted from here.
  NestedSpelling nested;

  bool has(Feature feature) const { return features.has(feature); }
  const Catalog& catalog() const;  // Read on first use.
};

std::span<const Dialect> dialects();
const Dialect* find_dialect(std::string_view name);

}  // namespace plait::sql

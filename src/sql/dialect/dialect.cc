#include "sql/dialect/dialect.h"

#include <array>
#include <mutex>

#include "sql/dialect/catalog.h"

namespace plait::sql {
namespace {

using enum Feature;

// clang-format off
constexpr Dialect spark_named(std::string_view name) {
  return {.name = name,
          .features = {kBackquotedNames, kBackslashEscapes, kNestedComments, kNumberSuffixes, kKeywordsAsNames, kQualify, kColonCasts,
                       kColonPaths, kFromFirst, kArrowLambdas, kAliasesInSelect, kAliasesInHaving, kStringsCoerce,
                       kAliasesInSortExpressions, kDottedFields, kLooseAmbiguity},
          .decimal_rules = DecimalRules::kPrecisionLoss,
          .null_order = NullOrder::kSmallest,
          .values_prefix = "col", .first_values_number = 1,
          .nested = {"array<%>", "map<%>", "struct<%>", "struct<%>", ":", ","}};
}

constexpr std::array kDialects = {
    Dialect{.name = "duckdb",
            .features = {kDollarQuotes, kNestedComments, kFreeOperators, kTrailingCommas, kQualify, kColonCasts,
                         kPrefixAliases, kFromFirst, kArrowLambdas, kMethodCalls, kPivotStatements, kCaretIsPower,
                         kAliasesInSelect, kAliasesInWhere, kAliasesInHaving, kTablesAsValues, kRenamesDuplicates,
                         kEngineCatalog, kStrictTypes, kUntypedLiterals, kIntegerLiteralsShrink,
                         kUnionsFallBackToText, kBooleansAreNumbers, kAliasesInSortExpressions, kDottedFields,
                         kUsingKeepsPlace, kSkipsUnusedCtes, kLooseEquality},
            .item_naming = ItemNaming::kPrinted,
            .decimal_rules = DecimalRules::kStorageBound,
            .values_prefix = "col",
            .nested = {"%[]", "MAP(%)", "STRUCT(%)", "TUPLE(%)"}},
    Dialect{.name = "postgres",
            .features = {kDollarQuotes, kNestedComments, kFreeOperators, kColonCasts, kCaretIsPower, kCaseSensitive,
                         kTablesAsValues, kFunctionalGrouping, kEngineCatalog, kStrictTypes, kUntypedLiterals,
                         kSizesAreConstraints, kOneArrayType, kNullIsText},
            .folding = Folding::kLower,
            .item_naming = ItemNaming::kFunction,
            .decimal_rules = DecimalRules::kUnsized,
            .null_order = NullOrder::kLargest,
            .values_prefix = "column", .first_values_number = 1,
            .nested = {"%[]", "", "record", "record"}},
    Dialect{.name = "snowflake",
            .features = {kBackslashEscapes, kDollarQuotes, kSlashComments, kTrailingCommas, kQualify, kColonCasts,
                         kColonPaths, kArrowLambdas, kCaseSensitive, kQuotedCaseMayBeIgnored, kAliasesInSelect,
                         kAliasesInWhere, kAliasesInHaving, kForwardAliases, kImplicitRecursion, kLooseAmbiguity,
                         kPositionalColumns, kStringsCoerce, kIntegersAreDecimals, kUntypedContainers, kNullIsText,
                         kAliasesInSortExpressions, kSkipsUnusedCtes},
            .folding = Folding::kUpper,
            .decimal_rules = DecimalRules::kScaleFirst,
            .null_order = NullOrder::kLargest,
            .pivot_naming = PivotNaming::kQuotedValue,
            .values_prefix = "COLUMN", .first_values_number = 1,
            .nested = {"ARRAY(%)", "MAP(%)", "OBJECT(%)", "OBJECT"}},
    Dialect{.name = "bigquery",
            .features = {kBackquotedNames, kBackslashEscapes, kTripleQuotes, kHashComments, kAtParameters,
                         kTrailingCommas, kQualify, kFromFirst, kArrowLambdas, kDashedTableNames, kMethodCalls,
                         kAliasesInHaving, kAliasesInSortExpressions, kDottedFields, kPathsAsTables,
                         kTablesAsValues, kUnnestExpandsStructs,
                         kStrictTypes, kUntypedLiterals, kIntegerLiteralsAre64Bit, kFractionsAreFloats,
                         kSizesAreConstraints, kNullIsInteger},
            .item_naming = ItemNaming::kNumberedF,
            .decimal_rules = DecimalRules::kUnsized,
            .null_order = NullOrder::kSmallest,
            .pivot_naming = PivotNaming::kAggregateFirst,
            .values_prefix = "col",
            .nested = {"ARRAY<%>", "MAP<%>", "STRUCT<%>", "STRUCT<%>"}},
    spark_named("spark"),
    spark_named("databricks"),
    Dialect{.name = "trino",
            .features = {kArrowLambdas, kUnnestExpandsStructs, kStrictTypes, kAliasesInSortExpressions, kDottedFields},
            .folding = Folding::kLower,
            .item_naming = ItemNaming::kNumberedCol,
            .values_prefix = "_col",
            .nested = {"array(%)", "map(%)", "row(%)", "row(%)"}},
    Dialect{.name = "redshift",
            .features = {kBackslashEscapes, kDollarQuotes, kNestedComments, kFreeOperators, kQualify, kColonCasts,
                         kCaretIsPower, kAliasesInSelect, kAliasesInWhere, kAliasesInHaving, kStringsCoerce,
                         kUntypedLiterals, kUntypedContainers, kNullIsText, kAliasesInSortExpressions,
                         kDottedFields, kPathsAsTables},
            .folding = Folding::kLower,
            .item_naming = ItemNaming::kFunction,
            .null_order = NullOrder::kLargest,
            .values_prefix = "column", .first_values_number = 1,
            .nested = {"%[]", "", "record", "record"}},
};
// clang-format on

}  // namespace

std::span<const Dialect> dialects() { return kDialects; }

const Dialect* find_dialect(std::string_view name) {
  for (const Dialect& dialect : kDialects) {
    if (dialect.name == name) return &dialect;
  }
  return nullptr;
}

const Catalog& Dialect::catalog() const {
  static std::array<std::once_flag, kDialects.size()> read;
  static std::array<const Catalog*, kDialects.size()> catalogs;
  const auto index = static_cast<size_t>(this - kDialects.data());
  std::call_once(read[index], [&] { catalogs[index] = new Catalog(*this); });
  return *catalogs[index];
}

}  // namespace plait::sql

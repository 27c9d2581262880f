#include "sql/dialect/dialect.h"

#include <array>
#include <mutex>

#include "sql/dialect/catalog.h"

namespace plait::sql {
namespace {

using enum Feature;

enum : uint8_t {
  kDuckDb = 1,
  kPostgres = 2,
  kSnowflake = 4,
  kBigQuery = 8,
  kSpark = 16,
  kTrino = 32,
  kRedshift = 64
};

constexpr std::pair<Feature, int> kWhoHasWhat[] = {
    {kBackquotedNames, kBigQuery | kSpark},
    {kBackslashEscapes, kSnowflake | kBigQuery | kSpark | kRedshift},
    {kDollarQuotes, kDuckDb | kPostgres | kSnowflake | kRedshift},
    {kTripleQuotes, kBigQuery},
    {kHashComments, kBigQuery},
    {kSlashComments, kSnowflake},
    {kNestedComments, kDuckDb | kPostgres | kSpark | kRedshift},
    {kFreeOperators, kDuckDb | kPostgres | kRedshift},
    {kNumberSuffixes, kSpark},
    {kAtParameters, kBigQuery},
    {kRawStrings, kBigQuery | kSpark},
    {kQuestionParameters, kDuckDb | kSnowflake | kBigQuery | kSpark | kTrino},
    {kTrailingCommas, kDuckDb | kSnowflake | kBigQuery},
    {kQualify, kDuckDb | kSnowflake | kBigQuery | kSpark | kRedshift},
    {kColonCasts, kDuckDb | kPostgres | kSnowflake | kSpark | kRedshift},
    {kColonPaths, kSnowflake | kSpark},
    {kPrefixAliases, kDuckDb},
    {kFromFirst, kDuckDb | kBigQuery | kSpark},
    {kArrowLambdas, kDuckDb | kSnowflake | kBigQuery | kSpark | kTrino},
    {kDashedTableNames, kBigQuery},
    {kMethodCalls, kDuckDb | kBigQuery},
    {kPivotStatements, kDuckDb},
    {kCaretIsPower, kDuckDb | kPostgres | kRedshift},
    {kKeywordsAsNames, kSpark},
    {kEmptySelect, kPostgres},
    {kDivOperator, kSpark},
    {kVersionedTableNames, kSpark},
    {kEmptyRows, kDuckDb},
    {kTableArguments, kBigQuery | kSpark},
    {kStructConstructors, kBigQuery | kSpark},
    {kTypedLambdas, kSnowflake},
    {kSlices, kDuckDb | kPostgres | kRedshift},
    {kModelMethods, kSnowflake},
    {kDirectedJoins, kSnowflake},
    {kStages, kSnowflake},
    {kNearestJoins, kDuckDb},
    {kInheritedTables, kPostgres},
    {kUnnestAt, kRedshift},
    {kConnectBy, kSnowflake | kRedshift},
    {kTypedArrays, kBigQuery},
    {kNestedJoins, kDuckDb | kPostgres | kTrino},
    {kBareValues, kSnowflake | kBigQuery | kSpark | kTrino},
    {kComputedIntervals, kSnowflake | kBigQuery | kSpark | kTrino},
    {kLimitIsReserved, kDuckDb | kPostgres | kTrino | kRedshift},
    {kPipes, kBigQuery | kSpark},
    {kSortedPartitions, kSpark},
    {kTrimsSecondArgument, kSpark},
    {kRankedBitOperators, kBigQuery},
    {kSetOperationModes, kBigQuery},
    {kCaseSensitive, kPostgres | kSnowflake},
    {kQuotedCaseMayBeIgnored, kSnowflake},
    {kAliasesInSelect, kDuckDb | kSnowflake | kSpark | kRedshift},
    {kAliasesInWhere, kDuckDb | kSnowflake | kRedshift},
    {kAliasesInHaving, kDuckDb | kSnowflake | kBigQuery | kSpark | kRedshift},
    {kAliasesInSortExpressions, kDuckDb | kSnowflake | kBigQuery | kSpark | kTrino | kRedshift},
    {kForwardAliases, kSnowflake},
    {kImplicitRecursion, kSnowflake},
    {kTablesAsValues, kDuckDb | kPostgres | kBigQuery},
    {kTableNamesWin, kBigQuery},
    {kRenamesDuplicates, kDuckDb},
    {kFunctionalGrouping, kPostgres},
    {kLooseAmbiguity, kSnowflake | kSpark},
    {kUnnestExpandsStructs, kBigQuery | kTrino},
    {kPositionalColumns, kSnowflake},
    {kDottedFields, kDuckDb | kBigQuery | kSpark | kTrino | kRedshift},
    {kPathsAsTables, kBigQuery | kRedshift},
    {kUsingTakesColumns, kTrino},
    {kUsingKeepsPlace, kDuckDb},
    {kSkipsUnusedCtes, kDuckDb | kSnowflake},
    {kMethodsOnNames, kDuckDb},
    {kStructsUnnestToColumns, kDuckDb},
    {kTableFunctionOptions, kDuckDb},
    {kStarExpressions, kDuckDb},
    {kNamesSubqueries, kDuckDb},
    {kAliasNamesLoneColumn, kDuckDb},
    {kImplicitLateral, kDuckDb | kSnowflake | kBigQuery | kSpark | kTrino | kRedshift},
    {kQuotedBareFunctions, kDuckDb},
    {kAnchorDecidesTypes, kDuckDb},
    {kSpareAliases, kDuckDb},
    {kPartialAliases, kDuckDb | kPostgres | kRedshift},
    {kCommaBindsLoosely, kDuckDb | kPostgres | kRedshift},
    {kGroupsThroughCasts, kPostgres | kSnowflake | kBigQuery | kSpark | kTrino | kRedshift},
    {kNumberedFields, kSpark},
    {kStringsAreWideNumbers, kSpark},
    {kPlainPivotNames, kSpark},
    {kEngineCatalog, kDuckDb | kPostgres},
    {kListedSignatures, kBigQuery},
    {kStrictTypes, kDuckDb | kPostgres | kBigQuery | kTrino},
    {kStringsCoerce, kSnowflake | kSpark | kRedshift},
    {kScalarsCoerce, kSnowflake},
    {kUntypedLiterals, kDuckDb | kPostgres | kBigQuery | kRedshift},
    {kIntegerLiteralsShrink, kDuckDb},
    {kIntegersAreDecimals, kSnowflake},
    {kIntegerLiteralsAre64Bit, kBigQuery},
    {kFractionsAreFloats, kBigQuery},
    {kUnionsFallBackToText, kDuckDb},
    {kBooleansAreNumbers, kDuckDb},
    {kSizesAreConstraints, kPostgres | kBigQuery},
    {kUntypedContainers, kSnowflake | kRedshift},
    {kOneArrayType, kPostgres},
    {kLooseEquality, kDuckDb},
    {kFoldsNullCalls, kDuckDb},
    {kNullIsText, kPostgres | kSnowflake | kRedshift},
    {kNullIsInteger, kBigQuery},
    {kBitStrings, kDuckDb | kPostgres | kRedshift},
    {kHexStringsAreBits, kPostgres},
    {kRecordTypes, kPostgres},
    {kPreferredTypes, kPostgres},
    {kSizedFloats, kDuckDb | kPostgres | kRedshift},
    {kIndexedLambdas, kDuckDb | kBigQuery},
    {kTimestampUnits, kDuckDb},
    {kExponentsAreExact, kPostgres | kRedshift},
};

constexpr std::array<bool, kMostFeatures> features_of(int dialect) {
  std::array<bool, kMostFeatures> features{};
  for (const auto& [feature, owners] : kWhoHasWhat)
    features[static_cast<size_t>(feature)] = (owners & dialect) != 0;
  return features;
}

// clang-format off
constexpr Dialect spark_named(std::string_view name) {
  return {.name = name, .features = features_of(kSpark),
          .decimal_rules = DecimalRules::kPrecisionLoss,
          .null_order = NullOrder::kSmallest,
          .values_prefix = "col", .first_values_number = 1,
          .nested = {"array<%>", "map<%>", "struct<%>", "struct<%>", ":", ","}};
}

constexpr std::array kDialects = {
    Dialect{.name = "duckdb", .features = features_of(kDuckDb),
            .item_naming = ItemNaming::kPrinted,
            .decimal_rules = DecimalRules::kStorageBound,
            .values_prefix = "col",
            .nested = {"%[]", "MAP(%)", "STRUCT(%)", "TUPLE(%)"}},
    Dialect{.name = "postgres", .features = features_of(kPostgres),
            .folding = Folding::kLower,
            .longest_name = 63,
            .item_naming = ItemNaming::kFunction,
            .decimal_rules = DecimalRules::kUnsized,
            .null_order = NullOrder::kLargest,
            .values_prefix = "column", .first_values_number = 1,
            .nested = {"%[]", "", "record", "record"}},
    Dialect{.name = "snowflake", .features = features_of(kSnowflake),
            .folding = Folding::kUpper,
            .decimal_rules = DecimalRules::kScaleFirst,
            .null_order = NullOrder::kLargest,
            .pivot_naming = PivotNaming::kQuotedValue,
            .values_prefix = "COLUMN", .first_values_number = 1,
            .nested = {"ARRAY(%)", "MAP(%)", "OBJECT(%)", "OBJECT"}},
    Dialect{.name = "bigquery", .features = features_of(kBigQuery),
            .item_naming = ItemNaming::kNumberedF,
            .decimal_rules = DecimalRules::kUnsized,
            .null_order = NullOrder::kSmallest,
            .pivot_naming = PivotNaming::kAggregateFirst,
            .values_prefix = "col",
            .nested = {"ARRAY<%>", "MAP<%>", "STRUCT<%>", "STRUCT<%>"}},
    spark_named("spark"),
    spark_named("databricks"),
    Dialect{.name = "trino", .features = features_of(kTrino),
            .folding = Folding::kLower,
            .item_naming = ItemNaming::kNumberedCol,
            .values_prefix = "_col",
            .nested = {"array(%)", "map(%)", "row(%)", "row(%)"}},
    Dialect{.name = "redshift", .features = features_of(kRedshift),
            .folding = Folding::kLower,
            .item_naming = ItemNaming::kFunction,
            .decimal_rules = DecimalRules::kWideQuotients,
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

std::string_view Dialect::kept_part(std::string_view identifier) const {
  if (identifier.size() <= longest_name) return identifier;
  size_t end = longest_name;
  while (end > 0 && (static_cast<uint8_t>(identifier[end]) & 0xC0U) == 0x80U) --end;  // Within a character.
  return identifier.substr(0, end);
}

const Catalog& Dialect::catalog() const {
  static std::array<std::once_flag, kDialects.size()> read;
  static std::array<const Catalog*, kDialects.size()> catalogs;
  const auto index = static_cast<size_t>(this - kDialects.data());
  std::call_once(read[index], [&] { catalogs[index] = new Catalog(*this); });
  return *catalogs[index];
}

}  // namespace plait::sql

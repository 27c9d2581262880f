#include "cli/output/warning_policy.h"

#include <algorithm>

#include "cli/options/arguments.h"

namespace plait {
namespace {

constexpr std::string_view kDeprecations = "Deprecations";
constexpr std::string_view kOwnCode = "Z050";  // Of the warnings that only plait has.

struct KnownWarning {
  std::string_view name;
  std::string_view code;
};

constexpr KnownWarning kWarnings[] = {
    {"BehaviorChangeEvent", "D000"},
    {"PackageRedirectDeprecation", "D001"},
    {"PackageInstallPathDeprecation", "D002"},
    {"ConfigSourcePathDeprecation", "D003"},
    {"ConfigDataPathDeprecation", "D004"},
    {"AdapterDeprecationWarning", "D005"},
    {"MetricAttributesRenamed", "D006"},
    {"ExposureNameDeprecation", "D007"},
    {"InternalDeprecation", "D008"},
    {"EnvironmentVariableRenamed", "D009"},
    {"ConfigLogPathDeprecation", "D010"},
    {"ConfigTargetPathDeprecation", "D011"},
    {"TestsConfigDeprecation", "D012"},
    {"CollectFreshnessReturnSignature", "D012"},
    {"ProjectFlagsMovedDeprecation", "D013"},
    {"SpacesInResourceNameDeprecation", "D014"},
    {"ResourceNamesWithSpacesDeprecation", "D015"},
    {"PackageMaterializationOverrideDeprecation", "D016"},
    {"SourceFreshnessProjectHooksNotRun", "D017"},
    {"MFTimespineWithoutYamlConfigurationDeprecation", "D018"},
    {"MFCumulativeTypeParamsDeprecation", "D019"},
    {"MicrobatchMacroOutsideOfBatchesDeprecation", "D020"},
    {"GenericJSONSchemaValidationDeprecation", "D022"},
    {"UnexpectedJinjaBlockDeprecation", "D023"},
    {"DuplicateYAMLKeysDeprecation", "D024"},
    {"CustomTopLevelKeyDeprecation", "D025"},
    {"CustomKeyInConfigDeprecation", "D026"},
    {"CustomKeyInObjectDeprecation", "D027"},
    {"DeprecationsSummary", "D028"},
    {"CustomOutputPathInSourceFreshnessDeprecation", "D029"},
    {"PropertyMovedToConfigDeprecation", "D030"},
    {"WEOIncludeExcludeDeprecation", "D031"},
    {"ModelParamUsageDeprecation", "D032"},
    {"ModulesItertoolsUsageDeprecation", "D034"},
    {"SourceOverrideDeprecation", "D035"},
    {"EnvironmentVariableNamespaceDeprecation", "D036"},
    {"MissingPlusPrefixDeprecation", "D037"},
    {"ArgumentsPropertyInGenericTestDeprecation", "D038"},
    {"MissingArgumentsPropertyInGenericTestDeprecation", "D039"},
    {"DuplicateNameDistinctNodeTypesDeprecation", "D040"},
    {"TimeDimensionsRequireGranularityDeprecation", "D041"},
    {"GenericSemanticLayerDeprecation", "D042"},
    {"GenerateSchemaNameNullValueDeprecation", "D044"},
    {"AdapterEventWarning", "E003"},
    {"CatalogGenerationError", "E040"},
    {"ConstraintNotEnforced", "E048"},
    {"ConstraintNotSupported", "E049"},
    {"InvalidValueForField", "I008"},
    {"ValidationWarning", "I009"},
    {"UnusedResourceConfigPath", "I051"},
    {"SeedIncreased", "I052"},
    {"SeedExceedsLimitSamePath", "I053"},
    {"SeedExceedsLimitAndPathChanged", "I054"},
    {"SeedExceedsLimitChecksumChanged", "I055"},
    {"UnusedTables", "I056"},
    {"WrongResourceSchemaFile", "I057"},
    {"NoNodeForYamlKey", "I058"},
    {"MacroNotFoundForPatch", "I059"},
    {"NodeNotFoundOrDisabled", "I060"},
    {"JinjaLogWarning", "I061"},
    {"DeprecatedModel", "I065"},
    {"UpcomingReferenceDeprecation", "I066"},
    {"DeprecatedReference", "I067"},
    {"UnsupportedConstraintMaterialization", "I068"},
    {"SemanticValidationFailure", "I070"},
    {"UnversionedBreakingChange", "I071"},
    {"WarnStateTargetEqual", "I072"},
    {"FreshnessConfigProblem", "I073"},
    {"MicrobatchModelNoEventTimeInputs", "I074"},
    {"InvalidConcurrentBatchesConfig", "I075"},
    {"InvalidMacroAnnotation", "I076"},
    {"PackageNodeDependsOnRootProjectNode", "I077"},
    {"MFConverterIssue", "I078"},
    {"DepsUnpinned", "M029"},
    {"NoNodesForSelectionCriteria", "M030"},
    {"DepsScrubbedPackageName", "M035"},
    {"LogTestResult", "Q007"},
    {"LogFreshnessResult", "Q018"},
    {"NothingToDo", "Q035"},
    {"NoNodesSelected", "Q038"},
    {"SnapshotTimestampWarning", "Q043"},
    {"RunResultWarning", "Z021"},
    {"RunResultWarningMessage", "Z046"},
    {"Note", "Z050"},
    {"DepsLinkLeftOut", kOwnCode},
    {"LikelyMisspelling", kOwnCode},
    {"UnsupportedSetting", kOwnCode},
    {"documented-column", kOwnCode},
    {"undescribed-source", kOwnCode},
    {"SelectExcludeIgnoredWithSelectorWarning", "Z064"},
};

Strings read_names(const Value& options, std::string_view key, std::string_view former_key) {
  Strings names = (options[key].is_none() ? options[former_key] : options[key]).strings();
  if (names.empty()) return names;
  Strings known{std::string(kDeprecations)};
  if (key == "error") known.insert(known.end(), {"all", "*"});
  for (const KnownWarning& warning : kWarnings) known.emplace_back(warning.name);
  for (const std::string& name : names) {
    if (includes(known, name)) continue;
    refuse_usage(
        cat("In --warn-error-options, ", name, " is not the name of a warning.", did_you_mean(name, known)));
  }
  return names;
}

}  // namespace

std::string_view warning_code(std::string_view name) {
  const auto* found = std::ranges::find(kWarnings, name, &KnownWarning::name);
  return found == std::end(kWarnings) ? kOwnCode : found->code;
}

bool is_deprecation(std::string_view name) { return warning_code(name).starts_with('D'); }

WarningPolicy::WarningPolicy(bool warn_error, const Value& options)
    : error_(read_names(options, "error", "include")),
      warn_(read_names(options, "warn", "exclude")),
      silence_(read_names(options, "silence", "silence")),
      all_are_errors_(warn_error || includes(error_, "all") || includes(error_, "*")) {
  const Strings keys{"error", "warn", "silence", "include", "exclude"};
  for (const auto& entry : options.entries()) {
    const std::string key = entry.key.str();
    if (!includes(keys, key))
      refuse_usage(cat("--warn-error-options has no key '", key, "'.", did_you_mean(key, keys)));
  }
}

WarningPolicy::Action WarningPolicy::action_for(std::string_view name) const {
  // A warning's own name comes before its group's.
  for (const std::string_view key : {name, is_deprecation(name) ? kDeprecations : name}) {
    if (includes(silence_, key)) return Action::kSilence;
    if (includes(warn_, key)) return Action::kWarn;
    if (includes(error_, key)) return Action::kError;
  }
  return all_are_errors_ ? Action::kError : Action::kWarn;
}

}  // namespace plait

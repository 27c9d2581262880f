#include "packages/hub.h"

#include <algorithm>

#include "base/environment.h"
#include "base/version.h"
#include "load/project/semver.h"
#include "packages/download.h"
#include "value/json.h"

namespace plait {
namespace {

constexpr size_t kVersionsShown = 10;

Strings rule_texts(const Value& version) {
  return version.is_list() ? version.strings() : Strings{version.str()};
}

std::vector<VersionRule> rules_of(const std::vector<PackageSpec>& requests) {
  std::vector<VersionRule> rules;
  for (const PackageSpec& request : requests) {
    for (const std::string& text : rule_texts(request.fields["version"])) {
      const std::optional<VersionRule> rule = VersionRule::parse(text);
      if (!rule)
        request.fail(
            cat("'", text, "' is not a version. Write 1.2.0, or a list such as [\">=1.2.0\", \"<2.0.0\"]."));
      rules.push_back(*rule);
    }
  }
  return rules;
}

// "<2.0.0" keeps out 2.0.0-b1 too.
bool allows(const VersionRule& rule, const Version& version) {
  const bool stops_before = rule.allows_lower && !rule.allows_equal && rule.version.prerelease.empty();
  return rule.allows(stops_before ? Version{version.numbers, ""} : version);
}

bool runs_on_this_dbt(const Value& release) {
  const Version ours = parse_version(kDbtVersion).value_or(Version());
  return std::ranges::all_of(release["require_dbt_version"].strings(), [&](const std::string& text) {
    const std::optional<VersionRule> rule = VersionRule::parse(text);
    return !rule || rule->allows(ours);
  });
}

bool is_hub_name(std::string_view name) {
  const Strings parts = split(name, '/');
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("-_.", {&c, 1});
  };
  return parts.size() == 2 && std::ranges::all_of(parts, [&](const std::string& part) {
           return !part.empty() && part[0] != '.' && std::ranges::all_of(part, is_plain);
         });
}

std::string explain_no_match(const std::vector<PackageSpec>& requests, const Strings& newest_first,
                             bool some_need_other_dbt) {
  std::string text = cat("No version of ", requests[0].address, " is all that is asked for:");
  for (const PackageSpec& request : requests) {
    append(text, "\n  ", request.asked_by.empty() ? "the project" : request.asked_by, " wants ",
           join(rule_texts(request.fields["version"]), ", "));
  }
  Strings shown = newest_first;
  shown.resize(std::min(shown.size(), kVersionsShown));
  append(text, "\nThe newest that can be installed: ", shown.empty() ? "none" : join(shown, ", "), ".");
  if (some_need_other_dbt)
    append(text, " Others do not accept dbt ", kDbtVersion, "; --no-version-check allows them.");
  return text;
}

}  // namespace

const Value& Hub::releases_of(const PackageSpec& spec) {
  if (const auto found = releases_.find(spec.address); found != releases_.end()) return found->second;
  if (!is_hub_name(spec.address))
    spec.fail(cat("'", spec.address, "' is not a hub name, such as dbt-labs/dbt_utils."));
  std::string base = environment_variable("DBT_PACKAGE_HUB_URL").value_or("");
  if (base.empty()) base = "https://hub.getdbt.com/";
  const std::string what = cat("the hub's entry for ", spec.address);
  const std::optional<std::string> body =
      download(cat(base, base.ends_with('/') ? "" : "/", "api/v1/", spec.address, ".json"), what);
  if (!body) spec.fail(cat("The package ", spec.address, " was not found in the package index."));
  const Value entry = parse_json(make_source(what, *body));
  if (!entry["versions"].is_dict()) spec.fail(cat("There are no versions in ", what, "."));
  if (entry["redirectnamespace"].truthy() || entry["redirectname"].truthy()) {
    const std::string successor = cat(entry["redirectnamespace"].string_or(entry["namespace"].str()), "/",
                                      entry["redirectname"].string_or(entry["name"].str()));
    messages_.warn(make_warning("PackageRedirectDeprecation",
                                cat("The package ", spec.address, " has moved to ", successor, "."),
                                spec.location));
  }
  return releases_.emplace(spec.address, entry["versions"]).first->second;
}

HubRelease Hub::choose(const std::vector<PackageSpec>& requests) {
  const std::vector<VersionRule> rules = rules_of(requests);
  const Value& releases = releases_of(requests[0]);
  const bool takes_prereleases =
      requests[0].fields["install_prerelease"].truthy() ||
      std::ranges::any_of(rules, [](const VersionRule& rule) { return !rule.version.prerelease.empty(); });
  const auto version_of = [](const std::string& text) { return parse_version(text).value_or(Version()); };
  Strings candidates;
  bool some_need_other_dbt = false;
  for (const auto& [name, release] : releases.entries()) {
    const std::optional<Version> version = parse_version(name.str());
    if (!version || (!version->prerelease.empty() && !takes_prereleases)) continue;
    if (checks_dbt_version_ && !runs_on_this_dbt(release)) {
      some_need_other_dbt = true;
    } else {
      candidates.push_back(name.str());
    }
  }
  std::ranges::sort(candidates, [&](const auto& a, const auto& b) {
    return compare_versions(version_of(a), version_of(b)) > 0;
  });
  for (const std::string& candidate : candidates) {
    if (std::ranges::all_of(rules,
                            [&](const VersionRule& rule) { return allows(rule, version_of(candidate)); })) {
      return {candidate, candidates.front(), releases[candidate]};
    }
  }
  throw Error(ErrorKind::kRuntime, explain_no_match(requests, candidates, some_need_other_dbt),
              requests[0].location);
}

}  // namespace plait

#include "packages/resolver.h"

#include <algorithm>

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"
#include "load/project/project_file.h"
#include "packages/download.h"
#include "packages/git.h"
#include "packages/tar.h"

namespace plait {
namespace {

bool is_from_git(const PackageSpec& spec) {
  return spec.kind == PackageKind::kGit || spec.kind == PackageKind::kPrivate;
}

std::string revision_wanted(const std::vector<PackageSpec>& requests) {
  Strings revisions;
  for (const PackageSpec& request : requests) {
    if (request.text("revision").empty()) continue;
    add_once(revisions, request.text("revision"));
    if (revisions.size() > 1)
      request.fail(
          cat(request.shown_address, " is wanted at two revisions: ", join(revisions, " and "), "."));
  }
  return revisions.empty() ? "HEAD" : revisions[0];
}

// Every request for one package, and the choice made so far.
struct Demand {
  std::vector<PackageSpec> requests;
  std::optional<PinnedPackage> choice;
  Strings pins_followed;  // Whose needs are already asked for; this ends cycles.
};

// Gives the position of the demand that the request joins.
size_t add_request(std::vector<Demand>& demands, const PackageSpec& request) {
  auto found = std::ranges::find(demands, request.identity(),
                                 [](const Demand& demand) { return demand.requests[0].identity(); });
  if (found == demands.end()) found = demands.emplace(demands.end());
  const bool adds_nothing = found->choice && request.kind != PackageKind::kHub &&
                            (!is_from_git(request) || request.text("revision").empty() ||
                             request.text("revision") == revision_wanted(found->requests));
  if (!adds_nothing) found->choice.reset();
  found->requests.push_back(request);
  return static_cast<size_t>(found - demands.begin());
}

}  // namespace

Value PinnedPackage::lock_entry() const {
  Dict entry;
  entry.set(key_of(spec.kind), spec.shown_address);
  entry.set("name", name);
  if (!pin.empty()) entry.set(is_from_git(spec) ? "revision" : "version", pin);
  for (const std::string_view key : {"subdirectory", "provider"}) {
    if (spec.fields[key].truthy()) entry.set(key, spec.fields[key]);
  }
  return entry;
}

std::string PackageResolver::download_and_unpack(const PackageSpec& spec, const std::string& url,
                                                 std::string_view what) {
  const std::optional<std::string> bytes = download(url, what);
  if (!bytes) spec.fail(cat("Cannot download ", what, ": the server answered 404."));
  std::string folder = unpack_package(*bytes, staging_.new_scratch_path(), what, messages_);
  if (!is_file(join_path(folder, "dbt_project.yml")))
    spec.fail(cat("There is no dbt_project.yml in ", what, "."));
  return folder;
}

void PackageResolver::download_from_hub(PinnedPackage& package) {
  package.folder =
      download_and_unpack(package.spec, package.release.metadata["downloads"]["tarball"].string_or(),
                          cat(package.spec.address, " ", package.pin));
}

void PackageResolver::pin_from_hub(PinnedPackage& package, const std::vector<PackageSpec>& requests) {
  package.release = hub_.choose(requests);
  package.pin = package.release.version;
  package.name = package.release.metadata["name"].string_or();
  const Value& needs = package.release.metadata["packages"];
  package.needs = parse_package_specs({needs, needs, nullptr}, cat(package.spec.address, " ", package.pin));
}

void PackageResolver::pin_from_git(PinnedPackage& package, const std::vector<PackageSpec>& requests) {
  const std::string revision = revision_wanted(requests);
  const Checkout checkout = check_out(package.spec, revision, staging_.new_scratch_path(), project_.root);
  package.folder = checkout.folder;
  package.pin = checkout.commit;
  const auto is_excused = [](const PackageSpec& request) {
    return request.fields["warn-unpinned"] == Value(false);
  };
  if (includes({"HEAD", "main", "master"}, revision) && std::ranges::none_of(requests, is_excused)) {
    messages_.warn(make_warning("DepsUnpinned",
                                cat("The git package ", package.spec.shown_address, " follows ", revision,
                                    ", which may change under you. Set `revision` to a tag or a commit."),
                                package.spec.location));
  }
}

void PackageResolver::read_files(PinnedPackage& package) {
  const PackageSpec& spec = package.spec;
  const std::string shown = spec.kind == PackageKind::kTarball ? spec.text("name") : spec.shown_address;
  SourceRef file;
  const Value settings = read_yaml_mapping(package.folder, "dbt_project.yml", shown, file);
  if (!file) spec.fail(cat("There is no dbt_project.yml in ", shown, "."));
  package.name = spec.kind == PackageKind::kTarball ? shown : settings["name"].string_or();
  package.needs =
      parse_package_specs(read_package_list(package.folder, shown, options_, messages_), package.name);
}

PinnedPackage PackageResolver::pin(const std::vector<PackageSpec>& requests) {
  PinnedPackage package{requests[0]};
  const PackageSpec& spec = package.spec;
  if (spec.kind == PackageKind::kHub) {
    pin_from_hub(package, requests);
    return package;
  }
  if (is_from_git(spec)) {
    pin_from_git(package, requests);
  } else if (spec.kind == PackageKind::kTarball) {
    package.folder = download_and_unpack(spec, spec.address, cat("the tarball ", spec.text("name")));
  } else {
    // As in dbt, even a package's own local packages are found from the root project.
    const std::string home = spec.address.starts_with("~/") ? environment_variable("HOME").value_or("~") : "";
    package.folder =
        normal_path(home.empty() ? join_path(project_.root, spec.address) : home + spec.address.substr(1));
  }
  read_files(package);
  return package;
}

void PackageResolver::check_names(const std::vector<PinnedPackage>& packages) const {
  StringMap<std::string> owners = {{project_.name, "the project itself"}};
  for (const PinnedPackage& package : packages) {
    const std::string& name = package.name;
    if (name.empty() || name[0] == '.' || contains(name, "/") || name.find('\0') != std::string::npos) {
      package.spec.fail(cat("'", name, "' cannot be the name of a package."));
    }
    const auto [owner, is_new] = owners.emplace(name, package.spec.shown_address);
    if (!is_new) {
      package.spec.fail(cat("Both ", owner->second, " and ", package.spec.shown_address, " are named ", name,
                            ". Keep one."));
    }
  }
}

// As dbt does, this goes level by level and never takes back what an earlier choice asked for.
std::vector<PinnedPackage> PackageResolver::resolve(const std::vector<PackageSpec>& wanted) {
  std::vector<Demand> demands;
  for (std::vector<PackageSpec> level = wanted; !level.empty();) {
    std::vector<size_t> touched;
    for (const PackageSpec& request : std::exchange(level, {}))
      touched.push_back(add_request(demands, request));
    for (const size_t position : touched) {
      Demand& demand = demands[position];
      if (!demand.choice) demand.choice = pin(demand.requests);
      if (includes(demand.pins_followed, demand.choice->pin)) continue;
      demand.pins_followed.push_back(demand.choice->pin);
      level.insert(level.end(), demand.choice->needs.begin(), demand.choice->needs.end());
    }
  }
  std::vector<PinnedPackage> packages;
  for (Demand& demand : demands) packages.push_back(std::move(*demand.choice));
  check_names(packages);
  return packages;
}

std::vector<PinnedPackage> PackageResolver::follow_lock(std::vector<PackageSpec> locked,
                                                        std::vector<PackageSpec> wanted) {
  std::vector<PinnedPackage> packages;
  for (PackageSpec& spec : locked) {
    const auto original = std::ranges::find(wanted, spec.shown_address, &PackageSpec::shown_address);
    if (original != wanted.end()) spec.address = original->address;
    const PinnedPackage& package = packages.emplace_back(pin({spec}));
    wanted.insert(wanted.end(), package.needs.begin(), package.needs.end());
  }
  check_names(packages);
  return packages;
}

}  // namespace plait

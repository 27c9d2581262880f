#include "packages/install.h"

#include "base/files.h"
#include "base/path.h"
#include "packages/package_file.h"
#include "packages/resolver.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr std::string_view kLockFile = "package-lock.yml";

class Installer {
 public:
  Installer(const InstallRequest& request, const LoadOptions& options, Messages& messages)
      : request_(request),
        options_(options),
        messages_(messages),
        project_(read_project_alone(options, messages)) {}

  void run() {
    PackageList list = read_package_list(project_.root, "", options_, messages_);
    if (!request_.add_package.empty()) {
      const std::string name = list.file ? list.file->path : "packages.yml";
      list =
          package_list_in(make_source(name, with_package_added(list, request_), true), options_, messages_);
    }
    const std::vector<PackageSpec> wanted = parse_package_specs(list);
    const bool has_lock = is_file(path_of(kLockFile));
    if (wanted.empty())
      request_.report("DepsNoPackagesFound", "M013", "No packages were found in packages.yml");
    if (wanted.empty() && (!has_lock || !list.file)) return;

    check_nothing_is_lost(project_.root, "the project");
    for (const std::string& path : source_paths())
      check_nothing_is_lost(path_of(path), cat("the folder ", path));
    Staging staging(project_.packages_install_path);
    PackageResolver resolver(project_, options_, messages_, staging);
    const std::string fingerprint = fingerprint_of(wanted);
    const SourceRef lock = has_lock && !request_.upgrade
                               ? read_source(path_of(kLockFile), std::string(kLockFile), true)
                               : nullptr;
    const bool is_locked = lock && parse_yaml(lock)["sha1_hash"].str() == fingerprint;
    if (is_locked && request_.lock_only) return;
    std::vector<PinnedPackage> packages =
        is_locked
            ? resolver.follow_lock(parse_package_specs(package_list_in(lock, options_, messages_)), wanted)
            : resolver.resolve(wanted);

    if (!request_.lock_only) {
      for (PinnedPackage& package : packages) stage(package, resolver, staging.successor());
      staging.replace_folder();
    }
    if (!request_.add_package.empty()) write_list(*list.file);
    if (!is_locked) write_lock(packages, fingerprint);
  }

 private:
  std::string path_of(std::string_view name) const { return join_path(project_.root, name); }

  Strings source_paths() const {
    Strings all;
    for (const Strings* paths :
         {&project_.model_paths, &project_.seed_paths, &project_.snapshot_paths, &project_.test_paths,
          &project_.analysis_paths, &project_.macro_paths, &project_.function_paths}) {
      all.insert(all.end(), paths->begin(), paths->end());
    }
    return all;
  }

  // Installing replaces all that the packages' folder holds.
  void check_nothing_is_lost(const std::string& path, std::string_view what) const {
    if (!is_within(path, project_.packages_install_path)) return;
    throw Error(ErrorKind::kRuntime,
                cat("Nothing was installed, because that would delete ", what,
                    ", which is in the packages-install-path."),
                {project_.file});
  }

  void stage(PinnedPackage& package, PackageResolver& resolver, const std::string& folder) const {
    const PackageSpec& spec = package.spec;
    request_.report(
        "DepsStartPackageInstall", "M014",
        cat("Installing ", spec.kind == PackageKind::kTarball ? package.name : spec.shown_address));
    if (spec.kind == PackageKind::kHub) resolver.download_from_hub(package);
    if (spec.kind == PackageKind::kLocal) {
      check_nothing_is_lost(package.folder, cat("the local package ", spec.shown_address));
      make_link(package.folder, join_path(folder, package.name));
    } else {
      move_folder(package.folder, join_path(folder, package.name));
    }
    request_.report("DepsInstallInfo", "M015", cat("Installed from ", origin_of(package)));
    if (spec.kind != PackageKind::kHub) return;
    if (package.release.newest_version == package.pin) {
      request_.report("DepsUpToDate", "M017", "Up to date!");
    } else {
      request_.report("DepsUpdateAvailable", "M016",
                      cat("Updated version available: ", package.release.newest_version));
    }
  }

  static std::string origin_of(const PinnedPackage& package) {
    if (package.spec.kind == PackageKind::kHub) return cat("version ", package.pin);
    if (package.spec.kind == PackageKind::kLocal) return cat("<local @ ", package.spec.shown_address, ">");
    return package.spec.kind == PackageKind::kTarball ? "tarball" : cat("revision ", package.pin);
  }

  void write_list(const SourceFile& file) const {
    replace_file(path_of(file.path), file.text);
    request_.report("DepsAddPackage", "M032", cat("Added the package to ", file.path));
  }

  void write_lock(const std::vector<PinnedPackage>& packages, const std::string& fingerprint) const {
    List entries;
    for (const PinnedPackage& package : packages) entries.push_back(package.lock_entry());
    replace_file(path_of(kLockFile), package_list_text(Value::list(std::move(entries))) +
                                         to_yaml(Value::dict({{"sha1_hash", fingerprint}})));
    request_.report("DepsLockUpdating", "M031", cat("Updating lock file in file path: ", path_of(kLockFile)));
  }

  const InstallRequest& request_;
  const LoadOptions& options_;
  Messages& messages_;
  Project project_;
};

}  // namespace

void install_packages(const InstallRequest& request, const LoadOptions& options, Messages& messages) {
  Installer(request, options, messages).run();
}

}  // namespace plait

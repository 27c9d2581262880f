#pragma once

#include "packages/folders.h"
#include "packages/hub.h"

namespace plait {

// A package with its version chosen.
struct PinnedPackage {
  PackageSpec spec;    // The first request for it.
  std::string name;    // Of the folder that it is installed as.
  std::string pin;     // A version or a commit.
  std::string folder;  // Where its files are; empty for a hub package that is yet to be downloaded.
  HubRelease release;
  std::vector<PackageSpec> needs;

  Value lock_entry() const;
};

class PackageResolver {
 public:
  PackageResolver(const Project& project, const LoadOptions& options, Messages& messages, Staging& staging)
      : project_(project),
        options_(options),
        messages_(messages),
        staging_(staging),
        hub_(options.version_check, messages) {}

  // These and all that they need, nearest first.
  std::vector<PinnedPackage> resolve(const std::vector<PackageSpec>& wanted);
  // Exactly the locked ones. The lock file has no credentials, so those come from `wanted` and what it needs.
  std::vector<PinnedPackage> follow_lock(std::vector<PackageSpec> locked, std::vector<PackageSpec> wanted);

  void download_from_hub(PinnedPackage& package);

 private:
  PinnedPackage pin(const std::vector<PackageSpec>& requests);
  void pin_from_hub(PinnedPackage& package, const std::vector<PackageSpec>& requests);
  void pin_from_git(PinnedPackage& package, const std::vector<PackageSpec>& requests);
  void read_files(PinnedPackage& package);
  std::string download_and_unpack(const PackageSpec& spec, const std::string& url, std::string_view what);
  void check_names(const std::vector<PinnedPackage>& packages) const;

  const Project& project_;
  const LoadOptions& options_;
  Messages& messages_;
  Staging& staging_;
  Hub hub_;
};

}  // namespace plait

#pragma once

#include "packages/package_spec.h"

namespace plait {

struct Checkout {
  std::string folder;  // Of the package: the subdirectory, where there is one.
  std::string commit;
};

// The files of a git or private package at `revision`, in the new folder `scratch`.
Checkout check_out(const PackageSpec& spec, const std::string& revision, const std::string& scratch,
                   const std::string& project_root);

}  // namespace plait

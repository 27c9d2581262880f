#pragma once

#include "packages/install.h"
#include "packages/package_spec.h"

// Writing packages.yml and package-lock.yml.
namespace plait {

// "packages:" and the entries, laid out as dbt lays them out.
std::string package_list_text(const Value& entries);

// The text of the list's file with the request's package in it, in place of any entry for the same one.
// Comments and layout are kept where the list is written as a block.
std::string with_package_added(const PackageList& list, const InstallRequest& request);

}  // namespace plait

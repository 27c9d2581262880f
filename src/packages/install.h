#pragma once

#include <functional>

#include "context/services.h"

namespace plait {

struct InstallRequest {
  bool upgrade = false;        // Choose versions anew, even where the lock file is current.
  bool lock_only = false;      // Write the lock file, and install nothing.
  std::string add_package;     // NAME or NAME@VERSION.
  std::string source = "hub";  // Of that package: hub, git or local.
  // Each step, under the name and code that dbt's log has for it.
  std::function<void(std::string_view event, std::string_view code, const std::string& text)> report;
};

// `deps`. It throws an Error for any failure, and then the project's files and packages are as they were.
void install_packages(const InstallRequest& request, const LoadOptions& options, Messages& messages);

}  // namespace plait

#pragma once

#include <vector>

#include "manifest/node.h"
#include "manifest/project.h"

namespace plait {

enum class FileRole : uint8_t {
  kMacros,
  kGenericTests,
  kDocs,
  kProperties,
  kFixture,
  // These hold nodes, and are listed in the order in which dbt puts them in `graph`.
  kModel,
  kSnapshots,
  kAnalysis,
  kSingularTest,
  kSeed,
  kFunction,
};

struct ProjectFile {
  const Project* project = nullptr;
  FileRole role = FileRole::kModel;
  std::string path;                // Below the folder that the project names for its role.
  std::string original_file_path;  // Below the project.
  std::string name;                // Without its extensions.

  std::string absolute() const;
  std::string shown() const;
  SourceRef read() const;
};

// Every file of every project that plait reads, less what .dbtignore names.
std::vector<ProjectFile> list_project_files(const Configuration& configuration);

}  // namespace plait

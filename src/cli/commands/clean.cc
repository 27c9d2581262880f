#include <filesystem>

#include "base/files.h"
#include "base/path.h"
#include "cli/command_call.h"
#include "cli/commands/commands.h"

namespace plait {
namespace {

// Through links, and with a final slash.
std::string real_folder(const std::string& root, std::string_view path) {
  std::error_code code;
  const std::string real = std::filesystem::weakly_canonical(join_path(root, path), code).string();
  if (code) throw Error(ErrorKind::kRuntime, cat("Cannot resolve ", path, ": ", code.message(), "."));
  return real.ends_with('/') ? real : real + "/";
}

// Empty when it may be deleted.
std::string reason_to_keep(const Project& project, const std::string& folder, bool inside_only) {
  const std::string root = real_folder(project.root, ".");
  if (root.starts_with(folder)) return "holds the project itself";
  if (inside_only && !folder.starts_with(root))
    return "is outside the project; --no-clean-project-files-only allows that";
  for (const Strings* paths :
       {&project.model_paths, &project.seed_paths, &project.snapshot_paths, &project.test_paths,
        &project.analysis_paths, &project.macro_paths, &project.function_paths, &project.docs_paths}) {
    for (const std::string& path : *paths) {
      const std::string source = real_folder(project.root, path);
      if (source != root && (source.starts_with(folder) || folder.starts_with(source))) {
        return cat("holds files of the source path '", path, "'");
      }
    }
  }
  return {};
}

}  // namespace

bool clean_project(CommandCall& call) {
  const Project& project = call.project();
  const Value& listed = project.settings["clean-targets"];
  const Strings targets = listed.is_none() ? Strings{project.target_path} : listed.strings();
  std::vector<Diagnostic> refusals;
  for (const std::string& target : targets) {
    const std::string reason = reason_to_keep(project, real_folder(project.root, target),
                                              call.flags().on("clean_project_files_only"));
    if (reason.empty()) continue;
    refusals.push_back(make_error(ErrorKind::kRuntime,
                                  cat("Nothing was cleaned, because '", target, "' ", reason, "."),
                                  {project.file}));
  }
  if (!refusals.empty()) call.fail(std::move(refusals));

  for (const std::string& target : targets) {
    const std::string folder = normal_path(real_folder(project.root, target));
    // As in dbt, a file of that name stays.
    if (is_folder(folder)) remove_tree(folder);
    call.log().emit({"ConfirmCleanPath", "Z013"}, cat("Cleaned ", folder, "/*"),
                    [&] { return Value::dict({{"path", folder}}); });
  }
  call.log().emit({"FinishedCleanPaths", "Z015"}, "Finished cleaning all paths.");
  return true;
}

}  // namespace plait

#include <algorithm>
#include <cctype>

#include "base/embedded.h"
#include "base/files.h"
#include "base/path.h"
#include "cli/command_call.h"
#include "cli/commands/commands.h"
#include "load/configuration.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr std::string_view kStarterFolder = "starter/";
constexpr std::string_view kProfilesFile = "profiles.yml";

std::string filled_in(std::string_view text, std::string_view project, std::string_view profile) {
  return replace_all(replace_all(text, "PROJECT_NAME", project), "PROFILE_NAME", profile);
}

void check_project_name(const std::string& name) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (!std::ranges::all_of(name, is_allowed) || std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
    refuse_usage(
        cat("'", name, "' cannot name a project: use letters, digits and underscores, and no digit first."));
  }
  if (includes({"dbt", "dbt_duckdb", "dbt_postgres"}, name))
    refuse_usage(cat("The name '", name, "' is that of a built-in package."));
}

// Adds a DuckDB profile after what the file holds, unless it has one of that name.
void add_profile(CommandCall& call, const std::string& root, const std::string& project,
                 const std::string& profile) {
  const std::string chosen = call.flags().text("profiles_dir");
  const std::string path = join_path(chosen.empty() ? root : chosen, kProfilesFile);
  if (is_file(path) && parse_yaml(read_source(path, path, true)).entries().contains(profile)) {
    call.log().note(cat(path, " already has the profile ", profile, "."));
    return;
  }
  const auto starter =
      std::ranges::find(embedded_files(), cat(kStarterFolder, kProfilesFile), &EmbeddedFile::path);
  const std::string entry = cat(is_file(path) ? "\n" : "", filled_in(starter->text, project, profile));
  OutputFile(path, OutputFile::Mode::kAppend).write(entry);
  call.log().note(cat("Added the DuckDB profile ", profile, " to ", path, "."));
}

bool set_up_existing_project(CommandCall& call) {
  const Project* project = nullptr;
  try {
    project = &call.project();
  } catch (const Error&) {
    refuse_usage("Name the new project, as in: plait init my_project");
  }
  if (call.flags().on("skip_profile_setup")) return true;
  try {
    const Profile profile = read_profile(call.load_options(), call.reporter());
    call.log().note(
        cat("The project already has a profile, in ", join_path(profile.folder, kProfilesFile), "."));
  } catch (const Error&) {
    add_profile(call, project->root, project->name, project->settings["profile"].string_or(project->name));
  }
  return true;
}

}  // namespace

bool init_project(CommandCall& call) {
  const Flags& flags = call.flags();
  const std::string name = flags.text("project_name");
  if (name.empty()) return set_up_existing_project(call);
  check_project_name(name);
  const std::string root = join_path(flags.text("project_dir"), name);
  if (is_file(root) || !list_folder(root).empty())
    throw Error(ErrorKind::kRuntime, cat(root, " already exists, and was left as it is."));

  const std::string profile = flags.on("profile") ? flags.text("profile") : name;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.starts_with(kStarterFolder) || file_name(file.path) == kProfilesFile) continue;
    write_file(join_path(root, file.path.substr(kStarterFolder.size())), filled_in(file.text, name, profile));
  }
  if (!flags.on("skip_profile_setup") && !flags.on("profile")) add_profile(call, root, name, profile);
  call.log().note(cat("Made the project ", name, ". To build it: cd ", root, " && plait build"));
  return true;
}

}  // namespace plait

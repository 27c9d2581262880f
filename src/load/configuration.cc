#include "load/configuration.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"
#include "load/project/project_file.h"
#include "load/sqlmesh/project.h"
#include "load/yaml/render.h"
#include "value/number.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr std::string_view kProfilesFile = "profiles.yml";

Value render_with_secrets(const Value& written, const YamlPlace& place, const LoadOptions& options,
                          Messages& messages) {
  const Configuration configuration(options);
  return render_yaml({YamlScope::File::kProfile, &configuration, &messages}, written, place);
}

Strings keys_of(const Value& dict) {
  Strings keys;
  for (const auto& entry : dict.entries()) keys.push_back(entry.key.str());
  return keys;
}

bool lacks_variable(const Error& error) {
  return contains(error.what(), "Env var required but not provided");
}

// DuckDB's settings are nested, and those that a local run uses can do with an empty text.
Value render_or_blank(const Value& written, const YamlPlace& place, const LoadOptions& options,
                      Messages& messages) {
  Value rendered = written.deep_copy();
  if (rendered.is_dict()) {
    for (auto& [key, value] : rendered.as_dict()) value = render_or_blank(value, place, options, messages);
  } else if (rendered.is_list()) {
    for (Value& item : rendered.as_list()) item = render_or_blank(item, place, options, messages);
  } else {
    try {
      return render_with_secrets(written, place, options, messages);
    } catch (const Error& error) {
      if (!lacks_variable(error)) throw;
      return "";
    }
  }
  return rendered;
}

// A password may hold "{{" or "{%" by chance; dbt then takes it as written.
Value render_output(const Value& written, const YamlPlace& place, const LoadOptions& options,
                    Messages& messages) {
  const std::string type = render_with_secrets(written["type"], place / "type", options, messages).str();
  const bool is_local = options.flags["local"].truthy();
  if (is_local && type == "duckdb") return render_or_blank(written, place, options, messages);
  const bool needs_no_credentials = is_local || loads_without_credentials(type);
  Dict output = written.entries();
  for (auto& [key, value] : output) {
    const std::string name = key.str();
    try {
      value = render_with_secrets(value, place / name, options, messages);
    } catch (const Error& error) {
      if (needs_no_credentials && lacks_variable(error)) {
        value = unset_setting(error);
      } else if (name != "password" || contains(value.str(), "env_var")) {
        throw;
      }
    }
  }
  for (const std::string_view key : {"host", "port", "user", "password"}) {
    if (is_local && type == "postgres" && output[key].is_none() &&
        (key != "password" || output["pass"].is_none()))
      output.set(key, unset_setting(Error(cat("The target has no '", key, "'."))));
  }
  return output;
}

int thread_count(const Value& written, const YamlPlace& place) {
  if (written.is_none()) return 1;
  const auto count = parse_integer(trim(written.str()));
  if (!count || !count->is_int() || count->as_int() < 1 || count->as_int() > UINT16_MAX) {
    place.fail("'threads' must be a whole number, 1 or more.");
  }
  return static_cast<int>(count->as_int());
}

Profile read_profile_of(const Project& project, const LoadOptions& options, Messages& messages,
                        SourceRef& file) {
  if (is_sqlmesh_project(project)) {
    file = project.file;
    return read_gateway(project, options, messages);
  }
  Profile profile;
  profile.name = options.profile.empty() ? project.settings["profile"].string_or() : options.profile;
  if (profile.name.empty()) {
    throw Error(ErrorKind::kRuntime, "No profile is named. Add `profile: NAME` here, or pass --profile.",
                {project.file});
  }
  profile.folder = find_profiles_folder(options, project.root);
  const std::string shown = profile.folder == project.root ? "" : profile.folder;
  const Value profiles = read_yaml_mapping(profile.folder, kProfilesFile, shown, file, true);
  if (!file) {
    throw Error(ErrorKind::kRuntime,
                cat("plait in place of dbt looked for a profiles.yml file in ",
                    options.profiles_dir.empty() ? profile.folder : options.profiles_dir,
                    ", and found none. Put one there or beside dbt_project.yml, or pass --profiles-dir."));
  }
  const Value& entry = profiles[profile.name];
  const YamlPlace place = YamlPlace(file) / profile.name;
  if (!entry.is_dict()) {
    place.fail(cat("Could not find profile named '", profile.name, "'.",
                   did_you_mean(profile.name, keys_of(profiles))));
  }
  profile.target_name = options.target;
  if (profile.target_name.empty()) {
    profile.target_name =
        render_with_secrets(entry["target"], place / "target", options, messages).string_or("default");
  }
  const Value& output = entry["outputs"][profile.target_name];
  const YamlPlace output_place = place / "outputs" / profile.target_name;
  if (!output.is_dict()) {
    output_place.fail(cat("The profile '", profile.name, "' does not have a target named '",
                          profile.target_name, "'. Its outputs are: ", join(keys_of(entry["outputs"]), ", "),
                          "."));
  }
  profile.output = render_output(output, output_place, options, messages);
  profile.adapter_type = profile.output["type"].string_or();
  if (profile.adapter_type.empty())
    output_place.fail("This output needs a 'type', such as duckdb or postgres.");
  profile.threads =
      options.threads.value_or(thread_count(profile.output["threads"], output_place / "threads"));
  return profile;
}

// Flags once stood under `config:` in profiles.yml.
void add_flags_from_profiles(const Project& project, const LoadOptions& options) {
  if (project.settings["flags"].truthy() || is_sqlmesh_project(project)) return;
  try {
    SourceRef file;
    const Value profiles =
        read_yaml_mapping(find_profiles_folder(options, project.root), kProfilesFile, "", file, true);
    if (profiles["config"].is_dict()) project.settings.as_dict().set("flags", profiles["config"]);
  } catch (const Error&) {
    return;  // A command that needs the profile reports it.
  }
}

void check_packages_installed(const Configuration& configuration, Messages& messages) {
  const Project& root = configuration.root();
  SourceRef file;
  size_t listed = read_yaml_mapping(root.root, "package-lock.yml", "", file)["packages"].items().size();
  for (const std::string_view name : {"packages.yml", "dependencies.yml"}) {
    if (listed > 0) break;
    const Value document = read_yaml_mapping(root.root, name, "", file);
    listed = document["packages"].items().size();
    if (document["projects"].truthy()) {
      messages.warn(make_warning("UnsupportedSetting",
                                 "plait does not follow `projects:` into other dbt projects.",
                                 (YamlPlace(file) / "projects").location()));
    }
  }
  const size_t installed = configuration.projects.size() - 1;
  if (installed < listed) {
    throw Error(ErrorKind::kCompilation,
                cat("This file lists ", plural(listed, "package"), ", but ",
                    relative_path(root.packages_install_path, root.root), " holds ", installed,
                    ". Run `plait deps` to install them."),
                {file});
  }
}

void read_packages(Configuration& configuration, const Value& target, Messages& messages) {
  const std::string folder = configuration.root().packages_install_path;
  const std::string shown = relative_path(folder, configuration.root().root);
  for (const std::string& name : list_subfolders(folder)) {
    if (name.starts_with("__") || name.starts_with('.')) continue;
    Project package = read_project(
        {join_path(folder, name), join_path(shown, name), configuration.options, messages, target});
    if (const Project* namesake = configuration.find_project(package.name)) {
      (YamlPlace(package.file) / "name")
          .fail(cat("Two projects are named '", package.name, "': this one and ", namesake->file->path, "."));
    }
    configuration.projects.push_back(std::move(package));
  }
  check_packages_installed(configuration, messages);
}

}  // namespace

std::string find_project_root(const LoadOptions& options) {
  const std::string start = absolute_path(options.project_dir);
  for (std::string folder = start;; folder = std::string(parent_path(folder))) {
    if (is_file(join_path(folder, "dbt_project.yml")) || is_sqlmesh_root(folder)) return folder;
    if (!options.project_dir.empty() || folder == "/") break;
  }
  throw Error(ErrorKind::kRuntime,
              cat("No dbt_project.yml found in ", start, options.project_dir.empty() ? " or above it" : "",
                  ". Run plait in a project's folder, pass --project-dir, or start one with `plait init`."));
}

std::string find_profiles_folder(const LoadOptions& options, const std::string& project_root) {
  if (!options.profiles_dir.empty()) return absolute_path(options.profiles_dir);
  for (const std::string& folder : {absolute_path(""), project_root}) {
    if (is_file(join_path(folder, kProfilesFile))) return folder;
  }
  return join_path(environment_variable("HOME").value_or(""), ".dbt");
}

Project read_project_alone(const LoadOptions& options, Messages& messages) {
  Project project = read_project({find_project_root(options), "", options, messages});
  add_flags_from_profiles(project, options);
  return project;
}

Profile read_profile(const LoadOptions& options, Messages& messages) {
  Project project;
  try {
    project = read_project_alone(options, messages);
  } catch (const Error&) {
    if (options.profile.empty()) throw;  // Otherwise the project is not needed to name it.
    project.root = absolute_path(options.project_dir);
  }
  SourceRef file;
  return read_profile_of(project, options, messages, file);
}

Configured read_configuration(const LoadOptions& options, Messages& messages) {
  Configured configured{Configuration(options)};
  Configuration& configuration = configured.configuration;

  const Project bare = read_project_alone(options, messages);
  SourceRef profiles_file;
  const Profile& profile = configuration.profile = read_profile_of(bare, options, messages, profiles_file);
  const auto adapter_for = [&](const Value& quoting) {
    try {
      return make_adapter({profile.adapter_type, profile.output, quoting, bare.root, profile.threads});
    } catch (Error& error) {
      Location& location = error.diagnostic().location;
      if (!location)
        location = (YamlPlace(profiles_file) / profile.name / "outputs" / profile.target_name).location();
      throw;
    }
  };
  // The project's settings may read `target`, and the adapter needs the project's quoting.
  configured.adapter = adapter_for(Value());
  const Value target = make_target(profile, *configured.adapter);
  configuration.projects.push_back(read_project({bare.root, "", options, messages, target}));
  const Value settings = configuration.root().settings;
  if (!settings["flags"].truthy()) settings.as_dict().set("flags", bare.settings["flags"]);
  if (settings["quoting"].truthy()) configured.adapter = adapter_for(settings["quoting"]);
  settings.as_dict().set("quoting", configured.adapter->quoting());
  configured.adapter->set_behavior_flags(settings["flags"]);
  read_packages(configuration, target, messages);
  return configured;
}

PackageList read_package_list(const std::string& project_root, std::string_view shown_prefix,
                              const LoadOptions& options, Messages& messages) {
  SourceRef packages_file;
  SourceRef dependencies_file;
  const Value packages =
      read_yaml_mapping(project_root, "packages.yml", shown_prefix, packages_file, true)["packages"];
  const Value plain =
      read_yaml_mapping(project_root, "dependencies.yml", shown_prefix, dependencies_file, true)["packages"];
  if (!plain.is_none() && !packages.is_none()) {
    (YamlPlace(dependencies_file) / "packages")
        .fail("Packages are listed both here and in packages.yml. Keep one.");
  }
  if (!plain.is_none()) return {plain, plain, dependencies_file};
  return packages_file ? package_list_in(packages_file, options, messages) : PackageList();
}

PackageList package_list_in(const SourceRef& file, const LoadOptions& options, Messages& messages) {
  const Value written = parse_yaml(file)["packages"];
  return {render_with_secrets(written, YamlPlace(file) / "packages", options, messages), written, file};
}

}  // namespace plait

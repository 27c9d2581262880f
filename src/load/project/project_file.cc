#include "load/project/project_file.h"

#include <algorithm>

#include "base/files.h"
#include "base/path.h"
#include "base/version.h"
#include "load/project/semver.h"
#include "load/sqlmesh/project.h"
#include "load/yaml/render.h"
#include "load/yaml/shape.h"
#include "value/yaml.h"

namespace plait {
namespace {

// Vars, hooks and the query comment are rendered for each node that uses them.
bool is_rendered_later(KeyPath path) {
  static const Strings kLateSettings{"vars", "on-run-start", "on-run-end", "query-comment"};
  static const Strings kHooks{"pre-hook", "post-hook", "pre_hook", "post_hook"};
  return includes(kLateSettings, path.front()) || std::ranges::any_of(path, [](std::string_view key) {
           return includes(kHooks, key.substr(std::min(key.find_first_not_of("+ "), key.size())));
         });
}

Value with_current_spellings(const Value& written, const YamlPlace& place) {
  static const std::initializer_list<std::pair<std::string_view, std::string_view>> kRenamed{
      {"source-paths", "model-paths"},
      {"data-paths", "seed-paths"},
      {"tests", "data_tests"},
      {"semantic-models", "semantic_models"},
      {"saved-queries", "saved_queries"}};
  Dict settings = written.entries();
  for (const auto& [old_name, name] : kRenamed) {
    const Value value = settings.take(old_name);
    if (!value.truthy()) continue;
    if (settings[name].truthy()) {
      (place / old_name)
          .fail(cat("'", old_name, "' and '", name, "' are one setting. Keep only '", name, "'."));
    }
    settings.set(name, value);
  }
  return settings;
}

Value render_settings(const ProjectRequest& request, const Value& written, const Value& vars,
                      const YamlPlace& place) {
  Configuration configuration(request.options);
  configuration.options.vars = vars;
  const YamlScope scope{YamlScope::File::kProject, &configuration, &request.messages, request.target};
  if (!request.target.is_none()) return render_yaml(scope, written, place, is_rendered_later);

  Dict settings = written.entries();
  for (auto& [key, value] : settings) {
    try {
      value = Value(render_yaml(scope, Value::dict({{key.str(), value}}), {}, is_rendered_later)[key.str()]);
    } catch (const Error&) {
      continue;  // The full read, which has a target, reports it.
    }
  }
  return settings;
}

void check_name(const std::string& name, const YamlPlace& place) {
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, is_word)) {
    place.fail(
        cat("A project's name takes letters, digits and underscores, and does not start with a digit; '",
            name, "' does not fit."));
  }
}

void check_required_version(const Project& project, const YamlPlace& place) {
  const Value& required = project.settings["require-dbt-version"];
  const Version ours = parse_version(kDbtVersion).value_or(Version{});
  for (const std::string& text :
       required.is_string() ? split(required.as_string(), ',') : required.strings()) {
    const auto rule = VersionRule::parse(text);
    if (!rule) place.fail(cat("'", text, "' is not a version rule, such as '>=1.5.0'."));
    if (!rule->allows(ours)) {
      place.fail(cat("The project '", project.name, "' needs dbt ", text, ", and plait behaves as dbt ",
                     kDbtVersion, ". Pass --no-version-check to run it anyway."));
    }
  }
}

void read_paths(Project& project, const LoadOptions& options) {
  const Value& settings = project.settings;
  project.model_paths = settings["model-paths"].strings();
  project.seed_paths = settings["seed-paths"].strings();
  project.snapshot_paths = settings["snapshot-paths"].strings();
  project.test_paths = settings["test-paths"].strings();
  project.analysis_paths = settings["analysis-paths"].strings();
  project.macro_paths = settings["macro-paths"].strings();
  project.function_paths = settings["function-paths"].strings();
  project.docs_paths =
      settings["docs-paths"].is_none() ? project.source_paths() : settings["docs-paths"].strings();

  const auto resolve = [&](const std::string& chosen, std::string_view key) {
    return normal_path(join_path(project.root, chosen.empty() ? settings[key].str() : chosen));
  };
  project.target_path = resolve(options.target_path, "target-path");
  project.log_path = options.log_path.empty() ? resolve("", "log-path") : absolute_path(options.log_path);
  project.packages_install_path = resolve("", "packages-install-path");
}

Project read_sqlmesh_project(const ProjectRequest& request) {
  Project project{.root = request.root};
  Dict settings = read_sqlmesh_settings(request, project.file).entries();
  const Value own = settings.take("sqlmesh");
  project.unrendered = std::move(settings);
  project.settings = Shape::named("project").conform(project.unrendered, YamlPlace(project.file));
  project.settings.as_dict().set("sqlmesh", own);
  project.name = project.settings["name"].str();
  read_paths(project, request.options);
  return project;
}

}  // namespace

Value read_yaml_mapping(const std::string& folder, std::string_view name, std::string_view shown_prefix,
                        SourceRef& source, bool holds_secrets) {
  const std::string path = join_path(folder, name);
  if (!is_file(path)) return {};
  source = read_source(path, join_path(shown_prefix, name), holds_secrets);
  Value document = parse_yaml(source);
  if (!document.is_none() && !document.is_dict()) {
    throw Error(ErrorKind::kParsing, "This file must be a mapping of keys to values.", {source, 0});
  }
  return document;
}

Project read_project(const ProjectRequest& request) {
  Project project;
  project.root = request.root;
  project.shown_prefix = request.shown_prefix;
  if (project.shown_prefix.empty() && is_sqlmesh_root(project.root)) return read_sqlmesh_project(request);
  const Value written =
      read_yaml_mapping(project.root, "dbt_project.yml", project.shown_prefix, project.file);
  if (!project.file) {
    throw Error(ErrorKind::kRuntime, cat("There is no dbt_project.yml in ", project.root, "."));
  }
  const YamlPlace place(project.file);
  project.unrendered = with_current_spellings(written, place);

  // A package's settings see neither --vars nor vars.yml.
  const bool is_root = project.shown_prefix.empty();
  SourceRef vars_file;
  const Value file_vars =
      is_root ? read_yaml_mapping(project.root, "vars.yml", "", vars_file)["vars"] : Value();
  const Value vars = is_root ? merged(file_vars, request.options.vars) : Value::dict();
  project.settings =
      Shape::named("project").conform(render_settings(request, project.unrendered, vars, place), place);
  Dict& settings = project.settings.as_dict();
  if (const Value* comment = written.entries().find("query-comment")) settings.set("query-comment", *comment);
  if (file_vars.truthy()) {
    if (settings["vars"].truthy()) (place / "vars").fail("Vars are set both here and in vars.yml. Keep one.");
    settings.set("vars", file_vars);
  }

  project.name = settings["name"].str();
  check_name(project.name, place / "name");
  if (request.options.version_check && !request.target.is_none()) {
    check_required_version(project, place / "require-dbt-version");
  }
  read_paths(project, request.options);
  return project;
}

}  // namespace plait

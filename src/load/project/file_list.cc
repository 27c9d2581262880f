#include "load/project/file_list.h"

#include <algorithm>

#include "base/files.h"
#include "base/parallel.h"
#include "base/path.h"
#include "load/nodes/whitespace.h"
#include "load/project/ignore_rules.h"

namespace plait {
namespace {

struct Search {
  FileRole role;
  Strings folders;
  Strings extensions;
  std::string_view subfolder;
};

std::vector<Search> searches_for(const Project& project) {
  using enum FileRole;
  return {
      {kMacros, project.macro_paths, {".sql"}},
      {kGenericTests, project.test_paths, {".sql"}, "generic/"},
      {kDocs, project.docs_paths, {".md"}},
      {kProperties, project.source_paths(), {".yml", ".yaml"}},
      {kFixture, project.test_paths, {".csv", ".sql"}, "fixtures/"},
      {kModel, project.model_paths, {".py", ".sql"}},
      {kSnapshots, project.snapshot_paths, {".sql"}},
      {kAnalysis, project.analysis_paths, {".sql"}},
      {kSingularTest, project.test_paths, {".sql"}},
      {kSeed, project.seed_paths, {".csv"}},
      {kFunction, project.function_paths, {".py", ".js", ".sql"}},
  };
}

class ProjectScan {
 public:
  ProjectScan(const Project& project, bool jinja_extensions)
      : project_(project),
        ignored_(join_path(project.root, ".dbtignore")),
        jinja_extensions_(jinja_extensions) {}

  std::vector<ProjectFile> run() {
    for (const Search& search : searches_for(project_)) {
      seen_.clear();
      for (const std::string& extension : search.extensions) {
        for (const std::string& folder : search.folders) add_matches(search, folder, extension);
      }
    }
    return std::move(found_);
  }

 private:
  // Several roles share a folder, which is walked once.
  const Strings& listing(const std::string& folder) {
    const std::string absolute = normal_path(join_path(project_.root, folder));
    const auto [entry, is_new] = listings_.try_emplace(absolute);
    if (is_new) entry->second = list_files_below(absolute);
    return entry->second;
  }

  // The node's name, or empty if the file is not of this kind.
  std::string_view name_of(std::string_view path, std::string_view extension) const {
    std::string_view name = file_name(path);
    if (name.find_first_of(".#~") == 0) return {};
    const std::string_view last = file_extension(name);
    if (jinja_extensions_ && (last == ".j2" || last == ".jinja" || last == ".jinja2")) name = file_stem(name);
    return equals_ignoring_case(file_extension(name), extension) ? file_stem(name) : std::string_view();
  }

  void add_matches(const Search& search, const std::string& folder, std::string_view extension) {
    for (const std::string& path : listing(folder)) {
      const std::string_view name = name_of(path, extension);
      if (name.empty() || !path.starts_with(search.subfolder)) continue;
      const bool is_reserved = path.starts_with("generic/") || path.starts_with("fixtures/");
      if (search.role == FileRole::kSingularTest && is_reserved) continue;
      std::string original = join_path(folder, path);
      if (ignored_.matches(original)) continue;
      // One listed folder may lie inside another.
      if (search.folders.size() > 1 && !seen_.insert(original).second) continue;
      found_.push_back({&project_, search.role, path, std::move(original), std::string(name)});
    }
  }

  const Project& project_;
  IgnoreRules ignored_;
  bool jinja_extensions_;
  StringMap<Strings> listings_;
  StringSet seen_;
  std::vector<ProjectFile> found_;
};

}  // namespace

std::string ProjectFile::absolute() const { return join_path(project->root, original_file_path); }

std::string ProjectFile::shown() const { return join_path(project->shown_prefix, original_file_path); }

// dbt strips each file, which decides whether a last block scalar ends its line and forgives an indented
// first line of YAML. Leading line breaks stay, so that lines keep their numbers.
SourceRef ProjectFile::read() const {
  std::string text = read_text(absolute(), shown());
  const std::string_view kept = strip_python_space(text);
  const auto begin = static_cast<size_t>(kept.data() - text.data());
  text.resize(begin + kept.size());
  if (role == FileRole::kProperties) {
    text.replace(0, begin, std::count(text.data(), text.data() + begin, '\n'), '\n');
  }
  return make_source(shown(), std::move(text));
}

std::vector<ProjectFile> list_project_files(const Configuration& configuration) {
  const bool jinja_extensions = configuration.behavior("allow_jinja_file_extensions");
  std::vector<std::vector<ProjectFile>> lists(configuration.projects.size());
  parallel_for(lists.size(),
               [&](size_t i) { lists[i] = ProjectScan(configuration.projects[i], jinja_extensions).run(); });
  std::vector<ProjectFile> files = std::move(lists.front());
  for (size_t i = 1; i < lists.size(); ++i) {
    files.insert(files.end(), std::move_iterator(lists[i].begin()), std::move_iterator(lists[i].end()));
  }
  return files;
}

}  // namespace plait

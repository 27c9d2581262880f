#include "load/loader.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "load/link/linker.h"
#include "load/nodes/code_files.h"
#include "load/nodes/macro_files.h"
#include "load/project/project_file.h"
#include "load/properties/exposures.h"
#include "load/properties/patches.h"
#include "load/properties/semantic_layer.h"
#include "load/properties/sources.h"
#include "load/properties/unit_tests.h"
#include "load/sqlmesh/link.h"
#include "load/yaml/render.h"
#include "manifest/selection/selector_file.h"

namespace plait {
namespace {

// What one file holds.
struct FileFacts {
  std::vector<MacroNode> macros;
  std::vector<DocBlock> docs;
  std::vector<Entry> entries;
  std::vector<Patch> patches;  // One for each entry; without properties where it is no patch.
  std::vector<Draft> drafts;
};

// One piece of work on the property files, and the nodes that it made.
struct Declaration {
  const Entry* entry = nullptr;
  const Patch* patch = nullptr;
  const SourceEntry* source = nullptr;
  size_t table = 0;
  std::vector<Draft> made;
};

template <typename T>
void move_all(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
}

class Loader {
 public:
  explicit Loader(Loading& loading)
      : loading_(loading),
        manifest_(loading.manifest),
        files_(list_project_files(loading.configuration)),
        facts_(files_.size()) {}

  // Needs no macro.
  void read_definitions() {
    parallel_for(files_.size() + 1, [&](size_t i) {
      if (i == 0) {
        add_built_ins(loading_);
      } else {
        loading_.attempt([&] { read_definitions(files_[i - 1], facts_[i - 1]); }, [] { return Location(); });
      }
    });
    for (FileFacts& facts : facts_) {
      move_all(facts.macros, manifest_.macros.all);
      move_all(facts.docs, manifest_.docs);
    }
    index_macros(loading_);
    index_docs(loading_);
  }

  void read_code(const std::optional<std::string>& inline_sql) {
    parallel_for(files_.size(), [&](size_t i) {
      throw_if_interrupted();
      if (files_[i].role >= FileRole::kModel) facts_[i].drafts = read_code_file(loading_, files_[i]);
    });
    name_sqlmesh_models(code_drafts());
    std::vector<MacroNode>& macros = manifest_.macros.all;
    parallel_for(macros.size(), [&](size_t i) {
      if (!macros[i].built_in) find_macro_calls(*loading_.services, macros[i]);
    });
    for (const Project& project : loading_.configuration.projects) {
      std::vector<Draft> hooks = read_run_hooks(loading_, project);
      move_all(hooks, other_drafts_);
    }
    if (inline_sql) other_drafts_.push_back(read_inline_sql(loading_, *inline_sql));
    for_each_entry([&](const Entry& entry, Patch& /*patch*/) {
      if (entry.section == "snapshots" && entry.written["relation"].truthy()) {
        other_drafts_.push_back(declare_snapshot(loading_, entry));
      }
    });
  }

  void apply_properties() {
    plan_declarations();
    const auto run_where = [&](bool unit_tests) {
      parallel_for(declarations_.size(), [&](size_t i) {
        throw_if_interrupted();
        Declaration& declaration = declarations_[i];
        if ((declaration.entry->section == "unit_tests") != unit_tests) return;
        loading_.attempt([&] { declare(declaration); },
                         [&] { return declaration.entry->place().location(); });
      });
    };
    run_where(false);
    if (std::ranges::none_of(declarations_,
                             [](const Declaration& d) { return d.entry->section == "unit_tests"; }))
      return;
    for (const Draft* draft : code_drafts())
      unit_test_inputs_.nodes[draft->node.name].push_back(&draft->node);
    for (const ProjectFile& file : files_) {
      if (file.role == FileRole::kFixture) unit_test_inputs_.fixtures.push_back(&file);
    }
    run_where(true);
  }

  void link() {
    std::vector<Draft*> drafts = code_drafts();
    for (Declaration& declaration : declarations_) {
      for (Draft& draft : declaration.made) drafts.push_back(&draft);
    }
    std::vector<Draft> from_sqlmesh = link_sqlmesh_files(loading_, drafts);
    for (Draft& draft : from_sqlmesh) drafts.push_back(&draft);
    Linker linker{loading_};
    manifest_.nodes.reserve(drafts.size());
    for (Draft* draft : drafts) {
      if (draft->absorbed) continue;
      const bool is_enabled = draft->node.enabled();
      (is_enabled ? manifest_.nodes : manifest_.disabled).push_back(std::move(draft->node));
      if (is_enabled) linker.origins.push_back(draft->origin);
    }
    manifest_.index();
    link_dependencies(linker);
    infer_primary_keys(manifest_);
    check_graph(linker);
    check_configs(linker);
  }

  // On all cores, because a large project's YAML is a million small allocations.
  void release() {
    parallel_for(declarations_.size(), [&](size_t i) { declarations_[i].made = {}; });
    parallel_for(facts_.size(), [&](size_t i) { facts_[i] = {}; });
  }

 private:
  void read_definitions(const ProjectFile& file, FileFacts& facts) {
    if (file.role == FileRole::kMacros || file.role == FileRole::kGenericTests)
      facts.macros = read_macro_file(loading_, file);
    if (file.role == FileRole::kDocs) facts.docs = read_docs_file(loading_, file);
    if (file.role != FileRole::kProperties) return;
    facts.entries = read_property_file(loading_, file);
    for (const Entry& entry : facts.entries) {
      Patch& patch = facts.patches.emplace_back(Patch{&entry});
      if (!is_patch(entry)) continue;
      loading_.attempt([&] { patch.properties = read_patch_properties(loading_, entry); },
                       [&] { return entry.place().location(); });
    }
  }

  void for_each_entry(const auto& visit) {
    for (FileFacts& facts : facts_) {
      for (Patch& patch : facts.patches) {
        loading_.attempt([&] { visit(*patch.entry, patch); },
                         [&] { return patch.entry->place().location(); });
      }
    }
  }

  // In dbt's order: by project, and in each by kind, with its hooks last.
  std::vector<Draft*> code_drafts() {
    std::vector<Draft*> drafts;
    size_t next = 0;
    for (const Project& project : loading_.configuration.projects) {
      for (; next < files_.size() && files_[next].project == &project; ++next) {
        for (Draft& draft : facts_[next].drafts) drafts.push_back(&draft);
      }
      for (Draft& draft : other_drafts_) {
        if (draft.node.package_name == project.name) drafts.push_back(&draft);
      }
    }
    return drafts;
  }

  void plan_declarations() {
    PatchMatcher matcher(loading_, code_drafts());
    std::vector<const Entry*> source_entries;
    for_each_entry([&](const Entry& entry, Patch& patch) {
      if (entry.section == "macros") {
        apply_macro_patch(loading_, entry);
      } else if (entry.section == "sources") {
        source_entries.push_back(&entry);
      } else if (!is_patch(entry)) {
        declarations_.push_back({&entry});
      } else if (!patch.properties.is_none()) {
        matcher.match(patch);
        declarations_.push_back({&entry, &patch});
      }
    });
    sources_ = read_sources(loading_, source_entries);
    for (const SourceEntry& source : sources_) {
      for (size_t table = 0; table < source.table_count(); ++table)
        declarations_.push_back({source.entry, nullptr, &source, table});
    }
  }

  void declare(Declaration& declaration) {
    const Entry& entry = *declaration.entry;
    std::vector<Draft>& made = declaration.made;
    if (declaration.patch != nullptr) apply_patch(loading_, *declaration.patch, made);
    if (declaration.source != nullptr)
      add_source_table(loading_, *declaration.source, declaration.table, made);
    if (entry.section == "exposures") made.push_back(make_exposure(loading_, entry));
    if (entry.section == "groups") made.push_back(make_group(loading_, entry));
    if (entry.section == "metrics")
      made.push_back(make_metric(loading_, entry, entry.rendered, entry.place()));
    if (entry.section == "saved_queries") made.push_back(make_saved_query(loading_, entry));
    if (entry.section == "semantic_models") add_semantic_model(loading_, entry, entry.rendered, made);
    if (entry.section == "unit_tests") add_unit_test(loading_, entry, unit_test_inputs_, made);
  }

  Loading& loading_;
  Manifest& manifest_;
  const std::vector<ProjectFile> files_;
  std::vector<FileFacts> facts_;
  std::vector<Draft> other_drafts_;
  std::vector<SourceEntry> sources_;
  std::vector<Declaration> declarations_;
  UnitTestInputs unit_test_inputs_;
};

void read_selectors(Loading& loading) {
  const Project& root = loading.configuration.root();
  SourceRef file;
  const auto read = [&] {
    const Value written = read_yaml_mapping(root.root, "selectors.yml", "", file);
    if (!written.truthy()) return;
    const YamlScope scope = loading.scope(YamlScope::File::kProject, root.name);
    loading.manifest.selectors = normalize_selectors(render_yaml(scope, written, YamlPlace(file)), file);
  };
  loading.attempt(read, [&] { return Location{file}; });
}

}  // namespace

Loaded load_manifest(const Configuration& configuration, Adapter& adapter, Messages& messages,
                     Manifest& manifest, const std::optional<std::string>& inline_sql) {
  manifest.root_package = configuration.root().name;
  for (const Project& project : configuration.projects) manifest.package_order.push_back(project.name);
  manifest.prefer_own_package = configuration.behavior("require_ref_searches_node_package_before_root");
  manifest.selectors = Value::dict();

  Loading loading(configuration, adapter, messages, manifest);
  Loader loader(loading);
  loader.read_definitions();
  auto services = std::make_unique<Services>(configuration, manifest, adapter, messages);
  loading.services = services.get();
  loader.read_code(inline_sql);
  loader.apply_properties();
  loader.link();
  loader.release();
  read_selectors(loading);
  for (Diagnostic& warning : loading.warnings.take()) {
    loading.attempt([&] { messages.warn(std::move(warning)); }, [] { return Location(); });
  }
  return {std::move(services), loading.errors.take()};
}

}  // namespace plait

#include "load/sqlmesh/link.h"

#include <algorithm>
#include <deque>

#include "base/files.h"
#include "base/path.h"
#include "context/sqlmesh/macro_scope.h"
#include "load/sqlmesh/audits.h"
#include "load/sqlmesh/project.h"
#include "load/sqlmesh/table_index.h"
#include "load/sqlmesh/unit_tests.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

Draft make_source_draft(Loading& loading, const Project& project, const Strings& name,
                        const std::string& path, Location location) {
  Draft draft{start_node(loading, ResourceType::kSource, project, name.back(), path, path,
                         {project.name, name.back()})};
  draft.node.location = std::move(location);
  draft.node.config = merged(draft.node.config, Value::dict({{"sqlmesh", Value::dict()}}));
  draft.sqlmesh = std::make_shared<SqlmeshFacts>();
  name_after_table(loading, draft.node, name);
  return draft;
}

Draft read_external_model(Loading& loading, const Project& project, const std::string& path,
                          const Value& entry, const YamlPlace& place) {
  const sql::Dialect& dialect = read_dialect(loading, project);
  const Strings name = sqlmesh::name_parts(sqlmesh::generate(entry["name"].string_or(), dialect), dialect);
  if (name.empty() || name.size() > 3) place.fail("An external model needs a 'name' such as schema.table.");
  Draft draft = make_source_draft(loading, project, name, path, place.location());
  Node& node = draft.node;
  node.description = entry["description"].string_or();
  set_described_columns(node, entry["columns"].entries(), entry["column_descriptions"].entries());
  node.config["sqlmesh"].as_dict().set("shape", entry["columns"]);
  if (entry["audits"].truthy()) node.config.as_dict().set("audits", entry["audits"]);
  return draft;
}

// A later entry for a table takes the place of an earlier one.
void read_external_models(Loading& loading, const Project& project, std::deque<Draft>& made) {
  Strings paths{"schema.yaml", "external_models.yaml"};
  if (!is_sqlmesh_project(project)) paths.erase(paths.begin());
  for (const std::string& name : list_files_below(join_path(project.root, "external_models")))
    paths.push_back(join_path("external_models", name));
  StringMap<Draft*> by_relation;
  for (const std::string& path : paths) {
    if (!is_file(join_path(project.root, path)) || (!path.ends_with(".yaml") && !path.ends_with(".yml")))
      continue;
    const auto read = [&] {
      const SourceRef file =
          read_source(join_path(project.root, path), join_path(project.shown_prefix, path));
      const Value entries =
          read_sqlmesh_yaml(file, loading.scope(YamlScope::File::kProperties, project.name));
      if (!entries.is_list() && entries.truthy())
        YamlPlace(file).fail("This file must be a list of external models.");
      for (size_t i = 0; i < entries.items().size(); ++i) {
        const Value& entry = entries.items()[i];
        const std::string& gateway = loading.configuration.profile.target_name;
        if (!equals_ignoring_case(entry["gateway"].string_or(gateway), gateway)) continue;
        Draft& draft =
            made.emplace_back(read_external_model(loading, project, path, entry, YamlPlace(file) / i));
        if (Draft* earlier = std::exchange(by_relation[draft.node.relation_name], &draft))
          earlier->absorbed = true;
      }
    };
    loading.attempt(read, [] { return Location(); });
  }
}

void refuse_python_macros(Loading& loading, const Project& project) {
  for (const std::string& name : list_files_below(join_path(project.root, "macros"))) {
    const std::string path = join_path("macros", name);
    if (!name.ends_with(".py") || is_ignored_by_sqlmesh(project, path)) continue;
    const SourceRef file =
        make_source(join_path(project.shown_prefix, path), read_file(join_path(project.root, path)));
    const std::string_view text = file->text;
    for (size_t at = text.find("\n@macro"); at != std::string_view::npos;
         at = text.find("\n@macro", at + 1)) {
      const std::string_view rest = text.substr(std::min(text.find("def ", at), text.size() - 4) + 4);
      loading.fail(cat("plait does not run Python macros, such as @", rest.substr(0, rest.find('(')),
                       ". Write it with @DEF, or in Jinja."),
                   {file, static_cast<uint32_t>(at + 1), 0});
    }
  }
}

class TableLinker {
 public:
  TableLinker(Loading& loading, const std::vector<Draft*>& drafts, std::deque<Draft>& made)
      : loading_(loading), index_(loading.adapter, drafts), made_(made) {}

  const TableIndex& index() const { return index_; }

  void link(Draft& draft) {
    Node& node = draft.node;
    for (const auto& [name, location] : draft.sqlmesh->tables) {
      const Node* table = index_.find(name);
      if (table == nullptr && name.size() > 1 && name.size() <= 3) table = declare(name, node, location);
      if (table == &node) {
        note_self_reference(draft, location);
      } else if (table != nullptr) {
        add_reference(node, *table, location);
      }
    }
    for (const auto& [name, location] : draft.sqlmesh->other_tables) {
      const Node* table = index_.find(name);
      if (table != nullptr && table != &node && node.type == ResourceType::kModel)
        add_reference(node, *table, location);
    }
  }

 private:
  const Node* declare(const Strings& name, const Node& reader, const Location& location) {
    const Project& project = *loading_.configuration.find_project(reader.package_name);
    Draft& draft =
        made_.emplace_back(make_source_draft(loading_, project, name, reader.original_file_path, location));
    draft.node.config["sqlmesh"].as_dict().set("undeclared", true);
    index_.add(draft);
    return &draft.node;
  }

  static void note_self_reference(const Draft& draft, const Location& location) {
    const auto fail = [&](std::string message) {
      throw Error(ErrorKind::kParsing, std::move(message), location);
    };
    const Node& node = draft.node;
    if (node.materialized() != "incremental")
      fail("Only a model of an incremental kind may read its own table.");
    if (draft.sqlmesh->casts.empty())
      fail(
          "A model that reads its own table needs the type of each column: list them under `columns`, or "
          "cast each.");
    Dict shape = draft.sqlmesh->casts;
    for (const std::string_view key : {"valid_from_name", "valid_to_name"}) {
      if (node.config[key].truthy()) shape.put(node.config[key], node.config["time_data_type"]);
    }
    node.config["sqlmesh"].as_dict().set("reads_itself", true);
    node.config["sqlmesh"].as_dict().set("shape", std::move(shape));
  }

  Loading& loading_;
  TableIndex index_;
  std::deque<Draft>& made_;
};

// What reads an embedded model reads the times that it does.
void spread_times(const std::vector<Draft*>& drafts, const TableIndex& index) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Draft* draft : drafts) {
      if (!draft->sqlmesh) continue;
      const Value& settings = draft->node.config["sqlmesh"];
      for (const auto& mention : draft->sqlmesh->tables) {
        const Node* table = index.find(mention.first);
        if (table == nullptr || !table->is_ephemeral()) continue;
        for (const std::string_view key : {"reads_window", "reads_clock"}) {
          if (table->config["sqlmesh"][key].truthy() && !settings[key].truthy())
            settings.as_dict().set(key, changed = true);
        }
      }
    }
  }
}

}  // namespace

void name_sqlmesh_models(const std::vector<Draft*>& drafts) {
  if (std::ranges::none_of(drafts, [](const Draft* draft) { return draft->sqlmesh != nullptr; })) return;
  StringSet seed_files;
  for (const Draft* draft : drafts) {
    if (draft->sqlmesh && draft->node.type == ResourceType::kSeed)
      seed_files.insert(cat(draft->node.name, ' ', draft->node.config["sqlmesh"]["path"].str()));
  }
  StringMap<int> uses;
  for (Draft* draft : drafts) {
    const Node& node = draft->node;
    // dbt would load the file a second time, under the same name.
    if (!draft->sqlmesh && seed_files.contains(cat(node.name, ' ', node.original_file_path)))
      draft->absorbed = true;
    if (node.is_refable() && node.enabled() && !draft->absorbed) ++uses[node.name];
  }
  for (Draft* draft : drafts) {
    Node& node = draft->node;
    if (draft->sqlmesh && node.is_refable() && uses[node.name] > 1)
      node.name = node.config["sqlmesh"]["name"].str();
  }
}

std::vector<Draft> link_sqlmesh_files(Loading& loading, std::vector<Draft*> drafts) {
  std::vector<const Project*> projects;
  for (const Project& project : loading.configuration.projects) {
    const auto is_its_own = [&](const Draft* draft) {
      return draft->sqlmesh && draft->node.package_name == project.name;
    };
    if (is_sqlmesh_project(project) || std::ranges::any_of(drafts, is_its_own)) projects.push_back(&project);
  }
  std::deque<Draft> made;
  for (const Project* project : projects) {
    refuse_python_macros(loading, *project);
    read_external_models(loading, *project, made);
  }
  for (Draft& draft : made) {
    if (!draft.absorbed) drafts.push_back(&draft);
  }
  for (Draft& test : make_audit_tests(loading, drafts)) drafts.push_back(&made.emplace_back(std::move(test)));
  if (projects.empty() && made.empty()) return {};

  TableLinker linker(loading, drafts, made);
  for (Draft* draft : drafts) {
    if (draft->sqlmesh && draft->node.enabled())
      loading.attempt([&] { linker.link(*draft); }, [&] { return draft->node.location; });
  }
  spread_times(drafts, linker.index());
  for (const Project* project : projects) {
    for (Draft& test : read_sqlmesh_tests(loading, *project, linker.index())) made.push_back(std::move(test));
  }
  return {std::move_iterator(made.begin()), std::move_iterator(made.end())};
}

}  // namespace plait

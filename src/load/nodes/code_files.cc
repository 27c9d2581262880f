#include "load/nodes/code_files.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "jinja/blocks.h"
#include "load/nodes/python_calls.h"
#include "load/nodes/whitespace.h"
#include "load/sqlmesh/model_files.h"

namespace plait {
namespace {

using enum ResourceType;

Draft start_draft(Loading& loading, ResourceType type, const ProjectFile& file, std::string path) {
  Strings fqn = make_fqn(*file.project, path, file.name);
  Draft draft{start_node(loading, type, *file.project, file.name, std::move(path), file.original_file_path,
                         std::move(fqn))};
  return draft;
}

void render_and_settle(Loading& loading, Draft& draft) {
  Node& node = draft.node;
  node.location = node.code.location();
  const auto task = [&] {
    if (node.is_python && node.type == kModel) {
      render_draft(loading, draft,
                   *jinja::compile(python_calls_as_template(node.code), node.code.file->path));
    } else if (jinja::has_markup(node.code.text())) {
      render_draft(loading, draft, *jinja::compile(node.code, "config", draft.call_as_written));
      if (!contains(node.code.text(), "config(")) draft.call_as_written = Value();  // dbt looks no further.
    }
    settle_config(loading, draft, {}, YamlPlace::at(node.location));
  };
  loading.attempt(task, [&] { return node.location; });
}

Draft read_whole_file(Loading& loading, ResourceType type, const ProjectFile& file, std::string path,
                      const SourceRef& source = nullptr) {
  Draft draft = start_draft(loading, type, file, std::move(path));
  Node& node = draft.node;
  node.is_python = file.path.ends_with(".py");
  if (type == kModel) add_model_details(node.details.as_dict());
  if (type == kFunction) {
    node.details =
        Value::dict({{"returns", Value()}, {"arguments", Value::list()}, {"overloads", Value::list()}});
  }
  const auto read = [&] {
    node.code = stripped(source ? source : file.read());
    if (file.path.ends_with(".js") && !loading.adapter.project_rules().has_javascript_functions) {
      throw Error(ErrorKind::kParsing,
                  cat("JavaScript functions are not supported on ", loading.adapter.type(), "."),
                  {node.code.file});
    }
  };
  if (!loading.attempt(read, [] { return Location(); })) return draft;
  node.checksum = code_checksum(node.code.text());
  render_and_settle(loading, draft);
  return draft;
}

std::vector<Draft> read_snapshots(Loading& loading, const ProjectFile& file) {
  std::vector<Draft> drafts;
  const SourceRef source = file.read();
  for (const jinja::Block& block : jinja::scan_blocks(source, {"snapshot"})) {
    Strings fqn = make_fqn(*file.project, file.path, file_stem(file.path));
    fqn.emplace_back(block.name);
    Draft& draft = drafts.emplace_back(Draft{
        start_node(loading, kSnapshot, *file.project, block.name, file.path, file.original_file_path, fqn)});
    draft.node.code = block.body;
    draft.node.checksum = code_checksum(source->text);
    render_and_settle(loading, draft);
  }
  return drafts;
}

void hash_seed(const Loading& loading, const ProjectFile& file, Node& node) {
  const Value& chosen = loading.configuration.options.flags["maximum_seed_size_mib"];
  const auto largest = static_cast<size_t>(chosen.is_int() ? chosen.as_int() : 1) << 20U;
  const std::string bytes = read_file(file.absolute());
  node.details.as_dict().set("seed_digest", cat(hash_bytes(bytes)));
  if (largest != 0 && bytes.size() > largest) {
    node.checksum = node.original_file_path;
  } else {
    node.checksum = sha256_hex(strip_python_space(replace_all(replace_all(bytes, "\r\n", "\n"), "\r", "\n")));
  }
}

Draft read_seed_file(Loading& loading, const ProjectFile& file) {
  Draft draft = start_draft(loading, kSeed, file, file.path);
  Node& node = draft.node;
  node.location = {make_source(file.shown(), "")};
  node.details.as_dict().set("root_path", file.project->root);
  const auto task = [&] {
    hash_seed(loading, file, node);
    settle_config(loading, draft, {}, YamlPlace::at(node.location));
  };
  loading.attempt(task, [&] { return node.location; });
  return draft;
}

std::vector<Draft> read_models(Loading& loading, const ProjectFile& file) {
  SourceRef source;
  try {
    source = file.read();
  } catch (const Error&) {
    return {read_whole_file(loading, kModel, file,
                            file.path)};  // Reports it, and keeps the node for its readers.
  }
  std::vector<Draft> drafts;
  if (is_sqlmesh_model(file, source->text)) {
    loading.attempt([&] { drafts = read_sqlmesh_model(loading, file, source); },
                    [&] { return Location{source}; });
  } else {
    drafts.push_back(read_whole_file(loading, kModel, file, file.path, source));
  }
  return drafts;
}

Draft read_one_node(Loading& loading, const ProjectFile& file) {
  switch (file.role) {
    case FileRole::kSeed:
      return read_seed_file(loading, file);
    case FileRole::kFunction:
      return read_whole_file(loading, kFunction, file, file.path);
    case FileRole::kSingularTest:
      return read_whole_file(loading, kTest, file, join_path(parent_path(file.path), file.name + ".sql"));
    default: {
      const bool is_plain = loading.configuration.behavior("require_corrected_analysis_fqns");
      return read_whole_file(loading, kAnalysis, file, join_path(is_plain ? "" : "analysis", file.path));
    }
  }
}

}  // namespace

void add_model_details(Dict& details) {
  static const Value kDefaults = Value::dict({{"access", Value::interned("protected")},
                                              {"constraints", Value::list().make_immortal()},
                                              {"version", Value()},
                                              {"latest_version", Value()},
                                              {"deprecation_date", Value()},
                                              {"primary_key", Value::list().make_immortal()},
                                              {"time_spine", Value()}});
  details.reserve(kDefaults.entries().size() + 4);
  details.update(kDefaults.entries());
}

std::vector<Draft> read_code_file(Loading& loading, const ProjectFile& file) {
  if (file.role == FileRole::kModel) return read_models(loading, file);
  std::vector<Draft> drafts;
  if (file.role == FileRole::kSnapshots) {
    loading.attempt([&] { drafts = read_snapshots(loading, file); }, [] { return Location(); });
  } else {
    drafts.push_back(read_one_node(loading, file));
  }
  return drafts;
}

std::vector<Draft> read_run_hooks(Loading& loading, const Project& project) {
  std::vector<Draft> drafts;
  for (const std::string_view moment : {"on-run-start", "on-run-end"}) {
    const std::span<const Value> hooks = project.settings[moment].items();
    for (size_t index = 0; index < hooks.size(); ++index) {
      const std::string name = cat(project.name, "-", moment, "-", index);
      const std::string path = cat("hooks/", name, ".sql");
      Draft& draft = drafts.emplace_back(Draft{start_node(
          loading, kOperation, project, name, path, "./dbt_project.yml", make_fqn(project, path, name))});
      Node& node = draft.node;
      node.tags.emplace_back(moment);
      node.details.as_dict().set("index", index);
      node.checksum = code_checksum(project.file->text);
      node.code = SourceSlice::whole(
          make_source(cat(project.file->path, " (", moment, " hook ", index + 1, ")"), hooks[index].str()));
      render_and_settle(loading, draft);
    }
  }
  return drafts;
}

Draft read_inline_sql(Loading& loading, const std::string& sql) {
  const Project& root = loading.configuration.root();
  const std::string name = "inline_query";
  const std::string path = "sql/" + name;
  Draft draft{start_node(loading, kSqlOperation, root, name, path, "from remote system.sql",
                         make_fqn(root, path, name))};
  draft.node.code = SourceSlice::whole(make_source("--inline", sql));
  draft.node.checksum = sha256_hex(sql);
  render_and_settle(loading, draft);
  return draft;
}

}  // namespace plait

#include "load/sqlmesh/model_files.h"

#include <algorithm>

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "context/sqlmesh/macro_scope.h"
#include "context/sqlmesh/render.h"
#include "load/nodes/code_files.h"
#include "load/sqlmesh/audits.h"
#include "load/sqlmesh/project.h"
#include "load/sqlmesh/properties.h"
#include "load/sqlmesh/seeds.h"
#include "load/yaml/render.h"
#include "sqlmesh/query.h"

namespace plait {
namespace {

using sqlmesh::Property;
using sqlmesh::Statement;
using Role = Statement::Role;
using Mentions = std::vector<std::pair<Strings, Location>>;

// The macros of one node while the project loads, when they only list the tables that they ask about.
class LoadingScope {
 public:
  LoadingScope(Loading& loading, Node& node, const sql::Dialect& dialect, const SourceRef& file)
      : context_({.place = kInParsedNode,
                  .services = loading.services,
                  .package = node.package_name,
                  .node = &node,
                  .parsed = &node,
                  .on_config = &ignore_config_}),
        entry_(context_),
        dialect_(dialect),
        macros(context_, node, dialect, file, [this, file](const Strings& name) {
          asked_.emplace_back(name, Location{file});
          return std::nullopt;
        }) {}

  void list_tables(const sqlmesh::Query& query, const SourceRef& file, Mentions& tables) {
    for (const sqlmesh::TableMention& table : query.tables())
      tables.emplace_back(table.name,
                          Location{file, table.source.begin, table.source.end - table.source.begin});
    tables.insert(tables.end(), asked_.begin(), asked_.end());
    asked_.clear();
  }

  sqlmesh::Query read(const SourceSlice& code, bool is_jinja) {
    return {macros.expand(code, is_jinja), dialect_};
  }

 private:
  std::function<void(const Value&)> ignore_config_ = [](const Value&) {};
  RenderContext context_;
  RenderContext::Entry entry_;
  const sql::Dialect& dialect_;
  Mentions asked_;

 public:
  MacroScope macros;
};

// model_defaults as the text of MODEL (...).
SourceRef spell_defaults(const Project& project, const sql::Dialect& dialect) {
  const Value& defaults = project.settings["sqlmesh"]["model_defaults"];
  Strings properties;
  for (const auto& [key, value] : defaults.entries()) {
    const std::string name = key.str();
    if (value.is_none() || name.ends_with("_statements") || name == "on_virtual_update") continue;
    std::string text = value.is_list() ? cat('(', join(value.strings(), ", "), ')') : value.str();
    if (name == "kind" && value.is_dict()) {
      Strings settings;
      for (const auto& entry : value.entries())
        settings.push_back(entry.key == "name" ? "" : cat(entry.key.str(), ' ', entry.value.str()));
      text = cat(value["name"].str(), " (", join(settings, ", "), ')');
    } else if (!value.is_list() && name != "kind" && (name == "cron" || !text.starts_with('@'))) {
      text = sqlmesh::quote_string(text, dialect);
    }
    properties.push_back(cat(name, ' ', text));
  }
  return make_source(cat(project.file->path, " (model_defaults)"), cat('(', join(properties, ",\n"), ')'));
}

class ModelFile {
 public:
  ModelFile(Loading& loading, const ProjectFile& file, SourceRef source)
      : loading_(loading),
        file_(file),
        source_(std::move(source)),
        project_(file.project->settings["sqlmesh"]),
        dialect_(&read_dialect(loading, *file.project)) {
    split();
    if (const sql::Dialect& own = read_dialect(loading, *file.project, properties_);
        &own != std::exchange(dialect_, &own))
      split();
    const SourceRef defaults = spell_defaults(*file.project, *dialect_);
    default_tokens_ = sqlmesh::lex(SourceSlice::whole(defaults), *dialect_);
    for (const Property& fallback : sqlmesh::read_properties(default_tokens_, defaults)) {
      if (fallback.name == "audits" || find(fallback.name) == nullptr) properties_.push_back(fallback);
    }
  }

  std::vector<Draft> read() {
    const Property* blueprints = find("blueprints");
    if (blueprints == nullptr) return {read_model(Value::dict())};
    Draft probe = start(ResourceType::kModel, Value::dict());
    const bool is_made = blueprints->value[0].is_macro();
    const sqlmesh::Fragment made = is_made ? LoadingScope(loading_, probe.node, *dialect_, source_)
                                                 .macros.expander()
                                                 .argument(blueprints->value)
                                           : sqlmesh::Fragment();
    std::vector<Draft> drafts;
    for (const sqlmesh::Tokens blueprint : sqlmesh::items_of(is_made ? made : blueprints->value)) {
      Dict variables;
      for (const Property& variable : sqlmesh::read_properties(blueprint, source_, true))
        variables.set(variable.name, sqlmesh::print_plainly(variable.value));
      drafts.push_back(read_model(std::move(variables)));
    }
    return drafts;
  }

 private:
  void split() {
    statements_ = sqlmesh::split_statements(source_, *dialect_);
    if (statements_.empty()) fail("This file has no statement.", {source_, 0});
    const bool has_block = statements_[0].role == Role::kModel;
    if (!has_block && !project_["infer_names"].truthy())
      fail("A SQLMesh model starts with MODEL (name schema.table, ...);", {source_, 0});
    properties_ = has_block
                      ? sqlmesh::read_properties(sqlmesh::Tokens(statements_[0].tokens).subspan(1), source_)
                      : std::vector<Property>();
  }

  [[noreturn]] static void fail(std::string message, Location location) {
    throw Error(ErrorKind::kParsing, std::move(message), std::move(location));
  }

  const Property* find(std::string_view name) const {
    const auto found = std::ranges::find(properties_, name, &Property::name);
    return found == properties_.end() ? nullptr : &*found;
  }

  Draft start(ResourceType type, const Value& variables, const std::string& name = "model") const {
    Draft draft{start_node(loading_, type, *file_.project, name, file_.path, file_.original_file_path,
                           make_fqn(*file_.project, file_.path, name))};
    draft.node.location = statements_[0].location();
    draft.node.config = merged(
        draft.node.config,
        Value::dict({{"sqlmesh", Value::dict({{"dialect", dialect_->name}, {"variables", variables}})}}));
    draft.sqlmesh = std::make_shared<SqlmeshFacts>();
    return draft;
  }

  Strings inferred_name() const {
    if (is_sqlmesh_project(*file_.project) && !project_["infer_names"].truthy())
      fail("This model needs a name, such as `name shop.orders`.", statements_[0].location());
    if (!is_sqlmesh_project(*file_.project)) return {file_.name};
    Strings parts = plait::split(to_lower(join_path(parent_path(file_.path), file_.name)), '/');
    parts.erase(parts.begin(), parts.end() - std::min<ptrdiff_t>(3, std::ssize(parts)));
    return parts;
  }

  Draft read_model(const Value& variables) {
    Draft probe = start(ResourceType::kModel, variables);
    ModelProperties model = read_model_properties(
        properties_, LoadingScope(loading_, probe.node, *dialect_, source_).macros.expander(),
        loading_.configuration.profile.target_name);
    if (model.name.empty()) model.name = inferred_name();
    const ResourceType type = model.kind == "seed"       ? ResourceType::kSeed
                              : model.kind == "external" ? ResourceType::kSource
                                                         : ResourceType::kModel;
    Draft draft = start(type, variables, model.name.back());
    Node& node = draft.node;
    if (model.name_location) node.location = model.name_location;
    node.vars_read = probe.node.vars_read;
    node.checksum = sha256_hex(source_->text);
    node.description =
        model.description.value_or(statements_[0].role == Role::kModel
                                       ? join(sqlmesh::comments_in(statements_[0].tokens[0].before), "\n")
                                       : "");
    *draft.sqlmesh = {.name = model.name, .other_tables = model.depends_on, .audits = model.audits};
    name_after_table(loading_, node, model.name);
    const Value settings = node.config["sqlmesh"];
    settings.as_dict().set("has_window",
                           model.config["materialized"] == "incremental" || model.kind == "embedded");
    if (model.config["enabled"] != false) read_statements(draft, model);
    settle(draft, model, settings);
    return draft;
  }

  void add_hook(ModelProperties& model, std::string_view moment, std::string_view statement,
                bool is_jinja) const {
    if (!model.config.contains(moment)) model.config.set(moment, Value::list());
    model.config[moment].as_list().push_back(Value::dict(
        {{"sql", make_statement_hook(statement, is_jinja, dialect_->name)}, {"transaction", true}}));
  }

  void add_default_hooks(ModelProperties& model, std::string_view moment, std::string_view key) const {
    if (model.kind == "embedded" || model.kind == "external") return;
    for (const std::string& statement : project_["model_defaults"][key].strings())
      add_hook(model, moment, statement, jinja::has_markup(statement));
  }

  // A lone macro is the query, whatever its name.
  const Statement* find_query(const ModelProperties& model) const {
    const Statement* query = nullptr;
    for (size_t i = 0; i < statements_.size(); i += statements_[i].role == Role::kAudit ? 2 : 1) {
      const Statement& statement = statements_[i];
      const bool is_seed =
          !statement.is_jinja && equals_ignoring_case(statement.tokens[0].text, "@insert_seed");
      const bool is_lone =
          statements_.size() == 2 && i == 1 && statement.role == Role::kOther && model.kind != "seed";
      if (statement.role != Role::kQuery && !is_seed && !is_lone) continue;
      if (query != nullptr) fail("A model has one query, and this is a second.", statement.location());
      if (!is_seed && (model.kind == "seed" || model.kind == "external"))
        fail(cat("A model of the kind ", to_upper(model.kind), " has no query."), statement.location());
      query = &statement;
    }
    if (query == nullptr && model.kind != "seed" && model.kind != "external")
      fail("This model has no SELECT query.", statements_[0].location());
    return query;
  }

  void read_statements(Draft& draft, ModelProperties& model) const {
    Node& node = draft.node;
    const Value settings = node.config["sqlmesh"];
    const Statement* query = find_query(model);
    LoadingScope scope(loading_, node, *dialect_, source_);
    Strings definitions;
    for (const Statement& statement : statements_) {
      if (statement.role != Role::kDefinition) continue;
      scope.macros.expander().expand(statement.tokens);
      definitions.push_back(sqlmesh::print_plainly(statement.tokens));
    }
    add_default_hooks(model, "pre-hook", "pre_statements");
    add_default_hooks(model, "post-hook", "post_statements");
    for (size_t i = 0; i < statements_.size(); ++i) {
      const Statement& statement = statements_[i];
      if (statement.role == Role::kModel && i > 0) fail("A file holds one MODEL.", statement.location());
      if (statement.role == Role::kAudit) {
        draft.sqlmesh->own_audits.push_back(read_audit(statements_, i, file_.original_file_path));
      } else if (&statement == query) {
        if (node.type == ResourceType::kModel) read_query(draft, model, scope, statement);
      } else if (statement.role == Role::kOther || statement.role == Role::kOnVirtualUpdate) {
        if (model.kind == "embedded" || model.kind == "external")
          fail(cat("A model of the kind ", to_upper(model.kind), " is never built, so this would never run."),
               statement.location());
        scope.list_tables(scope.read(statement.slice, statement.is_jinja), source_,
                          draft.sqlmesh->other_tables);
        const bool is_before = statement.role == Role::kOther && (query == nullptr || &statement < query);
        add_hook(model, is_before ? "pre-hook" : "post-hook",
                 statement.is_jinja ? std::string(statement.slice.text())
                                    : sqlmesh::print_plainly(statement.tokens),
                 statement.is_jinja);
      }
    }
    add_default_hooks(model, "post-hook", "on_virtual_update");
    for (const std::string_view key : {"when_matched", "merge_filter"}) {
      if (model.config.contains(key))
        model.config.set(key, make_statement_hook(model.config[key].str(), false, dialect_->name));
    }
    if (!definitions.empty()) settings.as_dict().set("definitions", definitions);
    if (model.kind == "embedded") settings.as_dict().set("reads_window", scope.macros.read_window());
    if (scope.macros.read_clock()) settings.as_dict().set("reads_clock", true);
  }

  void read_query(Draft& draft, ModelProperties& model, LoadingScope& scope,
                  const Statement& statement) const {
    draft.node.code = statement.slice;
    if (statement.is_jinja) draft.node.config["sqlmesh"].as_dict().set("jinja", true);
    const sqlmesh::Query query = scope.read(statement.slice, statement.is_jinja);
    scope.list_tables(query, source_, draft.sqlmesh->tables);
    const bool takes_comments = model.column_descriptions.empty() && !statement.is_jinja;
    bool all_are_cast = true;
    for (const sqlmesh::Projection& item : query.projections(source_->text)) {
      if (takes_comments && !item.name.empty() && !item.comment.empty())
        model.column_descriptions.set(item.name, item.comment);
      all_are_cast = all_are_cast && !item.name.empty() && !item.cast.empty();
      draft.sqlmesh->casts.set(item.name, item.cast);
    }
    if (!model.columns.empty() || !all_are_cast) draft.sqlmesh->casts = model.columns;
  }

  void settle(Draft& draft, ModelProperties& model, const Value& settings) const {
    Node& node = draft.node;
    Dict& config = model.config;
    set_described_columns(node, model.columns, model.column_descriptions);
    if (node.type == ResourceType::kSource) {
      settings.as_dict().set("shape", Dict(model.columns));
      return;
    }
    const bool is_view = model.kind == "view" || model.kind == "embedded";
    if (!model.columns.empty() && !is_view) settings.as_dict().set("columns", Dict(model.columns));
    const bool is_described = !node.description.empty() || !model.column_descriptions.empty();
    if (is_described && loading_.configuration.profile.output["register_comments"] != false)
      config.set("persist_docs",
                 Value::dict({{"relation", true}, {"columns", !model.column_descriptions.empty()}}));
    if (!config.contains("cron") && node.config["cron"].is_none() && node.type == ResourceType::kModel)
      config.set("cron", "@daily");
    if (config.contains("time_column") && !config.contains("time_column_format") &&
        project_["time_column_format"].truthy())
      config.set("time_column_format", project_["time_column_format"]);
    config.set("sqlmesh", settings);
    if (node.type == ResourceType::kSeed) {
      describe_seed_file(loading_, file_, model, *dialect_, node);
    } else {
      add_model_details(node.details.as_dict());
      node.details.as_dict().set("primary_key", model.grain);
    }
    node.config_call_dict = std::move(config);
    settle_config(loading_, draft, {}, YamlPlace::at(node.location));
  }

  Loading& loading_;
  const ProjectFile& file_;
  SourceRef source_;
  const Value& project_;
  const sql::Dialect* dialect_;
  std::vector<Statement> statements_;
  sqlmesh::Fragment default_tokens_;
  std::vector<Property> properties_;
};

}  // namespace

bool is_sqlmesh_model(const ProjectFile& file, std::string_view text) {
  if (is_sqlmesh_project(*file.project)) return true;
  if (file.path.ends_with(".py")) return contains(text, "@model(") && contains(text, "sqlmesh");
  return sqlmesh::starts_with_block(text, "model");
}

std::vector<Draft> read_sqlmesh_model(Loading& loading, const ProjectFile& file, const SourceRef& source) {
  if (is_ignored_by_sqlmesh(*file.project, file.original_file_path)) return {};
  if (file.path.ends_with(".py")) {
    const size_t decorator = source->text.find("@model");
    if (decorator == std::string::npos) return {};
    throw Error(ErrorKind::kParsing,
                cat("plait does not run SQLMesh's Python models, such as ", file.name, '.'),
                {source, static_cast<uint32_t>(decorator), 0});
  }
  if (sqlmesh::after_comments(source->text).empty()) return {};
  return ModelFile(loading, file, source).read();
}

const sql::Dialect& read_dialect(const Loading& loading, const Project& project,
                                 const std::vector<Property>& properties) {
  const auto own = std::ranges::find(properties, "dialect", &Property::name);
  const std::string name = to_lower(
      own != properties.end() ? sqlmesh::content_of(own->value)
                              : project.settings["sqlmesh"]["model_defaults"]["dialect"].string_or());
  if (name.empty()) return engine_dialect(loading.adapter);
  if (const sql::Dialect* dialect = sql::find_dialect(name)) return *dialect;
  throw Error(ErrorKind::kParsing, cat("plait does not know the dialect '", name, "'."),
              own != properties.end() ? own->location
                                      : (YamlPlace(project.file) / "model_defaults" / "dialect").location());
}

void name_after_table(Loading& loading, Node& node, const Strings& name) {
  node.alias = name.back();
  if (name.size() > 1) node.schema = name[name.size() - 2];
  if (name.size() > 2) node.database = name[0];
  node.unique_id = cat(resource_type_name(node.type), '.', node.package_name, '.', join(name, "."));
  node.relation_name = loading.adapter.render_relation({node.database, node.schema, node.alias});
  node.config["sqlmesh"].as_dict().set("name", join(name, "."));
  if (node.type != ResourceType::kSource) return;
  const std::string source_name = name.size() > 2 ? cat(name[0], '.', node.schema) : node.schema;
  node.fqn = {node.package_name, source_name, node.name};
  node.details = Value::dict({{"source_name", source_name},
                              {"source_description", ""},
                              {"loader", ""},
                              {"quoting", Shape::named("quoting").defaults()},
                              {"loaded_at_field", Value()},
                              {"loaded_at_query", Value()},
                              {"freshness", Value()},
                              {"external", Value()},
                              {"meta", Value::dict()},
                              {"source_meta", Value::dict()},
                              {"unrendered_database", Value()},
                              {"unrendered_schema", Value()},
                              {"doc_blocks", Value::list()}});
}

void set_described_columns(Node& node, const Dict& types, const Dict& descriptions) {
  static const Shape& kColumn = Shape::named("column");
  Dict columns;
  for (const Dict* named : {&types, &descriptions}) {
    for (const auto& entry : *named) {
      const std::string name = entry.key.str();
      columns.set(name, kColumn.conform(Value::dict({{"name", name},
                                                     {"data_type", types[name]},
                                                     {"description", descriptions[name].string_or()}}),
                                        {}));
    }
  }
  node.columns = std::move(columns);
}

void list_tables(Loading& loading, Draft& draft, const SourceSlice& code, bool is_jinja) {
  LoadingScope scope(loading, draft.node, written_dialect(loading.adapter, draft.node), code.file);
  scope.list_tables(scope.read(code, is_jinja), code.file, draft.sqlmesh->tables);
  if (scope.macros.read_clock()) draft.node.config["sqlmesh"].as_dict().set("reads_clock", true);
}

}  // namespace plait

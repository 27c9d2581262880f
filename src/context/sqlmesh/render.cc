#include "context/sqlmesh/render.h"

#include <algorithm>

#include "adapter/relation.h"
#include "context/names/names.h"
#include "context/sqlmesh/macro_scope.h"
#include "sql/emit/translate.h"
#include "sqlmesh/query.h"
#include "value/operations.h"

namespace plait {
namespace {

using sqlmesh::Fragment;
using sqlmesh::TableColumn;

void fill_map(jinja::SourceMap& map, const Fragment& tokens, const std::vector<uint32_t>& offsets) {
  std::vector<jinja::SourceMap::Piece>& pieces = map.pieces;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const sql::Span source = tokens[i].source;
    const bool goes_on = !pieces.empty() && pieces.back().verbatim && tokens[i].verbatim &&
                         source.begin - pieces.back().source_begin == offsets[i] - pieces.back().output_begin;
    if (goes_on) {
      pieces.back().source_end = source.end;
    } else {
      pieces.push_back({offsets[i], source.begin, source.end, tokens[i].verbatim});
    }
  }
}

class Renderer {
 public:
  Renderer(RenderContext& context, const Node& node, const sql::Dialect& written, SourceRef file)
      : context_(context),
        node_(node),
        settings_(node.config["sqlmesh"]),
        engine_(engine_dialect(context.services().adapter())),
        written_(written),
        file_(std::move(file)),
        scope_(context, node, written, file_, [this](const Strings& name) { return columns_of(name); }) {}

  Fragment query() {
    sqlmesh::Query own(scope_.expand(node_.code, settings_["jinja"].truthy()), written_);
    own.name_columns();
    sqlmesh::Query query(translated(is_under_test() ? own.edited() : with_stored_columns(own.edited())),
                         engine_);
    query.replace_tables([this](const Strings& name) { return table_sql(name); });
    return query.edited();
  }

  Fragment statement(bool is_jinja) {
    return translated(sqlmesh::Query(scope_.expand(SourceSlice::whole(file_), is_jinja), written_).edited());
  }

  void set_stage(std::string_view stage) {
    scope_.expander().define("runtime_stage",
                             sqlmesh::generate(sqlmesh::quote_string(stage, written_), written_));
  }

 private:
  bool is_under_test() const { return context_.subject().node->type == ResourceType::kUnitTest; }
  const Manifest& manifest() const { return context_.services().manifest(); }
  Value call_macro(std::string_view name, std::initializer_list<Value> arguments) const {
    return context_.call(*context_.lookup(name), {.positional = {arguments.begin(), arguments.size()}});
  }

  const Node* find_table(const Strings& name) const {
    if (name == Strings{std::string(kAuditedTable)}) return manifest().find(settings_["audited"].string_or());
    const Adapter& adapter = context_.services().adapter();
    const Node* best = nullptr;
    int best_fit = 0;
    for (const NodeId id : node_.parents) {
      const int fit = fit_of_name(adapter, name, manifest().nodes[id]);
      if (fit > std::exchange(best_fit, std::max(best_fit, fit))) best = &manifest().nodes[id];
    }
    if (best != nullptr || !settings_["reads_itself"].truthy()) return best;
    const Node& model = manifest().nodes[node_.id];
    return fit_of_name(adapter, name, model) > 0 ? &model : nullptr;
  }

  std::string inlined(const Node& embedded) const {
    Renderer inner(context_, embedded, written_dialect(context_.services().adapter(), embedded),
                   embedded.code.file);
    return cat("(\n", sqlmesh::print(inner.query()), "\n)");
  }

  std::optional<std::string> table_sql(const Strings& name) const {
    const Node* table = find_table(name);
    if (table == nullptr) return std::nullopt;
    if (table->id == node_.id && !is_under_test()) return call_macro("plait_own_rows", {own_shape()}).str();
    // An embedded model has its reader's window, so it cannot be compiled once for all of them.
    if (table->is_ephemeral() && table->config["sqlmesh"]["reads_window"].truthy() && !is_under_test())
      return inlined(*table);
    const Value relation = refer_to(context_, *table);
    if (name.back() == kAuditedTable)
      return call_macro("plait_audited_rows", {relation, table->config.deep_copy()}).str();
    const bool is_undeclared = table->config["sqlmesh"]["undeclared"].truthy();
    return is_undeclared && relation.str() == table->relation_name ? std::nullopt
                                                                   : std::optional(relation.str());
  }

  Value own_shape() const {
    Dict shape;
    for (const auto& [name, type] : settings_["shape"].entries())
      shape.put(name, sql::stored_type_name(sql::parse_type(type.str(), written_), written_, engine_)
                          .value_or(type.str()));
    return &written_ == &engine_ ? settings_["shape"].deep_copy() : Value(std::move(shape));
  }

  std::vector<TableColumn> columns_of(const Strings& name) const {
    const Node* table = find_table(name);
    if (table == nullptr) throw Error(cat("The columns of ", join(name, "."), " are not known."));
    std::vector<TableColumn> columns;
    const Value declared = table->id == node_.id ? own_shape() : table->config["sqlmesh"]["shape"];
    if (declared.truthy() && (table->id == node_.id || table->type == ResourceType::kSource)) {
      for (const auto& [column, type] : declared.entries()) columns.push_back({column.str(), type.str()});
      return columns;
    }
    const bool is_inlined = table->is_ephemeral() && is_sqlmesh_node(*table) && !is_under_test();
    const Value found = is_inlined ? call_macro("get_column_schema_from_query",
                                                {cat("select * from ", inlined(*table), " as embedded")})
                                   : call_macro("get_columns_in_relation", {refer_to(context_, *table)});
    for (const Value& column : iterate(found)) {
      const auto fact = [&](std::string_view key) { return column.as_object().attribute(key)->str(); };
      // PostgreSQL gives a decimal's size apart.
      columns.push_back({fact("name"), fact(fact("dtype") == "numeric" ? "data_type" : "dtype")});
    }
    if (columns.empty())
      throw Error(cat("The columns of ", join(name, "."), " are needed here. Build it first."));
    return columns;
  }

  // As its table has them: those that `columns` declares, and the two that a type 2 dimension adds.
  Fragment with_stored_columns(const Fragment& query) const {
    const Value& config = node_.config;
    const bool is_dimension = config["valid_from_name"].truthy();
    if (!is_dimension && !settings_["columns"].truthy()) return query;
    Strings items;
    for (const auto& [name, type] : settings_["columns"].entries()) {
      const std::string column = sqlmesh::quote_name(name.str(), written_);
      if (name != config["valid_from_name"] && name != config["valid_to_name"])
        items.push_back(cat("CAST(", column, " AS ", type.str(), ") AS ", column));
    }
    if (items.empty()) items.emplace_back("*");
    for (const std::string_view key : {"valid_from_name", "valid_to_name"}) {
      if (is_dimension)
        items.push_back(cat("CAST(NULL AS ", config["time_data_type"].str(), ") AS ",
                            sqlmesh::quote_name(config[key].str(), written_)));
    }
    const sql::Span place{node_.location.offset, node_.location.offset + node_.location.length};
    Fragment wrapped = sqlmesh::generate(cat("SELECT ", join(items, ", "), " FROM ("), written_, place);
    sqlmesh::splice(wrapped, query, "\n");
    sqlmesh::splice(wrapped, sqlmesh::generate(") AS model_query", written_, place), "\n");
    return wrapped;
  }

  Fragment translated(Fragment tokens) const {
    if (&written_ == &engine_ || tokens.empty()) return tokens;
    std::vector<std::unique_ptr<sql::TableSchema>> schemas;
    std::optional<Diagnostic> failure;
    const auto describe = [&](const Strings& name) -> sql::TableAnswer {
      if (find_table(name) == nullptr) return {};
      sql::TableSchema& schema = *schemas.emplace_back(std::make_unique<sql::TableSchema>());
      try {
        for (const TableColumn& column : columns_of(name))
          schema.columns.push_back(
              {sql::fold_name(column.name, written_), sql::parse_type(column.type, engine_)});
      } catch (const Error& error) {
        failure = error.diagnostic();
      }
      return {.schema = &schema};
    };
    std::vector<uint32_t> offsets;
    const std::string text = sqlmesh::print(tokens, offsets);
    const sql::Translation translation = sql::translate(text, {written_, engine_, {.table = describe}});
    if (failure) throw Error(*failure);
    if (!translation.problems.empty()) {
      const sql::Problem& problem = translation.problems.front();
      const auto after = std::ranges::upper_bound(offsets, problem.span.begin) - offsets.begin();
      throw Error(ErrorKind::kCompilation,
                  cat("This cannot go from ", written_.name, " to ", engine_.name, ". ", problem.message),
                  {file_, tokens[static_cast<size_t>(after - 1)].source.begin, 0});
    }
    Strings statements;
    for (const sql::TranslatedStatement& statement : translation.statements)
      statements.push_back(statement.sql);
    return sqlmesh::generate(join(statements, ";\n"), engine_, sqlmesh::span_of(tokens));
  }

  RenderContext& context_;
  const Node& node_;
  const Value& settings_;
  const sql::Dialect& engine_;
  const sql::Dialect& written_;
  SourceRef file_;
  MacroScope scope_;
};

Value render_statement(RenderContext& context, const Args& args) {
  if (!context.executes()) return "";
  const Node& node = *context.subject().node;
  const sql::Dialect* written = sql::find_dialect(args.required(1, "dialect").str());
  Renderer renderer(
      context, node, written != nullptr ? *written : engine_dialect(context.services().adapter()),
      make_source(cat(node.original_file_path, " (a statement)"), args.required(0, "sql").str()));
  const bool is_jinja = args.optional(2, "is_jinja").truthy();
  std::string sql = sqlmesh::print(renderer.statement(is_jinja));
  // A time range's table is created and then evaluated, and here its first batch does both.
  const Value window = context.lookup(kWindowName).value_or(Value());
  if (!window["is_batch"].truthy() || window["adds_rows"].truthy() || !node.config["time_column"].truthy())
    return sql;
  renderer.set_stage("creating");
  const std::string creating = sqlmesh::print(renderer.statement(is_jinja));
  return creating == sql || creating.empty() ? sql : cat(creating, sql.empty() ? "" : ";\n", sql);
}

}  // namespace

std::string render_sqlmesh_query(RenderContext& context, jinja::SourceMap* map) {
  const RenderContext::Entry entry(context);
  const Node& node = *context.subject().node;
  const Fragment tokens =
      Renderer(context, node, written_dialect(context.services().adapter(), node), node.code.file).query();
  std::vector<uint32_t> offsets;
  std::string sql = sqlmesh::print(tokens, offsets);
  if (map != nullptr) {
    *map = {node.code.file};
    fill_map(*map, tokens, offsets);
  }
  return sql;
}

std::string make_statement_hook(std::string_view statement, bool is_jinja, std::string_view dialect) {
  return cat("{{ plait_sqlmesh_statement(", Value(statement).repr(), ", ", Value(dialect).repr(),
             is_jinja ? ", true" : "", ") }}");
}

void add_sqlmesh_names(NameTable& table) {
  table.function("plait_sqlmesh_statement", kInNodes, render_statement);
}

}  // namespace plait

#include "analysis/nodes/rendering.h"

#include <algorithm>

#include "adapter/relation.h"
#include "adapter/table.h"
#include "base/interrupt.h"
#include "context/node_context.h"
#include "context/render_context.h"
#include "context/sqlmesh/render.h"
#include "jinja/python/members.h"
#include "value/temporal.h"

namespace plait {
namespace {

// Gives a source that is a file the name of a table, so that the SQL can be traced to it.
class NamingResolver final : public Resolver {
 public:
  explicit NamingResolver(bool names_files) : names_files_(names_files) {}

  Value relation(const Services& services, const Node& target) override {
    Value relation = Resolver::relation(services, target);
    if (!names_files_ || !relation_data(relation).external) return relation;
    RelationData data = relation_data(relation);
    data.external.reset();
    names.push_back(data.render());
    return make_relation(std::move(data));
  }

  Strings names;

 private:
  bool names_files_;
};

class OfflineContext {
 public:
  OfflineContext(Scope& scope, Tables& tables, bool names_files = true)
      : introspection(scope, tables),
        resolver(names_files),
        session_(*scope.adapter, tables.node().unique_id),
        context_(scope.services, tables.node(), {.session = &session_, .resolver = &resolver}) {
    session_.set_interceptor(&introspection);
    if (tables.node().is_generic_test()) introspection.leave_warehouse_alone();
    // The macro of this name would go round the adapter.
    context_.set("get_columns_in_relation",
                 make_function("get_columns_in_relation", [this](const Args& args) {
                   return introspection.columns_of(args.required(0, "relation"));
                 }));
    if (tables.node().config["incremental_strategy"] == Value("microbatch")) {
      const Value moment = make_utc_datetime(scope.configuration.started_at);
      context_.set_model_field(
          "batch", Value::dict({{"id", "0"}, {"event_time_start", moment}, {"event_time_end", moment}}));
    }
  }

  NodeContext* operator->() { return &context_; }

  Introspection introspection;
  NamingResolver resolver;

 private:
  Session session_;
  NodeContext context_;
};

void wrap_snapshot(OfflineContext& context, Rendering& rendering) {
  static const jinja::ProgramRef kFirstBuild = jinja::compile(
      "{{ build_snapshot_table(strategy_dispatch(config.get('strategy'))"
      "(model, 'snapshotted_data', 'source_data', model.config, false), '<query>') }}",
      "<snapshot>");
  constexpr std::string_view kMark = "<query>";
  rendering.is_wrapped = false;
  try {
    std::string wrapper = context->render(*kFirstBuild);
    const size_t at = wrapper.find(kMark);
    if (at == std::string::npos) return;
    rendering.own = {static_cast<uint32_t>(at), static_cast<uint32_t>(at + rendering.sql.size())};
    rendering.sql = wrapper.replace(at, kMark.size(), rendering.sql);
    rendering.is_wrapped = true;
  } catch (const Error&) {
    throw_if_interrupted();  // Otherwise a custom strategy needs more than can be given here.
  }
}

// `code` is the node's own, or a hook's.
Rendering render_text(OfflineContext& context, const Node& node, const SourceSlice& code) {
  Rendering rendering;
  try {
    if ((&code == &node.code && is_sqlmesh_node(node)) || needs_render(code.text())) {
      rendering.sql = &code == &node.code ? context->render_code(&rendering.map)
                                          : context->render(*jinja::compile(code), &rendering.map);
    } else {
      rendering.sql = code.text();
      rendering.map = {code.file, {{0, code.begin, code.end, true}}};
    }
    rendering.own = {0, static_cast<uint32_t>(rendering.sql.size())};
  } catch (const Error& error) {
    throw_if_interrupted();
    rendering.error = error.diagnostic();
  }
  rendering.record = context.introspection.take_record();
  return rendering;
}

Rendering render_with(OfflineContext& context, const Node& node) {
  Rendering rendering = render_text(context, node, node.code);
  if (!rendering.error && node.type == ResourceType::kSnapshot) wrap_snapshot(context, rendering);
  return rendering;
}

// As in read_csv({{ source(...) }}), where the file's own name is needed.
bool is_an_argument(std::string_view sql, std::string_view name) {
  for (size_t at = sql.find(name); at != std::string_view::npos; at = sql.find(name, at + 1)) {
    const std::string_view before = trim(sql.substr(0, at));
    if (before.ends_with('(') || before.ends_with('[') || before.ends_with('\'')) return true;
  }
  return false;
}

}  // namespace

bool Rendering::is_generated(sql::Span span) const {
  if (span.begin < own.begin || span.begin > own.end) return true;
  return map.locate(span.begin - own.begin).length > 0;
}

Location Rendering::locate(sql::Span span, const Node& node) const {
  if (span.begin < own.begin || span.begin > own.end) return node.location;
  Location place = map.locate(span.begin - own.begin);
  if (!place) return node.location;
  const auto length = static_cast<uint32_t>(std::min<size_t>(span.end, sql.size()) - span.begin);
  if (place.length == 0) {
    if (length == 0) return place;
    const Location last = map.locate(std::min(span.begin + length, own.end) - 1 - own.begin);
    if (last.offset >= place.offset) place.length = last.offset + std::max(last.length, 1U) - place.offset;
    return place;
  }
  const std::string_view tag = std::string_view(place.file->text).substr(place.offset, place.length);
  const std::string_view text = std::string_view(sql).substr(span.begin, length);
  for (const std::string_view word : {text, without_quotes(text.substr(text.rfind('.') + 1))}) {
    const size_t at = word.empty() ? std::string_view::npos : find_word(tag, word);
    if (at == std::string_view::npos) continue;
    return {place.file, static_cast<uint32_t>(place.offset + at), static_cast<uint32_t>(word.size())};
  }
  return place;
}

Rendering render_node(Scope& scope, Tables& tables) {
  OfflineContext context(scope, tables);
  Rendering rendering = render_with(context, tables.node());
  const auto is_misused = [&](const std::string& name) { return is_an_argument(rendering.sql, name); };
  if (std::ranges::none_of(context.resolver.names, is_misused)) return rendering;
  OfflineContext literal(scope, tables, false);
  return render_with(literal, tables.node());
}

Rendering render_hook(Scope& scope, Tables& tables, const SourceSlice& hook) {
  OfflineContext context(scope, tables);
  context.introspection.leave_warehouse_alone();
  context->set("graph",
               Value());  // A hook that searches it, once for each model, would take longer than all else.
  return render_text(context, tables.node(), hook);
}

Rendering render_with_other_data(Scope& scope, Tables& tables) {
  OfflineContext context(scope, tables);
  context.introspection.make_up_data();
  return render_with(context, tables.node());
}

sql::TableSchema read_seed_schema(Scope& scope, const Node& seed) {
  static const jinja::ProgramRef kStoredType = jinja::compile(
      "{{ adapter.dispatch('seed_column_type', 'dbt')(declared) if declared else adapter.convert_type(file, "
      "index) }}",
      "<seed>");
  Tables tables(scope, seed, nullptr);
  OfflineContext context(scope, tables);
  const Value file = read_seed_of(scope.configuration, seed);
  context->set("file", file);
  sql::TableSchema schema{.keyless = true};
  for (const std::string& name : as_table(file).column_names()) {
    context->set("declared", seed.config["column_types"][name]);
    context->set("index", schema.columns.size());
    const List arguments = {name, seed.config["quote_columns"]};
    const std::string written =
        jinja::call_member(context->get("adapter"), "quote_seed_column", {.positional = arguments})
            .value_or(name)
            .str();
    schema.columns.push_back({written == name ? sql::fold_name(without_quotes(trim(name)), scope.dialect)
                                              : std::string(scope.dialect.kept_part(name)),
                              sql::parse_type(context->render(*kStoredType), scope.dialect)});
  }
  return schema;
}

}  // namespace plait

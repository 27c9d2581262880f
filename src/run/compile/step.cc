#include "run/compile/step.h"

#include <algorithm>

#include "adapter/redirect.h"
#include "adapter/relation.h"
#include "adapter/table.h"
#include "context/cte_injection.h"
#include "context/test_arguments.h"
#include "run/compile/times.h"
#include "value/operations.h"

namespace plait {
namespace {

Value load_seed(const Configuration& configuration, const Node& seed) {
  Value table = read_seed_of(configuration, seed);
  const Strings& names = as_table(table).column_names();
  for (const auto& entry : seed.config["column_types"].entries()) {
    const std::string key = entry.key.str();
    if (includes(names, key)) continue;
    RenderContext::current().messages().warn(
        make_warning("LikelyMisspelling",
                     cat("Seed ", seed.name, " has no column '", key,
                         "', so that entry of `column_types` has no effect.", did_you_mean(key, names))));
  }
  return table;
}

List returned_relations(const Value& returned, std::string_view materialization) {
  const Value& relations = returned["relations"];
  const auto is_relation = [](const Value& item) { return item.object_if<Relation>() != nullptr; };
  if (!relations.is_list() || !std::ranges::all_of(relations.items(), is_relation)) {
    throw Error(cat("The materialization (\"", materialization,
                    "\") did not explicitly return a list of relations to add to the cache. End it with "
                    "{{ return({'relations': [target_relation]}) }}."));
  }
  return relations.as_list();
}

const MacroNode& require_macro(const Services& services, std::string_view name, std::string_view package) {
  if (const MacroNode* macro = find_macro(services, name, package)) return *macro;
  Strings names;
  for (const MacroNode& macro : services.manifest().macros.all) names.push_back(macro.name);
  const std::string place = package.empty() ? "any package" : cat("the \"", package, "\" package");
  throw Error(ErrorKind::kRuntime, cat("plait could not find a macro with the name '", name, "' in ", place,
                                       '.', includes(names, name) ? "" : did_you_mean(name, names)));
}

}  // namespace

Step::Step(Invocation& run, const Node& node, Session& session, CompiledNode& compiled, StepOptions options)
    : run_(run),
      node_(node),
      session_(session),
      compiled_(compiled),
      options_(std::move(options)),
      resolver_(run, &node, session, options_.batch),
      context_(run.services, node, context_options()) {
  if (session.redirect() != nullptr) {
    for (const Value names = session.redirect()->names(); const auto& [name, value] : names.entries())
      context_.set(name.as_string(), value);
  }
  set_default_times(context_, run, node);
  const Value& state = run.deferred_state(node);
  if (state.is_none() || !node.is_refable()) return;
  context_.set("defer_relation", run.deferred_relation(node));
  context_.set_model_field("defer_relation", state.deep_copy());
}

ContextOptions Step::context_options() {
  ContextOptions options{.session = &session_,
                         .resolver = options_.resolver != nullptr ? options_.resolver : &resolver_,
                         .compiled = &compiled_,
                         .overrides = options_.overrides,
                         .checks_dependencies = options_.checks_dependencies};
  options.write = [this](std::string_view sql) {
    compiled_.build_path = run_.target.write_sql("run", node_, sql, options_.batch_label);
  };
  if (node_.type == ResourceType::kSeed)
    options.load_seed = [this] { return load_seed(run_.configuration, node_); };
  return options;
}

void Step::compile() {
  std::string sql = context_.render_code();
  finish_compiling(std::move(sql), collect_ctes());
}

std::vector<CompiledNode::Cte> Step::collect_ctes() {
  std::vector<CompiledNode::Cte> ctes;
  if (!run_.request.inject_ephemeral_ctes || context_.ephemerals().empty()) return ctes;
  StringSet present;
  for (const NodeId id : context_.ephemerals()) {
    const Node& model = run_.manifest.nodes[id];
    const std::string& sql = compile_ephemeral(run_, model, session_);
    for (const CompiledNode::Cte& cte : run_.compiled[id].extra_ctes) {
      if (present.insert(cte.id).second) ctes.push_back(cte);
    }
    if (present.insert(model.unique_id).second) ctes.push_back(make_cte(model.unique_id, model.alias, sql));
  }
  return ctes;
}

void Step::finish_compiling(std::string sql, std::vector<CompiledNode::Cte> ctes) {
  if (!ctes.empty()) {
    std::string joined;
    for (const CompiledNode::Cte& cte : ctes) append(joined, joined.empty() ? "" : ", ", cte.sql);
    sql = inject_ctes(sql, joined);
  }
  compiled_.compiled = true;
  compiled_.code =
      session_.redirect() == nullptr ? std::move(sql) : session_.redirect()->code(std::move(sql));
  compiled_.extra_ctes = std::move(ctes);
  compiled_.macros = context_.macros_called();
  std::erase_if(compiled_.macros,
                [this](MacroId macro) { return std::ranges::count(node_.macros, macro) > 0; });
  if (options_.writes_compiled) write_compiled(run_, node_, compiled_, options_.batch_label);
}

void write_compiled(const Invocation& run, const Node& node, CompiledNode& compiled, std::string_view batch) {
  if (!compiled.code.empty())
    compiled.compiled_path = run.target.write_sql("compiled", node, compiled.code, batch);
}

List Step::materialize(std::string_view materialization) {
  const Value returned = context_.call(find_materialization(run_.services, node_, materialization));
  if (!node_.is_refable()) return {};
  List relations = returned_relations(returned, materialization);
  for (const Value& relation : relations) {
    RelationData created = relation_data(relation);
    created.dbt_created = true;
    session_.cache_added(make_relation(std::move(created)));
  }
  return relations;
}

Value Step::main_result() const {
  Value result = context_.stored_result("main");
  if (result.is_none()) {
    throw Error(ErrorKind::kRuntime, "The materialization ran no statement named 'main', as each must.");
  }
  return result;
}

const std::string& compile_ephemeral(Invocation& run, const Node& model, Session& session) {
  EphemeralCode& code = run.ephemeral_code(model);
  // Locks are taken from child to parent only, so no two threads can wait for each other.
  const std::lock_guard lock(code.mutex);
  if (!code.sql) {
    Step step(run, model, session, run.compiled[model.id]);
    std::string sql = step->render_code();
    step.finish_compiling(sql, step.collect_ctes());
    code.sql = std::move(sql);
  }
  return *code.sql;
}

CompiledNode::Cte make_cte(std::string id, std::string_view identifier, std::string_view sql) {
  return {std::move(id), cat(' ', ephemeral_cte_name(identifier), " as (\n", sql, "\n)")};
}

MacroStep::MacroStep(Invocation& run, Session& session, std::string_view name, std::string_view package)
    : macro_(require_macro(run.services, name, package)),
      resolver_(run, nullptr, session, std::nullopt),
      context_(run.services, macro_, {.session = &session, .resolver = &resolver_}) {}

Value MacroStep::call(const Value& keywords) {
  const std::vector<Keyword> arguments = as_keywords(keywords.deep_copy());
  return context_.call(macro_, {.keywords = arguments});
}

}  // namespace plait

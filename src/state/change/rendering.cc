#include "state/change/rendering.h"

#include <algorithm>

#include "adapter/interceptor.h"
#include "adapter/read_only.h"
#include "adapter/relation.h"
#include "adapter/table.h"
#include "base/interrupt.h"
#include "context/cte_injection.h"
#include "context/quiet_renders.h"
#include "engine/connection.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

bool gives_no_answer(std::string_view sql) {
  return !contains(to_lower(sql), "returning") &&
         std::ranges::all_of(split_statements(sql), [](std::string_view statement) {
           return includes({"insert ", "update ", "delete ", "grant ", "revoke ", "analyze ", "comment "},
                           leading_words(statement, 1));
         });
}

// Lets queries through, inside a transaction in which the engine refuses to write.
class ReadingOnly final : public Interceptor {
 public:
  ReadingOnly(Session& session, Rendered& result)
      : session_(session),
        result_(result),
        inner_(session.interceptor()),
        is_nested_(session.in_transaction()) {
    session.set_interceptor(this);
  }
  ReadingOnly(const ReadingOnly&) = delete;
  ReadingOnly& operator=(const ReadingOnly&) = delete;
  ~ReadingOnly() override { session_.set_interceptor(inner_); }

  std::optional<Value> call(std::string_view method, const Args& args) override {
    if (method == "commit") return Value();
    if (method == "add_query") refuse();
    if (method == "get_columns_in_relation") result_.asked_for_columns = true;
    return inner_ != nullptr ? inner_->call(method, args) : std::nullopt;
  }

  Executed execute(std::string_view sql, const ExecuteOptions& options,
                   const std::function<Executed()>& send) override {
    if (!is_lone_query(sql)) {
      if (!is_in_hook_ || !gives_no_answer(sql)) refuse();
      has_skipped_ = true;
      note(sql);
      return {{}, empty_table()};
    }
    if (has_skipped_) refuse();  // Its answer might depend on what was skipped.
    const bool describes = leading_words(sql, 1) == "describe ";
    result_.asked_for_columns = result_.asked_for_columns || describes;
    const bool reads_catalog = describes || contains(sql, "information_schema") ||
                               contains(sql, "pg_catalog.") || contains(sql, "duckdb_") ||
                               contains(sql, "pg_class");
    if (!reads_catalog) result_.queries.emplace_back(sql);
    return inner_ != nullptr ? inner_->execute(sql, options, send) : send();
  }

  void before_sending() override {
    if (inner_ != nullptr) inner_->before_sending();
    if (is_nested_ || std::exchange(has_begun_, true)) return;
    session_.query({.sql = "begin transaction read only"});
  }

  // From now on a statement that gives no answer is noted as one of the hook's own, and not sent.
  void start_hooks() {
    is_in_hook_ = true;
    has_skipped_ = false;
  }
  void note(std::string_view sql) {
    for (const std::string_view statement : split_statements(sql)) noted_.emplace_back(statement);
  }
  Strings take_noted() { return std::exchange(noted_, {}); }

  void finish() {
    if (!is_nested_) session_.rollback();
  }

 private:
  void refuse() {
    result_.failure = "runs statements of its own while it renders";
    throw Error(result_.failure);
  }

  Session& session_;
  Rendered& result_;
  Interceptor* inner_;
  bool is_nested_;
  bool has_begun_ = false;
  bool is_in_hook_ = false;
  bool has_skipped_ = false;
  Strings noted_;
};

std::string published(const Question& question, std::string text) {
  return question.as_published ? question.as_published(std::move(text)) : text;
}

Strings render_hooks(NodeContext& context, const Value& hooks, const Question& question, ReadingOnly& guard) {
  for (const Value& hook : hooks.items()) guard.note(context.render(hook["sql"].string_or(), "hook"));
  Strings statements = guard.take_noted();
  for (std::string& statement : statements) statement = published(question, std::move(statement));
  return statements;
}

bool names_a_statement(std::string_view code) {
  return contains(code, "run_query") || contains(code, "statement") || contains(code, "adapter.execute") ||
         contains(code, "add_query");
}

}  // namespace

Renderer::Renderer(Services& services) : services_(services) {
  const std::vector<MacroNode>& macros = services.manifest().macros.all;
  for (const MacroNode& macro : macros)
    sends_statements_.push_back(!macro.built_in && names_a_statement(macro.code.text()));
  for (bool has_spread = true; std::exchange(has_spread, false);) {
    for (const MacroNode& macro : macros) {
      if (sends_statements_[macro.id]) continue;
      if (std::ranges::any_of(macro.calls, [this](MacroId callee) { return sends_statements_[callee]; })) {
        has_spread = sends_statements_[macro.id] = true;
      }
    }
  }
}

bool Renderer::may_send_statements(const Node& node) const {
  return names_a_statement(node.code.text()) ||
         std::ranges::any_of(node.macros, [this](MacroId macro) { return sends_statements_[macro]; });
}

Rendered Renderer::render(const Node& node, const Question& question) {
  Rendered result;
  const bool is_given = question.sql && &node == &question.node;
  if (is_given && node.type == ResourceType::kTest && !may_send_statements(node)) {
    return {.sql = published(question, std::string(*question.sql)),
            .header = published(question, node.config["sql_header"].string_or())};
  }
  const QuietRenders quiet;
  ReadingOnly guard(question.session, result);
  const ContextOptions options{.session = &question.session, .resolver = question.resolver};
  const MacroRunner runner = question.session.set_macro_runner(nullptr);
  try {
    NodeContext context(services_, node, options);
    // The caller's render does not show whether the template wrote anything.
    if (node.type != ResourceType::kSeed && (!is_given || may_send_statements(node))) {
      result.sql = render_query(context, question, result);
    }
    if (is_given) result.sql = published(question, std::string(*question.sql));
    std::optional<NodeContext> full;
    if (node.materialized() == "incremental" && context.call("is_incremental").truthy()) {
      full.emplace(services_, node, options);
      full->set("is_incremental",
                make_function("is_incremental", [](const Args& /*args*/) { return false; }));
      result.increment = std::exchange(result.sql, render_query(*full, question, result));
    }
    result.header = published(question, node.config["sql_header"].string_or());
    const auto hooks_in = [&](NodeContext& names) {
      guard.start_hooks();
      return Hooks{render_hooks(names, node.config["pre-hook"], question, guard),
                   render_hooks(names, node.config["post-hook"], question, guard)};
    };
    result.hooks = hooks_in(full ? *full : context);
    if (Hooks later = full ? hooks_in(context) : result.hooks; later != result.hooks)
      result.increment_hooks = std::move(later);
  } catch (const Error&) {
    if (result.failure.empty()) result.failure = "cannot be rendered yet";
  }
  guard.finish();
  if (runner) question.session.set_macro_runner(runner);
  throw_if_interrupted();
  return result;
}

std::string Renderer::render_query(NodeContext& context, const Question& question, Rendered& result) {
  std::string sql = context.render_code();
  std::vector<NodeId> added;
  std::string ctes;
  for (const NodeId id : context.ephemerals()) add_cte(id, question, result, added, ctes);
  if (!ctes.empty()) sql = inject_ctes(sql, ctes);
  return published(question, std::move(sql));
}

void Renderer::add_cte(NodeId id, const Question& question, Rendered& result, std::vector<NodeId>& added,
                       std::string& ctes) {
  if (std::ranges::count(added, id) > 0) return;
  added.push_back(id);
  const Node& node = services_.manifest().nodes[id];
  std::unique_lock lock(mutex_);
  auto found = ephemerals_.find(id);
  if (found == ephemerals_.end()) {
    lock.unlock();
    NodeContext context(services_, node, {.session = &question.session, .resolver = question.resolver});
    Ephemeral made{context.render_code(), context.ephemerals(), result.asked_for_columns, result.queries};
    lock.lock();
    found = ephemerals_.emplace(id, std::move(made)).first;
  }
  const Ephemeral& model = found->second;
  lock.unlock();
  result.asked_for_columns = result.asked_for_columns || model.asked_for_columns;
  for (const std::string& query : model.queries) add_once(result.queries, query);
  for (const NodeId parent : model.uses) add_cte(parent, question, result, added, ctes);
  append(ctes, ctes.empty() ? " " : ",  ", ephemeral_cte_name(node.alias), " as (\n", model.sql, "\n)");
}

}  // namespace plait

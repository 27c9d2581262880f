#pragma once

#include "run/compile/resolver.h"

namespace plait {

struct StepOptions {
  std::optional<Window> batch;
  std::string_view batch_label;
  Resolver* resolver = nullptr;  // In place of a RunResolver.
  Value overrides;               // A unit test's.
  bool checks_dependencies = true;
  bool writes_compiled = true;  // Otherwise that is left to write_compiled().
};

// The context of one step of a node's work: compiling it, or materializing it.
class Step {
 public:
  Step(Invocation& run, const Node& node, Session& session, CompiledNode& compiled, StepOptions options = {});

  NodeContext* operator->() { return &context_; }
  NodeContext& operator*() { return context_; }

  // Renders the node's code into `compiled`, with the ephemeral models that it uses, and writes it out.
  void compile();
  // The second half of compile(), for code whose CTEs the caller has made.
  void finish_compiling(std::string sql, std::vector<CompiledNode::Cte> ctes);

  // Calls a materialization and puts the relations that it returns, which this gives too, in the cache.
  List materialize(std::string_view materialization);

  // What the `main` statement gave; throws if there was none.
  Value main_result() const;

 private:
  ContextOptions context_options();
  std::vector<CompiledNode::Cte> collect_ctes();

  friend const std::string& compile_ephemeral(Invocation& run, const Node& model, Session& session);

  Invocation& run_;
  const Node& node_;
  Session& session_;
  CompiledNode& compiled_;
  StepOptions options_;
  RunResolver resolver_;
  NodeContext context_;
};

void write_compiled(const Invocation& run, const Node& node, CompiledNode& compiled,
                    std::string_view batch = {});

// Compiles the model unless that has been done, and gives its SQL without its own CTEs.
const std::string& compile_ephemeral(Invocation& run, const Node& model, Session& session);

CompiledNode::Cte make_cte(std::string id, std::string_view identifier, std::string_view sql);

// The context of run-operation, and of macros that plait calls on its own account.
class MacroStep {
 public:
  MacroStep(Invocation& run, Session& session, std::string_view name, std::string_view package = {});

  const MacroNode& macro() const { return macro_; }
  Value call(const Value& keywords);

 private:
  const MacroNode& macro_;
  RunResolver resolver_;
  NodeContext context_;
};

}  // namespace plait

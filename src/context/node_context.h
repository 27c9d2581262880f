#pragma once

#include "context/services.h"
#include "jinja/template.h"
#include "manifest/manifest_json.h"

// The renders that running needs: `execute` is true and the warehouse may be asked.
namespace plait {

class RenderContext;
class Session;

// The relation that a model, seed, snapshot, source, function or stored test is built as, with the
// quoting that dbt gives it. For an ephemeral model, its CTE.
Value relation_of(const Services& services, const Node& node);

// Decides what `this`, ref(), source() and function() mean. The defaults give relation_of(); deferral,
// --empty, --sample, microbatch windows and unit-test fixtures override them.
class Resolver {
 public:
  virtual ~Resolver() = default;

  // `this`, asked for once, when a template first reads it.
  virtual Value own_relation(const Services& services, const Node& node);
  // `target` has been found, and the caller may refer to it.
  virtual Value relation(const Services& services, const Node& target);
};

struct ContextOptions {
  Session* session = nullptr;    // Required.
  Resolver* resolver = nullptr;  // Null for the defaults.
  // Read when a template first asks for `model`, `sql` or `compiled_code`; may be null.
  const CompiledNode* compiled = nullptr;
  // A unit test's `overrides`: a dict with any of macros, vars and env_vars; or None.
  Value overrides;
  // Whether a ref() to a node that is not among the node's parents is refused, as it is for models.
  bool checks_dependencies = true;
  // Gets the text of write(), which belongs in target/run. Without it, write() is refused.
  std::function<void(std::string_view)> write;
  // Gives the result of load_agate_table(). Without it, that is refused.
  std::function<Value()> load_seed;
};

// The names that one node or operation sees. It costs the same whatever the size of the project, so make
// one for each step (compile, then materialize), as dbt does. For one thread; what it is given must
// outlive it.
class NodeContext {
 public:
  // Any node, a hook or a source (for freshness) included. It need not be one of the manifest's own.
  NodeContext(Services& services, const Node& node, ContextOptions options);
  // For run-operation and for macros that plait calls itself: there is no `this`, ref() is not checked
  // against parents, and names are resolved as in a node of the macro's package.
  NodeContext(Services& services, const MacroNode& macro, ContextOptions options);
  NodeContext(const NodeContext&) = delete;
  NodeContext& operator=(const NodeContext&) = delete;
  ~NodeContext();

  // Puts a name above all others: results, schemas, database_schemas, defer_relation, or another `sql`,
  // `this` or `model`. The context's own are `sql` and `compiled_code` (from `compiled`), `pre_hooks`
  // and `post_hooks` (from the config) and `selected_resources` (from Services).
  void set(std::string_view name, Value value);
  // What a template would get for `name`; undefined when there is none. get("model") is the template's
  // own mapping: set_model_field adds to it, as microbatch does with `batch`.
  Value get(std::string_view name);
  void set_model_field(std::string_view name, Value value);
  // Changes what config.get(name) and model.config give in this context alone.
  void set_config(std::string_view name, Value value);

  // Renders the node's own code: a model's SQL, a hook, a singular test, or a generic test with its
  // arguments. A Python model gets its postfix from py_script_postfix.
  std::string render_code(jinja::SourceMap* map = nullptr);
  std::string render(const jinja::Program& program, jinja::SourceMap* map = nullptr);
  std::string render(std::string_view text, std::string_view shown_name);

  // Calls a macro or a materialization.
  Value call(const MacroNode& macro, const Args& args = {});
  // Calls what `name` means here; throws when it means nothing.
  Value call(std::string_view name, const Args& args = {});

  // What store_result() kept under `name`, with `response`, `data` and `table` as items; or None.
  Value stored_result(std::string_view name) const;
  // The ephemeral models that were ref'd, in the order of their first use.
  const std::vector<NodeId>& ephemerals() const;
  // The macros that the templates called themselves, which dbt adds to depends_on.macros as it runs.
  const std::vector<MacroId>& macros_called() const;

 private:
  std::unique_ptr<RenderContext> context_;
};

// What templates on this thread see as `thread_id`.
std::string& thread_name();

// Lets the session run the project's macros. A NodeContext does this for its own.
void attach_macros(Services& services, Session& session);

// The materialization that builds `node`, by dbt's rules; `name` is its `materialized`, or "unit".
// Throws when there is none, or when it does not support the node's language.
const MacroNode& find_materialization(const Services& services, const Node& node, std::string_view name);

// The macro of run-operation and of calls that plait makes itself: the root project's, else a package's,
// else a built-in one. With `package`, that package's only. Null when there is none.
const MacroNode* find_macro(const Services& services, std::string_view name, std::string_view package = {});

// The query comment of dbt_project.yml, or dbt's default one, without its comment marks; empty when it is
// switched off. `node` may be null.
std::string render_query_comment(Services& services, const Node* node, std::string_view connection_name);

}  // namespace plait

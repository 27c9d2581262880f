#pragma once

#include "context/graph.h"
#include "context/macro_tables.h"
#include "context/node_context.h"
#include "context/parse_render.h"

namespace plait {

class NodeView;

// The kinds of place where a template runs, as bits: each of dbt's names is known in a set of them.
using Places = uint16_t;
enum Place : Places {
  kInProfile = 1U << 0U,
  kInProject = 1U << 1U,
  kInProperties = 1U << 2U,
  kInDocs = 1U << 3U,
  kInQueryComment = 1U << 4U,
  kInNamingMacro = 1U << 5U,
  kInParsedTest = 1U << 6U,  // A generic test while parsing.
  kInParsedNode = 1U << 7U,
  kInRunNode = 1U << 8U,
  kInOperation = 1U << 9U,
};
inline constexpr Places kInNodes = kInParsedNode | kInRunNode;
inline constexpr Places kInMacros = kInNodes | kInNamingMacro | kInParsedTest | kInOperation;
inline constexpr Places kInLoadedProject = kInMacros | kInQueryComment | kInProperties | kInDocs;
inline constexpr Places kEverywhere = kInLoadedProject | kInProject | kInProfile;

// Who is rendering what. Only the fields that make sense for the place are set.
struct RenderSubject {
  Place place = kInProfile;
  const YamlScope* yaml = nullptr;
  Services* services = nullptr;  // Set exactly when `yaml` is not.
  std::string_view package;
  const Node* node = nullptr;
  const MacroNode* macro = nullptr;

  Node* parsed = nullptr;  // `node`, while what it calls is being recorded.
  const std::function<void(const Value&)>* on_config = nullptr;

  ContextOptions options;
};

// The globals of one render. It is asked rather than filled: a name is looked for among those set for
// this render, then the macros, then dbt's own names, which are made when they are first used.
class RenderContext : public jinja::Globals {
 public:
  // Makes a context the thread's current one. Every way into a template goes through one of these.
  class Entry {
   public:
    explicit Entry(RenderContext& context);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

   private:
    RenderContext* previous_;
    GraphLockScope lock_scope_;
  };

  explicit RenderContext(RenderSubject subject);
  RenderContext(const RenderContext&) = delete;
  RenderContext& operator=(const RenderContext&) = delete;
  ~RenderContext() override;

  // dbt's functions are constants that act on this one, so that they cost a render nothing.
  static RenderContext& current();

  const RenderSubject& subject() const { return subject_; }
  bool is_in(Places places) const { return (subject_.place & places) != 0; }
  bool executes() const { return is_in(kInRunNode | kInOperation); }
  Services& services() const { return *subject_.services; }
  const Configuration& configuration() const;
  Messages& messages();
  std::string_view subject_name() const;

  std::optional<Value> lookup(const Value& name) override;
  bool tolerates_undefined() const override { return is_in(kInParsedNode | kInParsedTest); }
  void printed_undefined(std::string_view name, const Location& location) override;
  void entered_macro(const Object& callee) override;
  void left_macro() override;

  // One of dbt's own names, whatever macro may hide it.
  std::optional<Value> built_in(const Value& name);
  List names() const;
  void set(const Value& name, Value value) { overrides_.put(name, std::move(value)); }

  const MacroTables::Package* own_macros() const { return own_macros_; }
  // The macro itself, unless a unit test has put something in its place.
  const Value& in_effect(const Value& macro) const;
  void replace_macro(const Value& macro, Value replacement);
  const std::vector<MacroId>& macro_stack() const { return macro_stack_; }
  // Those called from outside any macro.
  std::vector<MacroId>& macros_called() { return macros_called_; }

  std::string render(const jinja::Program& program, jinja::SourceMap* map = nullptr);
  Value call(const Value& callee, const Args& args);

  NodeView& model();
  Value graph();
  const Value& results();  // A dict of what store_result() was given.
  std::vector<NodeId>& ephemerals() { return ephemerals_; }

  // Whether the render has done anything but compute its result from the project: logged, or read the clock.
  bool has_effects() const { return has_effects_; }
  void note_effect() { has_effects_ = true; }

 private:
  RenderSubject subject_;
  const MacroTables::Package* own_macros_ = nullptr;
  Dict overrides_;
  std::vector<std::pair<const void*, Value>> made_;
  std::vector<std::pair<Value, Value>> replaced_macros_;
  std::vector<MacroId> macro_stack_;
  std::vector<MacroId> macros_called_;
  std::vector<NodeId> ephemerals_;
  Value model_;
  Value results_;
  bool used_graph_ = false;
  bool has_effects_ = false;
};

// Whether dbt passes this text to Jinja at all. It does for a closing mark alone, too.
bool needs_render(std::string_view text);

// Text that Jinja gives back as it is: it drops a last line break and changes carriage returns.
bool renders_as_itself(std::string_view text);

}  // namespace plait

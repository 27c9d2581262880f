#include "context/render_context.h"

#include <algorithm>

#include "context/mapping_object.h"
#include "context/names/names.h"
#include "context/node_view.h"
#include "context/quiet_renders.h"
#include "context/shared_state.h"
#include "context/undefined_names.h"

namespace plait {
namespace {

thread_local RenderContext* current_context = nullptr;

}  // namespace

RenderContext::Entry::Entry(RenderContext& context) : previous_(std::exchange(current_context, &context)) {
  if (context.used_graph_) lock_graph();
}

RenderContext::Entry::~Entry() { current_context = previous_; }

RenderContext::RenderContext(RenderSubject subject) : subject_(std::move(subject)) {
  if (subject_.services != nullptr) own_macros_ = services().shared().macros.own_macros(subject_.package);
}

RenderContext::~RenderContext() {
  if (!used_graph_ || !model_.is_object()) return;
  // A template may have kept `model` in the graph, where it outlives the node that it reads.
  const Entry entry(*this);
  made_.clear();
  if (model_.as_object().references > 1) model().whole();
}

RenderContext& RenderContext::current() {
  if (current_context == nullptr) throw Error("A template's function was used outside any template");
  return *current_context;
}

const Configuration& RenderContext::configuration() const {
  return subject_.yaml != nullptr ? *subject_.yaml->configuration : services().configuration();
}

Messages& RenderContext::messages() {
  note_effect();
  if (Messages* quiet = QuietRenders::current()) return *quiet;
  return subject_.yaml != nullptr ? *subject_.yaml->messages : services().messages();
}

std::string_view RenderContext::subject_name() const {
  if (subject_.node != nullptr) return subject_.node->name;
  if (subject_.macro != nullptr) return subject_.macro->name;
  return "<Configuration>";
}

std::optional<Value> RenderContext::lookup(const Value& name) {
  if (!overrides_.empty()) {
    if (const Value* value = overrides_.lookup(name)) return *value;
  }
  if (subject_.services != nullptr) {
    if (const Value* macro = services().shared().macros.find(name, own_macros_)) return in_effect(*macro);
  }
  return built_in(name);
}

std::optional<Value> RenderContext::built_in(const Value& name) {
  const NameTable::Row* row = dbt_names().find(name);
  if (row == nullptr || !is_in(row->places)) return std::nullopt;
  if (row->make == nullptr) return row->constant;
  for (const auto& [made_row, value] : made_) {
    if (made_row == row) return value;
  }
  Value value = row->make(*this);
  if (made_.empty()) made_.reserve(8);
  made_.emplace_back(row, value);
  return value;
}

List RenderContext::names() const {
  Dict all;
  for (const Value& name : dbt_names().names(subject_.place)) all.put(name, {});
  if (subject_.services != nullptr) {
    for (const Value& name : services().shared().macros.names(own_macros_)) all.put(name, {});
  }
  all.update(overrides_);
  return keys_of(all);
}

void RenderContext::printed_undefined(std::string_view name, const Location& location) {
  warn_of_undefined_name(*this, name, location);
}

void RenderContext::entered_macro(const Object& callee) {
  const MacroId id = jinja::macro_id(callee).value_or(0);
  if (macro_stack_.empty()) {
    macro_stack_.reserve(8);
    if (subject_.node != nullptr && std::ranges::find(macros_called_, id) == macros_called_.end()) {
      macros_called_.push_back(id);
    }
  }
  macro_stack_.push_back(id);
}

void RenderContext::left_macro() {
  if (!macro_stack_.empty()) macro_stack_.pop_back();
}

const Value& RenderContext::in_effect(const Value& macro) const {
  for (const auto& [replaced, replacement] : replaced_macros_) {
    if (replaced.is(macro)) return replacement;
  }
  return macro;
}

void RenderContext::replace_macro(const Value& macro, Value replacement) {
  replaced_macros_.emplace_back(macro, std::move(replacement));
}

std::string RenderContext::render(const jinja::Program& program, jinja::SourceMap* map) {
  const Entry entry(*this);
  return jinja::render(program, *this, map);
}

Value RenderContext::call(const Value& callee, const Args& args) {
  const Entry entry(*this);
  return jinja::call(callee, args, *this);
}

NodeView& RenderContext::model() {
  if (model_.is_none()) {
    model_ = make_object<NodeView>(services().manifest(), *subject_.node, subject_.options.compiled,
                                   NodeView::Role::kModel, &services().adapter());
  }
  return static_cast<NodeView&>(model_.as_object());
}

Value RenderContext::graph() {
  if (!executes()) return Value::dict();
  used_graph_ = true;
  return shared_graph(services());
}

const Value& RenderContext::results() {
  if (results_.is_none()) results_ = Value::dict();
  return results_;
}

bool needs_render(std::string_view text) {
  return jinja::has_markup(text) || contains(text, "}}") || contains(text, "%}") || contains(text, "#}");
}

bool renders_as_itself(std::string_view text) {
  return !text.ends_with('\n') && !jinja::has_markup(text) && !contains(text, "\r");
}

}  // namespace plait

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "value/object.h"

namespace plait::jinja {

// Bytecode: immutable, and shared by all threads.
struct Program;
using ProgramRef = std::shared_ptr<const Program>;

// These throw an Error that points at the mistake.
ProgramRef compile(const SourceSlice& source);
ProgramRef compile(std::string_view text, std::string_view shown_name);
ProgramRef compile_expression(const SourceSlice& source);  // For evaluate().
// Also gives the named arguments of the first call of `function`, as dbt's unrendered_config has them: a
// dict of literals and of other expressions' text, or None if there is no such call.
ProgramRef compile(const SourceSlice& source, std::string_view function, Value& keywords_as_written);

// Whether the text has a `{{`, `{%` or `{#`. Other text needs no render.
bool has_markup(std::string_view text);

// The names that a template does not bind itself. They are asked for as it runs, in macros too, and
// never bound at compile time. Jinja's own globals (range, dict, namespace, ...) come after these.
class Globals {
 public:
  virtual ~Globals() = default;

  // `name` is a string whose hash is already known.
  virtual std::optional<Value> lookup(const Value& name) = 0;

  // As dbt has it while parsing: an attribute, item or call of an undefined value is undefined too.
  virtual bool tolerates_undefined() const { return false; }

  // `{{ name }}` printed a global that is not defined.
  virtual void printed_undefined(std::string_view /*name*/, const Location& /*location*/) {}
  // `callee`, the value of a Macro, is about to run.
  virtual void entered_macro(const Object& /*callee*/) {}
  // Once for each entered_macro that returned, however the macro ends. Must not throw.
  virtual void left_macro() {}
};

// Where each byte of a render came from.
struct SourceMap {
  struct Piece {
    uint32_t output_begin;
    uint32_t source_begin;  // In the file of the rendered template.
    uint32_t source_end;
    bool verbatim;  // Maps byte for byte; otherwise all of it maps to its `{{ }}`.
  };
  SourceRef file;
  std::vector<Piece> pieces;

  Location locate(size_t output_offset) const;
};

// Renders nest: a native function may start another, with the same or other globals.
std::string render(const Program& program, Globals& globals, SourceMap* map = nullptr);

// dbt's native mode, for YAML: a template that is one `{{ }}` gives that value, and as_bool, as_number
// and as_native convert text; everything else is text.
Value render_native(const Program& program, Globals& globals);

Value evaluate(const Program& expression, Globals& globals);

// A macro of a project, from a macro, test or materialization block. It is compiled on its first
// call, once for all threads. Calling it runs it with the globals of the render in progress.
// `id` is the caller's own, for macro_id(). The value is immortal while `Macro` lives, so the holder must
// outlive every render.
class Macro {
 public:
  Macro(std::string name, SourceSlice block, uint32_t id);
  Macro(Macro&&) noexcept;
  ~Macro();

  Value value() const;
  std::vector<std::string> parameter_names() const;  // Parses it, so it throws for a syntax error.

 private:
  std::unique_ptr<Object> object_;
};
std::optional<uint32_t> macro_id(const Object& callee);

// Calls a macro, or any callable, from outside a render or with other globals.
Value call(const Value& callee, const Args& args, Globals& globals);

// dbt's `return`: a callable that ends the innermost project macro with its argument, without a throw.
Value return_function();

// The globals of the innermost render on this thread, or null.
Globals* current_globals();
// The place in the outermost template that this thread is running; for pointing at a ref() call.
Location current_location();

}  // namespace plait::jinja

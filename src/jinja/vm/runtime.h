#pragma once

#include <memory>

#include "jinja/compiler/program.h"
#include "jinja/template.h"

namespace plait::jinja {

// A function that is running.
struct Frame {
  const Program* program = nullptr;
  const Instruction* instruction = nullptr;
  const Frame* caller = nullptr;
  bool native = false;  // Part of a template that is rendered natively.

  Location location() const { return {program->file, instruction->at, 0}; }
};

// What the renders on one thread share, so that starting one allocates nothing.
class Runtime {
 public:
  static Runtime& current();

  // Counts work against the limit, and stops for Ctrl-C.
  void spend(uint64_t count = 1) {
    steps_ += count;
    if (steps_ >= next_check_) check_progress();
  }
  void check_output_size() const;

  // Removes the output from `mark` on, and returns it.
  Value take_output(size_t mark);

  // Uninitialised room for a frame's values. Give it back in the reverse order.
  Value* reserve(size_t count);
  void release(Value* values);

  // All text is written here. Macros, captures and nested renders each own its end, from their mark on.
  std::string output;
  Globals* globals = nullptr;
  const Frame* frame = nullptr;
  uint32_t depth = 0;
  uint32_t project_macros = 0;  // Running in the innermost render; return() needs one.
  // Slots that closures outlived their function with. They are emptied when the outermost render ends,
  // because a closure may be stored in the very slots that it holds.
  List escaped;

  const Value unset;
  const Value return_function;

 private:
  friend class RenderScope;

  struct FreeStack {
    void operator()(Value* stack) const { ::operator delete(stack); }
  };

  Runtime();
  void check_progress();

  std::unique_ptr<Value, FreeStack> stack_;
  Value* stack_top_;
  uint64_t steps_ = 0;
  uint64_t next_check_ = 0;
};

// Held by everything that enters the machine from outside. Drops the output written since.
class RenderScope {
 public:
  explicit RenderScope(Globals& globals);
  RenderScope(const RenderScope&) = delete;
  RenderScope& operator=(const RenderScope&) = delete;
  ~RenderScope();

  Runtime& runtime() const { return runtime_; }
  std::string_view output() const { return std::string_view(runtime_.output).substr(mark_); }

 private:
  Runtime& runtime_;
  Globals* outer_globals_;
  uint32_t outer_project_macros_;
  size_t mark_;
};

// Carries return()'s value through C++ frames, such as a loop's filter; the machine's own need no throw.
struct MacroReturn {
  Value value;
};

// The value of a call of return(). Throws where there is no macro to end.
Value returned_value(const Runtime& runtime, const Args& args);

}  // namespace plait::jinja

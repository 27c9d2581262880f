#pragma once

#include "jinja/vm/runtime.h"

namespace plait::jinja {

// The slots of a function that has closures.
class Environment final : public Object {
 public:
  Environment(size_t slot_count, const Value& unset, Value enclosing)
      : slots(slot_count, unset), outer(std::move(enclosing)) {}

  std::string_view type_name() const override { return "environment"; }

  List slots;
  Value outer;  // An Environment, or None.
};

// How a function ended.
enum class Ending : uint8_t {
  kText,    // Its result is the output that it wrote.
  kValue,   // It has a result; its output means nothing.
  kReturn,  // return() was called: the result is that of the innermost project macro.
};

// Is told what a template writes straight to its own output.
class OutputWatcher {
 public:
  virtual ~OutputWatcher() = default;

  // `value` is null for the template's own text. `begin` is where it went in the runtime's output.
  virtual void wrote(const Instruction& instruction, const Value* value, size_t begin) = 0;
};

struct Invocation {
  const Program& program;
  const Function& function;
  const Value& environment;  // Of the function that encloses it, or None.
  bool native = false;
  OutputWatcher* watcher = nullptr;
};

// Adds the place and the call chain to an Error that passes through.
Ending execute(Runtime& runtime, const Invocation& invocation, const Args& args, Value& result);

}  // namespace plait::jinja

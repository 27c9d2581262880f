#include "jinja/vm/runtime.h"

#include <algorithm>
#include <cstdlib>

#include "base/environment.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "jinja/bounds.h"
#include "jinja/vm/machine.h"

namespace plait::jinja {
namespace {

constexpr size_t kStackValues = 16'384;
constexpr uint64_t kStepsBetweenChecks = 4096;
constexpr size_t kOutputKept = size_t{4} << 20;
constexpr std::string_view kStepLimitVariable = "PLAIT_JINJA_STEPS";

uint64_t step_limit() {
  const uint64_t chosen =
      std::strtoull(environment_variable(kStepLimitVariable).value_or("").c_str(), nullptr, 10);
  return chosen > 0 ? chosen : kDefaultStepLimit;
}

const Value& unset_value() {
  static const Value value = Value::undefined("a variable was used before it was set").make_immortal();
  return value;
}

Value* allocate(size_t count) { return static_cast<Value*>(::operator new(count * sizeof(Value))); }

}  // namespace

Value return_function() {
  static const Value function = make_function("return", [](const Args& args) -> Value {
                                  throw MacroReturn{returned_value(Runtime::current(), args)};
                                }).make_immortal();
  return function;
}

Value returned_value(const Runtime& runtime, const Args& args) {
  args.allow("return", {"data"});
  if (runtime.project_macros == 0) throw Error("return() can be used only in a macro of a macro file");
  return args.required(0, "data");
}

Runtime::Runtime()
    : unset(unset_value()),
      return_function(jinja::return_function()),
      stack_(allocate(kStackValues)),
      stack_top_(stack_.get()) {}

Runtime& Runtime::current() {
  thread_local Runtime runtime;
  return runtime;
}

void Runtime::check_progress() {
  throw_if_interrupted();
  const uint64_t limit = step_limit();
  if (steps_ > limit) {
    throw Error(cat("This render passed the limit of ", limit,
                    " loop passes and macro calls. If it needs more, set ", kStepLimitVariable));
  }
  next_check_ = steps_ + kStepsBetweenChecks;
}

void Runtime::check_output_size() const {
  if (output.size() > kLongestOutput)
    throw Error(cat("This render's text passed the limit of ", kLongestOutput >> 20, " MiB"));
}

Value Runtime::take_output(size_t mark) {
  Value text = std::string_view(output).substr(mark);
  output.resize(mark);
  return text;
}

Value* Runtime::reserve(size_t count) {
  if (count >= static_cast<size_t>(stack_.get() + kStackValues - stack_top_)) return allocate(count);
  return std::exchange(stack_top_, stack_top_ + count);
}

void Runtime::release(Value* values) {
  if (std::less<>()(values, stack_.get()) || !std::less<>()(values, stack_.get() + kStackValues)) {
    ::operator delete(values);
  } else {
    stack_top_ = values;
  }
}

RenderScope::RenderScope(Globals& globals)
    : runtime_(Runtime::current()),
      outer_globals_(std::exchange(runtime_.globals, &globals)),
      outer_project_macros_(std::exchange(runtime_.project_macros, 0)),
      mark_(runtime_.output.size()) {
  if (outer_globals_ != nullptr) return;
  runtime_.steps_ = 0;
  runtime_.next_check_ = kStepsBetweenChecks;
}

RenderScope::~RenderScope() {
  runtime_.globals = outer_globals_;
  runtime_.project_macros = outer_project_macros_;
  runtime_.output.resize(mark_);
  if (outer_globals_ != nullptr) return;
  for (const Value& held : runtime_.escaped) {
    std::ranges::fill(static_cast<Environment&>(held.as_object()).slots, runtime_.unset);
  }
  runtime_.escaped.clear();
  if (runtime_.output.capacity() > kOutputKept) runtime_.output.shrink_to_fit();
}

}  // namespace plait::jinja

#include "jinja/vm/macro.h"

#include "base/text.h"
#include "jinja/compiler/compiler.h"
#include "jinja/vm/tag.h"

namespace plait::jinja {
namespace {

// A macro defined inside a template, or the body of a call block: Jinja's own Macro class.
class Closure final : public MacroObject {
 public:
  Closure(const Program& program, const Function& function, Value environment, bool native)
      : program_(program.shared_from_this()),
        function_(function),
        environment_(std::move(environment)),
        native_(native) {}

  Ending invoke(Runtime& runtime, const Args& args, Value& result) override {
    return execute(runtime, {*program_, function_, environment_, native_}, args, result);
  }

  std::string_view type_name() const override { return "Macro"; }
  std::string repr() const override {
    return cat("<Macro ", function_.name != nullptr ? function_.name->value.repr() : "anonymous", ">");
  }

  std::optional<Value> attribute(std::string_view name) override {
    if (name == "name") return function_.name != nullptr ? function_.name->value : Value();
    if (name == "catch_kwargs") return function_.kwargs_slot != Function::kNoSlot;
    if (name == "catch_varargs") return function_.varargs_slot != Function::kNoSlot;
    if (name == "caller") return function_.uses_caller;
    if (name != "arguments") return std::nullopt;
    List names;
    for (const Name* parameter : function_.parameters) names.push_back(parameter->value);
    return Value::tuple(std::move(names));
  }

 private:
  ProgramRef program_;
  const Function& function_;
  Value environment_;
  bool native_;
};

// Undoes a change to the runtime, however the call ends.
template <typename Undo>
class Finally {
 public:
  explicit Finally(Undo undo) : undo_(undo) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { undo_(); }

 private:
  Undo undo_;
};

}  // namespace

MacroObject::MacroObject() { tag = static_cast<uint8_t>(Tag::kMacro); }

Value MacroObject::call(const Args& args) {
  Runtime& runtime = Runtime::current();
  if (runtime.globals == nullptr) throw Error("A macro was called outside any render");
  const size_t mark = runtime.output.size();
  const Finally drop_output([&] { runtime.output.resize(mark); });
  Value result;
  const Ending ending = invoke(runtime, args, result);
  if (ending == Ending::kReturn) throw MacroReturn{std::move(result)};
  return ending == Ending::kText ? runtime.take_output(mark) : std::move(result);
}

Value make_closure(const Program& program, const Function& function, const Value& environment, bool native) {
  return make_object<Closure>(program, function, environment, native);
}

ProjectMacro::ProjectMacro(std::string name, SourceSlice block, uint32_t id)
    : name_(std::move(name)), block_(std::move(block)), id_(id) {
  immortal = true;
}

const Program& ProjectMacro::program() {
  if (!compiled_.load(std::memory_order_acquire)) {
    const std::lock_guard lock(compiling_);
    if (!program_) program_ = compile_macro(block_);
    compiled_.store(true, std::memory_order_release);
  }
  return *program_;
}

Ending ProjectMacro::invoke(Runtime& runtime, const Args& args, Value& result) {
  const Program& compiled = program();
  runtime.globals->entered_macro(*this);
  ++runtime.project_macros;
  const Finally leave([&] {
    --runtime.project_macros;
    runtime.globals->left_macro();
  });
  try {
    if (execute(runtime, {compiled, compiled.main(), Value()}, args, result) == Ending::kText)
      return Ending::kText;
  } catch (MacroReturn& returned) {
    result = std::move(returned.value);
  }
  return Ending::kValue;
}

std::string ProjectMacro::repr() const { return cat("<macro ", name_, ">"); }

std::span<const Method<ProjectMacro>> ProjectMacro::methods() {
  static constexpr Method<ProjectMacro> kMethods[] = {
      {"get_name", [](ProjectMacro& self, const Args& /*args*/) -> Value { return self.name_; }},
      {"get_macro",
       [](ProjectMacro& self, const Args& /*args*/) {
         return make_closure(self.program(), self.program().main(), {}, false);
       }},
  };
  return kMethods;
}

}  // namespace plait::jinja

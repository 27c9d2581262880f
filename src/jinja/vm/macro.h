#pragma once

#include <atomic>
#include <mutex>

#include "jinja/vm/machine.h"

namespace plait::jinja {

// A callable that the machine runs itself, so that its text is not copied and return() needs no throw.
class MacroObject : public Object {
 public:
  MacroObject();

  virtual Ending invoke(Runtime& runtime, const Args& args, Value& result) = 0;

  bool is_callable() const final { return true; }
  Value call(const Args& args) final;
};

Value make_closure(const Program& program, const Function& function, const Value& environment, bool native);

// What a Macro holds.
class ProjectMacro final : public WithMethods<ProjectMacro, MacroObject> {
 public:
  ProjectMacro(std::string name, SourceSlice block, uint32_t id);

  uint32_t id() const { return id_; }
  const SourceSlice& block() const { return block_; }

  static std::span<const Method<ProjectMacro>> methods();
  Ending invoke(Runtime& runtime, const Args& args, Value& result) override;
  std::string_view type_name() const override { return "MacroGenerator"; }
  std::string repr() const override;

 private:
  const Program& program();

  std::string name_;
  SourceSlice block_;
  uint32_t id_;
  std::mutex compiling_;
  ProgramRef program_;
  std::atomic<bool> compiled_ = false;
};

}  // namespace plait::jinja

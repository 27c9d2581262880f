#pragma once

#include "jinja/compiler/scope.h"

namespace plait::jinja {

// Writes the code of one function: what all instructions need, and those of expressions.
class ExpressionCompiler {
 public:
  ExpressionCompiler(const Tree& tree, Program& program, uint16_t level)
      : tree_(tree), program_(program), level_(level) {}

 protected:
  // The place in the template that code is being written for.
  struct Place {
    Scope& scope;
    bool conditional = false;  // There, an unknown filter is an error only once it is reached.
  };

  const Tree& tree() const { return tree_; }
  Program& program() { return program_; }
  Function& function() { return function_; }
  uint16_t level() const { return level_; }

  // `growth` is the change in the stack's height. Returns the instruction's index.
  uint32_t emit(const Instruction& instruction, int64_t growth);
  uint32_t next_index() const { return static_cast<uint32_t>(function_.code.size()); }
  void land(uint32_t jump) { function_.code[jump].a = next_index(); }
  void grow_stack(int64_t growth);
  uint32_t add_name(const Name& name);
  void emit_constant(Value value, uint32_t at);
  void emit_failure(std::string_view message, uint32_t at);
  [[noreturn]] void fail(std::string message, uint32_t at) const;

  void expression(const Node& node, Place place);
  void load(const Node& node, Scope& scope, bool printed);
  uint32_t jump_unless(const Node& condition, Place place);
  void call(const Node& node, Place place, std::optional<uint32_t> caller_function = {});
  // Whether Jinja would evaluate it as it compiles.
  bool is_constant(const Node& node) const;
  std::optional<bool> literal_truth(const Node& node) const;

 private:
  uint32_t operands(const Node& node, Place place);
  void operation(const Node& node, Place place, Op op);
  void arithmetic(const Node& node, Place place);
  void short_circuit(const Node& node, Place place);
  void conditional(const Node& node, Place place);
  void compare(const Node& node, Place place);
  std::optional<Value> constant_tuple(const Node& node) const;
  void filter_or_test(const Node& node, Place place);
  void emit_call(Instruction call, Children arguments, Place place, std::optional<uint32_t> caller_function);

  const Tree& tree_;
  Program& program_;
  Function function_;
  uint16_t level_;
  int64_t stack_height_ = 0;
};

}  // namespace plait::jinja

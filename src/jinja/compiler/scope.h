#pragma once

#include <unordered_map>

#include "jinja/compiler/program.h"
#include "jinja/syntax/tree.h"

namespace plait::jinja {

struct Symbol {
  const Name* name = nullptr;
  uint32_t slot = 0;
  uint16_t level = 0;  // How many functions enclose the one that has the slot.
  Origin origin = Origin::kLocal;
  bool assigned = false;
  bool is_parameter = false;
  const Symbol* shadows = nullptr;  // It starts with that one's value.
};

// The names of one template, macro, loop pass, or with, filter or set block, by Jinja's rules:
// - a scope is read whole before any scope inside it, so those see names that it assigns later on;
// - assigning makes a new variable, which starts as a copy of the outer one;
// - a name that is assigned outside any `if` before it is read never means the global.
class Scope {
 public:
  Scope(const Tree& tree, const Scope* parent, Function& function, uint16_t level)
      : tree_(tree), parent_(parent), function_(function), level_(level) {}

  uint32_t declare_parameter(const Name& name);
  void declare_parameters(const Node& target);
  void read(const Node& node, bool conditional = false);
  // For a name that Jinja's own analysis misses.
  Symbol find_or_global(const Name& name);

  const Symbol* find(const Name& name) const;
  const std::vector<Symbol>& symbols() const { return symbols_; }

 private:
  std::optional<size_t> own_index(const Name& name) const;
  Symbol& add(const Name& name, Origin origin);
  void assign(const Name& name, bool conditional);

  const Tree& tree_;
  const Scope* parent_;
  Function& function_;
  uint16_t level_;
  std::vector<Symbol> symbols_;
  std::unordered_map<const Name*, size_t> index_;  // Only for those past the first few.
};

// Whether the first mention of `name` anywhere under `node` reads it.
bool reads_before_assigning(const Tree& tree, const Node& node, const Name& name);

}  // namespace plait::jinja

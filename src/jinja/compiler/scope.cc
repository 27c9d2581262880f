#include "jinja/compiler/scope.h"

#include <algorithm>

namespace plait::jinja {
namespace {

constexpr size_t kScannedSymbols = 64;

const Node* first_mention(const Tree& tree, const Node& node, const Name& name) {
  if (node.kind == NodeKind::kLoad || node.kind == NodeKind::kStore || node.kind == NodeKind::kParameter) {
    return node.name == &name ? &node : nullptr;
  }
  if (node.kind == NodeKind::kBlock || node.kind == NodeKind::kStoreAttribute) return nullptr;
  for (const Node& child : tree.children(node)) {
    if (const Node* mention = first_mention(tree, child, name)) return mention;
  }
  return nullptr;
}

}  // namespace

std::optional<size_t> Scope::own_index(const Name& name) const {
  const size_t scanned = std::min(symbols_.size(), kScannedSymbols);
  for (size_t i = 0; i < scanned; ++i) {
    if (symbols_[i].name == &name) return i;
  }
  if (index_.empty()) return std::nullopt;
  const auto found = index_.find(&name);
  return found == index_.end() ? std::nullopt : std::optional(found->second);
}

const Symbol* Scope::find(const Name& name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent_) {
    if (const std::optional<size_t> index = scope->own_index(name)) return &scope->symbols_[*index];
  }
  return nullptr;
}

Symbol Scope::find_or_global(const Name& name) {
  const Symbol* symbol = find(name);
  return symbol != nullptr ? *symbol : add(name, Origin::kGlobal);
}

Symbol& Scope::add(const Name& name, Origin origin) {
  if (symbols_.empty()) symbols_.reserve(8);
  if (symbols_.size() >= kScannedSymbols) index_.emplace(&name, symbols_.size());
  return symbols_.emplace_back(Symbol{&name, function_.slot_count++, level_, origin});
}

uint32_t Scope::declare_parameter(const Name& name) {
  const std::optional<size_t> index = own_index(name);
  Symbol& symbol = index ? symbols_[*index] : add(name, Origin::kParameter);
  symbol.assigned = true;
  symbol.is_parameter = true;
  return symbol.slot;
}

void Scope::declare_parameters(const Node& target) {
  if (target.name != nullptr) declare_parameter(*target.name);
  for (const Node& child : tree_.children(target)) declare_parameters(child);
}

void Scope::assign(const Name& name, bool conditional) {
  if (const std::optional<size_t> index = own_index(name)) {
    symbols_[*index].assigned = true;
    return;
  }
  const Symbol* outer = find(name);
  Symbol& symbol = add(name, conditional ? Origin::kGlobal : Origin::kLocal);
  symbol.assigned = true;
  symbol.shadows = outer;
  if (outer != nullptr) symbol.origin = outer->origin;
}

void Scope::read(const Node& node, bool conditional) {
  switch (node.kind) {
    case NodeKind::kLoad:
      find_or_global(*node.name);
      break;
    case NodeKind::kStore:
    case NodeKind::kMacro:
      assign(*node.name, conditional);
      break;
    case NodeKind::kSet:
      read(tree_.child(node, 1), conditional);
      read(tree_.child(node, 0), conditional);
      break;
    // Of these, one child is in this scope and the rest are in their own.
    case NodeKind::kSetBlock:
    case NodeKind::kCallBlock:
      read(tree_.child(node, 0), conditional);
      break;
    case NodeKind::kFor:
    case NodeKind::kWith:
    case NodeKind::kFilterBlock:
      read(tree_.child(node, 1), conditional);
      break;
    case NodeKind::kBlock:
      break;
    default:
      for (const Node& child : tree_.children(node)) read(child, conditional || node.kind == NodeKind::kIf);
  }
}

bool reads_before_assigning(const Tree& tree, const Node& node, const Name& name) {
  const Node* mention = first_mention(tree, node, name);
  return mention != nullptr && mention->kind == NodeKind::kLoad;
}

}  // namespace plait::jinja

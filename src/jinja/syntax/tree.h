#pragma once

#include <vector>

#include "jinja/syntax/name.h"

namespace plait::jinja {

using NodeId = uint32_t;
constexpr NodeId kNoNode = UINT32_MAX;

// The comments list the children. Their order is the one in which Jinja visits them, which decides
// whether a macro takes `kwargs`, `varargs` and `caller`.
enum class NodeKind : uint8_t {
  kAbsent,  // Stands for an optional child.
  kGroup,   // Any number of statements, parameters, targets or values.

  kConstant,
  kLoad,
  kList,
  kTuple,
  kDict,       // key, value, key, value...
  kAttribute,  // subject
  kItem,       // subject, key
  kSlice,      // subject, start, stop, step
  kArithmetic,
  kNegate,
  kPositive,
  kNot,
  kAnd,
  kOr,
  kConcat,
  kCompare,      // first operand, kOperand...
  kOperand,      // value
  kConditional,  // test, then, else
  kCall,         // callee, arguments...
  kFilter,       // subject (absent for a block's text), arguments...
  kTest,         // subject, arguments...
  kKeyword,      // value
  kSpread,       // value
  kSpreadKeywords,

  kStore,
  kParameter,
  kStoreAttribute,  // kLoad of the namespace

  kText,
  kPrint,        // value
  kDo,           // value
  kIf,           // test, body, test, body..., else body
  kFor,          // target, iterable, body, else body, filter
  kSet,          // target, value
  kSetBlock,     // target, filter, body
  kWith,         // targets, values, body
  kFilterBlock,  // body, filter
  kMacro,        // parameters, defaults, body
  kCallBlock,    // call, parameters, defaults, body
  kBlock,        // body
  kBreak,
  kContinue,
  kUnsupportedTag,  // Fails when reached: include, import, extends, and autoescape turned on.
};

enum class Comparison : uint8_t {
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kIn,
  kNotIn
};

enum class BlockForm : uint8_t { kPlain, kScoped, kRequired };

struct Node {
  NodeKind kind = NodeKind::kAbsent;
  uint8_t variant = 0;  // An Operator, Comparison or BlockForm; for kFor, whether it is recursive.
  uint16_t height = 0;
  uint32_t at = 0;     // The offset that messages point at.
  uint32_t value = 0;  // A constant's index; where text or a `{{ }}` ends.
  NodeId first = kNoNode;
  NodeId next = kNoNode;
  const Name* name = nullptr;
};

// A node's children, as a range.
class Children {
 public:
  Children(const Node* nodes, NodeId first) : nodes_(nodes), id_(first) {}

  Children begin() const { return *this; }
  NodeId end() const { return kNoNode; }  // NOLINT(readability-convert-member-functions-to-static)
  bool operator==(NodeId other) const { return id_ == other; }
  const Node& operator*() const { return nodes_[id_]; }
  void operator++() { id_ = nodes_[id_].next; }

  bool empty() const { return id_ == kNoNode; }
  const Node& take() { return nodes_[std::exchange(id_, nodes_[id_].next)]; }
  uint32_t count() const {
    uint32_t total = 0;
    for (NodeId id = id_; id != kNoNode; id = nodes_[id].next) ++total;
    return total;
  }

 private:
  const Node* nodes_;
  NodeId id_;
};

struct Tree {
  std::vector<Node> nodes;  // Children come before their parent, so the root is last.
  List constants;

  const Node& root() const { return nodes.back(); }
  Children children(const Node& node) const { return {nodes.data(), node.first}; }
  const Node& child(const Node& node, int index = 0) const {
    NodeId id = node.first;
    for (; index > 0; --index) id = nodes[id].next;
    return nodes[id];
  }
};

}  // namespace plait::jinja

#include "jinja/syntax/as_written.h"

#include <array>

#include "base/text.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

constexpr std::array<std::string_view, 8> kComparisons = {
    "== ", "!= ", "< ", "<= ", "> ", ">= ", "in ", "not in "};

// An expression as Jinja2 prints its own syntax tree: "Add(left=Const(value=1), right=...)".
class TreePrinter {
 public:
  explicit TreePrinter(const Tree& tree) : tree_(tree) {}

  std::string print(const Node& node) const {
    static constexpr std::array<std::string_view, 7> kOperators = {"Add",      "Sub", "Mul", "Div",
                                                                   "FloorDiv", "Mod", "Pow"};
    static constexpr std::array<std::string_view, 8> kTests = {"eq", "ne",   "lt", "lteq",
                                                               "gt", "gteq", "in", "notin"};
    const auto part = [&](int index) { return print(tree_.child(node, index)); };
    const auto binary = [&](std::string_view name) {
      return cat(name, "(left=", part(0), ", right=", part(1), ")");
    };
    Children parts = tree_.children(node);
    // clang-format off
    switch (node.kind) {
      case NodeKind::kConstant: return cat("Const(value=", tree_.constants[node.value].repr(), ")");
      case NodeKind::kLoad: return cat("Name(name='", node.name->text, "', ctx='load')");
      case NodeKind::kList: return cat("List(items=", list(parts), ")");
      case NodeKind::kTuple: return cat("Tuple(items=", list(parts), ", ctx='load')");
      case NodeKind::kDict: return cat("Dict(items=", pairs(parts), ")");
      case NodeKind::kAttribute: return cat("Getattr(node=", part(0), ", attr='", node.name->text, "', ctx='load')");
      case NodeKind::kItem: return cat("Getitem(node=", part(0), ", arg=", part(1), ", ctx='load')");
      case NodeKind::kSlice: return cat("Getitem(node=", part(0), ", arg=", slice(node), ", ctx='load')");
      case NodeKind::kArithmetic: return binary(kOperators[node.variant]);
      case NodeKind::kAnd: return binary("And");
      case NodeKind::kOr: return binary("Or");
      case NodeKind::kNegate: return cat("Neg(node=", part(0), ")");
      case NodeKind::kPositive: return cat("Pos(node=", part(0), ")");
      case NodeKind::kNot: return cat("Not(node=", part(0), ")");
      case NodeKind::kConcat: return cat("Concat(nodes=", list(parts), ")");
      case NodeKind::kCompare: ++parts; return cat("Compare(expr=", part(0), ", ops=", list(parts), ")");
      case NodeKind::kOperand: return cat("Operand(op='", kTests[node.variant], "', expr=", part(0), ")");
      case NodeKind::kConditional: return cat("CondExpr(test=", part(0), ", expr1=", part(1), ", expr2=", part(2), ")");
      case NodeKind::kCall: return applied("Call", node);
      case NodeKind::kFilter: return applied("Filter", node);
      case NodeKind::kTest: return applied("Test", node);
      case NodeKind::kKeyword: return cat("Keyword(key='", node.name->text, "', value=", part(0), ")");
      default: return "None";
    }
    // clang-format on
  }

  std::string slice(const Node& node) const {
    return cat("Slice(start=", print(tree_.child(node, 1)), ", stop=", print(tree_.child(node, 2)),
               ", step=", print(tree_.child(node, 3)), ")");
  }

 private:
  std::string list(Children parts) const {
    Strings items;
    for (const Node& item : parts) items.push_back(print(item));
    return cat("[", join(items, ", "), "]");
  }

  std::string pairs(Children parts) const {
    Strings items;
    while (!parts.empty()) {
      const std::string key = print(parts.take());
      items.push_back(cat("Pair(key=", key, ", value=", print(parts.take()), ")"));
    }
    return cat("[", join(items, ", "), "]");
  }

  std::string applied(std::string_view kind, const Node& node) const {
    Children parts = tree_.children(node);
    const std::string subject = print(parts.take());
    Strings positional;
    Strings keywords;
    std::array<std::string, 2> spread{"None", "None"};
    for (const Node& argument : parts) {
      if (argument.kind == NodeKind::kSpread || argument.kind == NodeKind::kSpreadKeywords) {
        spread[argument.kind == NodeKind::kSpread ? 0 : 1] = print(tree_.child(argument));
      } else {
        (argument.kind == NodeKind::kKeyword ? keywords : positional).push_back(print(argument));
      }
    }
    return cat(kind, "(node=", subject,
               node.kind == NodeKind::kCall ? "" : cat(", name='", node.name->text, "'"), ", args=[",
               join(positional, ", "), "], kwargs=[", join(keywords, ", "), "], dyn_args=", spread[0],
               ", dyn_kwargs=", spread[1], ")");
  }

  const Tree& tree_;
};

class Writer {
 public:
  explicit Writer(const Tree& tree) : tree_(tree) {}

  Value value(const Node& node) const {
    if (node.kind == NodeKind::kConstant) return tree_.constants[node.value];
    if (node.kind == NodeKind::kList || node.kind == NodeKind::kTuple) {
      List items;
      for (const Node& item : tree_.children(node)) items.push_back(value(item));
      return Value::list(std::move(items));
    }
    if (node.kind == NodeKind::kDict) return dict(node);
    const Value operand = node.kind == NodeKind::kNegate ? value(tree_.child(node)) : Value();
    return is_number(operand) ? negate(operand) : text(node);
  }

 private:
  Value dict(const Node& node) const {
    Dict entries;
    for (Children parts = tree_.children(node); !parts.empty();) {
      const Value key = value(parts.take());
      if (key.is_list() || key.is_dict()) return text(node);
      entries.put(key, value(parts.take()));
    }
    return entries;
  }

  std::string joined(Children parts, std::string_view separator, std::string_view every_other = {}) const {
    std::string out;
    for (size_t index = 0; !parts.empty(); ++index) {
      if (index > 0) out += index % 2 == 0 && !every_other.empty() ? every_other : separator;
      out += text(parts.take());
    }
    return out;
  }

  std::string text(const Node& node) const {
    Children parts = tree_.children(node);
    // clang-format off
    switch (node.kind) {
      case NodeKind::kConstant: return tree_.constants[node.value].repr();
      case NodeKind::kLoad: return std::string(node.name->text);
      case NodeKind::kList: return cat("[", joined(parts, ", "), "]");
      case NodeKind::kTuple: return cat("(", joined(parts, ", "), parts.count() == 1 ? ",)" : ")");
      case NodeKind::kDict: return cat("{", joined(parts, ": ", ", "), "}");
      case NodeKind::kAttribute: return cat(text(*parts), ".", node.name->text);
      case NodeKind::kItem: return cat(text(*parts), "[", text(tree_.child(node, 1)), "]");
      case NodeKind::kSlice: return cat(text(*parts), "[", TreePrinter(tree_).slice(node), "]");
      case NodeKind::kNegate: return cat("-", text(*parts));
      case NodeKind::kNot: return cat("not ", text(*parts));
      case NodeKind::kAnd: return joined(parts, " and ");
      case NodeKind::kOr: return joined(parts, " or ");
      case NodeKind::kConcat: return joined(parts, " ~ ");
      case NodeKind::kCompare: return joined(parts, " ");
      case NodeKind::kOperand: return cat(kComparisons[node.variant], text(*parts));
      case NodeKind::kCall: ++parts; return cat(text(tree_.child(node)), "(", joined(parts, ", "), ")");
      case NodeKind::kKeyword: return cat(node.name->text, "=", text(*parts));
      case NodeKind::kSpread: return cat("*", text(*parts));
      case NodeKind::kSpreadKeywords: return cat("**", text(*parts));
      default: return TreePrinter(tree_).print(node);
    }
    // clang-format on
  }

  const Tree& tree_;
};

}  // namespace

Value keywords_as_written(const Tree& tree, const Name& function) {
  const Node* first = nullptr;
  for (const Node& node : tree.nodes) {
    if (node.kind != NodeKind::kCall || (first != nullptr && first->at < node.at)) continue;
    if (const Node& callee = tree.child(node); callee.kind == NodeKind::kLoad && callee.name == &function)
      first = &node;
  }
  if (first == nullptr) return {};
  Dict keywords;
  for (const Node& argument : tree.children(*first)) {
    if (argument.kind == NodeKind::kKeyword)
      keywords.put(argument.name->value, Writer(tree).value(tree.child(argument)));
  }
  return keywords;
}

}  // namespace plait::jinja

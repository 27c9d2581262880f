#include "jinja/syntax/as_written.h"

#include <array>

#include "base/text.h"
#include "value/operations.h"

namespace plait::jinja {
namespace {

constexpr std::array<std::string_view, 7> kOperators = {" + ", " - ", " * ", " / ", " // ", " % ", " ** "};
constexpr std::array<std::string_view, 8> kComparisons = {
    "== ", "!= ", "< ", "<= ", "> ", ">= ", "in ", "not in "};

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

  std::string applied(const Node& node, std::string_view how) const {
    Children parts = tree_.children(node);
    const std::string subject = text(parts.take());
    const bool bare = parts.empty() && node.kind != NodeKind::kCall;
    return cat(subject, how, node.name != nullptr ? node.name->text : "",
               bare ? "" : cat("(", joined(parts, ", "), ")"));
  }

  std::string conditional(const Node& node) const {
    const std::string otherwise = text(tree_.child(node, 2));
    return cat("(", text(tree_.child(node, 1)), " if ", text(tree_.child(node, 0)),
               otherwise.empty() ? "" : " else ", otherwise, ")");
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
      case NodeKind::kAttribute: return applied(node, ".");
      case NodeKind::kItem:
      case NodeKind::kSlice: ++parts; return cat(text(tree_.child(node)), "[", joined(parts, ":"), "]");
      case NodeKind::kArithmetic: return cat("(", joined(parts, kOperators[node.variant]), ")");
      case NodeKind::kNegate: return cat("-", text(*parts));
      case NodeKind::kPositive: return cat("+", text(*parts));
      case NodeKind::kNot: return cat("not ", text(*parts));
      case NodeKind::kAnd: return joined(parts, " and ");
      case NodeKind::kOr: return joined(parts, " or ");
      case NodeKind::kConcat: return joined(parts, " ~ ");
      case NodeKind::kCompare: return joined(parts, " ");
      case NodeKind::kOperand: return cat(kComparisons[node.variant], text(*parts));
      case NodeKind::kConditional: return conditional(node);
      case NodeKind::kCall: return applied(node, "");
      case NodeKind::kFilter: return applied(node, " | ");
      case NodeKind::kTest: return applied(node, " is ");
      case NodeKind::kKeyword: return cat(node.name->text, "=", text(*parts));
      case NodeKind::kSpread: return cat("*", text(*parts));
      case NodeKind::kSpreadKeywords: return cat("**", text(*parts));
      default: return {};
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

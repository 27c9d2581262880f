#include "sql/emit/emitter.h"

#include <algorithm>
#include <charconv>

// What all parts of the emitter share: refusals, types and literals.
namespace plait::sql {

Emitter::Emitter(const Plan& plan, const Step& step, TableNamer table_name)
    : plan_(plan),
      tree_(plan.tree),
      step_(step),
      table_name_(std::move(table_name)),
      comments_(plan.tree.source, step.from) {
  for (NodeId node = 0; node < tree_.nodes.size(); ++node) {
    const NodeId cte = tree_[node].is(kTable) ? facts(node).source : kNoNode;
    if (cte != kNoNode && tree_[node].span.begin < tree_[cte].span.end) recursive_ctes_.insert(cte);
  }
}

const Relation& Emitter::relation_of(NodeId node) const {
  static const Relation kNothingKnown{.openings = {Opening()}};
  const auto found = plan_.outputs->find(node);
  return found != plan_.outputs->end() ? found->second : kNothingKnown;
}

Sql Emitter::report(std::string_view code, NodeId node, std::string message) {
  const Span span = tree_[node].span;
  const auto is_same = [&](const Problem& other) {
    return other.span.begin == span.begin && other.message == message;
  };
  // Each kind has its own limit, so that many of one do not hide the other.
  if (static_cast<size_t>(std::ranges::count(problems_, code, &Problem::code)) < kMostProblems &&
      std::ranges::none_of(problems_, is_same))
    problems_.push_back({Severity::kError, code, std::move(message), span});
  return {.text = "NULL", .holds = kHoldsRefusal};
}

Sql Emitter::refuse(NodeId node, std::string_view what, std::string_view why) {
  return report(kUntranslatable, node, cat(what, " cannot be translated", why.empty() ? "" : ": ", why, "."));
}

Sql Emitter::reject(NodeId node, std::string message) { return report("invalid", node, std::move(message)); }

Sql Emitter::refuse_text(NodeId node, std::string_view why) {
  constexpr size_t kLongest = 60;
  const std::string_view text = tree_.text(node);
  size_t length = std::min({text.size(), text.find_first_of("\r\n"), kLongest});
  while (length < text.size() && (static_cast<uint8_t>(text[length]) & 0xC0U) == 0x80U) --length;
  return refuse(node, cat('`', text.substr(0, length), length < text.size() ? "...`" : "`"), why);
}

Sql Emitter::needs_schema(NodeId node, std::string_view what) {
  return report(kNeedsSchema, node,
                cat(what, " cannot be translated without the columns and types of the tables."));
}

Sql Emitter::refuse_unknown(NodeId node, std::string_view what) {
  const bool is_undescribed =
      std::ranges::any_of(table_uses_, [](const auto& use) { return !use.second.is_described; });
  return is_undescribed ? needs_schema(node, what) : refuse(node, what, "a type is not known");
}

std::string Emitter::spell_source(Type type) const {
  return type.is(TypeKind::kNull) ? "NULL" : step_.from.catalog().spell(type).value_or("unknown");
}

std::string Emitter::spell_target(Type held, Type source, NodeId node) {
  if (const std::optional<std::string> spelled = spell_target_type(held, step_)) return *spelled;
  return source.wholly_known() ? refuse(node, cat("The type ", spell_source(source))).text
                               : refuse_unknown(node, "This value").text;
}

std::string Emitter::trace(NodeId node, std::string text) const {
  return step_.next != nullptr && !is_function_body_ ? traced(tree_[node].span.begin, text) : std::move(text);
}

Operand Emitter::operand_of(const Sql& value) {
  Operand operand{value.type};
  if (value.type.is_string() && (value.is_string_literal() || value.constant == Constant::kWord)) {
    operand.literal = Literal::kString;
    operand.text = value.value;
  } else if (value.constant == Constant::kInteger &&
             std::from_chars(value.value.data(), value.value.data() + value.value.size(), operand.number)
                     .ec == std::errc()) {
    operand.literal = Literal::kInteger;
  } else if (value.constant == Constant::kFraction && value.type.is_floating()) {
    operand.literal = Literal::kFraction;
  } else if (value.parts != nullptr) {
    operand.literal = Literal::kConstructor;
  }
  return operand;
}

Sql Emitter::typed(std::string text, Type type) const {
  return {std::move(text), type, storage_of(type, step_).type};
}

Sql Emitter::string_literal(std::string_view value) const {
  Sql literal = typed(quote_string(value, step_.to), source_type_of(TypeKind::kText, step_));
  literal.constant = Constant::kString;
  literal.value = value;
  return literal;
}

Sql Emitter::integer_literal(int64_t value) const { return default_argument(cat(value)); }

}  // namespace plait::sql

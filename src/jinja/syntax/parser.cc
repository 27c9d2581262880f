#include "jinja/syntax/parser.h"

#include <algorithm>

#include "base/text.h"
#include "jinja/syntax/expression_parser.h"

namespace plait::jinja {
namespace {

using enum TokenKind;

// dbt renames every macro, so that a call by its plain name goes through the context.
constexpr std::string_view kMacroPrefix = "dbt_macro__";

class TemplateParser : ExpressionParser {
 public:
  explicit TemplateParser(const SourceSlice& source) : ExpressionParser(source, SourceForm::kTemplate) {}

  Tree parse_template() {
    statements({});
    return std::move(tree());
  }

 private:
  using Words = std::initializer_list<std::string_view>;

  struct Signature {
    Siblings parameters;
    Siblings defaults;
  };

  // Stops at the name of a tag in `closers`, or at the end.
  NodeId statements(Words closers) {
    const uint32_t offset = here();
    Siblings items;
    while (!at(kEnd)) {
      const Token& first = advance();
      if (first.kind == kText) {
        append(items, ending_at(add(NodeKind::kText, first.begin), first.end));
      } else if (first.kind == kPrintBegin) {
        const NodeId print = add(NodeKind::kPrint, first.begin, {tuple(TupleOf::kExpressions)});
        append(items, ending_at(print, expect(kPrintEnd, "'}}'").end));
      } else if (std::ranges::any_of(closers, [this](std::string_view word) { return at(word); })) {
        break;
      } else {
        append(items, statement(first.begin, closers));
        expect(kTagEnd, "'%}'");
      }
    }
    return add(NodeKind::kGroup, offset, items);
  }

  NodeId ending_at(NodeId id, uint32_t end) {
    node(id).value = end;
    return id;
  }

  // From the end of the opening tag, which is at `offset`, to the name of one of `closers`.
  NodeId body_until(Words closers, uint32_t offset) {
    const Nesting nesting(*this);
    accept(kColon);
    expect(kTagEnd, "'%}'");
    const NodeId result = statements(closers);
    if (at(kEnd)) fail(cat("Unexpected end of template: this tag has no '", *closers.begin(), "'"), offset);
    return result;
  }

  NodeId body(std::string_view closer, uint32_t offset) {
    const NodeId result = body_until({closer}, offset);
    advance();
    return result;
  }

  NodeId statement(uint32_t offset, Words closers) {
    const Token& name = expect(kName, "a tag name");
    const std::string_view tag = text_of(name);
    if (tag == "set") return set(offset);
    if (tag == "if") return conditional(offset);
    if (tag == "do") return add(NodeKind::kDo, offset, {tuple(TupleOf::kExpressions)});
    if (tag == "for") return loop(offset);
    if (tag == "call") return call_block(offset);
    if (tag == "macro") return macro(cat(kMacroPrefix, expect_name().text), "endmacro", offset);
    if (tag == "test") return macro(cat(kMacroPrefix, "test_", expect_name().text), "endtest", offset);
    if (tag == "data_test")
      return macro(cat(kMacroPrefix, "test_", expect_name().text), "enddata_test", offset);
    if (tag == "materialization") return materialization(offset);
    if (tag == "docs") return macro_body(cat("dbt_docs__", expect_name().text), {}, "enddocs", offset);
    if (tag == "break") return add(NodeKind::kBreak, offset);
    if (tag == "continue") return add(NodeKind::kContinue, offset);
    if (tag == "with") return with(offset);
    if (tag == "filter") return filter_block(offset);
    if (tag == "print") return print(offset);
    if (tag == "block") return block(offset);
    if (tag == "autoescape") return autoescape(offset);
    if (tag == "include" || tag == "import" || tag == "from" || tag == "extends")
      return load_template(tag, offset);
    const std::string due =
        closers.size() == 0 ? "" : cat(" The open block ends with '", *closers.begin(), "'.");
    fail(cat("Encountered unknown tag '", tag, "'.", due), name.begin);
  }

  NodeId target(TupleOf items, NodeKind role) {
    const NodeId result = tuple(items);
    make_target(result, role);
    return result;
  }

  void make_target(NodeId id, NodeKind role) {
    Node& item = node(id);
    if (item.kind == NodeKind::kLoad) {
      item.kind = role;
    } else if (item.kind == NodeKind::kTuple) {
      for (NodeId child = item.first; child != kNoNode; child = node(child).next) make_target(child, role);
    } else if (item.kind != NodeKind::kStoreAttribute) {
      fail("Only a name can be assigned to", item.at);
    }
  }

  NodeId filter_chain(NodeId subject) {
    while (accept(kPipe)) subject = filter(subject);
    return subject;
  }

  NodeId set(uint32_t offset) {
    const NodeId assigned = target(TupleOf::kTargetsOrAttributes, NodeKind::kStore);
    if (accept(kAssign)) return add(NodeKind::kSet, offset, {assigned, tuple(TupleOf::kExpressions)});
    return add(NodeKind::kSetBlock, offset, {assigned, filter_chain(add_absent()), body("endset", offset)});
  }

  NodeId conditional(uint32_t offset) {
    Siblings parts;
    std::string_view closer = "elif";
    while (closer == "elif") {
      append(parts, tuple(TupleOf::kUnconditionals));
      append(parts, body_until({"endif", "elif", "else"}, offset));
      closer = text_of(advance());
    }
    if (closer == "else") append(parts, body("endif", offset));
    return add(NodeKind::kIf, offset, parts);
  }

  NodeId loop(uint32_t offset) {
    const NodeId assigned = target(TupleOf::kTargets, NodeKind::kStore);
    if (!accept("in")) fail_expecting("'in'");
    const NodeId iterable = tuple(TupleOf::kUnconditionals);
    const NodeId condition = accept("if") ? expression() : add_absent();
    const bool recursive = accept("recursive");
    const NodeId pass = body_until({"endfor", "else"}, offset);
    const NodeId otherwise =
        text_of(advance()) == "else" ? body("endfor", offset) : add(NodeKind::kGroup, offset);
    return with_variant(add(NodeKind::kFor, offset, {assigned, iterable, pass, otherwise, condition}),
                        recursive);
  }

  NodeId with(uint32_t offset) {
    Siblings targets;
    Siblings values;
    while (!at(kTagEnd)) {
      if (!targets.empty()) expect(kComma, "',' or '%}'");
      append(targets, target(TupleOf::kTargets, NodeKind::kParameter));
      expect(kAssign, "'='");
      append(values, expression());
    }
    return add(NodeKind::kWith, offset,
               {add(NodeKind::kGroup, offset, targets), add(NodeKind::kGroup, offset, values),
                body("endwith", offset)});
  }

  NodeId filter_block(uint32_t offset) {
    const NodeId filters = filter_chain(filter(add_absent()));
    const NodeId content = body("endfilter", offset);
    return ending_at(add(NodeKind::kFilterBlock, offset, {content, filters}), token().end);
  }

  NodeId print(uint32_t offset) {
    Siblings items;
    while (!at(kTagEnd)) {
      if (!items.empty()) expect(kComma, "',' or '%}'");
      const NodeId item = add(NodeKind::kPrint, offset, {expression()});
      append(items, ending_at(item, here()));
    }
    return add(NodeKind::kGroup, offset, items);
  }

  NodeId block(uint32_t offset) {
    const Name& name = expect_name();
    BlockForm form = accept("scoped") ? BlockForm::kScoped : BlockForm::kPlain;
    if (accept("required")) form = BlockForm::kRequired;
    if (std::ranges::find(block_names_, &name) != block_names_.end()) {
      fail(cat("The block '", name.text, "' is defined twice"), offset);
    }
    block_names_.push_back(&name);
    const NodeId content = body("endblock", offset);
    accept(name.text);
    return with_variant(add(NodeKind::kBlock, offset, {content}, &name), form);
  }

  NodeId autoescape(uint32_t offset) {
    const NodeId is_on = expression();
    const NodeId refusal = add(NodeKind::kUnsupportedTag, offset, Siblings(), &intern_name("autoescape"));
    const NodeId scope =
        add(NodeKind::kWith, offset,
            {add(NodeKind::kGroup, offset), add(NodeKind::kGroup, offset), body("endautoescape", offset)});
    return add(NodeKind::kGroup, offset,
               {add(NodeKind::kIf, offset, {is_on, add(NodeKind::kGroup, offset, {refusal})}), scope});
  }

  void expect_word(std::string_view word) {
    if (!accept(word)) fail_expecting(cat("'", word, "'"));
  }

  // It fails only if it is reached, so all that matters is that it is well formed.
  NodeId load_template(std::string_view tag, uint32_t offset) {
    expression();
    if (tag == "include" && accept("ignore")) expect_word("missing");
    if (tag == "import") {
      expect_word("as");
      expect_name();
    }
    if (tag == "from") {
      expect_word("import");
      do {
        expect_name();
        if (accept("as")) expect_name();
      } while (accept(kComma) && !at("with") && !at("without"));
    }
    if (tag != "extends" && (accept("with") || accept("without"))) expect_word("context");
    return add(NodeKind::kUnsupportedTag, offset, Siblings(), &intern_name(tag));
  }

  void skip_type() {
    const Nesting nesting(*this);
    expect_name();
    if (!accept(kOpenBracket)) return;
    for (bool first = true; !accept(kCloseBracket); first = false) {
      if (!first) expect(kComma, "',' or ']'");
      skip_type();
    }
  }

  Signature signature() {
    Signature result;
    expect(kOpenParenthesis, "'('");
    while (!accept(kCloseParenthesis)) {
      if (!result.parameters.empty()) expect(kComma, "',' or ')'");
      const uint32_t offset = here();
      append(result.parameters, add(NodeKind::kParameter, offset, Siblings(), &expect_name()));
      if (accept(kColon)) skip_type();
      if (accept(kAssign)) {
        append(result.defaults, expression());
      } else if (!result.defaults.empty()) {
        fail("non-default argument follows default argument", offset);
      }
    }
    return result;
  }

  NodeId macro(std::string_view name, std::string_view closer, uint32_t offset) {
    return macro_body(name, signature(), closer, offset);
  }

  NodeId macro_body(std::string_view name, const Signature& takes, std::string_view closer, uint32_t offset) {
    return add(NodeKind::kMacro, offset,
               {add(NodeKind::kGroup, offset, takes.parameters),
                add(NodeKind::kGroup, offset, takes.defaults), body(closer, offset)},
               &intern_name(name));
  }

  NodeId call_block(uint32_t offset) {
    const Signature takes = at(kOpenParenthesis) ? signature() : Signature();
    const NodeId call = expression();
    if (node(call).kind != NodeKind::kCall) fail("A call block needs a call, such as name()", node(call).at);
    const NodeId result = add(NodeKind::kCallBlock, offset,
                              {call, add(NodeKind::kGroup, offset, takes.parameters),
                               add(NodeKind::kGroup, offset, takes.defaults), body("endcall", offset)});
    return ending_at(result, token().end);
  }

  NodeId materialization(uint32_t offset) {
    const Name& name = expect_name();
    std::string adapter = "default";
    NodeId languages = kNoNode;
    while (accept(kComma)) {
      if (accept("adapter")) {
        expect(kAssign, "'='");
        const Node value = node(expression());
        if (value.kind != NodeKind::kConstant)
          fail("A materialization's adapter must be a quoted name", value.at);
        adapter = tree().constants[value.value].str();
      } else if (accept("supported_languages")) {
        expect(kAssign, "'='");
        languages = expression();
      } else if (!accept("default")) {
        fail(cat("materialization '", name.text, "' received unknown argument '", text_of(token()), "'."),
             here());
      }
    }
    Signature takes;
    append(takes.parameters,
           add(NodeKind::kParameter, offset, Siblings(), &intern_name("supported_languages")));
    append(takes.defaults,
           languages != kNoNode ? languages : add(NodeKind::kList, offset, {add_constant("sql", offset)}));
    return macro_body(cat(kMacroPrefix, "materialization_", name.text, "_", adapter), takes,
                      "endmaterialization", offset);
  }

  std::vector<const Name*> block_names_;
};

}  // namespace

Tree parse(const SourceSlice& source, SourceForm form) {
  if (form == SourceForm::kExpression) return ExpressionParser(source, form).parse_lone_expression();
  return TemplateParser(source).parse_template();
}

}  // namespace plait::jinja

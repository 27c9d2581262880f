#include "jinja/compiler/compiler.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/compiler/expression_compiler.h"
#include "jinja/syntax/parser.h"
#include "value/object.h"

namespace plait::jinja {
namespace {

struct SpecialNames {
  const Name& loop = intern_name("loop");
  const Name& caller = intern_name("caller");
  const Name& kwargs = intern_name("kwargs");
  const Name& varargs = intern_name("varargs");
  const Name& hidden = intern_name("");  // For a parameter that the template cannot name.
};

const SpecialNames& special_names() {
  static const SpecialNames names;
  return names;
}

// Writes one function; each function inside it gets a compiler of its own.
class FunctionCompiler : ExpressionCompiler {
 public:
  FunctionCompiler(const Tree& tree, Program& program) : ExpressionCompiler(tree, program, 0) {
    function().code.reserve(tree.nodes.size());
  }

  void compile_template(const Node& body) {
    Scope scope = new_scope(nullptr);
    template_scope_ = &scope;
    outermost_ = true;
    scope.read(body);
    statement(body, {scope});
    finish(Op::kReturnText, body.at);
  }

  void compile_expression(const Node& root) {
    Scope scope = new_scope(nullptr);
    expression(root, {scope});
    finish(Op::kReturnValue, root.at);
  }

  // Of a kMacro or a kCallBlock.
  uint32_t compile_macro(const Node& node, const Scope* outer) {
    Children parts = tree().children(node);
    if (node.kind == NodeKind::kCallBlock) parts.take();
    const Node& parameters = parts.take();
    const Node& defaults = parts.take();
    const Node& body = parts.take();
    function().name = node.name;
    Scope scope = new_scope(outer);
    for (const Node& parameter : tree().children(parameters)) {
      if (scope.declare_parameter(*parameter.name) < function().parameters.size()) {
        fail(cat("The parameter '", parameter.name->text, "' is named twice"), parameter.at);
      }
      function().parameters.push_back(parameter.name);
    }
    const uint32_t first_default = function().slot_count - tree().children(defaults).count();
    declare_implicit_parameters(scope, body, first_default);
    scope.read(defaults);
    scope.read(body);
    enter(scope, node.at, false);
    fill_defaults(defaults, first_default, scope);
    statement(body, {scope});
    return finish(Op::kReturnText, node.at);
  }

 private:
  struct OpenLoop {
    uint32_t next;      // Its kLoopNext.
    uint32_t captures;  // How many were open at its start.
    std::vector<uint32_t> breaks;
  };

  explicit FunctionCompiler(FunctionCompiler* outer)
      : ExpressionCompiler(outer->tree(), outer->program(), static_cast<uint16_t>(outer->level() + 1)),
        template_scope_(outer->template_scope_),
        within_for_(outer->within_for_) {
    outer->function().has_closures = true;
  }

  Scope new_scope(const Scope* parent) { return {tree(), parent, function(), level()}; }

  uint32_t finish(Op op, uint32_t at) {
    emit({.op = op, .at = at}, 0);
    program().functions.push_back(std::move(function()));
    return static_cast<uint32_t>(program().functions.size() - 1);
  }

  // Slots start unassigned, so only a scope that may be entered again needs them cleared.
  void enter(const Scope& scope, uint32_t at, bool repeats = true) {
    for (const Symbol& symbol : scope.symbols()) {
      if (const Symbol* outer = symbol.shadows) {
        emit({Op::kAlias, 0, static_cast<uint16_t>(level() - outer->level), symbol.slot, outer->slot, at}, 0);
      } else if (repeats && symbol.assigned && !symbol.is_parameter) {
        emit({.op = Op::kClear, .a = symbol.slot, .at = at}, 0);
      }
    }
  }

  void declare_implicit_parameters(Scope& scope, const Node& body, uint32_t first_default) {
    const auto slot_for = [&](const Name& name) {
      return reads_before_assigning(tree(), body, name) ? scope.declare_parameter(name) : Function::kNoSlot;
    };
    const auto unless_declared = [&](uint32_t slot) {
      return slot < function().parameters.size() ? Function::kNoSlot : slot;
    };
    const uint32_t caller = slot_for(special_names().caller);
    if (caller < first_default) fail("A parameter named 'caller' needs a default", body.at);
    function().uses_caller = caller != Function::kNoSlot;
    function().caller_slot = unless_declared(caller);
    function().kwargs_slot = unless_declared(slot_for(special_names().kwargs));
    function().varargs_slot = unless_declared(slot_for(special_names().varargs));
  }

  void fill_defaults(const Node& defaults, uint32_t slot, Scope& scope) {
    for (const Node& value : tree().children(defaults)) {
      const uint32_t skip = emit({.op = Op::kJumpIfSet, .b = slot, .at = value.at}, 0);
      expression(value, {scope});
      emit({.op = Op::kStore, .a = slot++, .at = value.at}, -1);
      land(skip);
    }
  }

  void statement(const Node& node, Place place) {
    // clang-format off
    switch (node.kind) {
      case NodeKind::kText: text(node); break;
      case NodeKind::kPrint: print(node, place); break;
      case NodeKind::kDo: discard(tree().child(node), place); break;
      case NodeKind::kIf: branches(node, {place.scope, true}); break;
      case NodeKind::kFor: for_statement(node, place); break;
      case NodeKind::kSet: set(node, place); break;
      case NodeKind::kSetBlock: set_block(node, place.scope); break;
      case NodeKind::kWith: with(node, place); break;
      case NodeKind::kFilterBlock: filter_block(node, place.scope); break;
      case NodeKind::kMacro: macro(node, place.scope); break;
      case NodeKind::kCallBlock: call_block(node, place); break;
      case NodeKind::kBlock: block(node, place.scope); break;
      case NodeKind::kBreak:
      case NodeKind::kContinue: leave_pass(node); break;
      case NodeKind::kUnsupportedTag: refuse_tag(node); break;
      default: for (const Node& child : tree().children(node)) statement(child, place);
    }
    // clang-format on
  }

  uint8_t print_mode() const { return outermost_ && captures_ == 0 ? PrintMode::kOutermost : 0; }

  void emit_print(uint32_t begin, uint32_t end, uint8_t mode) {
    emit({.op = Op::kPrint, .mode = static_cast<uint8_t>(mode | print_mode()), .a = end - begin, .at = begin},
         -1);
  }

  // Jinja writes every line end as "\n". Text is not copied, so it is cut at each "\r".
  void text(const Node& node) {
    const std::string_view source = std::string_view(program().file->text).substr(0, node.value);
    for (uint32_t at = node.at; at < node.value;) {
      const auto end = static_cast<uint32_t>(std::min(source.find('\r', at), source.size()));
      if (end > at) emit({.op = Op::kText, .mode = print_mode(), .a = end - at, .at = at}, 0);
      at = end + 1;
      if (end < node.value && (at == node.value || source[at] != '\n')) {
        emit_constant("\n", end);
        emit_print(end, at, 0);
      }
    }
  }

  void print(const Node& node, Place place) {
    const Node& value = tree().child(node);
    if (value.kind == NodeKind::kLoad) {
      load(value, place.scope, true);
    } else {
      expression(value, place);
    }
    emit_print(node.at, node.value, outermost_ && is_constant(value) ? PrintMode::kConstant : 0);
  }

  void discard(const Node& value, Place place) {
    expression(value, place);
    emit({.op = Op::kPop, .at = value.at}, -1);
  }

  void branches(const Node& node, Place place) {
    std::vector<uint32_t> exits;
    Children parts = tree().children(node);
    while (!parts.empty()) {
      const Node& first = parts.take();
      if (parts.empty()) {
        statement(first, place);
        break;
      }
      const uint32_t skip = jump_unless(first, place);
      statement(parts.take(), place);
      if (!parts.empty()) exits.push_back(emit({.op = Op::kJump, .at = node.at}, 0));
      land(skip);
    }
    for (const uint32_t exit : exits) land(exit);
  }

  void store(const Node& target, Scope& scope) {
    if (target.kind == NodeKind::kTuple) {
      const uint32_t count = tree().children(target).count();
      emit({.op = Op::kUnpack, .a = count, .at = target.at}, int64_t{count} - 1);
      for (const Node& item : tree().children(target)) store(item, scope);
    } else if (target.kind == NodeKind::kStoreAttribute) {
      load(tree().child(target), scope, false);
      emit({.op = Op::kStoreAttribute, .b = add_name(*target.name), .at = target.at}, -2);
    } else {
      if (within_for_ && target.kind == NodeKind::kStore && target.name == &special_names().loop) {
        fail("Can't assign to special loop variable in for-loop target", target.at);
      }
      emit({.op = Op::kStore, .a = scope.find_or_global(*target.name).slot, .at = target.at}, -1);
    }
  }

  void set(const Node& node, Place place) {
    expression(tree().child(node, 1), place);
    store(tree().child(node, 0), place.scope);
  }

  // Leaves the body's text, after any filters, on the stack.
  void capture(const Node& body, const Node& filters, const Scope& outer) {
    Scope scope = new_scope(&outer);
    scope.read(body);
    enter(scope, body.at);
    emit({.op = Op::kCaptureBegin, .at = body.at}, 1);
    ++captures_;
    statement(body, {scope});
    --captures_;
    emit({.op = Op::kCaptureEnd, .at = body.at}, 0);
    if (filters.kind != NodeKind::kAbsent) expression(filters, {scope});
  }

  void set_block(const Node& node, Scope& scope) {
    capture(tree().child(node, 2), tree().child(node, 1), scope);
    store(tree().child(node, 0), scope);
  }

  void filter_block(const Node& node, const Scope& scope) {
    capture(tree().child(node, 0), tree().child(node, 1), scope);
    emit_print(node.at, node.value, PrintMode::kOnlyText);
  }

  void with(const Node& node, Place place) {
    Scope scope = new_scope(&place.scope);
    scope.declare_parameters(tree().child(node, 0));
    scope.read(tree().child(node, 2));
    enter(scope, node.at);
    Children values = tree().children(tree().child(node, 1));
    for (const Node& target : tree().children(tree().child(node, 0))) {
      expression(values.take(), place);
      store(target, scope);
    }
    statement(tree().child(node, 2), {scope});
  }

  void nested_scope(const Node& body, const Scope* parent) {
    Scope scope = new_scope(parent);
    scope.read(body);
    enter(scope, body.at);
    statement(body, {scope});
  }

  // With no template to extend, a block runs where it stands, but sees only the top level's names.
  void block(const Node& node, const Scope& scope) {
    const auto form = static_cast<BlockForm>(node.variant);
    if (form == BlockForm::kRequired)
      emit_failure(cat("Required block '", node.name->text, "' not found"), node.at);
    OpenLoop* const loop = std::exchange(loop_, nullptr);
    nested_scope(tree().child(node), form == BlockForm::kScoped ? &scope : template_scope_);
    loop_ = loop;
  }

  void refuse_tag(const Node& node) {
    if (node.name->text == "autoescape")
      return emit_failure("Turning on autoescape is not supported", node.at);
    emit_failure(
        cat("'", node.name->text,
            "' needs another template, and a dbt project has no loader for them. Call a macro instead"),
        node.at);
  }

  void macro(const Node& node, Scope& scope) {
    emit({.op = Op::kClosure, .a = FunctionCompiler(this).compile_macro(node, &scope), .at = node.at}, 1);
    store(node, scope);
  }

  void call_block(const Node& node, Place place) {
    call(tree().child(node), place, FunctionCompiler(this).compile_macro(node, &place.scope));
    emit_print(node.at, node.value, PrintMode::kOnlyText);
  }

  void add_hidden_parameters(uint32_t count) {
    function().parameters.assign(count, &special_names().hidden);
    function().slot_count = count;
  }

  void load_hidden(uint32_t slot, uint32_t at) {
    emit({.op = Op::kLoad, .a = slot, .b = add_name(special_names().hidden), .at = at}, 1);
  }

  void for_statement(const Node& node, Place place) {
    const bool was_within_for = std::exchange(within_for_, true);
    if (node.variant == 0) {
      expression(tree().child(node, 1), place);
      loop(node, place.scope);
    } else {
      const uint32_t body = FunctionCompiler(this).compile_recursive_loop(node, place.scope);
      emit({.op = Op::kClosure, .a = body, .at = node.at}, 1);
      expression(tree().child(node, 1), place);
      emit_constant(0, node.at);
      emit({.op = Op::kClosure, .a = body, .at = node.at}, 1);
      emit({.op = Op::kCall, .a = 3, .at = node.at}, -3);
      emit_print(node.at, node.at, 0);
    }
    within_for_ = was_within_for;
  }

  // Takes the iterable, the depth and itself.
  uint32_t compile_recursive_loop(const Node& node, const Scope& outer) {
    add_hidden_parameters(3);
    load_hidden(0, node.at);
    loop(node, outer);
    return finish(Op::kReturnText, node.at);
  }

  // A function, because `loop.last` runs it ahead of the body. Gives the item, or an unset value.
  uint32_t compile_loop_filter(const Node& target, const Node& condition, const Scope& outer) {
    add_hidden_parameters(1);
    Scope scope = new_scope(&outer);
    scope.declare_parameters(target);
    load_hidden(0, target.at);
    store(target, scope);
    const uint32_t reject = jump_unless(condition, {scope});
    load_target(target, scope);
    emit({.op = Op::kReturnValue, .at = target.at}, -1);
    land(reject);
    emit({.op = Op::kUnset, .at = target.at}, 1);
    return finish(Op::kReturnValue, target.at);
  }

  void load_target(const Node& target, Scope& scope) {
    if (target.kind != NodeKind::kTuple) {
      load(target, scope, false);
      return;
    }
    for (const Node& item : tree().children(target)) load_target(item, scope);
    const uint32_t count = tree().children(target).count();
    emit({.op = Op::kTuple, .a = count, .at = target.at}, 1 - int64_t{count});
  }

  // The iterable is on the stack.
  void loop(const Node& node, const Scope& outer) {
    const Node& target = tree().child(node, 0);
    const Node& body = tree().child(node, 2);
    if (const Node& condition = tree().child(node, 4); condition.kind == NodeKind::kAbsent) {
      emit_constant({}, node.at);
    } else {
      emit({.op = Op::kClosure,
            .a = FunctionCompiler(this).compile_loop_filter(target, condition, outer),
            .at = node.at},
           1);
    }
    emit({.op = Op::kLoopBegin, .mode = node.variant, .at = tree().child(node, 1).at}, -1);

    Scope scope = new_scope(&outer);
    const uint32_t loop_slot = scope.declare_parameter(special_names().loop);
    scope.declare_parameters(target);
    scope.read(body);
    OpenLoop open{emit({.op = Op::kLoopNext, .b = loop_slot, .at = node.at}, 1), captures_, {}};
    store(target, scope);
    enter(scope, node.at);
    OpenLoop* const enclosing = std::exchange(loop_, &open);
    statement(body, {scope});
    loop_ = enclosing;
    emit({.op = Op::kLoopRepeat, .a = open.next, .at = node.at}, 0);

    land(open.next);
    for (const uint32_t jump : open.breaks) land(jump);
    emit({.op = Op::kClear, .a = loop_slot, .at = node.at}, 0);
    const uint32_t skip_else = emit({.op = Op::kLoopEnd, .at = node.at}, -1);
    nested_scope(tree().child(node, 3), &outer);
    land(skip_else);
  }

  void leave_pass(const Node& node) {
    const bool breaks = node.kind == NodeKind::kBreak;
    if (loop_ == nullptr) fail(cat("'", breaks ? "break" : "continue", "' is outside any loop"), node.at);
    for (uint32_t open = captures_; open > loop_->captures; --open) {
      emit({.op = Op::kCaptureEnd, .at = node.at}, 0);
      emit({.op = Op::kPop, .at = node.at}, 0);
    }
    const uint32_t jump = emit({.op = Op::kJump, .a = loop_->next, .at = node.at}, 0);
    if (breaks) loop_->breaks.push_back(jump);
  }

  const Scope* template_scope_ = nullptr;
  OpenLoop* loop_ = nullptr;
  uint32_t captures_ = 0;
  bool outermost_ = false;
  bool within_for_ = false;
};

std::shared_ptr<Program> start_program(const SourceSlice& source, Tree& tree) {
  auto program = std::make_shared<Program>();
  program->file = source.file;
  program->constants = std::move(tree.constants);
  program->names.reserve(tree.nodes.size() / 2);
  return program;
}

const Node& macro_in(const Tree& tree, const SourceSlice& block) {
  for (const Node& node : tree.children(tree.root())) {
    if (node.kind == NodeKind::kMacro) return node;
  }
  throw Error(ErrorKind::kCompilation, "Expected a macro, test or materialization block", block.location());
}

}  // namespace

std::shared_ptr<const Program> compile_program(const SourceSlice& source, Tree tree) {
  std::shared_ptr<Program> program = start_program(source, tree);
  FunctionCompiler compiler(tree, *program);
  if (tree.root().kind != NodeKind::kGroup) {
    compiler.compile_expression(tree.root());
  } else {
    compiler.compile_template(tree.root());
  }
  return program;
}

std::shared_ptr<const Program> compile_macro(const SourceSlice& block) {
  Tree tree = parse(block, SourceForm::kTemplate);
  for (Value& constant : tree.constants) {
    if (constant.is_string()) constant = Value::interned(constant.as_string());
  }
  std::shared_ptr<Program> program = start_program(block, tree);
  FunctionCompiler(tree, *program).compile_macro(macro_in(tree, block), nullptr);
  return program;
}

std::vector<std::string> parse_macro_parameters(const SourceSlice& block) {
  const Tree tree = parse(block, SourceForm::kTemplate);
  std::vector<std::string> names;
  for (const Node& parameter : tree.children(tree.child(macro_in(tree, block))))
    names.emplace_back(parameter.name->text);
  return names;
}

}  // namespace plait::jinja

#include <algorithm>

#include "sql/plan/binder.h"
#include "sql/plan/sql_function.h"

// A call of a user's SQL function. The body gets a plan of its own for each call, since its types may turn on
// those of the arguments.
namespace plait::sql {
namespace {

constexpr size_t kMostCalls = 10'000;
constexpr size_t kDeepestCall = 16;

bool ends_alike(const Strings& one, const Strings& other) {
  const auto [mine, theirs] = std::mismatch(
      one.rbegin(), one.rend(), other.rbegin(), other.rend(),
      [](const std::string& left, const std::string& right) { return equals_ignoring_case(left, right); });
  return mine == one.rend() || theirs == other.rend();
}

}  // namespace

void Binder::define_function(NodeId node) {
  const NodeId path = tree_.first(node);
  const Span whole = tree_[node].span;
  const Span name = tree_[path].span;
  const std::string_view kind = tree_.source.substr(whole.begin, name.begin - whole.begin);
  ScriptFunction made{name_parts(path)};
  if (made.name.empty()) return;
  if (plan_.outputs)
    made.definition = parse_function(kind, tree_.source.substr(name.end, whole.end - name.end), dialect_);
  if (made.definition != nullptr) facts(node).role = Role::kPlain;
  const auto is_replaced = [&](const ScriptFunction& old) {
    if (old.name != made.name) return false;
    return has(Feature::kListedSignatures) ||
           (old.definition != nullptr && made.definition != nullptr &&
            std::ranges::equal(old.definition->parameters, made.definition->parameters, {},
                               &SqlFunction::Parameter::type, &SqlFunction::Parameter::type));
  };
  if (tree_[node].has(kTry) && std::ranges::any_of(script_functions_, is_replaced)) return;
  std::erase_if(script_functions_, is_replaced);
  script_functions_.push_back(std::move(made));
}

// Overloads are told apart by the number of their arguments alone.
bool Binder::find_script_function(NodeId node, Callee& callee) const {
  if (script_functions_.empty()) return false;
  const Strings name = name_parts(tree_.first(node));
  size_t count = 0;
  for (const NodeId argument : tree_.starting_at(tree_.second(node)))
    count += tree_[argument].is_expression() ? 1 : 0;
  std::vector<const ScriptFunction*> found;
  for (const ScriptFunction& each : script_functions_) {
    // GoogleSQL has no search path.
    const bool is_in_reach =
        !has(Feature::kListedSignatures) || (each.name.size() == 1) == (name.size() == 1);
    if (is_in_reach && ends_alike(each.name, name)) found.push_back(&each);
  }
  if (found.empty()) return false;
  if (found.size() > 1) {
    std::erase_if(found, [&](const ScriptFunction* each) {
      if (each->definition == nullptr) return false;
      const auto& parameters = each->definition->parameters;
      return count > parameters.size() || (count < parameters.size() && parameters[count].fallback.empty());
    });
  }
  const bool is_builtin = name.size() == 1 && catalog_.function(tree_[node].key) != nullptr;
  if (found.size() == 1 && found[0]->definition != nullptr &&
      (!is_builtin || (has(Feature::kListedSignatures) && found[0]->name.size() == 1))) {
    callee.own = {.is_aggregate = found[0]->definition->is_aggregate, .definition = found[0]->definition};
  }
  return true;
}

// Says which of the call's arguments each parameter takes.
bool Binder::match_parameters(NodeId node, Operands arguments, FunctionCall& call) {
  const auto& parameters = call.function->parameters;
  const std::string_view name = tree_.text(tree_.first(node));
  call.arguments.assign(parameters.size(), FunctionCall::kDefault);
  size_t given = 0;
  for (const NodeId argument : tree_.starting_at(tree_.second(node))) {
    if (!tree_[argument].is_expression()) continue;
    const auto is_named = [&](const SqlFunction::Parameter& each) {
      return key_of(each.name) == tree_[tree_.first(argument)].key;
    };
    const size_t place =
        tree_[argument].is(kNamedArgument)
            ? static_cast<size_t>(std::ranges::find_if(parameters, is_named) - parameters.begin())
            : given;
    if (place >= parameters.size() || given >= arguments.size() ||
        call.arguments[place] != FunctionCall::kDefault) {
      error("argument-count", argument, cat(name, "() has no parameter for this argument."));
      return false;
    }
    const Type wanted = parameters[place].type;
    if (wanted.known() && has(Feature::kListedSignatures) && !arguments[given].type.is_nested() &&
        common_type(std::array{Operand{wanted}, arguments[given]}, dialect_) != wanted &&
        arguments[given].type.known() && !arguments[given].type.has_size()) {
      error("argument-type", argument,
            cat(name, "() takes ", spell(wanted), " here, not ", spell(arguments[given].type), "."));
      return false;
    }
    call.arguments[place] = given++;
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    const bool is_given = call.arguments[i] != FunctionCall::kDefault;
    if (!is_given && parameters[i].fallback.empty()) {
      error("argument-count", tree_.first(node),
            cat(name, "() needs a value for '", parameters[i].name, "'."));
      return false;
    }
    Type type =
        parameters[i].type.known() || !is_given ? parameters[i].type : arguments[call.arguments[i]].type;
    if (type.is(TypeKind::kNull)) type = builtin_type("int", dialect_);
    call.parameters.columns.push_back({parameters[i].name, type});
    if (!is_given) append(call.text, ", (", parameters[i].fallback, "\n)");
  }
  return true;
}

Type Binder::sql_function_type(NodeId node, std::shared_ptr<const SqlFunction> function, Operands arguments) {
  const auto call = std::make_shared<FunctionCall>(std::move(function));
  Binder* first = this;
  size_t depth = 0;
  for (; first->caller_ != nullptr; first = first->caller_) ++depth;
  call->text = cat("select ", call->function->body);
  if (!match_parameters(node, arguments, *call)) return {};
  if (depth >= kDeepestCall || ++first->calls_ > kMostCalls) {
    first->calls_ = kMostCalls;
    return call->function->result;
  }
  call->text += " from _arguments";
  call->plan.tree = parse_script(call->text, dialect_);
  call->plan.outputs.emplace();
  const Type type = call->plan.tree.problems.empty()
                        ? Binder(call->plan, dialect_, environment_).function_body(*call, *this)
                        : Type();
  for (const auto* problems : {&call->plan.tree.problems, &call->plan.problems}) {
    for (const Problem& problem : *problems) {
      error(problem.code, node, cat("In ", tree_.text(tree_.first(node)), "(): ", problem.message),
            problem.severity);
    }
  }
  plan_.is_volatile = plan_.is_volatile || call->plan.is_volatile;
  plan_.calls[node] = call;
  return call->function->result.known() ? call->function->result : type;
}

// The parameters are the columns of an outer table, so those of the body's own tables hide them.
Type Binder::function_body(FunctionCall& call, Binder& caller) {
  caller_ = &caller;
  depth_ = caller.depth_;
  is_top_level_ = false;
  script_functions_ = caller.script_functions_;
  script_tables_ = caller.script_tables_;
  script_tables_["_arguments"_w] = {{fold_name("_arguments", dialect_)}, &call.parameters};
  call.select = tree_.first(tree_.first(tree_.root));
  Scope scope;
  from_table(tree_.first(tree_.child(call.select, kFrom)), scope);
  tables_are_unsure_ = caller.tables_are_unsure_;
  scope.clause = Clause::kItems;
  const NodeId item = tree_.first(tree_.child(call.select, kItems));
  for (const NodeId fallback : tree_.starting_at(tree_[item].next)) expression(tree_.first(fallback), scope);
  const NodeId body = tree_.first(item);
  if (!call.function->is_table) {
    const Type type = expression(body, scope).type;
    return type.is(TypeKind::kNull) ? builtin_type("int", dialect_) : type;
  }
  if (!tree_[body].is(kSubquery)) return {};
  const Relation rows = settled_query(tree_.first(body), &scope);
  std::vector<TypeField> fields;
  for (const Field& field : rows.fields) fields.push_back({std::string(field.name), field.type});
  return rows.open() ? Type() : Type::structure(std::move(fields));
}

}  // namespace plait::sql

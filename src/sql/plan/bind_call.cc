#include <algorithm>
#include <array>
#include <utility>

#include "sql/plan/binder.h"

// Functions, operators and windows.
namespace plait::sql {
namespace {

bool takes_date_part(const Function& function, size_t index, size_t count) {
  return std::ranges::any_of(function.overloads, [&](const Overload& overload) {
    return overload.takes(count) && index < overload.parameters.size() &&
           overload.parameters[index].is(TypeKind::kDatePart);
  });
}

bool has_kind(const Function* function, FunctionKind kind) {
  return function != nullptr &&
         std::ranges::find(function->overloads, kind, &Overload::kind) != function->overloads.end();
}

bool exports_state(std::string_view call) { return to_lower(call).ends_with("export_state"); }

std::string counts_taken(const Function& function) {
  size_t least = SIZE_MAX;
  size_t most = 0;
  for (const Overload& overload : function.overloads) {
    least = std::min(least, overload.required);
    most = std::max(most, overload.variadic ? SIZE_MAX : overload.parameters.size());
  }
  if (most == SIZE_MAX) return cat("at least ", plural(least, "argument"));
  return least == most ? plural(most, "argument") : cat(least, " to ", most, " arguments");
}

std::string_view clause_name(Clause clause) {
  switch (clause) {
    case Clause::kFrom:
      return "FROM";
    case Clause::kWhere:
      return "WHERE";
    case Clause::kGroupBy:
      return "GROUP BY";
    default:
      return "HAVING";
  }
}

}  // namespace

bool lists_sorted_values(Key name) {
  return name == "listagg"_w || name == "string_agg"_w || name == "array_agg"_w || name == "arrayagg"_w ||
         name == "list"_w;
}

bool is_time_window(Key name, const Dialect& dialect) {
  return (name == "window"_w || name == "session_window"_w) && dialect.catalog().function(name) != nullptr;
}

Operand Binder::operation(NodeId node, Scope& scope) {
  const Node& syntax = tree_[node];
  const NodeId second = tree_.second(node);
  const size_t mark = pending_.size();
  std::array<Operand, 2> values = {expression(syntax.first, scope)};
  if (second != kNoNode) values[1] = expression(second, scope);
  if (tree_[second].is(kQuantified)) return {TypeKind::kBoolean};
  if (second == kNoNode && syntax.key == "-"_w && tree_[syntax.first].is(kNumber)) {
    // The least integer of a width has no positive twin.
    const std::string_view digits = tree_.text(syntax.first);
    if (digits == "9223372036854775808" && !has(Feature::kIntegersAreDecimals)) return {TypeKind::kInt64};
    if (values[0].type.is(TypeKind::kUInt128))
      return {digits == "170141183460469231731687303715884105728" ? TypeKind::kInt128 : TypeKind::kUnknown};
    if (digits == "2147483648" && values[0].type.is(TypeKind::kInt64) &&
        !has(Feature::kIntegerLiteralsShrink) && !has(Feature::kIntegerLiteralsAre64Bit)) {
      values[0].type = TypeKind::kInt32;
    }
    values[0].number = -values[0].number;
    return values[0];
  }
  // An engine that folds constants widens the one number whose opposite does not fit.
  if (second == kNoNode && syntax.key == "-"_w && has(Feature::kIntegerLiteralsShrink) &&
      values[0].type.is_integer() && values[0].type.kind < TypeKind::kInt128 && pending_.size() == mark &&
      contains(tree_.text(syntax.first), "-")) {
    return {};
  }
  if (syntax.key == "prior"_w || syntax.key == "connect_by_root"_w) return {values[0].type};
  const Function* function = catalog_.function(syntax.key);
  if (function == nullptr) {
    note_unknown(UnknownKind::kFunction, node);
    return {};
  }
  return {
      resolve(node, "", *function, Operands(values).first(second != kNoNode ? 2 : 1), {.is_operator = true})};
}

Type Binder::resolve(NodeId node, std::string_view name, const Function& function, Operands arguments,
                     CallForm form) {
  const Resolution found = resolve_call(function, arguments, form, dialect_);
  if (found.overload != nullptr) {
    plan_.is_volatile = plan_.is_volatile || found.overload->is_volatile;
    facts(node).overload = found.overload;
    facts(node).overload_is_certain = found.is_certain;
    return found.type;
  }
  // An extension may add operators, and functions for its own types.
  if (std::ranges::any_of(arguments, [](const Operand& each) { return each.type.is(TypeKind::kNamed); }))
    return {};
  if (form.is_operator) {
    if ((has(Feature::kEngineCatalog) || has(Feature::kListedSignatures)) &&
        (found.failure == Resolution::Failure::kTypes || arguments[0].type.known())) {
      error("type-mismatch", node,
            cat("The operator ", function.name, " does not take (", spell_all(arguments), ")."));
    }
  } else if (found.failure == Resolution::Failure::kCount) {
    // Documentation may lag behind the engine, which gains arguments.
    const bool are_too_few =
        has(Feature::kListedSignatures) && std::ranges::all_of(function.overloads, [&](const Overload& each) {
          return arguments.size() < each.required;
        });
    error("argument-count", tree_.first(node),
          cat(name, "() takes ", counts_taken(function), ", and has no form with ", arguments.size(), "."),
          has(Feature::kEngineCatalog) || are_too_few ? Severity::kError : Severity::kWarning);
  } else {
    error("argument-type", tree_.first(node), cat(name, "() does not take (", spell_all(arguments), ")."));
  }
  return {};
}

// The column x of x.f() or t.x.f().
const Field* Binder::method_receiver(NodeId path, Scope& scope) {
  if (!has(Feature::kMethodsOnNames)) return nullptr;
  const size_t parts = tree_.count(path);
  if (parts == 2) {
    const Field* local = find_field(locals_, tree_.first(path)).field;
    return local != nullptr ? local : find_field(scope.visible, tree_.first(path)).field;
  }
  const Source* source = parts == 3 ? find_source(tree_.first(path), scope) : nullptr;
  return source != nullptr ? find_field(source->relation.fields, tree_.second(path)).field : nullptr;
}

Binder::Callee Binder::find_callee(NodeId node, Scope& scope) {
  const NodeId path = tree_.first(node);
  const Key name = tree_[node].key;
  const bool is_qualified = tree_.second(path) != kNoNode;
  const Key schema = tree_[tree_.first(path)].key;
  Callee callee{.name = tree_.text(tree_.last(path)),
                .receiver = is_qualified ? method_receiver(path, scope) : nullptr};
  if (environment_.function) callee.own = environment_.function(name_parts(path));
  if (find_script_function(node, callee) || callee.own) return callee;
  const bool is_plain = !is_qualified || callee.receiver != nullptr || schema == "pg_catalog"_w ||
                        (schema == "main"_w && has(Feature::kMethodsOnNames) && tree_.count(path) == 2);
  const uint32_t begin = tree_[schema == "safe"_w && is_qualified ? tree_.second(path) : path].span.begin;
  callee.function =
      catalog_.function(is_plain ? name : key_of(tree_.source.substr(begin, tree_[path].span.end - begin)));
  if (is_plain && (scope.is_match || tree_.child(node, kOver) != kNoNode)) {
    if (const Function* form =
            catalog_.function(key_of(cat(callee.name, scope.is_match ? ":match" : ":over"))))
      callee.function = form;
  }
  return callee;
}

Operand Binder::call(NodeId node, Scope& scope, bool as_table) {
  const Callee callee = find_callee(node, scope);
  const NodeId over = tree_.child(node, kOver);
  const bool may_aggregate =
      has_kind(callee.function, FunctionKind::kAggregate) || (callee.own && callee.own->is_aggregate);
  const bool aggregates =
      may_aggregate && over == kNoNode && !as_table && !has_kind(callee.function, FunctionKind::kScalar);

  const bool was_in_aggregate = std::exchange(scope.in_aggregate, scope.in_aggregate || aggregates);
  const uint32_t references = scope.references;
  const uint32_t outer_references = scope.parent != nullptr ? scope.parent->references : 0;
  const size_t mark = pending_.size();
  std::vector<Operand> arguments;
  CallForm form{.as_table = as_table,
                .loose_arguments = tree_[node].has(kPartial) && !exports_state(tree_.text(node))};
  if (callee.receiver != nullptr)
    arguments.push_back(refer(tree_.first(node), *callee.receiver, kNoNode, scope, Role::kUncertain));
  call_arguments(node, callee.function, scope, arguments, form);
  scope.in_aggregate = was_in_aggregate;
  const bool reads_outer_only =
      pending_.size() > mark && scope.references == references && scope.parent != nullptr;

  const Type type = call_type(node, callee, arguments, form);
  const Overload* overload = facts(node).overload;
  if (overload != nullptr && has(Feature::kListedSignatures)) check_listed_call(node, type, scope);
  const auto is = [&](FunctionKind kind) { return overload != nullptr && overload->kind == kind; };
  if (over != kNoNode) {
    check_placement(node, scope, true);
    if (is(FunctionKind::kScalar) && !may_aggregate && has(Feature::kEngineCatalog) && type.known()) {
      error("misplaced-window", tree_.first(node),
            cat(callee.name, "() is not a window function or an aggregate, so it cannot have OVER."));
    }
    window(over, scope);
    facts(node).role = Role::kWindow;
  } else if (aggregates || is(FunctionKind::kAggregate)) {
    const auto is_open = [](const Source& source) { return source.relation.open(); };
    // As in WHERE x > (SELECT max(x) FROM t), where t has no x.
    if (reads_outer_only && has(Feature::kEngineCatalog) && scope.parent->references > outer_references &&
        scope.parent->select != kNoNode && scope.parent->clause == Clause::kWhere &&
        std::ranges::none_of(scope.sources, is_open)) {
      error("misplaced-aggregate", node,
            "This aggregate reads no column of its own query, so it belongs to the outer one, where it "
            "cannot be used in WHERE.");
    }
    note_aggregate(node, scope, reads_outer_only);
  } else if (is(FunctionKind::kWindow) && !may_aggregate) {
    error("window-needed", tree_.first(node), cat(callee.name, "() needs an OVER clause."),
          has(Feature::kEngineCatalog) || has(Feature::kListedSignatures) ? Severity::kError
                                                                          : Severity::kWarning);
  } else if (may_aggregate || (callee.function == nullptr && !callee.own)) {
    facts(node).role = Role::kUncertain;
  }
  // It may stand where a schema is written out.
  if (overload != nullptr && tree_[node].key == "schema_of_json"_w && arguments.size() == 1)
    return {type, Literal::kString, 0, keep(schema_of_json(arguments[0].text))};
  // Such a call may be folded into a NULL, which fits wherever an untyped literal does.
  const bool may_be_null =
      has(Feature::kFoldsNullCalls) && type.is_string() && is(FunctionKind::kScalar) && overload->rule == 0 &&
      std::ranges::any_of(arguments, [](const Operand& each) { return each.type.is(TypeKind::kNull); });
  return {type, may_be_null ? Literal::kString : Literal::kNone};
}

Type Binder::call_type(NodeId node, const Callee& callee, Operands arguments, CallForm form) {
  const NodeId path = tree_.first(node);
  if (callee.own && callee.own->definition != nullptr)
    return sql_function_type(node, callee.own->definition, arguments);
  if (callee.own) {
    const bool fits =
        arguments.size() >= callee.own->least_arguments && arguments.size() <= callee.own->most_arguments;
    if (!fits && !form.loose_arguments) {
      error("argument-count", path,
            cat(callee.name, "() has no form with ", plural(arguments.size(), "argument"), "."));
    }
    return callee.own->result;
  }
  if (callee.function == nullptr) {
    note_unknown(UnknownKind::kFunction, path);
    if (tree_[node].key == "unpack"_w) columns_node_ = kNoNode;  // Its columns become arguments, not items.
    // It may read tables of its own.
    pending_.push_back({kUnknownColumn, LineageKind::kTransform});
    return {};
  }
  const Type type = resolve(node, callee.name, *callee.function, arguments, form);
  const Overload* overload = facts(node).overload;
  if (overload != nullptr && (overload->returns_set || overload->kind == FunctionKind::kTable)) {
    has_set_call_ = true;
    const Type input = arguments.empty() ? Type() : arguments[0].type;
    if (overload->rule == "explode"_w) return input.is(TypeKind::kMap) ? Type() : input.element();
    if (overload->rule == "unnest"_w && has(Feature::kStructsUnnestToColumns)) {
      has_column_call_ = has_column_call_ || form.loose_arguments || input.is(TypeKind::kStruct);
    }
  }
  if (!has(Feature::kEngineCatalog)) return type;
  if (tree_[node].has(kPartial)) {
    return exports_state(tree_.text(node)) ? Type::named("AGGREGATE_STATE", type) : Type();
  }
  // A function of a list gives an untyped NULL for one.
  const bool folds = has(Feature::kFoldsNullCalls) && !type.wholly_known() && overload != nullptr &&
                     !arguments.empty() && !overload->parameters.empty() &&
                     arguments[0].type.is(TypeKind::kNull) && overload->parameters[0].is(TypeKind::kArray) &&
                     overload->parameters[0].element().is(TypeKind::kAny);
  return folds ? TypeKind::kNull : type;
}

// An aggregate that reads only outer columns belongs to an outer SELECT.
void Binder::note_aggregate(NodeId node, Scope& scope, bool reads_outer_only) {
  facts(node).role = reads_outer_only ? Role::kUncertain : Role::kAggregate;
  if (reads_outer_only) {
    for (Scope* outer = scope.parent; outer != nullptr; outer = outer->parent)
      outer->grouping_is_unsure = true;
    return;
  }
  check_placement(node, scope, false);
  scope.has_aggregate = true;
}

void Binder::call_arguments(NodeId node, const Function* function, Scope& scope, std::vector<Operand>& into,
                            CallForm& form) {
  size_t count = 0;
  for (const NodeId argument : tree_.starting_at(tree_.second(node)))
    count += tree_[argument].is_expression() ? 1 : 0;
  into.reserve(count);
  const Key name = tree_[node].key;
  for (const NodeId argument : tree_.starting_at(tree_.second(node))) {
    const Node& syntax = tree_[argument];
    const bool is_word = syntax.is(kColumn) && tree_.second(argument) == kNoNode;
    if (syntax.is(kOver)) continue;
    if (syntax.is(kWithinGroup) || (syntax.is(kOrderBy) && count == 0 && name == "mode"_w)) {
      // The sorted values are further arguments of a percentile, a mode or a rank.
      for (const NodeId key : tree_.children(argument)) {
        const Operand sorted = expression(tree_.first(key), scope);
        if (!lists_sorted_values(name)) into.push_back(sorted);
      }
    } else if (!syntax.is_expression()) {
      bind_within(argument, scope);
    } else if (syntax.is(kStar) && syntax.first == kNoNode && name == "count"_w &&
               !tree_[node].has(kDistinct)) {
      into.push_back({TypeKind::kInt32});
    } else if (function != nullptr && (is_word || (syntax.is(kCall) && syntax.key == "week"_w)) &&
               takes_date_part(*function, into.size(), count)) {
      into.push_back({text_type_, Literal::kString, 0, tree_.text(argument)});
    } else if (syntax.is(kLambda)) {
      const size_t parameters = tree_.count(syntax.first);
      Type input = lambda_input(name, into, parameters, dialect_);
      // Without a value to start from, both parameters of a fold are elements.
      if ((name == "reduce"_w || name == "list_reduce"_w || name == "array_reduce"_w) && count == 2 &&
          !into.empty())
        input = Type::map(into[0].type.element(), into[0].type.element());
      into.push_back({.type = lambda_type(syntax.first, tree_.second(argument), input, scope),
                      .number = static_cast<int64_t>(parameters)});
      facts(argument).role = Role::kUncertain;
    } else if (form.as_table && has(Feature::kTableFunctionOptions) && syntax.is(kComparison) &&
               tree_[syntax.first].is(kColumn)) {
      // An option, as in read_csv('a.csv', header = true).
      into.push_back(expression(tree_.second(argument), scope));
      form.loose_arguments = true;
    } else if ((is_word || (form.as_table && syntax.is(kColumn))) &&
               (function == nullptr || (form.as_table && has(Feature::kTableFunctionOptions)))) {
      // It may be a keyword of a function that plait does not know, or a table's name.
      into.push_back(column(argument, scope, true));
      facts(argument).type = into.back().type;
    } else {
      const bool outer_columns = std::exchange(has_column_call_, false);
      into.push_back(expression(argument, scope));
      form.loose_arguments = form.loose_arguments || has_column_call_ || syntax.is(kNamedArgument) ||
                             syntax.is(kStar) || syntax.is(kOpaque);
      has_column_call_ = has_column_call_ || outer_columns;
    }
  }
}

void Binder::window(NodeId over, Scope& scope) {
  bind_within(over, scope);
  // A named window's columns are bound at each use, and reported only at the first.
  const NodeId windows = tree_.child(scope.select, kWindows);
  NodeId name = tree_.child(over, kName);
  for (size_t steps = tree_.count(windows); name != kNoNode; --steps) {
    NodeId found = kNoNode;
    for (const NodeId defined : tree_.children(windows)) {
      if (tree_[defined].is(kName) && tree_[defined].key == tree_[name].key) found = tree_[defined].next;
    }
    if (found == kNoNode && scope.parent == nullptr && scope.select != kNoNode) {
      error("unknown-window", name, cat("There is no window '", name_of(name), "'."));
    }
    if (found == kNoNode || steps == 0) return;
    if (facts(found).role == Role::kUnbound) {
      facts(found).role = Role::kPlain;
      const size_t mark = pending_.size();
      const Clause clause =
          std::exchange(scope.clause, has(Feature::kAliasesInSelect) ? Clause::kQualify : scope.clause);
      bind_within(found, scope);
      scope.clause = clause;
      facts(found).column = take_pending(mark, LineageKind::kTransform);
    }
    pending_.push_back({facts(found).column, LineageKind::kTransform});
    name = tree_.child(found, kName);
  }
}

void Binder::check_placement(NodeId node, Scope& scope, bool is_window) {
  const std::string_view code = is_window ? "misplaced-window" : "misplaced-aggregate";
  const std::string_view what = is_window ? "A window function" : "An aggregate";
  const Clause clause = scope.clause;
  if (scope.in_aggregate) {
    error(code, node, cat(what, " cannot be inside an aggregate."));
  } else if (scope.select != kNoNode &&
             (clause == Clause::kFrom || clause == Clause::kWhere || clause == Clause::kGroupBy ||
              (is_window && clause == Clause::kHaving))) {
    error(code, node, cat(what, " cannot be used in ", clause_name(clause), "."));
    scope.grouping_is_unsure = true;
  }
}

}  // namespace plait::sql

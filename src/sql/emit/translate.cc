#include "sql/emit/translate.h"

#include <algorithm>

#include "sql/emit/own_offsets.h"
#include "sql/plan/restrictions.h"

// A translation is one step to the canonical form, and one from it.
namespace plait::sql {
namespace {

const Dialect& canonical() { return *find_dialect("duckdb"); }

Step step_in(const Dialect& from, const Dialect& to, bool allows_stand_ins = false) {
  static const Rules kNone;
  const Rules* rules = &to == &canonical() ? nullptr : Rules::find(cat("onward/", from.name));
  if (rules == nullptr) rules = Rules::find(cat("in/", from.name));
  return {from,
          canonical(),
          rules != nullptr ? *rules : kNone,
          *Rules::find("out/duckdb"),
          Rules::find("operations"),
          &to == &canonical() ? nullptr : Rules::find(cat("out/", to.name)),
          allows_stand_ins};
}

Step step_out(const Dialect& to) {
  const Rules& rules = *Rules::find(cat("out/", to.name));
  return {canonical(), to, rules, rules};
}

std::vector<Problem> mistakes_in(const Plan& plan, const TranslationRequest& request) {
  std::vector<Problem> mistakes = plan.tree.problems;
  for (const Problem& problem : plan.problems) {
    if (problem.severity == Severity::kError ||
        (problem.code == "quoted-case" && !request.ignores_quoted_case))
      mistakes.emplace_back(problem).severity = Severity::kError;
  }
  return mistakes;
}

// The sizes that a step gave to decimals are not the source's own.
void report_source_types(const Plan& plan, std::vector<TranslatedStatement>& statements) {
  NodeId node = plan.tree.first(plan.tree.root);
  for (TranslatedStatement& statement : statements) {
    while (plan.tree[node].is(NodeKind::kCreate) && plan.tree[node].key == "function"_w)
      node = plan.tree[node].next;
    const NodeId query =
        plan.tree[node].is(NodeKind::kQuery) ? node : plan.tree.child(node, NodeKind::kQuery);
    node = plan.tree[node].next;
    const NodeId first = plan.tree.first(query);
    const auto found =
        plan.outputs->find(plan.tree[first].is(NodeKind::kWith) ? plan.tree[first].next : first);
    if (query == kNoNode || found == plan.outputs->end() ||
        found->second.fields.size() != statement.columns.size())
      continue;
    for (size_t i = 0; i < statement.columns.size(); ++i) {
      const Type type = found->second.fields[i].type;
      if (type.is(TypeKind::kDecimal)) statement.columns[i].type = type;
    }
  }
}

Translation as_it_stands(const Plan& plan) {
  Translation result;
  for (const NodeId node : plan.tree.children(plan.tree.root)) {
    TranslatedStatement& statement = result.statements.emplace_back(
        TranslatedStatement{std::string(plan.tree.text(node)), plan.tree[node].is(NodeKind::kQuery)});
    if (node != plan.result_query && plan.tree.child(node, NodeKind::kQuery) != plan.result_query) continue;
    if (plan.result_query == kNoNode) continue;
    statement.open = plan.result.open();
    for (const Field& field : plan.result.fields)
      statement.columns.push_back({std::string(field.name), field.type, field.type});
  }
  return result;
}

Translation one_step(const Plan& plan, const Step& step, const Emitter::TableNamer& table_name) {
  Emitter emitter(plan, step, table_name);
  Translation result;
  for (Emitter::Written& written : emitter.script())
    result.statements.push_back(std::move(written.statement));
  result.problems = std::move(emitter.problems());
  return result;
}

Translation two_steps(const Plan& plan, const TranslationRequest& request) {
  const Step first = step_in(request.from, request.to);
  Emitter emitter(plan, first, {});
  std::vector<Emitter::Written> middle = emitter.script();
  if (!emitter.problems().empty()) return {.problems = std::move(emitter.problems())};

  std::string text;
  std::vector<Trace> traces;
  for (const Emitter::Written& written : middle) {
    const auto offset = static_cast<uint32_t>(text.size());
    for (const Trace& trace : written.traces)
      traces.push_back({{trace.made.begin + offset, trace.made.end + offset}, trace.source});
    append(text, written.statement.sql, ";\n");
  }
  const auto use_of = [&](const Strings& name) {
    const auto found = emitter.table_uses().find(to_lower(join(name, ".")));
    return found != emitter.table_uses().end() ? &found->second : nullptr;
  };
  const Environment environment{
      .table =
          [&](const Strings& name) {
            return TableAnswer{use_of(name) != nullptr ? &use_of(name)->held : nullptr};
          },
      .function = [](const Strings& name) -> std::optional<FunctionSignature> {
        if (name.size() != 2 || !name[1].starts_with(kSharedPrefix)) return std::nullopt;
        return FunctionSignature{.result = parse_type(name[0], canonical())};
      }};
  const Plan second = make_plan(text, canonical(), environment);
  Translation result{.problems = mistakes_in(second, request)};
  for (Problem& problem : result.problems) problem.code = kUntranslatable;
  if (result.problems.empty()) {
    result = one_step(second, step_out(request.to), [&](const Strings& name) {
      return request.table_name && use_of(name) != nullptr ? request.table_name(use_of(name)->source_name)
                                                           : std::nullopt;
    });
  }
  for (Problem& problem : result.problems) {
    // Traces are in the order in which they open, so the last that holds it is the innermost.
    const uint32_t at = problem.span.begin;
    const auto trace = std::find_if(traces.rbegin(), traces.rend(), [&](const Trace& each) {
      return each.made.begin <= at && at < each.made.end;
    });
    const uint32_t source = trace != traces.rend() ? trace->source : 0;
    problem.span = {source, source + 1};
    problem.message.insert(0, cat("On the way to ", request.to.name, ", in DuckDB's terms: "));
  }
  for (size_t i = 0; i < result.statements.size() && i < middle.size(); ++i)
    result.statements[i].columns = std::move(middle[i].statement.columns);
  return result;
}

}  // namespace

bool Translation::is_refused() const {
  return !problems.empty() && std::ranges::all_of(problems, [](const Problem& problem) {
    return problem.code == kUntranslatable || problem.code == kNeedsSchema;
  });
}

bool is_translation_target(const Dialect& dialect) {
  return Rules::find(cat("out/", dialect.name)) != nullptr;
}

Translation translate(std::string_view text, const TranslationRequest& request) {
  if (const size_t invalid = find_invalid_utf8(text); invalid != std::string::npos) {
    const auto at = static_cast<uint32_t>(invalid);
    return {.problems = {{Severity::kError, "syntax", "This is not UTF-8 text.", {at, at + 1}}}};
  }
  Plan plan = make_plan(text, request.from, request.environment);
  check_restrictions(plan, request.from);
  Translation result{.problems = mistakes_in(plan, request)};
  if (result.problems.empty()) {
    if (&request.from == &request.to) return as_it_stands(plan);
    if (!is_translation_target(request.to))
      return {.problems = {{Severity::kError, kUntranslatable,
                            cat("plait does not translate to ", request.to.name, ".")}}};
    result =
        &request.from == &canonical() ? one_step(plan, step_out(request.to), request.table_name)
        : &request.to == &canonical()
            ? one_step(plan, step_in(request.from, request.to, request.allows_stand_ins), request.table_name)
            : two_steps(plan, request);
  }
  std::ranges::stable_sort(result.problems, {}, [](const Problem& problem) { return problem.span.begin; });
  result.problems.empty() ? report_source_types(plan, result.statements) : result.statements.clear();
  return result;
}

std::optional<std::string> stored_type_name(Type type, const Dialect& from, const Dialect& to) {
  if (&from == &to) return to.catalog().spell(type);
  if (!is_translation_target(to)) return std::nullopt;
  if (&from != &canonical()) {
    const bool has_offset = type == Type(TypeKind::kTimestampTz, kPrecisionWithOffset);
    type = has_offset ? carrier_type() : storage_of(type, step_in(from, to)).type;
  }
  if (&to == &canonical()) return spell_target_type(type, step_in(from, to));
  return spell_target_type(storage_of(type, step_out(to)).type, step_out(to));
}

}  // namespace plait::sql

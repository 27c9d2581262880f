#include "analysis/cte_query.h"

#include <algorithm>

#include "adapter/relation.h"
#include "sql/plan/analysis.h"
#include "sql/syntax/lexer.h"

namespace plait {
namespace {

bool is_recursive(std::string_view before_first_cte, const sql::Dialect& dialect) {
  return std::ranges::count(sql::tokenize(before_first_cte, dialect), sql::key_of("recursive"),
                            &sql::Token::key) > 0;
}

[[noreturn]] void refuse_name(std::string_view cte, const sql::Analysis& query) {
  Strings names;
  for (const sql::CteSpan& each : query.ctes) {
    if (!each.name.starts_with(ephemeral_cte_name(""))) names.push_back(each.name);
  }
  const std::string known = names.empty() ? " It has none." : cat(" It has: ", join(names, ", "), '.');
  throw Error(cat("The query has no CTE named '", cte, "'.", did_you_mean(cte, names),
                  query.parsed ? known : " It has a syntax error, which `plait check` shows."));
}

}  // namespace

std::string cte_query(std::string_view text, std::string_view cte, const sql::Dialect& dialect) {
  const sql::Analysis query = sql::analyze(text, dialect);
  auto found = std::ranges::find(query.ctes, cte, &sql::CteSpan::name);
  if (found == query.ctes.end()) {
    found = std::ranges::find_if(
        query.ctes, [&](const sql::CteSpan& each) { return equals_ignoring_case(each.name, cte); });
  }
  if (found == query.ctes.end()) refuse_name(cte, query);
  const auto part = [&](uint32_t begin, uint32_t end) { return text.substr(begin, end - begin); };
  const uint32_t first = query.ctes.front().whole.begin;
  // Under RECURSIVE, a CTE may read a later one.
  const bool recursive = is_recursive(part(0, first), dialect);
  return cat(recursive ? "with recursive " : "with ",
             part(first, (recursive ? query.ctes.back() : *found).whole.end), "\nselect * from ",
             part(found->name_span.begin, found->name_span.end));
}

}  // namespace plait

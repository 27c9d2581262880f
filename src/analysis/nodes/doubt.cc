#include "analysis/nodes/doubt.h"

#include <algorithm>
#include <cctype>

#include "engine/sql_text.h"
#include "sql/syntax/lexer.h"

namespace plait {
namespace {

std::string letters_and_digits(std::string_view text) {
  std::string kept = to_lower(text);
  std::erase_if(kept, [](unsigned char c) { return std::isalnum(c) == 0; });
  return kept;
}

// Empty for a token that is no name.
std::string name_in(std::string_view sql, const sql::Token& token) {
  const bool is_name = token.kind == sql::TokenKind::kWord || token.kind == sql::TokenKind::kQuotedName;
  return is_name ? letters_and_digits(sql.substr(token.begin, token.end - token.begin)) : "";
}

bool names_resemble_data(const Rendering& rendering, const sql::Dialect& dialect) {
  if (rendering.record.words.empty()) return false;
  std::string names;
  for (const sql::Token& token : sql::tokenize(rendering.sql, dialect)) {
    if (rendering.is_generated({token.begin, token.end})) append(names, name_in(rendering.sql, token), ' ');
  }
  return std::ranges::any_of(rendering.record.words, [&](const std::string& word) {
    const std::string part = letters_and_digits(word);
    return !part.empty() && contains(names, part);
  });
}

// From the span to the parenthesis that closes the call, the text is the file's own.
bool is_written_out(const Rendering& rendering, sql::Span name) {
  size_t end = name.end;
  for (size_t open = find_unquoted(rendering.sql, '(', end); open < rendering.sql.size();) {
    end = find_unquoted(rendering.sql, ')', end + 1);
    open = find_unquoted(rendering.sql, '(', open + 1);
    if (open > end) break;
  }
  if (end >= rendering.own.end || name.begin < rendering.own.begin) return false;
  const auto piece_at = [&](size_t offset) {
    return std::ranges::upper_bound(rendering.map.pieces, offset - rendering.own.begin, {},
                                    &jinja::SourceMap::Piece::output_begin);
  };
  return !rendering.is_generated(name) && piece_at(name.begin) == piece_at(end);
}

std::string without_digits(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isdigit(c) != 0; });
  return text;
}

// Data and hooks give names that are much like each other, but hardly one that is nearly a fixed column's.
bool is_a_slip(const Scope& scope, const Tables& tables, std::string_view written, std::string_view message) {
  constexpr std::string_view kHint = "Did you mean '";
  const size_t at = message.find(kHint);
  if (at == std::string_view::npos) return false;
  message.remove_prefix(at + kHint.size());
  const std::string meant = to_lower(message.substr(0, message.rfind('\'')));
  const std::string name = to_lower(without_quotes(written));
  if (without_digits(name) == without_digits(meant) || scope.hooks.mention(name)) return false;
  bool is_fixed = find_word(to_lower(tables.node().code.text()), "as " + meant) != std::string::npos;
  bool any_from_data = scope.has_names_from_data[tables.node().id] != 0;
  for (const NodeId id : scope.order.with_inputs(tables.node().parents)) {
    any_from_data = any_from_data || scope.has_names_from_data[id] != 0;
    const NodeAnalysis& table = scope.nodes[id];
    // A snapshot or a source may keep a column under its former name.
    const ResourceType type = scope.manifest.nodes[id].type;
    if (table.may_have_more && type != ResourceType::kModel && type != ResourceType::kSeed) return false;
    is_fixed = is_fixed || (!table.may_have_more && table.find_column(meant));
  }
  return is_fixed || !any_from_data;
}

}  // namespace

// A trial with made-up data must change no column of the result, and define no name on the way.
NamesFromData find_names_from_data(Scope& scope, Tables& tables, const Rendering& rendering,
                                   const sql::Analysis& query) {
  if (!rendering.record.got_no_rows && !names_resemble_data(rendering, scope.dialect)) return {};
  const Rendering trial = render_with_other_data(scope, tables);
  if (trial.error) return {true, true};
  const sql::Analysis other = tables.bind(trial.sql);
  const auto name = &sql::OutputColumn::name;
  if (!other.parsed || !std::ranges::equal(query.columns, other.columns, {}, name, name)) return {true, true};
  return {std::ranges::any_of(sql::tokenize(trial.sql, scope.dialect), [&](const sql::Token& token) {
    const auto is_at_it = [&](const sql::Problem& problem) { return problem.span.begin == token.begin; };
    return contains(name_in(trial.sql, token), kMadeUpValue) &&
           std::ranges::none_of(other.problems, is_at_it);
  })};
}

bool is_broken_with_any_data(Scope& scope, Tables& tables, const Rendering& rendering,
                             const sql::Analysis& query) {
  const auto first_mistake = [&](const Rendering& text, const sql::Analysis& analysis) {
    const auto found = std::ranges::find(analysis.problems, "syntax", &sql::Problem::code);
    const bool is_own = found != analysis.problems.end() && !text.is_generated(found->span);
    return is_own ? std::optional(text.locate(found->span, tables.node()).offset) : std::nullopt;
  };
  const std::optional<uint32_t> place = first_mistake(rendering, query);
  if (!place || rendering.record.guessed || rendering.record.got_null) return false;
  const Rendering trial = render_with_other_data(scope, tables);
  // Where the made-up row changes nothing, it has shown nothing.
  return !trial.error && trial.sql != rendering.sql && first_mistake(trial, tables.bind(trial.sql)) == place;
}

bool outgrows_declared_source(const Scope& scope, const Node& node, const sql::Analysis& query) {
  constexpr size_t kMostSlips = 2;
  StringSet missing;
  for (const sql::Problem& problem : query.problems) {
    if (problem.code == "unknown-column") missing.insert(problem.message);
  }
  const auto is_only_declared = [&](NodeId id) {
    return scope.manifest.nodes[id].type == ResourceType::kSource && !scope.order.builder_of(id) &&
           !scope.sources[id].table && !scope.nodes[id].schema.open;
  };
  return missing.size() > kMostSlips &&
         std::ranges::any_of(scope.order.with_inputs(node.parents), is_only_declared);
}

bool is_beyond_doubt(const Scope& scope, const Tables& tables, const Rendering& rendering,
                     const sql::Problem& problem) {
  if (problem.code == "argument-count" || problem.code == "argument-type")
    return is_written_out(rendering, problem.span);
  if (problem.code != "unknown-column" || rendering.is_generated(problem.span)) return false;
  const std::string_view written =
      std::string_view(rendering.sql).substr(problem.span.begin, problem.span.end - problem.span.begin);
  return is_a_slip(scope, tables, written, problem.message);
}

}  // namespace plait

#include "state/change/hooks.h"

#include <algorithm>

#include "engine/sql_text.h"
#include "sql/syntax/lexer.h"
#include "state/change/reads.h"

namespace plait {
namespace {

// Its tokens in lower case, each followed by a space.
std::string spaced(std::string_view text, const sql::Dialect& dialect) {
  std::string words;
  for (const sql::Token& token : sql::tokenize(text, dialect)) {
    if (token.kind != sql::TokenKind::kEnd)
      append(words, text.substr(token.begin, token.end - token.begin), ' ');
  }
  return to_lower(words);
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [text](std::string_view part) { return contains(text, part); });
}

bool changes_no_rows(std::string_view statement, const sql::Dialect& dialect) {
  static const Strings kStarts = {"grant ",         "revoke ",        "analyze ",
                                  "analyse ",       "vacuum ",        "comment ",
                                  "begin ",         "commit ",        "checkpoint ",
                                  "cluster ",       "reindex ",       "lock ",
                                  "notify ",        "create index ",  "create unique ",
                                  "drop index ",    "create schema ", "create statistics ",
                                  "alter default ", "install ",       "load "};
  const std::string words = spaced(statement, dialect);
  if (std::ranges::any_of(kStarts, [&](const std::string& start) { return words.starts_with(start); }))
    return true;
  return words.starts_with("alter ") && !contains_any(words, {" column ", " type ", " rename "}) &&
         contains_any(words,
                      {" add constraint ", " add primary ", " add unique ", " add foreign ", " owner to "});
}

bool sets_an_option(std::string_view statement) {
  return includes({"set ", "reset ", "pragma "}, leading_words(statement, 1));
}

bool may_write(std::string_view template_text) {
  return contains_any(to_lower(template_text), {"insert ", "update ", "delete ", "merge ", "truncate "});
}

// A hook with the macros that it calls.
std::string with_macros(const Manifest& manifest, const Node& node, std::string text) {
  std::vector<MacroId> reached;
  std::ranges::copy_if(node.macros, std::back_inserter(reached),
                       [&](MacroId id) { return contains(text, manifest.macros.all[id].name); });
  for (size_t i = 0; i < reached.size(); ++i) {
    const MacroNode& macro = manifest.macros.all[reached[i]];
    if (macro.built_in) continue;
    text += macro.code.text();
    for (const MacroId callee : macro.calls) {
      if (std::ranges::count(reached, callee) == 0) reached.push_back(callee);
    }
  }
  return text;
}

// Whether `name` is in a ref() that does not follow a plain FROM or JOIN.
bool refers_as_target(std::string_view text, std::string_view name) {
  for (size_t at = text.find("ref("); at != std::string_view::npos; at = text.find("ref(", at + 1)) {
    const std::string_view call = text.substr(at, text.find(')', at) - at);
    if (!contains(call, cat('\'', name, '\'')) && !contains(call, cat('"', name, '"'))) continue;
    const std::string before = to_lower(text.substr(0, text.find_last_not_of("{-~'\" \t\r\n", at - 1) + 1));
    const bool is_read = before.ends_with("from") || before.ends_with("join");
    if (at == 0 || !is_read || trim(before.substr(0, before.size() - 4)).ends_with("delete")) return true;
  }
  return false;
}

}  // namespace

HookEffects sign_hooks(std::string_view header, const Hooks& hooks, const sql::Dialect& dialect,
                       Reads& reads) {
  HookEffects effects;
  Hasher code;
  Hasher inputs;
  const auto add = [&](std::string_view text, bool comes_first) {
    const bool is_option = sets_an_option(text) && !contains(to_lower(text), "variable");
    if (is_option || changes_no_rows(text, dialect)) {
      code.add(digest_tokens(text, dialect));
      if (is_option && comes_first) effects.shape_the_table = true;
      return;
    }
    const SignedStatement statement = sign_statement(text, dialect, reads);
    code.add(statement.code);
    const bool has_target = !statement.target.empty();
    const bool is_own = has_target && reads.is_own(statement.target);
    const bool shapes = has_target
                            ? is_own || (comes_first && reads.has_read(statement.target))
                            : statement.reads.has(kUnseen) || (comes_first && statement.reads.has(kClock));
    effects.shape_the_table = effects.shape_the_table || shapes;
    effects.write_elsewhere = effects.write_elsewhere || (has_target ? !is_own : shapes);
    // The time in a line of some log is no reason to build again.
    inputs.add(statement.reads.without(shapes ? kOwnRows | kWatermark : kOwnRows | kWatermark | kClock));
  };
  for (const std::string_view statement : split_statements(header)) add(statement, true);
  for (const std::string& statement : hooks.before) add(statement, true);
  code.add("query");
  for (const std::string& statement : hooks.after) add(statement, false);
  effects.code = code.finish();
  effects.reads = inputs.finish();
  return effects;
}

std::vector<bool> find_written_by_hooks(const Manifest& manifest) {
  std::vector<bool> written(manifest.nodes.size());
  for (const Node& node : manifest.nodes) {
    std::string text(node.type == ResourceType::kOperation ? node.code.text() : "");
    for (const std::string_view kind : {"pre-hook", "post-hook"}) {
      for (const Value& hook : node.config[kind].items()) append(text, '\n', hook["sql"].string_or());
    }
    if (text.empty() || node.parents.empty()) continue;
    text = with_macros(manifest, node, std::move(text));
    if (!may_write(text)) continue;
    for (const NodeId parent : node.parents) {
      if (refers_as_target(text, manifest.nodes[parent].name)) written[parent] = true;
    }
  }
  return written;
}

bool gives_no_rows(std::string_view sql, const sql::Dialect& dialect) {
  return contains_any(spaced(sql, dialect),
                      {"where false ", "where 1 = 0 ", "where 0 = 1 ", "where 1 = 2 ", "limit 0 "});
}

}  // namespace plait

#include "sqlmesh/model_file.h"

#include <algorithm>

namespace plait::sqlmesh {
namespace {

using Role = Statement::Role;

[[noreturn]] void fail(std::string message, const SourceRef& file, const Lexeme& token) {
  throw Error(ErrorKind::kParsing, std::move(message), {file, token.source.begin, 0});
}

Role role_of(Tokens tokens) {
  const Lexeme& first = tokens[0];
  const bool has_list = tokens.size() > 1 && tokens[1].is("(");
  if (has_list && (first.is("model") || first.is("audit")))
    return first.is("model") ? Role::kModel : Role::kAudit;
  const std::string macro = first.is_macro() ? to_lower(first.text) : "";
  if (macro == "@def") return Role::kDefinition;
  if (includes({"@union", "@with", "@deduplicate", "@date_spine"}, macro)) return Role::kQuery;
  if (!first.is("with"))
    return first.is("select") || first.is("from") || first.is("(") || first.is("pivot") || first.is("unpivot")
               ? Role::kQuery
               : Role::kOther;
  for (size_t at = 0; at < tokens.size() && !tokens[at].is("select"); at = skip(tokens, at)) {
    if (tokens[at].is("insert") || tokens[at].is("update") || tokens[at].is("delete") ||
        tokens[at].is("merge"))
      return Role::kOther;
  }
  return Role::kQuery;
}

void check_brackets(Tokens tokens, const SourceRef& file) {
  std::vector<const Lexeme*> open;
  for (const Lexeme& token : tokens) {
    if (token.kind == sql::TokenKind::kUnclosed)
      fail("This string, name or comment is never closed.", file, token);
    if (const std::string_view rest = std::string_view(file->text).substr(token.source.begin);
        rest.starts_with("{{") && !trim(rest.substr(2, 20)).starts_with('\''))
      fail("Jinja works only after JINJA_QUERY_BEGIN here, and has no ref(). Write the table's name.", file,
           token);
    if (token.closes() && open.empty()) fail(cat("This '", token.text, "' closes nothing."), file, token);
    if (token.closes()) open.pop_back();
    if (token.opens()) open.push_back(&token);
  }
  if (!open.empty()) fail(cat("This '", open.back()->text, "' is never closed."), file, *open.back());
}

}  // namespace

std::string_view after_comments(std::string_view text) {
  for (text = trim(text); text.starts_with("--") || text.starts_with("/*"); text = trim(text)) {
    const bool is_line = text[0] == '-';
    const size_t end = is_line ? text.find_first_of("\r\n") : text.find("*/", 2);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + (is_line ? 1 : 2));
  }
  return text;
}

bool starts_with_block(std::string_view text, std::string_view keyword) {
  text = after_comments(text);
  return equals_ignoring_case(text.substr(0, keyword.size()), keyword) &&
         after_comments(text.substr(keyword.size())).starts_with('(');
}

std::vector<Statement> split_statements(const SourceRef& file, const sql::Dialect& dialect) {
  const Fragment all = lex(SourceSlice::whole(file), dialect);
  const auto find = [&](Fragment::const_iterator from, sql::Word word) {
    return std::find_if(from, all.end(), [&](const Lexeme& token) { return token.is(word); });
  };
  std::vector<Statement> statements;
  bool is_virtual = false;
  for (auto at = all.begin(), end = at; at != all.end(); at = end == all.end() ? end : end + 1) {
    end = find(at, ";");
    if (at == end) continue;
    if (at->is("on_virtual_update_begin") || at->is("on_virtual_update_end")) {
      is_virtual = at->is("on_virtual_update_begin");
      continue;
    }
    Statement& statement = statements.emplace_back();
    if (at->is("jinja_query_begin") || at->is("jinja_statement_begin")) {
      const auto last = find(end, "jinja_end");
      if (last == all.end()) fail(cat(at->text, " has no JINJA_END."), file, *at);
      statement = {at->is("jinja_query_begin") ? Role::kQuery : Role::kOther,
                   {},
                   {file, end->source.end, last->source.begin},
                   true};
      end = find(last, ";");
    } else {
      const Tokens tokens(at, end);
      check_brackets(tokens, file);
      statement = {role_of(tokens), {at, end}, {file, at->source.begin, tokens.back().source.end}};
      const bool is_block = statement.role == Role::kModel || statement.role == Role::kAudit;
      if (is_block && skip(tokens, 1) < tokens.size())
        fail(cat("A semicolon must follow ", at->text, " (...)."), file, tokens[skip(tokens, 1)]);
    }
    if (is_virtual) statement.role = Role::kOnVirtualUpdate;
  }
  return statements;
}

void Property::fail(std::string_view cause) const {
  throw Error(ErrorKind::kParsing, cat('\'', name, "' ", cause, '.'), location);
}

std::vector<Property> read_properties(Tokens list, const SourceRef& file, bool are_assigned) {
  std::vector<Property> properties;
  for (const Tokens item : items_of(list)) {
    const bool is_assigned = item.size() > 1 && (item[1].is("=") || item[1].is(":="));
    if (!item[0].is_name() && !item[0].is_string())
      fail(cat("The name of a property belongs here, not ", item[0].text, '.'), file, item[0]);
    const Property property{to_lower(item[0].content()),
                            item.subspan(is_assigned ? 2 : 1),
                            {file, item[0].source.begin, item[0].source.end - item[0].source.begin}};
    if (property.value.empty() || (are_assigned && !is_assigned))
      property.fail(are_assigned ? "must be followed by := and a value" : "needs a value");
    if (std::ranges::count(properties, property.name, &Property::name) > 0) property.fail("is given twice");
    properties.push_back(property);
  }
  return properties;
}

AuditCall read_audit_call(Tokens call, const SourceRef& file) {
  if (call.empty()) throw Error(ErrorKind::kParsing, "The name of an audit is missing.", {file});
  if ((!call[0].is_name() && !call[0].is_string()) || (call.size() > 1 && !is_bracketed(call.subspan(1))))
    fail(cat("An audit is a name, perhaps with arguments in parentheses; got ", print(call), '.'), file,
         call[0]);
  AuditCall audit{to_lower(call[0].content()), {}, {file, call[0].source.begin, 0}};
  for (const Property& argument : read_properties(call.subspan(1), file, true))
    audit.arguments.emplace_back(argument.name, print_plainly(argument.value));
  return audit;
}

}  // namespace plait::sqlmesh

#include "sql/syntax/parser.h"

// DDL and DML: enough to follow which tables exist, and to check the queries inside.
namespace plait::sql {
namespace {

bool is_command_word(Key key) {
  switch (key) {
    case "abort"_w:
    case "add"_w:
    case "analyse"_w:
    case "analyze"_w:
    case "assert"_w:
    case "begin"_w:
    case "cache"_w:
    case "cancel"_w:
    case "checkpoint"_w:
    case "clear"_w:
    case "close"_w:
    case "cluster"_w:
    case "comment"_w:
    case "commit"_w:
    case "convert"_w:
    case "copy"_w:
    case "deallocate"_w:
    case "deny"_w:
    case "define"_w:
    case "desc"_w:
    case "describe"_w:
    case "discard"_w:
    case "end"_w:
    case "explain"_w:
    case "export"_w:
    case "fetch"_w:
    case "force"_w:
    case "fsck"_w:
    case "generate"_w:
    case "get"_w:
    case "grant"_w:
    case "install"_w:
    case "list"_w:
    case "listen"_w:
    case "lock"_w:
    case "ls"_w:
    case "move"_w:
    case "msck"_w:
    case "notify"_w:
    case "optimize"_w:
    case "pragma"_w:
    case "prepare"_w:
    case "put"_w:
    case "reassign"_w:
    case "refresh"_w:
    case "reindex"_w:
    case "release"_w:
    case "remove"_w:
    case "reorg"_w:
    case "repair"_w:
    case "reset"_w:
    case "restore"_w:
    case "revoke"_w:
    case "rm"_w:
    case "savepoint"_w:
    case "security"_w:
    case "set"_w:
    case "show"_w:
    case "start"_w:
    case "summarize"_w:
    case "truncate"_w:
    case "uncache"_w:
    case "unlisten"_w:
    case "unload"_w:
    case "unset"_w:
    case "vacuum"_w:
      return true;
    default:
      return false;
  }
}

// After one of these, any table may be other than the script has shown.
bool is_far_reaching_word(Key key) {
  switch (key) {
    case "attach"_w:
    case "detach"_w:
    case "call"_w:
    case "do"_w:
    case "execute"_w:
    case "import"_w:
    case "load"_w:
    case "rollback"_w:
    case "undrop"_w:
    case "use"_w:
    case "declare"_w:
    case "if"_w:
    case "elseif"_w:
    case "else"_w:
    case "while"_w:
    case "loop"_w:
    case "for"_w:
    case "repeat"_w:
    case "until"_w:
    case "let"_w:
    case "return"_w:
    case "raise"_w:
    case "break"_w:
    case "leave"_w:
    case "continue"_w:
    case "iterate"_w:
    case "exception"_w:
    case "when"_w:
    case "case"_w:
    case "open"_w:
    case "apply"_w:
      return true;
    default:
      return false;
  }
}

bool starts_constraint(Key key) {
  return key == "constraint"_w || key == "primary"_w || key == "foreign"_w || key == "unique"_w ||
         key == "check"_w || key == "exclude"_w;
}

}  // namespace

NodeId Parser::statement() {
  if (at("create") || at("replace")) return create();
  if (at("drop")) return drop_or_alter(kDrop);
  if (at("alter")) return drop_or_alter(kAlter);
  if (at("set", "search_path") || at("set", "schema") || is_far_reaching_word(at_->key))
    return command(kOpaque);
  if (at("truncate")) return truncate();
  if (at("set") && has(Feature::kPositionalColumns) && (next_is("(") || at_[2].key == "="_w))
    return set_variables();
  if (is_command_word(at_->key)) return command(kCommand);
  if (next_is(":=") || (at("with") && at_[3].key == "procedure"_w)) return command(kOpaque);
  const NodeId with = at("with") && !next_is("function") ? with_clause() : kNoNode;
  if (at("insert") || at("update") || at("delete") || at("merge")) return modification(with);
  if (with == kNoNode && !at("(") && !starts_query(at_)) fail("a statement");
  return query(with);
}

NodeId Parser::modification(NodeId with) {
  const Level level(*this);
  const Open statement = open_around(at("insert")   ? kInsert
                                     : at("update") ? kUpdate
                                     : at("merge")  ? kMerge
                                                    : kDelete,
                                     with);
  advance();
  switch (node(statement.id).kind) {
    case kInsert:
      return insert(statement);
    case kUpdate:
      return update(statement);
    case kMerge:
      return merge(statement);
    default:
      return remove(statement);
  }
}

void Parser::skip_statement() {
  while (!at(";") && !at(")") && !at_end()) skip_group();
}

NodeId Parser::command(NodeKind kind) {
  const Open result = open(kind);
  skip_statement();
  return close(result);
}

// Only its plainest form gets the table as a child.
NodeId Parser::truncate() {
  Open result = open(kCommand);
  advance();
  eat("table");
  eat("if", "exists");
  const NodeId table = at_name() ? table_path() : kNoNode;
  if (at(";") || at_end()) add(result, table);
  skip_statement();
  return close(result);
}

NodeId Parser::set_variables() {
  Open result = open(kCommand);
  advance();
  const bool has_several = eat("(");
  std::vector<NodeId> names;
  do names.push_back(name());
  while (has_several && eat(","));
  if (has_several) expect(")");
  expect("=");
  if (has_several && at_subquery()) {
    skip_statement();
    return close(result);
  }
  if (has_several) expect("(");
  for (const NodeId variable : names) {
    if (variable != names.front()) expect(",");
    Open assignment = open_around(kAssignment, variable);
    add(assignment, expression());
    variables_.emplace_back(node(variable).key, node(assignment.last).span);
    add(result, close(assignment));
  }
  if (has_several) expect(")");
  return close(result);
}

NodeId Parser::create() {
  Open result = open(kCreate);
  // Modifiers come before the kind of object, and its name after.
  const auto at_kind = [&] { return at("table") || at("view") || at("function") || at("macro"); };
  for (int words = 0; words < 6 && at(TokenKind::kWord) && !at_kind() && !at("on") && !at("as"); ++words)
    advance();
  if (!at_kind()) {
    skip_statement();
    node(result.id).kind = kCommand;
    return close(result);
  }
  if (at("table", "function")) advance();
  node(result.id).key = at("macro") ? "function"_w : at_->key;
  advance();
  if (eat("if", "not")) {
    expect("exists");
    mark(result, kTry);
  }
  add(result, table_path());
  if (node(result.id).key != "function"_w) {
    if (at("(") && !at_subquery()) {
      add(result, column_definitions(result));
    } else if (const Key word = at_->key; is_name(at_[1]) && (eat("like") || eat("clone"))) {
      add(result, wrap(kTable, table_path(), word));
    }
    while (!at(";") && !at_end() && !at("select") && !(at("as") && starts_query(at_ + 1)) && !at("as", "(")) {
      if (at("inherits") || at("partitioned") || at("like") || at("clone")) mark(result, kPartial);
      skip_group();
    }
    if (eat("as") || at("select")) add(result, query());
    if (!at("with") && !at("distributed")) return close(result);
  }
  skip_statement();
  return close(result);
}

NodeId Parser::column_definitions(Open& create) {
  Open columns = open(kNames);
  advance();
  while (!at(")") && !at_end()) {
    if (at("like")) {
      mark(create, kPartial);
    } else if (!starts_constraint(at_->key) && (at_name() || at(TokenKind::kString))) {
      const NodeId column = name();
      add(columns, column);
      if (at_name() && !at("as") && !at("generated") && !at("comment") && !at("options") && !at("with")) {
        const NodeId declared = type();
        node(column).first = declared;
      }
    }
    while (!at(",") && !at(")") && !at_end()) {
      if (at("primary")) mark(create, kDistinct);
      skip_group();
    }
    eat(",");
  }
  expect(")");
  return close(columns);
}

NodeId Parser::drop_or_alter(NodeKind kind) {
  Open result = open(kind);
  advance();
  eat("materialized");
  if (eat("table") || eat("view")) {
    eat("if", "exists");
    eat("only");
    do add(result, table_path());
    while (kind == kDrop && eat(","));
    if (eat("rename", "to") || eat("swap", "with")) add(result, table_path());
  }
  skip_statement();
  return close(result);
}

NodeId Parser::target_table() {
  eat("only");
  Open result = open_around(kTable, table_path());
  const bool is_last = next_is("set") || next_is("using") || next_is("where") || next_is(";") ||
                       at_[1].kind == TokenKind::kEnd;
  if (eat("as") || (at_name() && !ends_expression(at_) && is_last && !at("replace"))) {
    add(result, wrap(kAlias, name()));
  }
  return close(result);
}

NodeId Parser::insert(Open statement) {
  if (eat("or")) advance();
  eat("overwrite");
  if ((at_[1].key == "identifier"_w && !has(Feature::kPositionalColumns)) || at("all") || at("first") ||
      at("directory") || at("local", "directory")) {
    node(statement.id).kind = kOpaque;
    skip_statement();
    return close(statement);
  }
  eat("into");
  eat("table");
  add(statement, target_table());
  if (at_[-1].key == "identifier"_w && at("(")) {
    node(statement.id).kind = kOpaque;
    skip_statement();
    return close(statement);
  }
  while (!at_end()) {
    if (at("(") && !starts_query(at_ + 1)) {
      add(statement, name_list());
    } else if (eat("by", "name")) {
      mark(statement, kByName);
    } else if (eat("partition") || eat("overriding", "system") || eat("overriding", "user") ||
               eat("replace", "using") || eat("with", "(")) {
      if (at_[-1].key == "("_w) --at_;
      skip_group();
      mark(statement, kPartial);
    } else if (eat("replace", "where")) {
      expression();
      mark(statement, kPartial);
    } else if (!eat("by", "position")) {
      break;
    }
  }
  if (!eat("default", "values")) add(statement, query());
  if (at("on")) {
    while (!at(";") && !at(")") && !at_end() && !at("returning")) skip_group();
    mark(statement, kPartial);
  }
  return finish_modification(statement);
}

NodeId Parser::finish_modification(Open& statement) {
  if (at("where", "current")) {
    skip_statement();
  } else if (at("where")) {
    add(statement, condition(kWhere));
  }
  if (eat("returning")) add(statement, select_items());
  return close(statement);
}

// The target, joined to the tables that come next.
NodeId Parser::target_and(NodeId target, bool has_others) {
  if (!has_others) return wrap(kFrom, target);
  Open joins = open_around(kJoin, target);
  add(joins, wrap(kJoined, joined_tables(true), "cross"_w));
  return wrap(kFrom, close(joins));
}

void Parser::assignments(Open& parent) {
  if (at("*")) return add(parent, star(kNoNode));
  do {
    Open assignment = open_around(kAssignment, at("(") ? name_list() : path(kColumn));
    while (at("[")) skip_group();
    expect("=");
    add(assignment, expression());
    add(parent, close(assignment));
  } while (more_items());
}

NodeId Parser::update(Open statement) {
  if (at("extensions")) return command(kCommand);
  const NodeId target = target_table();
  expect("set");
  assignments(statement);
  add(statement, target_and(target, eat("from")));
  return finish_modification(statement);
}

NodeId Parser::remove(Open statement) {
  eat("from");
  const NodeId target = target_table();
  add(statement, target_and(target, eat("using")));
  return finish_modification(statement);
}

NodeId Parser::merge(Open statement) {
  if (eat("with", "schema")) expect("evolution");
  eat("into");
  const NodeId target = target_table();
  expect("using");
  add(statement, target_and(target, true));
  if (eat("using")) {
    name_list();
    mark(statement, kPartial);
  } else {
    if (!at("on")) fail_expecting("on");
    add(statement, condition(kOn));
  }
  while (at("when")) add(statement, merge_action());
  if (eat("remove", "duplicates")) mark(statement, kPartial);
  return finish_modification(statement);
}

NodeId Parser::merge_action() {
  Open action = open(kMergeAction);
  advance();
  if (eat("not")) mark(action, kNegated);
  expect("matched");
  if (eat("by", "source")) mark(action, kPartial);
  eat("by", "target");
  if (at("and")) add(action, condition(kWhere));
  expect("then");
  node(action.id).key = at_->key;
  if (eat("update", "set")) {
    assignments(action);
    return close(action);
  }
  if (eat("insert")) {
    if (at("*")) add(action, star(kNoNode));
    if (at("(")) add(action, name_list());
    if (eat("values", "(")) {
      Open row = open(kRow);
      expressions(row);
      expect(")");
      add(action, close(row));
    }
  }
  while (!at("when") && !at("returning") && !at(";") && !at(")") && !at_end()) skip_group();
  return close(action);
}

}  // namespace plait::sql

#pragma once

#include <functional>
#include <optional>

#include "sqlmesh/fragment.h"

// SQLMesh's @ macros. As there, what a macro gives takes its place without added parentheses.
namespace plait::sqlmesh {

struct TableColumn {
  std::string name;
  std::string type;
};

// What the macros may ask of the project.
struct Surroundings {
  // By its name in lower case, as SQL.
  std::function<std::optional<std::string>(std::string_view name)> variable;
  // Nothing while the project loads, when the tables are only being listed.
  std::function<std::optional<std::vector<TableColumn>>(const Strings& table)> columns;
};

struct MacroCall {
  std::string name;  // As written, with its @.
  sql::Span span;
  std::vector<Tokens> arguments;  // Not yet expanded.
};

// What a macro gives: one piece of SQL, or a list, which is joined with commas and may be empty.
struct Expansion {
  std::vector<Fragment> items;
  bool is_list = false;
};

class Expander {
 public:
  // `file` is what the tokens' places point into.
  Expander(const sql::Dialect& dialect, SourceRef file, Surroundings surroundings);

  // Carries out @DEF too, which holds for later calls. Throws an Error with the macro's place.
  Fragment expand(Tokens tokens);
  void define(std::string_view name, Fragment value);

  // For the macros.
  const sql::Dialect& dialect() const { return dialect_; }
  const Surroundings& surroundings() const { return surroundings_; }
  // A list that is the whole argument comes in brackets.
  Fragment argument(Tokens tokens);
  Expansion expand_to_list(Tokens tokens);
  bool holds(Tokens condition);
  Fragment apply(Tokens lambda, std::vector<Fragment> values);
  std::optional<Fragment> variable(std::string_view name, sql::Span place);
  std::string fill_template(std::string_view text);  // Replaces each @name and @{name} that it knows.

 private:
  struct Binding {
    std::string name;
    Fragment value;
    bool is_parameter = false;  // Of a lambda, so its bare name stands for it too.
  };

  size_t expand_one(Tokens tokens, size_t at, Fragment& out);
  size_t expand_name(Tokens tokens, size_t at, size_t end, Fragment& out);
  size_t expand_call(Tokens tokens, size_t at, Fragment& out);
  Expansion call(const MacroCall& call);
  Fragment required_variable(std::string_view name, sql::Span place);
  const Binding* find(std::string_view name) const;
  [[noreturn]] void fail(std::string message, sql::Span place) const;

  const sql::Dialect& dialect_;
  SourceRef file_;
  Surroundings surroundings_;
  std::vector<Binding> bindings_;
  StringMap<Fragment> functions_;
  size_t depth_ = 0;
  size_t tokens_made_ = 0;
};

// Nothing, if SQLMesh has no macro of that name.
std::optional<Expansion> call_built_in(Expander& expander, const MacroCall& call);

// For @WHERE(condition) and its kin, which stand at `at` and end at `after`: adds the keyword to `out`, or
// passes over the clause. Gives the index to go on from, or nothing for any other macro.
std::optional<size_t> expand_clause(Expander& expander, Tokens tokens, size_t at, size_t after,
                                    Fragment& out);
bool starts_clause(Tokens tokens, size_t at);

}  // namespace plait::sqlmesh

#pragma once

#include <unordered_map>

#include "sql/plan/typing.h"

namespace plait::sql {

// A table in a FROM clause.
struct Source {
  NodeId node = kNoNode;
  std::string_view name;
  Key key = 0;
  Relation relation;
  std::optional<Field> value;  // What its name stands for, where its rows are single values.
  bool may_have_key = false;
  bool is_hidden = false;  // The right side of a semi join.
};

enum class Clause : uint8_t { kFrom, kItems, kWhere, kGroupBy, kHaving, kQualify, kOrderBy };

// One SELECT, while it is bound.
struct Scope {
  Scope* parent = nullptr;
  NodeId select = kNoNode;
  Clause clause = Clause::kFrom;
  std::vector<Source> sources;
  size_t join_start = 0;       // In `visible`, of the join whose ON is being bound.
  std::vector<Field> visible;  // Without a qualifier, in the order of *.
  Relation output;
  std::vector<Edge> filters;

  std::vector<Key> grouped;  // Fingerprints.
  std::vector<NodeId> group_expressions;
  NodeId group_key = kNoNode;  // The one being bound.
  std::vector<Field> starred;  // The columns that * gave, each with the star as its origin.
  bool has_aggregate = false;
  bool grouping_is_unsure = false;
  bool in_aggregate = false;
  bool is_merge = false;    // Which of its tables a name can mean depends on the action.
  bool is_match = false;    // That of a MATCH_RECOGNIZE, which has functions of its own.
  uint32_t references = 0;  // To its own columns, so far.
};

// Resolves names, finds types and builds the column graph. It reports an error only if that holds
// whatever the unknowns are.
class Binder {
 public:
  Binder(Plan& plan, const Dialect& dialect, const Environment& environment);

  void script();

 private:
  using enum NodeKind;

  static constexpr size_t kMostColumns = 20'000;

  struct Cte {
    NodeId node;
    Relation relation;
    bool is_visible = false;
    size_t first_use = 0;      // In cte_uses_, of those in its body,
    size_t first_problem = 0;  // and likewise in the plan's problems.
  };

  struct Table {
    const TableSchema* schema = nullptr;
    ColumnId first_column = kUnknownColumn;
    std::vector<Field> guessed;  // Asked for, but not in its schema.
  };

  struct Callee {
    std::string_view name;
    const Field* receiver = nullptr;  // The x of x.f().
    const Function* function = nullptr;
    std::optional<FunctionSignature> own;
  };

  struct ScriptFunction {
    Strings name;
    std::shared_ptr<const SqlFunction> definition;
  };

  struct Match {
    const Field* field = nullptr;
    bool is_ambiguous = false;
  };

  // binder.cc
  bool has(Feature feature) const { return dialect_.has(feature); }
  Facts& facts(NodeId node) { return plan_.facts[node]; }
  void error(std::string_view code, NodeId node, std::string message, Severity severity = Severity::kError);
  void note_unknown(UnknownKind kind, NodeId node);
  std::string spell(Type type) const;
  std::string spell_all(Operands operands) const;
  std::string_view keep(std::string text) { return plan_.names.emplace_back(std::move(text)); }
  std::string_view name_of(NodeId name);
  Strings name_parts(NodeId path) const;
  Field named_field(std::string_view name, Type type, ColumnId column, NodeId origin = kNoNode);
  void rename(Field& field, NodeId name);
  bool same_case(std::string_view stored, NodeId name) const;
  Match find_field(std::span<const Field> fields, NodeId name) const;
  ColumnId new_column(std::span<const Edge> edges);
  ColumnId take_pending(size_t mark, LineageKind kind);
  void pending_to_filters(size_t mark, Scope& scope);
  ColumnId guessed_column(std::span<const Opening> openings, std::string_view name);
  ColumnId whole_row(const Relation& relation);
  Relation opaque_relation(NodeId node);

  // bind_statement.cc
  void statement(NodeId node);
  void broken_query(NodeId node);
  void check_distinct_names(const Relation& relation);
  void set_variables(NodeId node);
  void create(NodeId node);
  Relation modification(NodeId node, Scope* outer);
  void insert(NodeId node, Scope& scope);
  void assignment(NodeId node, Scope& scope);
  void check_target_column(NodeId name, const Scope& scope);

  // bind_query.cc
  Relation settled_query(NodeId node, Scope* outer);
  void settle(Relation& relation);
  Relation query(NodeId node, Scope* outer, size_t recursion = SIZE_MAX);
  Relation query_body(NodeId node, Scope* outer, NodeId order, size_t recursion);
  void define_ctes(NodeId with, Scope* outer);
  void forget_ctes(size_t first, size_t first_body_use, size_t first_body_problem);
  void apply_key_aggregates(NodeId cte, Relation& relation);
  void apply_names(Relation& relation, NodeId names);

  Relation values(NodeId node, Scope* outer);
  void order_result(Relation& relation, NodeId order, Scope* outer);

  // bind_set_operation.cc
  struct Combination;
  Relation set_operation(NodeId node, Scope* outer, size_t recursion);
  void show_anchor(Cte& cte, Relation anchor, bool is_only_anchor);
  void combine_branch(Combination& all, const Relation& other, NodeId branch);
  void combine_column(Combination& all, size_t index, const Field& other);

  // bind_select.cc
  Relation select(NodeId node, Scope* outer, NodeId order);
  void items(NodeId list, Scope& scope);
  void item(NodeId node, Scope& scope);
  bool may_be_several(NodeId expression);
  void several_columns(NodeId item, ColumnId column, Scope& scope);
  bool unnest_deeply(NodeId call, ColumnId column, Relation& into);
  void condition(NodeId clause, Scope& scope, Clause kind);
  const Field* output_reference(NodeId expression, Scope& scope);
  void sort_keys(NodeId list, Scope& scope);

  // item_names.cc
  void name_item(Field& field, NodeId expression, std::span<const Field> earlier);
  std::string printed(NodeId expression) const;
  std::string_view function_style_name(NodeId expression, bool& is_weak);

  // bind_star.cc
  void expand_star(NodeId star, Scope& scope, Relation& into);
  void star_fields(NodeId qualifier, Scope& scope, Relation& into);
  void modify_star(NodeId modifier, Scope& scope, Relation& relation);
  std::optional<std::vector<Field>> picked_columns(NodeId node, Scope& scope);
  bool expand_columns(NodeId item, Scope& scope, std::vector<Field>& into);

  // grouping.cc
  bool is_bound_here(NodeId node) const;
  void group_by(NodeId node, Scope& scope);
  void group_key(NodeId node, Scope& scope);
  void check_grouping(Scope& scope, NodeId order);
  void check_grouped(NodeId node, Scope& scope, bool is_nested);
  bool is_excused(Key identity, NodeId source, const Scope& scope, bool is_nested) const;
  bool holds(NodeId node, Key fingerprint) const;

  // bind_from.cc
  void from_table(NodeId node, Scope& scope);
  void joins(NodeId node, Scope& scope);
  void merge_using(NodeId joined, Scope& scope, size_t left, size_t right, size_t right_source);
  void merge_column(const Field& wanted, NodeId joined, Scope& scope, size_t left, size_t& right,
                    size_t& front);
  void add_source(Source source, Scope& scope);
  Source named_table(NodeId node, Scope& scope);
  Source stored_table(NodeId node);

  // bind_table_function.cc
  Source table_function(NodeId node, Scope& scope);
  void function_columns(NodeId function, Type type, ColumnId column, Source& source);
  void add_position(NodeId node, ColumnId column, Relation& relation);
  void unnested_fields(Type type, ColumnId column, Source& source);
  Source pivot(NodeId node, Scope& outer);
  void pivot_columns(NodeId node, Scope& scope, Relation& result);
  void unpivot_columns(NodeId node, Scope& scope, Relation& result);
  void drop_mentioned(NodeId node, std::vector<Field>& fields) const;

  // bind_match.cc
  Source match_recognize(NodeId node, Scope& outer);

  // bind_sql_function.cc
  void define_function(NodeId node);
  bool find_script_function(NodeId node, Callee& callee) const;
  bool match_parameters(NodeId node, Operands arguments, FunctionCall& call);
  Type sql_function_type(NodeId node, std::shared_ptr<const SqlFunction> function, Operands arguments);
  Type function_body(FunctionCall& call, Binder& caller);

  // bind_name.cc
  Operand column(NodeId node, Scope& scope, bool quietly = false);
  std::optional<Operand> qualified_column(NodeId node, Scope& scope, NodeId& missed);
  std::optional<Operand> unqualified_column(NodeId node, Scope& scope);
  std::optional<Operand> column_in(NodeId node, Scope& owner, bool is_local);
  std::optional<Operand> guessed_reference(NodeId node, Scope& scope);
  const Field* field_at(NodeId position, Scope& scope);
  const Field* visible_alias(NodeId name, const Scope& scope) const;
  Operand refer(NodeId node, const Field& field, NodeId rest, Scope& owner, Role role);
  std::optional<Operand> time_window(NodeId node, Scope& scope);
  Type member_type(Type type, NodeId name);
  void report_unknown_column(NodeId node, NodeId missed, Scope& scope);
  Source* find_source(NodeId name, Scope& scope);

  // bind_expression.cc
  Operand expression(NodeId node, Scope& scope);
  Operand compute(NodeId node, Scope& scope);
  Operands operands(NodeId first, Scope& scope, std::vector<Operand>& into);
  void bind_within(NodeId node, Scope& scope);
  Type unify(Operands operands, NodeId node, std::string_view what);
  void check_comparable(const Operand& left, const Operand& right, NodeId node, bool is_equality);
  void check_boolean(const Operand& operand, NodeId node);
  Type predicate(NodeId node, Scope& scope);
  Type case_type(NodeId node, Scope& scope);
  Type cast_type(NodeId node, Scope& scope);
  Type subquery_type(NodeId node, Scope& scope);
  Relation star_values(NodeId star, Scope& scope);
  Type struct_type(NodeId node, Scope& scope);
  Type subscript_type(NodeId node, Scope& scope);
  Type lambda_type(NodeId names, NodeId body, Type input, Scope& scope);

  // listed_calls.cc
  void check_listed_call(NodeId node, Type result, const Scope& scope);
  std::string pivot_label(NodeId value) const;

  // bind_call.cc
  Operand operation(NodeId node, Scope& scope);
  Operand call(NodeId node, Scope& scope, bool as_table = false);
  Callee find_callee(NodeId node, Scope& scope);
  Type call_type(NodeId node, const Callee& callee, Operands arguments, CallForm form);
  void note_aggregate(NodeId node, Scope& scope, bool reads_outer_only);
  const Field* method_receiver(NodeId path, Scope& scope);
  void call_arguments(NodeId node, const Function* function, Scope& scope, std::vector<Operand>& into,
                      CallForm& form);
  Type resolve(NodeId node, std::string_view name, const Function& function, Operands arguments,
               CallForm form);
  void window(NodeId over, Scope& scope);
  void check_placement(NodeId node, Scope& scope, bool is_window);

  Plan& plan_;
  const Tree& tree_;
  const Dialect& dialect_;
  const Catalog& catalog_;
  const Environment& environment_;
  const Type text_type_;

  std::vector<Edge> pending_;  // What the expressions being bound have read.
  std::vector<Cte> ctes_;
  std::vector<size_t> cte_uses_;
  std::vector<Table> tables_;  // Beside the plan's.
  std::vector<Field> locals_;  // The parameters of lambdas.
  size_t depth_ = 0;
  Binder* caller_ = nullptr;  // Of the function whose body this binds.
  size_t calls_ = 0;          // Of such functions, at any depth.
  bool is_top_level_ = true;
  bool has_set_call_ = false;     // In the item being bound: it gives several rows,
  bool has_column_call_ = false;  // or may give several columns.

  NodeId columns_node_ = kNoNode;       // The last COLUMNS() met,
  std::optional<Field> picked_column_;  // and the column that it stands for just now.

  // What earlier statements made or changed.

  std::unordered_map<Key, std::pair<Strings, const TableSchema*>> script_tables_;
  std::vector<ScriptFunction> script_functions_;
  std::unordered_map<Key, NodeId> variables_;  // Each one's last assignment.
  bool tables_are_unsure_ = false;
};

}  // namespace plait::sql

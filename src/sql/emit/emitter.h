#pragma once

#include <utility>

#include "sql/emit/layout.h"
#include "sql/emit/spelling.h"
#include "sql/emit/translate.h"
#include "sql/plan/typing.h"

namespace plait::sql {

// A column of a query that is being written.
struct Item {
  Sql value;
  std::string name;   // As the source has it.
  std::string label;  // As the target's SQL has it. Empty where nothing needs one.
  std::string star;   // The * that is written for this item and those that follow `in_star`.
  bool in_star = false;
  bool in_open_star = false;
  std::string comment_before, comment_after;
};

// A query in parts, so that its items can still be converted.
struct Query {
  std::string with;
  std::string head = "SELECT";
  std::vector<Item> items;
  std::vector<std::pair<size_t, std::string>> open_stars;  // Each before the item of that index.
  std::string clauses;                                     // FROM up to QUALIFY.
  std::string whole;  // In place of all the above but `with`: a set operation or VALUES.
  std::string tail;   // ORDER BY and LIMIT.
  bool items_decide_rows = false;

  bool is_open() const { return !open_stars.empty(); }
};

void spell_out_stars(Query& query);

// What the reader of a query needs of its columns.
struct Naming {
  bool is_result = false;  // Names may repeat, or be missing.
  NodeId names = kNoNode;
  NodeId recursive_cte = kNoNode;
  bool is_value = false;  // SELECT AS STRUCT gives one column.
  bool keeps_offsets = false;
};

// What follows an aggregate or window function's arguments.
struct Modifiers {
  bool is_distinct = false;
  bool ignores_nulls = false;
  bool sorts_arguments = false;  // The sorted values are arguments too.
  bool is_descending = false;
  std::string order, filter;
  std::vector<std::pair<Sql, std::string>> keys;  // Those of `order`, each with its direction.
  std::optional<std::string> window;              // Without its frame.
  std::string frame;
  Fragments options;  // Names and values in turn, for @option.
};

// One use of a rule.
struct Call {
  NodeId node = kNoNode;
  Key name = 0;
  Fragments arguments;
  Type type;  // The source's result.
  const Modifiers* modifiers = nullptr;
  bool as_table = false;
  bool gives_null_on_failure = false;
};

// What the script has put into values that the target cannot give back. See lost_detail.cc.
struct LostDetail {
  std::unordered_set<NodeId> offsets;  // Where an instant got an offset of its own.
  bool floats = false;
  bool kinds = false;
  bool is_storing = false;  // The statement is not a query.
};

// Writes a plan in the target's SQL. What has no faithful form is recorded as a problem, and writing goes on.
class Emitter {
 public:
  struct Written {
    TranslatedStatement statement;
    std::vector<Trace> traces;
  };
  // A stored table, by the name that was written for it.
  struct TableUse {
    Strings source_name;
    TableSchema held;
    bool is_described = false;
  };
  using TableNamer = decltype(TranslationRequest::table_name);

  Emitter(const Plan& plan, const Step& step, TableNamer table_name);

  std::vector<Written> script();
  std::vector<Problem>& problems() { return problems_; }
  StringMap<TableUse>& table_uses() { return table_uses_; }

  // For rules that are written in C++.
  const Step& step() const { return step_; }
  Sql refuse(NodeId node, std::string_view what, std::string_view why = "");
  Sql reject(NodeId node, std::string message);  // A mistake, which the source would reject too.
  Sql expand(std::string_view body, const Call& call, Fragments arguments);
  Sql apply(Call call, std::string_view what);
  std::optional<Sql> try_apply(Call call);
  Sql convert(Sql value, Type to, NodeId node, bool is_explicit = false);
  Sql cast_to_held(Sql value, Type held, NodeId node);
  Sql string_literal(std::string_view value) const;
  Sql integer_literal(int64_t value) const;
  bool is_safe() const { return is_safe_; }
  Sql named(const Sql& value, const std::function<Sql(const Sql&)>& use);  // Computed once, where it is long.
  Sql assembled(const Fragments& parts, Type type, NodeId node);
  Sql struct_field(Sql value, size_t index, NodeId node);
  Sql refuse_unknown(NodeId node, std::string_view what);
  Sql typed(std::string text, Type type) const;
  Sql compare(NodeId node, std::string_view sign, Sql left, Sql right);
  Sql generated_number(NodeId node);
  Sql input_number(const Call& call);
  Sql computed_beforehand(Sql value, NodeId node);
  Sql spread(const Sql& list, NodeId node);
  bool may_carry_offsets() const { return source_has("carries_offsets"_w) && step_.next == nullptr; }
  LostDetail& lost() { return lost_; }

 private:
  using enum NodeKind;
  enum class Clause : uint8_t { kFrom, kItems, kWhere, kGroupBy, kHaving, kQualify, kOrderBy };

  static constexpr size_t kLongestFragment = size_t{1} << 24U;

  // One SELECT, while it is written.
  struct Block {
    Block* parent = nullptr;
    NodeId select = kNoNode;
    const Relation* relation = nullptr;
    const std::vector<Item>* items = nullptr;
    Clause clause = Clause::kFrom;
    std::vector<NodeId> tables;
    std::vector<Key> aliases;
    Strings grouped;
    Fragments conditions;      // Those that stand for semi joins.
    std::string pivot_filter;  // For the aggregates of one cell.
    NodeId match = kNoNode;    // The MATCH_RECOGNIZE that it is,
    std::string match_window;  // and the partition and order of that.
    std::string path;          // With CONNECT BY, the rows from the root to this one.
    bool has_added_columns = false;
    bool has_input_numbers = false;
    Strings inner_windows;  // Those that other windows read.
    Strings spread;         // Lists, for whose elements each row is repeated.
    bool qualifies = false;
    bool is_open = false;
    bool is_grouped = false;
    bool in_aggregate = false;
    size_t references = 0;  // To its tables, so far.
  };

  // A table of a FROM clause.
  struct Table {
    Block* block = nullptr;
    std::string alias;
    Fragments columns;  // One whose `value` is set is a column of that name, and any other an expression.
    std::optional<Sql> value;
    bool is_open = false;
    bool is_parameters = false;  // Its columns are a function's arguments, as they stand.
  };

  struct Cte {
    std::string name;
    std::vector<Item> columns;
  };

  struct SortKey {
    Sql value;
    std::optional<size_t> item;
    std::string direction;
    bool needs_expression = false;
    bool moves_nan = false;  // One of the two dialects sorts NaN below all numbers here.
  };

  // A right side while it is filled in, and the same with columns in place of its holes.
  struct Draft {
    std::string text, probe;
    std::vector<Type> holes;
    uint8_t holds = 0;
    bool has_loose_aggregate = false;  // In a subquery, it would be the subquery's own.
  };

  struct Frame {
    const Call& call;
    const Fragments& arguments;
    bool is_safe = false;
    const Sql* each = nullptr;
  };

  // emitter.cc
  bool source_has(Key trait) const { return step_.rules.has(trait); }
  bool target_has(Key trait) const { return step_.target.has(trait); }
  const Facts& facts(NodeId node) const { return plan_.facts[node]; }
  const Relation& relation_of(NodeId node) const;
  Sql report(std::string_view code, NodeId node, std::string message);
  Sql refuse_text(NodeId node, std::string_view why = "");
  Sql needs_schema(NodeId node, std::string_view what);
  std::string spell_source(Type type) const;
  std::string spell_target(Type held, Type source, NodeId node);
  std::string trace(NodeId node, std::string text) const;
  static Operand operand_of(const Sql& value);

  // statements.cc
  std::string statement(NodeId node, TranslatedStatement& result);
  void describe(const Query& query, TranslatedStatement& result) const;
  std::string result_query(NodeId node, TranslatedStatement& result);
  std::string create(NodeId node, TranslatedStatement& result);
  std::string column_definitions(NodeId names, TranslatedStatement& result);
  std::string drop(NodeId node);
  std::string insert(NodeId node);
  std::string modification(NodeId node);
  std::string assignments(NodeId parent, NodeId target);
  std::string merge_action(NodeId node, NodeId target);
  Fragments merged_by_name(NodeId star, NodeId target);
  const Sql* target_column(NodeId table, NodeId name);
  Sql assigned(Sql value, const Sql& column, NodeId node);

  // commands.cc
  std::string command(NodeId node);
  Sql variable(NodeId node);

  // hierarchies.cc
  std::string hierarchy(NodeId select, std::string table);
  std::optional<Sql> hierarchy_value(NodeId node);

  // emit_query.cc
  Query query(NodeId node, Naming naming);
  Query query_body(NodeId node, Naming naming, NodeId order);
  std::string with_clause(NodeId with);
  std::string limit(NodeId node);
  Query values(NodeId node, Naming naming, const Fragments* columns = nullptr);
  void label_items(Query& query, const Relation& relation, Naming naming);
  void order_result(Query& query, NodeId body, NodeId order);
  void wrap(Query& query);
  void change_items(Query& query, const std::function<Sql(Sql, size_t)>& change);
  std::string print(const Query& query);

  // emit_set_operation.cc
  Query set_operation(NodeId node, Naming naming);
  void align_by_name(Query& branch, const Relation& result, NodeId node);
  std::string set_operator(NodeId node);

  // emit_select.cc
  Query select(NodeId node, Naming naming, NodeId order);
  void select_items(NodeId node, Query& query);
  void star_items(NodeId item, std::span<const Field> fields, Query& query);
  void generator_items(NodeId call, std::span<const Field> fields, Query& query);
  std::string open_star(NodeId star);
  std::string group_by(NodeId node, Query& query);
  std::string group_key(NodeId node, Query& query, bool may_number);
  Sql condition(NodeId expression, Clause clause);
  void finish_select(NodeId node, Query& query, std::optional<Sql> qualify, std::vector<SortKey> keys);
  void lower_qualify(Query& query, const Sql& keep, std::vector<SortKey>& keys);
  std::vector<SortKey> sort_keys(NodeId list, bool may_name_items);
  std::string sort_text(const std::vector<SortKey>& keys, const Query* query);

  // emit_from.cc
  std::string from_table(NodeId node);
  std::string joins(NodeId node);
  std::string join_condition(NodeId joined);
  std::string sampled_table(NodeId node, NodeId sample);
  std::string named_table(NodeId node);
  std::string stored_name(NodeId path, const Relation* relation);
  std::string derived_table(NodeId node);
  std::string table_function(NodeId node);
  std::string table_call(NodeId node, Call call, std::string_view what);
  Table& add_table(NodeId node, std::string natural_alias);
  void add_columns(Table& table, const std::vector<Item>& items);
  std::string lateral(size_t references, NodeId node);

  // emit_pivot.cc
  std::string pivoted_table(NodeId node);
  std::string computed_table(NodeId node, Query& query, size_t problems);
  std::string open_pivot(NodeId node, Query& query);
  void pivot_items(NodeId node, Query& query);
  void unpivot_items(NodeId node, Query& query);

  // emit_match.cc
  std::string matched_table(NodeId node);
  std::string matched_rows(NodeId node, std::string_view input);
  void adapt_to_match(Call& call, Modifiers& given);

  // emit_sql_function.cc
  Sql function_value(NodeId node, const FunctionCall& call);
  std::string function_table(NodeId node, const FunctionCall& call);
  Fragments function_arguments(NodeId node, const FunctionCall& call);
  void write_body(NodeId node, const FunctionCall& call, const Fragments& given,
                  const std::function<void(Emitter&, NodeId)>& write);
  Sql as_declared(Sql value, Type type, NodeId node);

  // added_columns.cc
  void keep_windows_out_of_subqueries(const Rule& rule, const Call& call, Fragments& arguments);
  std::string spread_join(NodeId select, Query& query, bool reads_windows);
  void add_inner_windows(NodeId select, Query& query, size_t length);
  bool reads_input_number(NodeId join) const;
  std::string with_input_numbers(std::string table);

  // emit_name.cc
  Sql column(NodeId node);
  Sql value_at(Place place, NodeId node);
  Sql table_column(Table& table, Sql column);
  Sql unlisted_column(NodeId node);
  std::optional<size_t> item_meant(NodeId node);
  Sql item_value(size_t index, NodeId node);
  Sql member(Sql value, std::string_view name, Type type, NodeId node);

  // emit_expression.cc
  Sql expression(NodeId node);
  Sql compute(NodeId node);
  Sql number(NodeId node, bool is_negative);
  Sql case_expression(NodeId node);
  Sql cast(NodeId node);
  Sql subquery(NodeId node);
  Sql query_value(NodeId node, bool is_array);
  Sql constructor(NodeId node);
  Sql comprehension(NodeId node);
  Sql subscript(NodeId node);
  Fragments path_steps(NodeId node);
  Sql interval(NodeId node);
  Sql by_rule(NodeId node, Word rule, Fragments arguments, std::string_view what);
  Fragments expressions(NodeId first);

  // emit_predicate.cc
  Sql predicate(NodeId node);
  Sql comparison(NodeId node, std::string_view sign, Sql left, NodeId right);

  Sql compare_rows(NodeId node, std::string_view sign, NodeId left, NodeId right);
  Sql compare_with_query(NodeId node, std::string_view sign, Fragments left, NodeId subquery);
  Sql in_list(NodeId node);
  Sql is_test(NodeId node);
  Sql like(NodeId node);
  Sql boolean(Sql value, NodeId node);
  static Sql joined(const Fragments& parts, std::string_view separator);

  // nested_values.cc
  bool compares_by_rule(const Fragments& values) const;
  Sql among_rows(NodeId node, Sql value, NodeId subquery);
  void select_as_struct(NodeId node, Query& query, std::optional<Sql> qualify, std::vector<SortKey> keys);

  // emit_call.cc
  Sql call(NodeId node);
  bool reads_own_tables(NodeId node) const;
  Sql operation(NodeId node);
  Fragments call_arguments(NodeId node);
  void star_arguments(NodeId star, bool with_names, Fragments& into);
  void convert_for_overload(Call& call);
  Modifiers modifiers(NodeId node, Fragments& arguments);
  void window(NodeId over, Modifiers& modifiers);
  std::string frame(NodeId node, const Sql* key);

  // conversion.cc
  bool is_integer(Type type) const;
  bool is_exact(Type type) const;
  Type common_type_of(const Fragments& values, NodeId node);
  void unify(Fragments& values, Type wanted, NodeId node);
  void make_comparable(Fragments& values, NodeId node, bool is_ordered);
  std::optional<Sql> widened(const Sql& value, Type to, NodeId node);
  Sql settle(Sql value, NodeId node);
  Sql as_stored(Sql value, NodeId node);
  Sql keyed(Sql value, Word rule, NodeId node);
  void require_groupable(const Sql& value, NodeId node);

  // match_rule.cc
  const Rule* match(const std::vector<Rule>* rules, Call& call);
  bool place_arguments(const Rule& rule, const Call& call, std::vector<const Sql*>& placed) const;
  const Choice* choice_for(const Parameter& parameter, const Sql& argument) const;
  bool fits(const Choice& choice, const Sql& argument) const;
  bool fits_type(const Choice& choice, Type type) const;
  Sql fitted(const Choice& choice, Sql argument, NodeId node);
  Sql default_argument(std::string_view literal) const;
  Sql no_rule(const Call& call, std::string_view what);

  // expand_rule.cc
  Sql use_rule(const Rule& rule, const Call& call);
  Sql finish(Sql result, const Rule& rule, Call& call);
  Sql evaluate(const Template& body, const Frame& frame);
  Fragments evaluate_all(std::span<const Template> parts, const Frame& frame);
  void write(const Template& body, const Frame& frame, Draft& draft);
  static void write_value(const Sql& value, Binding loosest, Draft& draft);
  void write_marked(const Piece& piece, const Frame& frame, Draft& draft);
  Sql probed(Draft draft, NodeId node);
  Sql inner_call(const Piece& piece, const Frame& frame);
  Sql inner_cast(const Piece& piece, const Frame& frame);
  Sql inner_rule(Call call, std::string_view name);
  Sql call_lambda(const Fragments& arguments, NodeId node);

  const Plan& plan_;
  const Tree& tree_;
  const Step& step_;
  const TableNamer table_name_;
  Comments comments_;

  std::vector<Problem> problems_;
  LostDetail lost_;
  StringMap<TableUse> table_uses_;
  std::unordered_map<NodeId, Table> tables_;
  std::unordered_map<NodeId, Cte> ctes_;
  std::unordered_set<NodeId> recursive_ctes_;
  std::unordered_set<Key> constrained_tables_;  // Of those made, with a NOT NULL or a DEFAULT.
  std::unordered_map<Key, std::vector<TranslatedColumn>> made_tables_;
  std::vector<std::pair<Key, Sql>> locals_;  // The parameters of lambdas.
  std::vector<size_t> rules_in_use_;
  Block* block_ = nullptr;
  NodeId sampled_ = kNoNode;  // The sample whose table is being written.
  size_t depth_ = 0;
  bool is_function_body_ = false;
  bool is_safe_ = false;  // Within the source's TRY().
};

// A rule that is written in C++. Its result has a source type.
using CodeRule = Sql (*)(Emitter& emitter, const Call& call);
CodeRule find_code_rule(Key name);

// How a shared operation is named between two steps.
inline constexpr std::string_view kSharedPrefix = "plait_shared_";

}  // namespace plait::sql

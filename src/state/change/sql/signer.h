#pragma once

#include <deque>

#include "sql/syntax/tree.h"
#include "state/change/sql/signing.h"

namespace plait::sql {

// A text without its comments and layout, and in lower case where case means nothing.
class PlainText {
 public:
  PlainText(const Tree& tree, const Dialect& dialect);

  std::string_view all() const { return text_; }
  std::string_view between(uint32_t begin, uint32_t end) const;  // Offsets into the original.

 private:
  std::string text_;
  std::vector<uint32_t> begins_;  // Of each token in the original,
  std::vector<uint32_t> places_;  // and here, with the end as one more.
};

// What a call does besides computing a value from its arguments.
struct CallTraits {
  bool is_known = false;
  bool is_volatile = false;
  bool aggregates = false;
  bool may_change_rows = false;
  bool depends_on_order = false;
  bool is_table_function = false;
  bool reads_files = false;
};

CallTraits call_traits(const Tree& tree, NodeId call, const Dialect& dialect);

class Signer {
 public:
  Signer(std::string_view text, const Dialect& dialect, Outside& outside);

  SignedQuery lone_query();
  SignedStatement lone_statement();

 private:
  struct Table {
    std::string name;
    SignedColumns columns;
  };

  // What the expressions since the last reset have turned out to hold.
  struct Findings {
    bool aggregate = false;
    bool ungrouped_column = false;
    bool changes_rows = false;
    bool several_columns = false;
    bool later_alias = false;
  };

  // One SELECT.
  struct Scope {
    Scope* outer = nullptr;
    std::vector<Table> tables;
    SignedColumns star;
    SignedColumns aliases;
    bool aliases_win = false;
    NodeId next_item = kNoNode;
    NodeId windows = kNoNode;
    int aggregate_depth = 0;
    Findings found;
  };

  struct Cte {
    std::string name;
    std::optional<Signature> rows;  // Nothing, until it has been read.
    bool is_being_read = false;
    bool reads_itself = false;
  };

  // The columns that a name may mean.
  struct Matches {
    Hasher hasher;
    size_t count = 0;
    const SignedColumn* named = nullptr;  // One that surely has the name.
    Digest last;

    void add(const Digest& digest);
  };

  struct Items {
    SignedColumns columns;
    Hasher row_makers;  // Those that may make or merge rows.
    Hasher ungrouped;   // The keys of GROUP BY ALL.
    Findings found;
  };

  using Orders = std::vector<NodeId>;

  // sign_query.cc
  Signature query(NodeId node, Scope* outer, Orders orders = {});
  void with(NodeId node, Scope* outer);
  Signature set_operation(NodeId node, Scope* outer);
  SignedColumns columns_by_name(const std::vector<Signature>& branches) const;
  Signature opaque(NodeId node, Scope* outer);
  void rename(Signature& table, NodeId names);

  // sign_select.cc
  Signature select(NodeId node, Scope* outer, const Orders& orders);
  Digest skeleton(NodeId select) const;
  void find_holes(NodeId table, std::vector<Span>& holes) const;
  Items items(NodeId list, Scope& scope);
  SignedColumns item(NodeId node, Scope& scope);
  std::optional<SignedColumns> star(NodeId node, Scope& scope);
  void keys(NodeId node, Scope& scope, Hasher& out);

  // sign_from.cc
  Signature from(NodeId node, Scope& scope);
  Signature joins(NodeId node, Scope& scope);
  void join_using(NodeId names, Signature& left, Signature& right, Hasher& rows);
  Signature table_alone(NodeId node, Scope& scope);
  Signature named_table(NodeId path);
  Digest table_function(NodeId node, Scope& scope);
  Digest files(NodeId argument);
  Digest sample(NodeId node);

  // sign_expression.cc
  Digest clause(NodeId node, Scope& scope);  // Its tokens and all that they read.
  Digest reads(NodeId node, Scope& scope);
  void collect(NodeId node, Scope& scope, Hasher& out);
  void collect_by_kind(NodeId node, Scope& scope, Hasher& out);
  void collect_children(NodeId node, Scope& scope, Hasher& out);
  void comparison(NodeId node, NodeId lower_bound, Scope& scope, Hasher& out);
  void call(NodeId node, Scope& scope, Hasher& out);
  bool is_built_in(const Strings& name, Scope& scope, Hasher& out);
  bool names_the_present(NodeId literal, bool is_cast) const;

  // sign_name.cc
  Matches column(const Strings& parts, Scope& scope, bool is_quoted = false);
  bool search(const Strings& parts, Scope& scope, Matches& matches) const;
  void match(const SignedColumns& columns, std::string_view name, Matches& matches) const;
  bool has_later_alias(const Scope& scope, std::string_view name) const;
  Digest everything(Scope& scope);
  Digest settle(const Matches& matches);

  // signer.cc
  std::string_view tokens(NodeId node) const {
    return plain_.between(tree_[node].span.begin, tree_[node].span.end);
  }
  std::string name_of(NodeId name) const;
  Strings parts_of(NodeId path) const;
  bool same(std::string_view a, std::string_view b) const { return same_name(a, b, dialect_); }
  Digest marked(Mark mark, std::string cause);
  Digest unread(NodeId node);

  const Dialect& dialect_;
  Outside& outside_;
  const Tree tree_;
  const PlainText plain_;
  std::deque<Cte> ctes_;
  Strings lambda_parameters_;
  Hasher mentions_;
  size_t outer_references_ = 0;
  size_t depth_ = 0;
  NodeId written_table_ = kNoNode;
};

}  // namespace plait::sql

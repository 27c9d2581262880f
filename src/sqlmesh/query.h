#pragma once

#include <functional>
#include <optional>

#include "sql/syntax/tree.h"
#include "sqlmesh/fragment.h"

namespace plait::sqlmesh {

struct TableMention {
  Strings name;
  sql::Span source;
};

struct Projection {
  std::string name;  // Empty for a star.
  std::string cast;  // The type that it is cast to, if it is.
  std::string comment;
};

// One statement whose macros have been expanded.
class Query {
 public:
  // Takes out the trailing commas, which SQLMesh allows in every dialect.
  Query(Fragment tokens, const sql::Dialect& dialect);
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;

  bool is_query() const;
  bool is_ordered() const;
  // The stored tables that it reads. Where it does not parse, each dotted name after FROM or JOIN.
  std::vector<TableMention> tables() const;
  std::vector<Projection> projections(std::string_view file_text) const;

  // Gives the select items the names that SQLMesh does: `id::INT` is id, and `a + b` is _col_0. Gives each
  // subquery one too.
  void name_columns();
  // `rename` gives the SQL to read in a table's place, or nothing. The old name stays as its alias.
  void replace_tables(const std::function<std::optional<std::string>(const Strings& name)>& rename);
  Fragment edited() const;

 private:
  struct Edit {
    size_t begin = 0;
    size_t end = 0;
    std::string text;
  };

  Tokens tokens_of(sql::NodeId id) const;
  size_t index_of(Tokens tokens) const { return static_cast<size_t>(tokens.data() - tokens_.data()); }
  void replace(Tokens tokens, std::string text);
  void find_tables(sql::NodeId id, Strings& ctes, std::vector<sql::NodeId>& found) const;
  std::vector<sql::NodeId> stored_tables() const;
  void name_subquery(sql::NodeId table);
  sql::NodeId outer_items() const;
  sql::NodeId naming_token(sql::NodeId item) const;

  const sql::Dialect& dialect_;
  Fragment tokens_;
  std::vector<uint32_t> offsets_;
  std::string text_;
  sql::Tree tree_;
  std::vector<Edit> edits_;
};

// The texts of the comments in white space.
Strings comments_in(std::string_view space);

}  // namespace plait::sqlmesh

#pragma once

#include "sqlmesh/fragment.h"

// The shape of a file that starts with MODEL (...) or AUDIT (...). Nothing here expands a macro.
namespace plait::sqlmesh {

std::string_view after_comments(std::string_view text);
// Whether the first word after any comments is `keyword`, with a parenthesis after it.
bool starts_with_block(std::string_view text, std::string_view keyword);

struct Statement {
  enum class Role : uint8_t { kModel, kAudit, kDefinition, kQuery, kOther, kOnVirtualUpdate };

  Role role = Role::kOther;
  Fragment tokens;
  SourceSlice slice;  // Of a Jinja block, what is inside it.
  bool is_jinja = false;

  Location location() const { return slice.location(); }
};

// Throws an Error for a string, comment, bracket or block that is not closed.
std::vector<Statement> split_statements(const SourceRef& file, const sql::Dialect& dialect);

// `name value`, `name = value` or `name := value`.
struct Property {
  std::string name;  // In lower case.
  Tokens value;
  Location location;

  [[noreturn]] void fail(std::string_view cause) const;  // "must be true or false"
};

// Those of a list in parentheses. Throws an Error for one that is malformed or repeated.
std::vector<Property> read_properties(Tokens list, const SourceRef& file, bool are_assigned = false);

// `not_null` or `not_null(columns := (a, b))`.
struct AuditCall {
  std::string name;
  std::vector<std::pair<std::string, std::string>> arguments;  // As SQL.
  Location location;
};

AuditCall read_audit_call(Tokens call, const SourceRef& file);

}  // namespace plait::sqlmesh

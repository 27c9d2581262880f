#pragma once

#include <memory>
#include <optional>

#include "sql/dialect/dialect.h"
#include "sql/dialect/type.h"
#include "sql/dialect/word.h"

// A dialect's types and functions, from dialects/NAME.txt. docs/sql.md gives the format.
namespace plait::sql {

enum class FunctionKind : uint8_t { kScalar, kAggregate, kWindow, kTable };

struct Overload {
  FunctionKind kind = FunctionKind::kScalar;
  std::vector<Type> parameters;
  size_t required = 0;
  bool variadic = false;     // The last parameter repeats.
  bool is_volatile = false;  // Reads the clock, the session or a random source.
  bool returns_set = false;
  bool follows_path = false;  // Gives a list where the JSON path has a wildcard.
  Type result;
  int result_argument = -1;  // $1 is 0: the result has that argument's type.
  Key rule = 0;              // @name: code finds the result.

  bool takes(size_t count) const { return count >= required && (variadic || count <= parameters.size()); }
  Type parameter(size_t index) const {
    return index < parameters.size() ? parameters[index] : parameters.back();
  }
};

struct Function {
  std::string_view name;
  std::vector<Overload> overloads;
};

struct TypeName {
  Type type;
  bool takes_size = false;
};

std::optional<TypeKind> kind_named(std::string_view name);  // As the catalogs spell it.

class Catalog {
 public:
  explicit Catalog(const Dialect& dialect);
  ~Catalog();

  // Operators are functions too. Its signatures are read when it is first asked for.
  const Function* function(Key name) const;
  std::vector<std::string> function_names() const;

  // What a word such as current_date gives where no column has its name.
  const Overload* bare_function(Key name) const;

  // Whether the engine is known to reject a construct that others have. docs/sql.md names them.
  bool rejects(Key construct) const;

  // The columns of one of the engine's own views, as a struct.
  std::optional<Type> view(Key name) const;

  // By the key of its words, joined with spaces and without its size.
  const TypeName* type_named(Key words) const;
  std::optional<std::string> spell(Type type) const;  // Nothing, unless it is wholly known.

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace plait::sql

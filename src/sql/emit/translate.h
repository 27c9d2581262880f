#pragma once

#include "sql/plan/analysis.h"

// SQL of one dialect in; SQL of another, with the same meaning, or a refusal, out. Any number of threads may
// call it at once, and no input makes it throw. docs/translation.md has the rules.
namespace plait::sql {

// The codes of refusals. Any other problem is a mistake in the SQL, which its own engine would reject.
inline constexpr std::string_view kUntranslatable = "untranslatable";
inline constexpr std::string_view kNeedsSchema =
    "needs-schema";  // It turns on a table that nobody described.

struct TranslatedColumn {
  std::string name;
  Type type;  // In the source dialect.
  // What a later translation must be told of a table that holds this column. It is `type`, with the size that
  // the target gave it where the source has none.
  Type stored_type;
};

struct TranslatedStatement {
  std::string sql;  // Without a semicolon.
  bool is_query = false;
  std::vector<TranslatedColumn> columns;  // Of a query, or of the table or view that it creates.
  bool open = false;                      // It has further columns.
};

struct Translation {
  std::vector<TranslatedStatement> statements;  // None where there is a problem.
  std::vector<Problem> problems;                // All are errors, in the order of the text.

  bool is_refused() const;  // For no mistake in the SQL.
};

struct TranslationRequest {
  const Dialect& from;
  const Dialect& to;
  // Types are the source dialect's. A table is taken to hold them as `stored_type_name` says.
  Environment environment;
  // The target's name for a table, as SQL. Where this is empty, or gives nothing, the name stays.
  std::function<std::optional<std::string>(const Strings& name)> table_name;
  // Another hash may take the place of an engine's own. Its values must then never meet the engine's.
  bool allows_stand_ins = false;
  bool ignores_quoted_case = false;  // As a session of Snowflake's may be set to.
};

// Within one dialect, the statements keep their text.
Translation translate(std::string_view text, const TranslationRequest& request);

// The type that holds a source type's values on the target, as the target spells it. Nothing, if none does.
std::optional<std::string> stored_type_name(Type type, const Dialect& from, const Dialect& to);

bool is_translation_target(const Dialect& dialect);

}  // namespace plait::sql

#pragma once

#include "sql/emit/rules.h"

namespace plait::sql {

// One step of a translation: from a dialect to the canonical form, or from that to a dialect.
struct Step {
  const Dialect& from;
  const Dialect& to;
  const Rules& rules;
  const Rules& target;            // Has the traits of `to`.
  const Rules* shared = nullptr;  // The shared operations, on the way in.
  const Rules* next = nullptr;    // The rules of the step that follows, if any.
  bool allows_stand_ins = false;
};

// How the target holds the values of a source type.
struct Storage {
  Type type;  // Unknown where it cannot.
  bool is_loose = false;
};

Storage storage_of(Type type, const Step& step);
std::optional<std::string> spell_target_type(Type type, const Step& step);
// Where the source's fields go by place, one that is unnamed or repeats an `earlier` one gets a name.
std::string held_field_name(std::string_view name, std::span<const TypeField> earlier, const Step& step);
// The key of a field, where the target holds structs as JSON.
std::string json_field_name(std::string_view name, size_t index);
// The source type whose values the target holds as `held`.
Type source_type_of(Type held, const Step& step);

}  // namespace plait::sql

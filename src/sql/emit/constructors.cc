#include <algorithm>

#include "sql/emit/code_rules.h"

namespace plait::sql {

// Its arguments are names and values in turn.
Sql struct_of(Emitter& emitter, const Call& call) {
  const Step& step = emitter.step();
  if (!step.target.has("structs"_w) || call.arguments.empty()) return emitter.refuse(call.node, "A struct");
  const bool has_braces = step.target.has("braces"_w);
  const bool has_keyword = step.to.has(Feature::kStructConstructors);
  Strings parts;
  std::vector<TypeField> fields;
  std::vector<TypeField> held;
  uint8_t holds = 0;
  size_t named = 0;
  for (size_t i = 0; i + 1 < call.arguments.size(); i += 2) {
    const std::string name = held_field_name(call.arguments[i].value, held, step);
    const Sql& value = call.arguments[i + 1];
    named += name.empty() ? 0 : 1;
    const auto is_namesake = [&](const TypeField& field) { return equals_ignoring_case(field.name, name); };
    if (has_braces && !name.empty() && std::ranges::any_of(fields, is_namesake))
      return emitter.refuse(call.node, "A struct with two fields of one name");
    parts.push_back(name.empty() || (!has_braces && !has_keyword) ? value.text
                    : has_braces ? cat(emitter.string_literal(name).text, ": ", value.text)
                                 : cat(value.text, " AS ", identifier_as_written(name, true, step)));
    fields.push_back({call.arguments[i].value, value.type});
    held.push_back({name, value.held});
    holds |= value.holds;
  }
  if (named != 0 && named != parts.size())
    return emitter.refuse(call.node, "A struct with both named and unnamed fields");
  Sql result{named > 0 && has_braces ? cat('{', join(parts, ", "), '}')
                                     : cat(has_keyword ? "STRUCT(" : "ROW(", join(parts, ", "), ')'),
             Type::structure(std::move(fields)), Type::structure(std::move(held)), Binding::kAtom, holds};
  if (has_braces || has_keyword) return result;
  const Type type = std::exchange(result.held, Type());
  return emitter.cast_to_held(std::move(result), type, call.node);
}

}  // namespace plait::sql

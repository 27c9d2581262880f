#include "sql/emit/code_rules.h"

// For a target that holds a struct as a JSON object, and a map as a list of such structs.
namespace plait::sql {

// Its arguments are names and values in turn.
Sql json_struct(Emitter& emitter, const Call& call) {
  std::vector<TypeField> fields;
  Fragments members;
  for (size_t i = 0; i + 1 < call.arguments.size(); i += 2) {
    const Sql& value = call.arguments[i + 1];
    fields.push_back({call.arguments[i].value, value.type});
    members.push_back(emitter.string_literal(json_field_name(fields.back().name, i / 2)));
    members.push_back(emitter.expand("@:into_struct($1)", call, {value}));
  }
  Sql whole = emitter.expand("@:json_object($*)", call, std::move(members));
  whole.type = Type::structure(std::move(fields));
  return whole;
}

// A map, typed as the list of its entries.
Sql entries(Emitter& /*emitter*/, const Call& call) {
  Sql list = call.arguments[0];
  const auto parts = list.type.fields();
  list.type = Type::array(Type::structure({{"key", parts[0].type}, {"value", parts[1].type}}));
  return list;
}

}  // namespace plait::sql

#include <algorithm>

#include "sql/emit/java_rules.h"

// Lets a rule go through the parts of a nested type, or through its own arguments in steps.
namespace plait::sql {
namespace {

// A place of -1 is the type itself.
Type part_of(Type type, const Sql& place) {
  if (place.value == "-1") return type;
  const size_t index = std::stoul(place.value);
  return index < type.fields().size() ? type.fields()[index].type : Type();
}

// Calls a rule that need not have the source's name for it in the catalog.
Sql call_rule(Emitter& emitter, const Call& call, const Sql& name, Fragments arguments, Type result) {
  Call own = call;
  own.type = result;
  return emitter.expand(cat("@as(@", name.value, "($*), $type)"), own, std::move(arguments));
}

Sql struct_from(Emitter& emitter, const Call& call, Type type,
                const std::function<Sql(const TypeField&, size_t)>& value_of) {
  Fragments parts;
  for (const TypeField& field : type.fields()) {
    Sql value = value_of(field, parts.size() / 2);
    parts.insert(parts.end(), {emitter.string_literal(field.name), std::move(value)});
  }
  return emitter.expand("@struct($*)", call, std::move(parts));
}

}  // namespace

// @by_name('word', value, 'prefix'): the function of that name, with or without a prefix, of the value.
Sql by_name(Emitter& emitter, const Call& call) {
  const std::string prefix = call.arguments.size() > 2 ? call.arguments[2].value : "";
  return emitter.expand(cat('@', prefix, to_lower(call.arguments[0].value), "($1)"), call,
                        {call.arguments[1]});
}

// @named_field(struct, 'name'), or with a place counted from 1.
Sql named_field(Emitter& emitter, const Call& call) {
  const auto fields = call.arguments[0].type.fields();
  if (call.arguments[1].constant == Constant::kInteger) {
    Sql whole = call.arguments[0];
    if (whole.held.is(TypeKind::kStruct)) whole.type = whole.held;  // The target's fields all have names.
    return emitter.struct_field(std::move(whole), std::stoul(call.arguments[1].value) - 1, call.node);
  }
  const auto is_named = [&](const TypeField& field) {
    return equals_ignoring_case(field.name, call.arguments[1].value);
  };
  return emitter.struct_field(call.arguments[0],
                              static_cast<size_t>(std::ranges::find_if(fields, is_named) - fields.begin()),
                              call.node);
}

// @part(value, model, place): the value, with the type of that part of the model.
Sql typed_as_part(Emitter& emitter, const Call& call) {
  Sql value = emitter.typed(call.arguments[0].text, part_of(call.arguments[1].type, call.arguments[2]));
  value.binding = call.arguments[0].binding;
  value.holds = call.arguments[0].holds;
  return value;
}

// @converted_like(value, model)
Sql converted_like(Emitter& emitter, const Call& call) {
  const Sql& value = call.arguments[0];
  const Type model = call.arguments[1].type;
  // A lookup compares numbers as they are.
  return value.type.is_integer() && model.is_integer() ? value : emitter.convert(value, model, call.node);
}

// @into('rule', value, place): rule(value, type), where the type is that part of the result's.
Sql into_part(Emitter& emitter, const Call& call) {
  const Type type = part_of(call.type, call.arguments[2]);
  if (call.arguments[0].value == ":cast") return emitter.convert(call.arguments[1], type, call.node, true);
  return call_rule(emitter, call, call.arguments[0], {call.arguments[1], emitter.typed("", type)}, type);
}

// @each_field(struct, 'rule'): the list of rule(value, name) for each field. A third argument names a
// function to give them to instead.
Sql each_field(Emitter& emitter, const Call& call) {
  const Sql& whole = call.arguments[0];
  Fragments results;
  for (const TypeField& field : whole.type.fields()) {
    results.push_back(emitter.expand(
        cat('@', call.arguments[1].value, "($1, $2)"), call,
        {emitter.struct_field(whole, results.size(), call.node), emitter.string_literal(field.name)}));
  }
  return emitter.expand(call.arguments.size() > 2 ? cat(call.arguments[2].value, "($*)") : "[$*]", call,
                        std::move(results));
}

// @fields_from(value, 'rule'): the result's struct, with rule(value, name, place, type) in each field.
Sql fields_from(Emitter& emitter, const Call& call) {
  return struct_from(emitter, call, call.type, [&](const TypeField& field, size_t place) {
    return call_rule(emitter, call, call.arguments[1],
                     {call.arguments[0], emitter.string_literal(field.name),
                      emitter.integer_literal(static_cast<int64_t>(place)), emitter.typed("", field.type)},
                     field.type);
  });
}

// @packed(count, values...): the result's struct. So many of the first values are structs that give their
// fields.
Sql packed(Emitter& emitter, const Call& call) {
  Fragments values;
  for (size_t i = 1; i < call.arguments.size(); ++i) {
    const Sql& value = call.arguments[i];
    if (i > std::stoul(call.arguments[0].value)) values.push_back(value);
    for (size_t field = 0; i <= std::stoul(call.arguments[0].value) && field < value.type.fields().size();
         ++field)
      values.push_back(emitter.struct_field(value, field, call.node));
  }
  if (!call.type.is(TypeKind::kStruct) || call.type.fields().size() != values.size())
    return emitter.refuse(call.node, "This struct");
  return struct_from(emitter, call, call.type, [&](const TypeField&, size_t place) { return values[place]; });
}

// @alternate(place, key, value, key, value...): the list of the resulting map's keys, or of its values.
Sql alternate(Emitter& emitter, const Call& call) {
  const Type type = part_of(call.type, call.arguments[0]);
  if (call.arguments.size() % 2 == 0) return emitter.refuse(call.node, "A key without a value");
  Fragments picked;
  for (size_t i = std::stoul(call.arguments[0].value) + 1; i < call.arguments.size(); i += 2)
    picked.push_back(emitter.convert(call.arguments[i], type, call.node));
  return emitter.expand("[$*]", call, std::move(picked));
}

// @stacked(count, values...): so many rows of the result's columns.
Sql stacked(Emitter& emitter, const Call& call) {
  const size_t count = std::stoul(call.arguments[0].value);
  if (!call.type.is(TypeKind::kStruct) || count > call.arguments.size())
    return emitter.refuse(call.node, "This stack()");
  Fragments rows;
  while (rows.size() < count) {
    rows.push_back(struct_from(emitter, call, call.type, [&](const TypeField& field, size_t place) {
      const size_t index = 1 + rows.size() * call.type.fields().size() + place;
      return emitter.convert(
          index < call.arguments.size() ? call.arguments[index] : emitter.expand("NULL", call, {}),
          field.type, call.node, true);
    }));
  }
  return emitter.expand("[$*]", call, std::move(rows));
}

// @spread(list): an element, for each of which the row is repeated.
Sql spread(Emitter& emitter, const Call& call) { return emitter.spread(call.arguments[0], call.node); }

// @sorted_quantile('cont' or 'disc', fraction, number), in the order of WITHIN GROUP.
Sql sorted_quantile(Emitter& emitter, const Call& call) {
  const bool is_descending = call.modifiers != nullptr && call.modifiers->is_descending;
  Modifiers plain = call.modifiers != nullptr ? *call.modifiers : Modifiers();
  plain.is_descending = false;
  Call own = call;
  own.modifiers = &plain;
  const std::string_view sign = is_descending ? "-" : "";
  return emitter.expand(cat(sign, "#quantile_", call.arguments[0].value, "(", sign, "$2, $1)"), own,
                        {call.arguments[1], call.arguments[2]});
}

// The most frequent value. Of several, the first in the order of WITHIN GROUP.
Sql sorted_mode(Emitter& emitter, const Call& call) {
  Modifiers plain = call.modifiers != nullptr ? *call.modifiers : Modifiers();
  plain.sorts_arguments = false;
  if (!call.arguments[0].has(kHoldsColumn)) plain.order.clear();
  Call own = call;
  own.modifiers = &plain;
  return emitter.expand("#mode($1)", own, call.arguments);
}

// A path of Spark's, whose names need no quotes, as DuckDB's.
Sql spark_json_path(Emitter& emitter, const Call& call) {
  std::string_view rest = call.arguments[0].value;
  std::string path = "$";
  bool is_understood = rest.starts_with('$');
  rest.remove_prefix(is_understood ? 1 : 0);
  while (is_understood && !rest.empty()) {
    const bool is_quoted = rest.starts_with("['") || rest.starts_with("[\"");
    const size_t end = rest[0] == '.' ? std::min(rest.find_first_of(".[", 1), rest.size()) : rest.find(']');
    is_understood =
        end != std::string_view::npos && end > (is_quoted ? 3 : 1) && contains(".[", rest.substr(0, 1));
    if (!is_understood) break;
    const std::string_view step = is_quoted ? rest.substr(2, end - 3) : rest.substr(1, end - 1);
    const bool is_name = is_quoted || rest[0] == '.';
    is_understood = is_name ? step.find_first_of("\"\\*") == std::string_view::npos && !step.starts_with(' ')
                            : step == "*" || step.find_first_not_of("0123456789") == std::string_view::npos;
    path += is_name ? cat(".\"", step, '"') : cat('[', step, ']');
    rest.remove_prefix(end + (rest[0] == '.' ? 0 : 1));
  }
  return is_understood ? emitter.string_literal(path)
                       : emitter.refuse(call.node, cat("The path ", call.arguments[0].text));
}

}  // namespace plait::sql

#include <algorithm>

#include "sql/emit/code_rules.h"

// Structs and arrays whose parts go by place: conversions, comparisons, and queries that give them.
namespace plait::sql {
namespace {

constexpr size_t kLongestRepeatedValue = 60;

}  // namespace

Sql Emitter::named(const Sql& value, const std::function<Sql(const Sql&)>& use) {
  if (!target_has("lambdas"_w) || step_.next != nullptr || value.is_refused() ||
      (value.text.size() <= kLongestRepeatedValue && !value.has(kHoldsRandom))) {
    return use(value);
  }
  const Sql name{cat("_w", std::hash<std::string>()(value.text) % 999'983), value.type, value.held};
  const Sql body = use(name);
  if (body.has(kHoldsSubquery)) return use(value);
  return {cat("list_transform([", value.text, "], lambda ", name.text, ": ", body.text, ")[1]"), body.type,
          body.held, Binding::kAtom, static_cast<uint8_t>(body.holds | value.holds)};
}

// An array of `parts`, or a struct of them with the names that `type` has.
Sql Emitter::assembled(const Fragments& parts, Type type, NodeId node) {
  Fragments arguments;
  for (size_t i = 0; i < parts.size(); ++i) {
    const TypeField& field = type.fields()[type.is(TypeKind::kArray) ? 0 : i];
    if (type.is(TypeKind::kStruct)) arguments.push_back(string_literal(field.name));
    arguments.push_back(settle(convert(parts[i], field.type, node, parts[i].type.known()), node));
  }
  const bool is_array = type.is(TypeKind::kArray);
  Sql whole = apply({node, is_array ? ":array"_w : ":struct"_w, std::move(arguments), type},
                    is_array ? "An array" : "A struct");
  whole.parts = std::make_shared<Parts>(Parts{whole.text, parts});
  return whole;
}

// Its argument is converted to the result's type, part by part.
Sql convert_parts(Emitter& emitter, const Call& call) {
  const Sql& value = call.arguments[0];
  const Type to = call.arguments[1].type;
  if (value.type.fields().size() != to.fields().size())
    return emitter.refuse(call.node, "A cast to a struct of another width");
  if (value.parts != nullptr && value.parts->text == value.text)
    return emitter.assembled(value.parts->values, to, call.node);
  if (to.is(TypeKind::kArray)) {
    const Sql element{"item", value.type.element(), value.held.element()};
    return emitter.expand("list_transform($1, lambda item: $2)", call,
                          {value, emitter.convert(element, to.element(), call.node, true)});
  }
  return emitter.named(value, [&](const Sql& whole) {
    Fragments fields;
    for (size_t i = 0; i < to.fields().size(); ++i)
      fields.push_back(emitter.struct_field(whole, i, call.node));
    return emitter.expand("CASE WHEN $1 IS NOT NULL THEN $2 END", call,
                          {whole, emitter.assembled(fields, to, call.node)});
  });
}

// Two structs of one type are equal if each pair of fields is, so a NULL field may leave it open.
Sql equal_fields(Emitter& emitter, const Call& call) {
  return emitter.named(call.arguments[0], [&](const Sql& left) {
    return emitter.named(call.arguments[1], [&](const Sql& right) {
      Fragments tests;
      for (size_t i = 0; i < left.type.fields().size(); ++i) {
        tests.push_back(emitter.compare(call.node, "=", emitter.struct_field(left, i, call.node),
                                        emitter.struct_field(right, i, call.node)));
      }
      return emitter.expand("@each(' AND ', $_, $*)", call, std::move(tests));
    });
  });
}

// Its arguments are a struct, and a place counted from 0.
Sql field_at_place(Emitter& emitter, const Call& call) {
  return emitter.struct_field(call.arguments[0], std::stoul(call.arguments[1].value), call.node);
}

Sql quoted_value(Emitter& emitter, const Call& call) {
  return emitter.string_literal(call.arguments[0].value);
}

// With a second argument, the name has its size.
Sql type_name(Emitter& emitter, const Call& call) {
  const Type type =
      call.arguments.size() > 1 ? call.arguments[0].type : call.arguments[0].type.without_size();
  const std::optional<std::string> spelled =
      emitter.step().from.catalog().spell(type.is(TypeKind::kNull) ? TypeKind::kInt64 : type);
  return spelled ? emitter.string_literal(*spelled)
                 : emitter.refuse_unknown(call.node, "The name of this type");
}

bool Emitter::compares_by_rule(const Fragments& values) const {
  const auto is_special = [](const Sql& each) {
    return each.type.is_floating() || each.type.is(TypeKind::kStruct);
  };
  return step_.rules.rules(":compare"_w) != nullptr && std::ranges::any_of(values, is_special);
}

// `x IN (query)` as `x IN` the array of its rows.
Sql Emitter::among_rows(NodeId node, Sql value, NodeId subquery) {
  Sql rows = query_value(tree_.first(subquery), true);
  const Type common = common_type_of({value, typed("", rows.type.element())}, node);
  return apply({node,
                ":any"_w,
                {string_literal("="), convert(std::move(value), common, node),
                 convert(std::move(rows), Type::array(common), node)},
                TypeKind::kBoolean},
               "IN");
}

// SELECT AS STRUCT, where one value is wanted. The sort keys stay outermost, since they order an ARRAY.
void Emitter::select_as_struct(NodeId node, Query& query, std::optional<Sql> qualify,
                               std::vector<SortKey> keys) {
  if (query.is_open()) return void(needs_schema(node, "SELECT AS STRUCT *"));
  const size_t width = query.items.size();
  for (const SortKey& key : keys)
    query.items.push_back({key.value, "", cat("_sort", query.items.size() - width + 1)});
  finish_select(node, query, std::move(qualify), {});
  if (query.items_decide_rows || !keys.empty()) wrap(query);
  Fragments parts;
  for (size_t i = 0; i < width; ++i) {
    const Field& field = relation_of(node).fields[i];
    Sql value = query.items[i].value;
    if (value.type.is(TypeKind::kNull)) value = convert(std::move(value), TypeKind::kInt64, node, true);
    parts.insert(parts.end(), {string_literal(field.name_is_guess ? "" : field.name), std::move(value)});
  }
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = {query.items[width + i].value, {}, keys[i].direction};
  query.items = {{apply({node, ":struct"_w, std::move(parts)}, "SELECT AS STRUCT")}};
  if (!keys.empty()) query.tail = cat(kLine, "ORDER BY ", sort_text(keys, nullptr));
}

// An error that says what plait cannot do, so that SAFE. and TRY may not take it for the source's.
Sql raise_error(Emitter& emitter, const Call& call) {
  if (emitter.is_safe()) return emitter.refuse(call.node, "The safe form of this function");
  return emitter.expand("@fail($1)", call, call.arguments);
}

}  // namespace plait::sql

#include <algorithm>
#include <array>

#include "sql/plan/typing.h"

// The @rules whose results are lists and structs, or are spelt out by an argument.
namespace plait::sql {
namespace {

using enum TypeKind;

constexpr size_t kDeepestShape = 200;

// Reads a JSON shape such as {"a": "INT", "b": ["TEXT"]}.
class ShapeReader {
 public:
  ShapeReader(std::string_view text, const Dialect& dialect) : text_(text), dialect_(dialect) {}

  Type read(size_t depth = 0) {
    if (depth > kDeepestShape) return {};
    if (skip('[')) {
      const Type element = read(depth + 1);
      return skip(']') ? Type::array(element) : Type();
    }
    if (!skip('{')) {
      const std::string_view name = string();
      const Type type = name == "NULL" ? kNull : parse_type(name, dialect_);
      return type.is(kNamed) ? Type() : type;
    }
    std::vector<TypeField> fields;
    do {
      const std::string_view name = string();
      if (name.empty() || !skip(':')) return {};
      fields.push_back({std::string(name), read(depth + 1)});
    } while (skip(','));
    return skip('}') ? Type::structure(std::move(fields)) : Type();
  }

 private:
  bool skip(char mark) {
    text_ = trim(text_);
    if (!text_.starts_with(mark)) return false;
    text_.remove_prefix(1);
    return true;
  }

  std::string_view string() {
    if (!skip('"')) return {};
    const std::string_view found = text_.substr(0, text_.find_first_of("\"\\'"));
    text_.remove_prefix(found.size());
    return skip('"') ? found : "";
  }

  std::string_view text_;
  const Dialect& dialect_;
};

// A field for each string of a list such as ['a', 'b'].
template <typename TypeOf>
Type listed_fields(const Operand& list, const TypeOf& type_of) {
  if (!list.type.is(kArray) || !list.text.starts_with('[')) return {};
  const Strings pieces = split(list.text.substr(1, list.text.size() - 2), '\'');
  std::vector<TypeField> fields;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i % 2 == 1) {
      fields.push_back({pieces[i], type_of(pieces[i])});
    } else if (trim(pieces[i]) != (i == 0 || i + 1 == pieces.size() ? "" : ",")) {
      return {};
    }
  }
  return fields.empty() ? Type() : Type::structure(std::move(fields));
}

Type zipped_type(Operands arguments) {
  if (arguments.size() > 1 && arguments.back().type.is(kBoolean))
    arguments = arguments.first(arguments.size() - 1);
  std::vector<TypeField> fields;
  for (const Operand& list : arguments)
    fields.push_back({"", list.type.is(kNull) ? kNull : list.type.element()});
  return Type::array(Type::structure(std::move(fields)));
}

Type updated_struct_type(Operands arguments) {
  if (!arguments[0].type.is(kStruct)) return {};
  std::vector<TypeField> fields(arguments[0].type.fields().begin(), arguments[0].type.fields().end());
  for (const Operand& change : arguments.subspan(1)) {
    if (change.name.empty()) return {};
    const auto is_it = [&](const TypeField& field) { return equals_ignoring_case(field.name, change.name); };
    const auto found = std::ranges::find_if(fields, is_it);
    (found != fields.end() ? *found : fields.emplace_back()) = {std::string(change.name), change.type};
  }
  return Type::structure(std::move(fields));
}

Type joined_struct_type(Operands arguments, bool keeps_names) {
  std::vector<TypeField> fields;
  for (const Operand& argument : arguments) {
    if (!argument.type.is(kStruct)) return argument.type.is(kNull) && !keeps_names ? kNull : kUnknown;
    for (const TypeField& field : argument.type.fields())
      fields.push_back({keeps_names ? field.name : "", field.type});
  }
  return Type::structure(std::move(fields));
}

// A step's result becomes the next one's input, so the two types must be seen to agree.
Type reduced_type(Operands arguments, const Dialect& dialect) {
  const Type element = arguments[0].type.element();
  const Operand& step = arguments[1];
  if (step.number > 2) return {};
  if (arguments.size() < 3) return !step.type.known() || step.type == element ? element : Type();
  const Operand& start = arguments[2];
  if (start.type.is(kNull) || element.is(kNull)) return start.type.is(kNull) ? Type() : start.type;
  if (!start.type.is_number()) return start.type.is_nested() && start.type != element ? Type() : start.type;
  const bool grows = start.type.is(kDecimal) || element.is(kDecimal);
  return element.is_number() && !grows
             ? common_type(std::array{Operand{element}, start}, dialect).value_or(Type())
             : Type();
}

}  // namespace

Type apply_nested_rule(Key rule, Operands arguments, const Dialect& dialect) {
  const auto group = [](std::string_view /*name*/) { return kText; };
  switch (rule) {
    case "json_shape"_w:
      return arguments.back().literal == Literal::kString ? ShapeReader(arguments.back().text, dialect).read()
                                                          : Type();
    case "named_groups"_w:
      return arguments.size() > 2 ? listed_fields(arguments[2], group) : Type();
    case "all_named_groups"_w:
      return arguments.size() > 2 ? Type::array(listed_fields(arguments[2], group)) : Type();
    case "named_parts"_w:
      return listed_fields(arguments[0], [&](std::string_view part) {
        return apply_rule("part_or_epoch"_w, std::array{Operand{.type = kText, .text = part}}, dialect)
            .value_or(Type());
      });
    case "zip_lists"_w:
      return zipped_type(arguments);
    case "struct_update"_w:
      return updated_struct_type(arguments);
    case "struct_concat"_w:
      return joined_struct_type(arguments, true);
    case "struct_values"_w:
      return joined_struct_type(arguments, false);
    case "reduce_list"_w:
      return arguments.size() > 1 ? reduced_type(arguments, dialect) : Type();
    case "bins"_w:
      if (arguments.size() < 2 || arguments[1].literal == Literal::kString) return {};
      return Type::array(arguments[1].type.is(kDecimal) ? kDouble : arguments[1].type);
    case "exact_quotient"_w: {
      Dialect exact = dialect;
      exact.decimal_rules = DecimalRules::kPrecisionLoss;
      return arguments.size() == 2 && arguments[0].type.is(kDecimal) && arguments[1].type.is(kDecimal)
                 ? arithmetic_type("divide"_w, arguments[0], arguments[1], exact)
                 : Type();
    }
    case "finalize"_w:
      return arguments[0].type.held();
    default:
      return {};
  }
}

}  // namespace plait::sql

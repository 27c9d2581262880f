#include "adapter/column.h"

#include <algorithm>

#include "adapter/record.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "engine/sql_text.h"
#include "value/number.h"
#include "value/operations.h"

namespace plait {
namespace {

bool is_among(const ColumnData& column, std::span<const std::string_view> types) {
  return std::ranges::find(types, to_lower(column.dtype.str())) != types.end();
}

bool is_struct(const ColumnData& column) {
  return column.rules->has_structs && to_lower(column.dtype.str()).starts_with("struct");
}

bool is_string(const ColumnData& column) { return is_among(column, column.rules->string_types); }

int64_t string_size(const ColumnData& column) {
  if (!is_string(column)) throw Error(ErrorKind::kRuntime, "Called string_size() on non-string field!");
  if (column.dtype.str() == "text" || column.char_size.is_missing()) return column.rules->unknown_string_size;
  return to_int(column.char_size).as_int();
}

Value string_type(const ColumnRules& rules, const Value& size) {
  return cat(rules.sized_string, '(', size.str(), ')');
}

Value numeric_type(const Value& dtype, const Value& precision, const Value& scale) {
  if (precision.is_none() || scale.is_none()) return dtype;
  return cat(dtype.str(), '(', precision.str(), ',', scale.str(), ')');
}

Value translate_type(const ColumnRules& rules, const Value& dtype) {
  const auto label = std::ranges::find(rules.type_labels, to_upper(dtype.str()), &NamePair::from);
  const Value type = label != rules.type_labels.end() ? Value(label->to) : dtype;
  return rules.lowers_types ? to_lower(type.str()) : type;
}

const ColumnMember* find_member(std::span<const ColumnMember> members, std::string_view name) {
  const auto found = std::ranges::find(members, name, &ColumnMember::name);
  return found != members.end() ? &*found : nullptr;
}

Value construct(const ColumnRules& rules, const Args& args) {
  if (rules.construct != nullptr) return rules.construct(rules, args);
  Dict own;
  for (const std::string_view field : rules.own_fields) {
    if (const Value* given = args.keyword(field)) own.set(field, *given);
  }
  return make_column({&rules, args.required(0, "column"), args.required(1, "dtype"),
                      args.optional(2, "char_size"), args.optional(3, "numeric_precision"),
                      args.optional(4, "numeric_scale"), std::move(own)});
}

// `a INTEGER` or `"a b" INTEGER`
ColumnData parse_field(const ColumnRules* rules, std::string_view field) {
  const size_t space = std::min(find_unquoted(field, ' '), field.size());
  std::string name(field.substr(0, space));
  if (name.starts_with('"')) name = replace_all(name.substr(1, name.size() - 2), "\"\"", "\"");
  return {.rules = rules, .name = name, .dtype = trim(field.substr(space))};
}

// Empty for a list of structs, as for any other type.
std::vector<ColumnData> struct_fields(const ColumnData& column) {
  const std::string type = column.dtype.str();
  std::vector<ColumnData> fields;
  if (!is_struct(column) || !type.ends_with(')')) return fields;
  int depth = 0;
  char quote = 0;
  size_t begin = type.find('(') + 1;
  for (size_t at = begin; at < type.size(); ++at) {
    const char c = type[at];
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (depth == 0 && (c == ',' || c == ')')) {
      fields.push_back(parse_field(column.rules, trim(std::string_view(type).substr(begin, at - begin))));
      begin = at + 1;
    } else if (c == '(' || c == ')') {
      depth += c == '(' ? 1 : -1;
    }
  }
  return fields;
}

// Its methods are also those of every column.
class ColumnClass : public WithMethods<ColumnClass> {
 public:
  explicit ColumnClass(const ColumnRules* rules) : rules_(rules) {}

  static std::span<const Method<ColumnClass>> methods() {
    static constexpr Method<ColumnClass> kMethods[] = {
        {"translate_type",
         [](ColumnClass& self, const Args& args) {
           return translate_type(*self.rules_, args.required(0, "dtype"));
         }},
        {"create",
         [](ColumnClass& self, const Args& args) {
           return make_column({self.rules_, args.required(0, "name"),
                               translate_type(*self.rules_, args.required(1, "label_or_dtype"))});
         }},
        {"from_description",
         [](ColumnClass& self, const Args& args) {
           return make_column(describe_column(*self.rules_, args.required(0, "name"),
                                              args.required(1, "raw_data_type").str()));
         }},
        {"string_type", [](ColumnClass& self,
                           const Args& args) { return string_type(*self.rules_, args.required(0, "size")); }},
        {"numeric_type",
         [](ColumnClass&, const Args& args) {
           return numeric_type(args.required(0, "dtype"), args.required(1, "precision"),
                               args.required(2, "scale"));
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return rules_->class_name; }
  std::optional<Value> attribute(std::string_view name) override {
    if (name != "TYPE_LABELS") return std::nullopt;
    Dict labels;
    for (const NamePair& label : rules_->type_labels) labels.set(label.from, label.to);
    return Value(std::move(labels));
  }
  bool has_method(std::string_view name) const override {
    return find_member(rules_->own_methods, name) != nullptr || WithMethods::has_method(name);
  }
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    if (const ColumnMember* own = find_member(rules_->own_methods, name)) return own->body({rules_}, args);
    return WithMethods::call_method(name, args);
  }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override { return construct(*rules_, args); }

 private:
  const ColumnRules* rules_;
};

class Column final : public WithMethods<Column, ColumnClass> {
 public:
  explicit Column(ColumnData data) : WithMethods<Column, ColumnClass>(data.rules), data_(std::move(data)) {}

  static std::span<const Method<Column>> methods() {
    static constexpr Method<Column> kMethods[] = {
        {"is_string", [](Column& self, const Args&) { return Value(is_string(self.data_)); }},
        {"is_numeric",
         [](Column& self, const Args&) { return Value(self.is(self.data_.rules->numeric_types)); }},
        {"is_integer",
         [](Column& self, const Args&) { return Value(self.is(self.data_.rules->integer_types)); }},
        {"is_float", [](Column& self, const Args&) { return Value(self.is(self.data_.rules->float_types)); }},
        {"is_number",
         [](Column& self, const Args&) {
           const ColumnRules& rules = *self.data_.rules;
           return Value(self.is(rules.integer_types) || self.is(rules.numeric_types) ||
                        self.is(rules.float_types));
         }},
        {"is_struct", [](Column& self, const Args&) { return Value(is_struct(self.data_)); }},
        {"flatten", [](Column& self, const Args&) { return Value::list(flatten_column(self.data_)); }},
        {"string_size", [](Column& self, const Args&) { return Value(string_size(self.data_)); }},
        {"can_expand_to",
         [](Column& self, const Args& args) {
           const Column* other = args.required(0, "other_column").object_if<Column>();
           return Value(
               other != nullptr && is_string(self.data_) && is_string(other->data_) &&
               (!self.data_.rules->has_sizes || string_size(other->data_) > string_size(self.data_)));
         }},
        {"literal",
         [](Column& self, const Args& args) {
           const std::string value = args.required(0, "value").str();
           return Value(self.data_.rules->has_sizes
                            ? cat(value, "::", column_data_type(self.data_).str())
                            : cat("cast(", value, " as ", self.data_.dtype.str(), ')'));
         }},
    };
    return kMethods;
  }

  const ColumnData& data() const { return data_; }
  bool is_callable() const override { return false; }

  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    if (const ColumnMember* own = find_member(data_.rules->own_methods, name)) return own->body(data_, args);
    return WithMethods<Column, ColumnClass>::call_method(name, args);
  }

  std::optional<Value> attribute(std::string_view name) override {
    const ColumnRules& rules = *data_.rules;
    if (const ColumnMember* own = find_member(rules.own_attributes, name)) return own->body(data_, {});
    if (std::ranges::find(rules.own_fields, name) != rules.own_fields.end()) return data_.own[name];
    if (name == "name" || name == "column") return data_.name;
    if (name == "dtype") return data_.dtype;
    if (name == "data_type" || name == "expanded_data_type") return column_data_type(data_);
    if (name == "quoted") return rules.quotes.around_column(data_.name.str());
    if (name == "char_size") return data_.char_size;
    if (name == "numeric_precision") return data_.numeric_precision;
    if (name == "numeric_scale") return data_.numeric_scale;
    if (name == "fields" && data_.rules->has_structs) return fields();
    return ColumnClass::attribute(name);
  }

  std::string repr() const override {
    if (const ColumnMember* own = find_member(data_.rules->own_methods, "__repr__"))
      return own->body(data_, {}).str();
    std::string more = data_.rules->has_structs ? cat(", fields=", fields().repr()) : "";
    for (const std::string_view field : data_.rules->own_fields)
      append(more, ", ", field, '=', data_.own[field].repr());
    return cat(type_name(), "(column=", data_.name.repr(), ", dtype=", data_.dtype.repr(),
               ", char_size=", data_.char_size.repr(), ", numeric_precision=", data_.numeric_precision.repr(),
               ", numeric_scale=", data_.numeric_scale.repr(), more, ')');
  }
  bool equals(const Value& other) const override {
    const Column* column = other.object_if<Column>();
    return column != nullptr && column->identity() == identity();
  }
  uint64_t hash() const override { return data_.name.hash(); }

 private:
  bool is(std::span<const std::string_view> types) const { return is_among(data_, types); }
  Value identity() const {
    return Value::tuple(
        {data_.name, data_.dtype, data_.char_size, data_.numeric_precision, data_.numeric_scale});
  }
  Value fields() const {
    List columns;
    for (ColumnData& field : struct_fields(data_)) columns.push_back(make_column(std::move(field)));
    return Value::list(std::move(columns));
  }

  ColumnData data_;
};

}  // namespace

ColumnData describe_column(const ColumnRules& rules, Value name, const std::string& type) {
  const size_t open = type.find('(');
  const size_t close = type.find(')');
  ColumnData column{.rules = &rules, .name = std::move(name), .dtype = type.substr(0, open)};
  const Strings sizes = open < close && close != std::string::npos
                            ? split(type.substr(open + 1, close - open - 1), ',')
                            : Strings();
  const auto number = [&](const std::string& text) {
    if (const std::optional<Value> parsed = parse_integer(trim(text))) return *parsed;
    throw Error(ErrorKind::kRuntime,
                cat("Could not interpret data_type \"", type, "\": \"", text, "\" is not an integer"));
  };
  if (sizes.size() == 1) column.char_size = number(sizes[0]);
  if (sizes.size() == 2) {
    column.numeric_precision = number(sizes[0]);
    column.numeric_scale = number(sizes[1]);
  }
  return column;
}

Value column_data_type(const ColumnData& column) {
  const ColumnRules& rules = *column.rules;
  if (!rules.has_sizes) return rules.lowers_types ? translate_type(rules, column.dtype) : column.dtype;
  const std::string type = to_lower(column.dtype.str());
  if (rules.has_unbounded_text &&
      (type == "text" || (type == rules.sized_string && column.char_size.is_none())))
    return column.dtype;
  if (is_string(column)) return string_type(rules, string_size(column));
  if (is_among(column, rules.numeric_types))
    return numeric_type(column.dtype, column.numeric_precision, column.numeric_scale);
  return column.dtype;
}

const ColumnData& column_data(const Value& column) {
  if (const Column* found = column.object_if<Column>()) return found->data();
  throw Error(cat("Expected a column, got ", column.type_name(), "."));
}

Value make_column(ColumnData data) { return make_object<Column>(std::move(data)); }

Value make_column_class(const ColumnRules& rules) { return make_object<ColumnClass>(&rules); }

List flatten_column(const ColumnData& column) {
  List leaves;
  for (ColumnData& field : struct_fields(column)) {
    field.name = cat(column.name.str(), '.', field.name.str());
    for (Value& leaf : flatten_column(field)) leaves.push_back(std::move(leaf));
  }
  if (leaves.empty()) leaves.push_back(make_column(column));
  return leaves;
}

}  // namespace plait

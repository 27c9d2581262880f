#include <algorithm>
#include <deque>
#include <stdexcept>

#include "load/yaml/shape.h"
#include "value/json.h"

namespace plait {

// Reads the notation of shape_definitions.cc.
class ShapeReader {
 public:
  ShapeReader() {
    std::string_view rest = shape_definitions();
    while (!rest.empty()) {
      std::string_view line = take_until(rest, '\n');
      if (line.starts_with(' ')) {
        while (!trim(line).empty()) add_field(take_until(line, ';'));
      } else if (!line.empty()) {
        add_shape(line);
      }
    }
    // Every node points at these, from every thread.
    for (const Shape& shape : shapes_) make_constant(shape.defaults_);
  }

  const Shape* find(std::string_view name) const {
    const auto found = std::ranges::find(shapes_, name, &Shape::name_);
    return found == shapes_.end() ? nullptr : &*found;
  }

 private:
  using Type = Shape::Type;

  static std::string_view take_until(std::string_view& text, char separator) {
    const size_t end = std::min(text.find(separator), text.size());
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    return taken;
  }

  static void make_constant(const Value& value) {
    for (const auto& entry : value.entries()) make_constant(entry.value);
    value.make_immortal();
  }

  void add_shape(std::string_view line) {
    const std::string_view name = take_until(line, ' ');
    Shape shape;
    shape.defaults_ = Value::dict();
    while (!line.empty()) {
      const std::string_view word = take_until(line, ' ');
      if (word == "open") {
        shape.other_keys_ = Shape::OtherKeys::kKept;
      } else if (word == "loose") {
        shape.other_keys_ = Shape::OtherKeys::kDropped;
      } else if (word == "named") {
        shape.name_alone_ = true;
      } else {
        shape = *find(word.substr(1));
        shape.defaults_ = Dict(shape.defaults_.entries());
      }
    }
    shape.name_ = name;
    shapes_.push_back(std::move(shape));
  }

  void read_type(Shape::Field& field, std::string_view word) const {
    static const std::initializer_list<std::pair<std::string_view, Type>> kTypes{
        {"any", Type::kAny},       {"text", Type::kText},     {"bool", Type::kBool},
        {"int", Type::kInteger},   {"map", Type::kMap},       {"list", Type::kList},
        {"texts", Type::kTexts},   {"hooks", Type::kHooks},   {"text_or_texts", Type::kTextOrTexts},
        {"filter", Type::kFilter}, {"window", Type::kWindow}, {"skipped", Type::kSkipped}};
    field.required = word.ends_with('!');
    field.nullable = word.ends_with('?');
    if (field.required || field.nullable) word.remove_suffix(1);
    const auto* simple = std::ranges::find(kTypes, word, &std::pair<std::string_view, Type>::first);
    if (simple != kTypes.end()) {
      field.type = simple->second;
    } else if (contains(word, "|")) {
      field.type = Type::kChoice;
      field.choices = split(word, '|');
    } else {
      field.type = word.starts_with('[') ? Type::kRecords : Type::kRecord;
      field.record = find(word.starts_with('[') ? word.substr(1, word.size() - 2) : word);
    }
  }

  static Value default_of(const Shape::Field& field, std::string_view written) {
    if (written == "new") return field.record->defaults_;
    if (!written.empty()) return parse_json(written);
    if (field.type == Type::kMap) return Value::dict();
    const bool is_list = field.type == Type::kList || field.type == Type::kTexts ||
                         field.type == Type::kRecords || field.type == Type::kHooks;
    return is_list ? Value::list() : Value();
  }

  void add_field(std::string_view text) {
    std::string_view words = trim(take_until(text, '='));
    Shape::Field field;
    field.name = take_until(words, ' ');
    read_type(field, take_until(words, ' '));
    if (words == "append") field.merge = Shape::Merge::kAppend;
    if (words == "update") field.merge = Shape::Merge::kUpdate;
    if (words == "grants") field.merge = Shape::Merge::kGrants;

    Shape& shape = shapes_.back();
    Dict& defaults = shape.defaults_.as_dict();
    const auto inherited = std::ranges::find(shape.fields_, field.name, &Shape::Field::name);
    field.slot = inherited == shape.fields_.end() ? defaults.size() : inherited->slot;
    if (field.type != Type::kSkipped)
      defaults.put(Value::interned(field.name), default_of(field, trim(text)));
    if (inherited == shape.fields_.end()) {
      shape.fields_.push_back(std::move(field));
    } else {
      *inherited = std::move(field);
    }
  }

  std::deque<Shape> shapes_;
};

const Shape& Shape::named(std::string_view name) {
  static const ShapeReader kReader;
  const Shape* shape = kReader.find(name);
  if (shape == nullptr) throw std::logic_error(cat("no shape is named ", name));
  return *shape;
}

}  // namespace plait

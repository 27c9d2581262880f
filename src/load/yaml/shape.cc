#include "load/yaml/shape.h"

#include <algorithm>

#include "value/json.h"
#include "value/number.h"
#include "value/operations.h"

namespace plait {
namespace {

[[noreturn]] void refuse(const Value& written, std::string_view wanted, const YamlPlace& place) {
  constexpr size_t kLongestShown = 60;
  std::string shown = written.repr();
  if (shown.size() > kLongestShown) shown = cat("a ", written.type_name());
  const bool is_quoted_bool = written.is_string() && wanted == "true or false";
  place.fail(cat(place.describe(), " must be ", wanted, ", not ", shown, ".",
                 is_quoted_bool ? " Remove the quotes, or end its Jinja with `| as_bool`." : ""));
}

Value as_text(const Value& written) { return written.is_string() ? written : Value(written.str()); }

Value as_integer(const Value& written, const YamlPlace& place) {
  if (written.is_int() || written.is_float()) return to_int(written);
  const auto parsed = written.is_string() ? parse_integer(trim(written.as_string())) : std::nullopt;
  if (!parsed) refuse(written, "a whole number", place);
  return *parsed;
}

Value each_item(const Value& written, const YamlPlace& place, const auto& convert) {
  if (!written.is_sequence()) refuse(written, "a list", place);
  List items;
  items.reserve(written.items().size());
  for (const Value& item : written.items()) items.push_back(convert(item, place / items.size()));
  return Value::list(std::move(items));
}

Value as_texts(const Value& written, const YamlPlace& place) {
  if (written.is_string()) return Value::list({written});
  return each_item(written, place, [](const Value& item, const YamlPlace&) { return as_text(item); });
}

// before_begin() and its kin hand over a hook as JSON text.
Value as_hook(const Value& written, const YamlPlace& place) {
  static const Shape& kHook = Shape::named("hook");
  if (!written.is_string()) return kHook.conform(written, place);
  const std::string_view text = trim(written.as_string());
  if (text.starts_with('{') && trim(text.substr(1)).starts_with('"')) {
    return kHook.conform(parse_json(text), place);
  }
  return kHook.conform(Value::dict({{"sql", written}}), place);
}

Value as_filter(const Value& written, const YamlPlace& place) {
  const auto wrap = [](const Value& sql, const YamlPlace&) {
    return Value::dict({{"where_sql_template", sql}});
  };
  return Value::dict({{"where_filters", each_item(as_texts(written, place), place, wrap)}});
}

Value as_window(const Value& written, const YamlPlace& place) {
  static const Strings kGrains = split(
      "nanosecond microsecond millisecond second minute hour day week month "
      "quarter year",
      ' ');
  Strings words = split(to_lower(written.str()), ' ');
  const auto count = parse_integer(words.front());
  if (words.size() != 2 || !count) refuse(written, "a count and a unit, such as '28 days'", place);
  std::string& grain = words.back();
  if (grain.ends_with('s') && includes(kGrains, grain.substr(0, grain.size() - 1))) grain.pop_back();
  return Value::dict({{"count", *count}, {"granularity", grain}});
}

}  // namespace

Value Shape::conform_field(const Field& field, const Value& written, const YamlPlace& place) {
  switch (field.type) {
    case Type::kText:
      return as_text(written);
    case Type::kInteger:
      return as_integer(written, place);
    case Type::kTexts:
      return as_texts(written, place);
    case Type::kTextOrTexts:
      return written.is_sequence() ? as_texts(written, place) : as_text(written);
    case Type::kHooks:
      return each_item(written, place, as_hook);
    case Type::kFilter:
      return as_filter(written, place);
    case Type::kWindow:
      return as_window(written, place);
    case Type::kRecord:
      return field.record->conform(written, place);
    case Type::kRecords:
      return each_item(written, place, [&](const Value& item, const YamlPlace& at) {
        return field.record->conform(item, at);
      });
    case Type::kBool:
      if (!written.is_bool()) refuse(written, "true or false", place);
      return written;
    case Type::kMap:
      if (!written.is_dict()) refuse(written, "a mapping of keys to values", place);
      return written;
    case Type::kList:
      if (!written.is_sequence()) refuse(written, "a list", place);
      return written;
    case Type::kChoice: {
      const std::string choice = to_lower(written.str());
      if (!includes(field.choices, choice)) refuse(written, cat("one of ", join(field.choices, ", ")), place);
      return choice;
    }
    default:
      return written;
  }
}

Value Shape::conform(const Value& written, const YamlPlace& place) const {
  if (name_alone_ && written.is_string()) return conform(Value::dict({{"name", written}}), place);
  if (!written.is_dict()) refuse(written, "a mapping of keys to values", place);
  Dict record = defaults_.entries();
  for (const auto& [key, value] : written.entries()) {
    const Field* field = key.is_string() ? find(key.as_string()) : nullptr;
    if (field == nullptr) {
      if (other_keys_ == OtherKeys::kKept) record.put(key, value.is_undefined() ? Value() : value);
      if (other_keys_ != OtherKeys::kRefused) continue;
      const std::string name = key.str();
      const std::string meant = likely_spelling(name);
      (place / name)
          .fail(cat(place.describe(), " has no setting '", name, "'.",
                    meant.empty() ? "" : cat(" Did you mean '", meant, "'?")));
    }
    if (field->type == Type::kSkipped || (value.is_missing() && !field->nullable)) continue;
    record.begin()[field->slot].value =
        value.is_missing() ? Value() : conform_field(*field, value, place / field->name);
  }
  for (const Field& field : fields_) {
    if (field.required && written[field.name].is_missing()) {
      place.fail(cat(place.describe(), " needs '", field.name, "'."));
    }
  }
  return record;
}

const Shape::Field* Shape::find(std::string_view key) const {
  const auto found = std::ranges::find(fields_, key, &Field::name);
  return found == fields_.end() ? nullptr : &*found;
}

Shape::Merge Shape::merge_of(std::string_view key) const {
  const Field* field = find(key);
  return field == nullptr ? Merge::kReplace : field->merge;
}

std::string Shape::likely_spelling(std::string_view key) const {
  // An adapter's own config keys are unknown here, and recur in every model.
  thread_local std::unordered_map<const Shape*, StringMap<std::string>> answers;
  const auto [answer, is_new] = answers[this].try_emplace(std::string(key));
  if (is_new) {
    Strings names;
    for (const Field& field : fields_) names.emplace_back(field.name);
    answer->second = closest_match(key, names);
  }
  return answer->second;
}

}  // namespace plait

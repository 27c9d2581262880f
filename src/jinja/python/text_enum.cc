#include "jinja/python/text_enum.h"

#include <mutex>

#include "base/text.h"

namespace plait::jinja {
namespace {

// A member is told from an equal string by its identity.
struct Members {
  std::mutex mutex;
  std::vector<std::pair<Value, std::string>> with_names;
};

Members& members() {
  static Members all;
  return all;
}

std::string camel_case(std::string_view text) {
  std::string name;
  bool begins_word = true;
  for (const char letter : text) {
    const bool is_gap = letter == '_' || letter == '-' || letter == ' ';
    if (!is_gap) name += begins_word ? to_upper({&letter, 1}) : std::string(1, letter);
    begins_word = is_gap;
  }
  return name;
}

}  // namespace

Value text_enum(std::string_view value, std::string_view name) {
  const std::lock_guard lock(members().mutex);
  for (const auto& known : members().with_names) {
    if (known.first.as_string() == value) return known.first;
  }
  Value member = Value(value).make_immortal();
  members().with_names.emplace_back(member, name.empty() ? camel_case(value) : std::string(name));
  return member;
}

std::optional<Value> text_enum_attribute(const Value& text, std::string_view attribute) {
  if (attribute != "name" && attribute != "value") return std::nullopt;
  const std::lock_guard lock(members().mutex);
  for (const auto& [member, name] : members().with_names) {
    if (member.is(text)) return attribute == "name" ? Value(name) : Value(member.as_string());
  }
  return std::nullopt;
}

}  // namespace plait::jinja

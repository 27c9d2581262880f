#include "adapter/profile_keys.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "base/secrets.h"
#include "base/text.h"
#include "value/number.h"

namespace plait {
namespace {

std::optional<Value> converted(const Value& value, KeyType type) {
  switch (type) {
    case KeyType::kText:
      return value.is_dict() || value.is_sequence() ? std::nullopt : std::optional<Value>(value.str());
    case KeyType::kInteger:
      return value.is_string() || value.is_int() ? parse_integer(trim(value.str())) : std::nullopt;
    case KeyType::kBoolean: {
      const std::string word = to_lower(value.str());
      return word == "true" || word == "false" ? std::optional<Value>(word == "true") : std::nullopt;
    }
    case KeyType::kList:
      return value.is_sequence() ? std::optional(value) : std::nullopt;
    case KeyType::kDict:
      return value.is_dict() ? std::optional(value) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Value read_key(const Value& entry, std::string_view key, KeyType type, Value fallback) {
  constexpr std::string_view kNames[] = {"text", "an integer", "true or false", "a list", "a mapping"};
  if (entry[key].is_missing()) return fallback;
  if (is_unset_setting(entry[key])) return entry[key];
  if (const std::optional<Value> value = converted(entry[key], type)) return *value;
  refuse_profile(cat("'", key, "' must be ", kNames[static_cast<size_t>(type)]));
}

Value require_key(const Value& entry, std::string_view key, KeyType type) {
  Value value = read_key(entry, key, type);
  if (value.is_none()) refuse_profile(cat("'", key, "' is a required property"));
  return value;
}

void refuse_profile(std::string_view cause) {
  throw Error(ErrorKind::kRuntime, cat("The target in profiles.yml is invalid: ", cause, "."));
}

void register_password(std::string_view password, const Dict& shown) {
  constexpr size_t kShortest = 5;
  const auto is_password = [&](const Dict::Entry& entry) {
    return entry.value.is_string() && entry.value == Value(password);
  };
  if (password.size() >= kShortest && std::ranges::none_of(shown, is_password)) register_secret(password);
}

}  // namespace plait

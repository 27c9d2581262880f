#pragma once

#include "value/value.h"

// Reading a target's entry in profiles.yml. No message quotes a value: it may be a secret.
namespace plait {

enum class KeyType : uint8_t { kText, kInteger, kBoolean, kList, kDict };

bool is_unset_setting(const Value& value);  // It is what unset_setting() gave.

// The key's value as that type, or `fallback` where it is absent or null.
Value read_key(const Value& entry, std::string_view key, KeyType type, Value fallback = {});
Value require_key(const Value& entry, std::string_view key, KeyType type);

[[noreturn]] void refuse_profile(std::string_view cause);

// Masks it from now on, unless that would blot out ordinary words: it is very short, or is one of `shown`.
void register_password(std::string_view password, const Dict& shown = {});

}  // namespace plait

#include "load/properties/test_names.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "value/operations.h"

namespace plait {
namespace {

std::vector<const Dict::Entry*> sorted_entries(const Dict& dict) {
  std::vector<const Dict::Entry*> entries;
  entries.reserve(dict.size());
  for (const Dict::Entry& entry : dict) entries.push_back(&entry);
  std::ranges::sort(entries,
                    [](const auto* a, const auto* b) { return compare(a->key, b->key) == Order::kLess; });
  return entries;
}

// Each run of other characters becomes one underscore.
void append_as_word(std::string& out, const Value& value) {
  bool in_run = false;
  for (const char c : value.str()) {
    const bool is_word = (c & 0x80) == 0 && (std::isalnum(c) != 0 || c == '_');
    if (is_word || !in_run) out += is_word ? c : '_';
    in_run = !is_word;
  }
}

// Python's repr, with keys sorted and every scalar as text.
void append_canonical(std::string& out, const Value& value) {
  std::string_view separator;
  if (value.is_dict()) {
    out += '{';
    for (const Dict::Entry* entry : sorted_entries(value.entries())) {
      append(out, std::exchange(separator, ", "), entry->key.repr(), ": ");
      append_canonical(out, entry->value);
    }
    out += '}';
  } else if (value.is_list()) {
    out += '[';
    for (const Value& item : value.items()) {
      out += std::exchange(separator, ", ");
      append_canonical(out, item);
    }
    out += ']';
  } else {
    out += value.is_string() ? value.repr() : Value(value.str()).repr();
  }
}

}  // namespace

TestNames make_test_names(std::string_view prefix, const Dict& arguments) {
  constexpr size_t kLongestName = 63;
  constexpr size_t kPrefixKept = 30;
  std::string full = cat(prefix, "_");
  std::string_view separator;
  const auto add = [&](const Value& part) {
    full += std::exchange(separator, "__");
    append_as_word(full, part);
  };
  for (const Dict::Entry* argument : sorted_entries(arguments)) {
    if (argument->key.is_string() && argument->key.as_string() == "model") continue;
    const Value& value = argument->value;
    for (const auto& entry : value.entries()) add(entry.value);
    for (const Value& item : value.items()) add(item);
    if (!value.is_dict() && !value.is_sequence()) add(value);
  }
  if (count_code_points(full) <= kLongestName) return {full, full};
  return {full, cat(slice(prefix, Value(), kPrefixKept, Value()).as_string(), "_", md5_hex(full))};
}

std::string test_hash(std::string_view name, const Value& test_metadata) {
  constexpr size_t kDigits = 10;
  std::string text(name);
  append_canonical(text, test_metadata);
  const std::string digest = md5_hex(text);
  return digest.substr(digest.size() - kDigits);
}

}  // namespace plait

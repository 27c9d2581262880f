#include "manifest/artifact_secrets.h"

#include <algorithm>

#include "base/environment.h"
#include "base/secrets.h"

namespace plait {
namespace {

bool holds(const Value& data, std::string_view secret) {
  if (data.is_dict())
    return std::ranges::any_of(data.entries(), [&](const auto& entry) { return holds(entry.value, secret); });
  if (data.is_sequence())
    return std::ranges::any_of(data.items(), [&](const Value& item) { return holds(item, secret); });
  return !data.is_none() && contains(data.str(), secret);
}

}  // namespace

ArtifactSecrets::ArtifactSecrets(const Value& vars) {
  for (auto& variable : environment_with_prefix(kSecretPrefix)) {
    if (holds(vars, variable.second)) longest_first_.push_back(std::move(variable.second));
  }
  for (const auto& [name, value] : vars.entries()) {
    if (name.str().starts_with(kSecretPrefix)) longest_first_.push_back(value.str());
  }
  std::erase_if(longest_first_, [](const std::string& secret) { return trim(secret).empty(); });
  std::ranges::sort(longest_first_, std::greater(), &std::string::size);
  for (const std::string& secret : longest_first_) register_secret(secret);
}

std::string ArtifactSecrets::masked(std::string text) const {
  for (const std::string& secret : longest_first_) {
    for (const std::string& spelling : secret_spellings(secret)) text = replace_all(text, spelling, "*****");
  }
  return text;
}

Value ArtifactSecrets::masked(const Value& data) const {
  if (!any()) return data;
  if (data.is_string()) return masked(data.str());
  if (data.is_sequence()) {
    List items;
    for (const Value& item : data.items()) items.push_back(masked(item));
    return Value::list(std::move(items));
  }
  if (!data.is_dict()) return data;
  Dict entries;
  for (const auto& [key, value] : data.entries()) entries.put(key, masked(value));
  return entries;
}

void ArtifactSecrets::mask_node(const Value& fields) const {
  for (const std::string_view name : {"config", "meta", "description", "columns", "external"}) {
    if (fields[name].truthy()) fields.as_dict().set(name, masked(fields[name]));
  }
}

}  // namespace plait

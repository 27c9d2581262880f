#include "base/secrets.h"

#include <algorithm>
#include <mutex>

#include "base/environment.h"
#include "base/text.h"

namespace plait {
namespace {

struct Secrets {
  std::mutex mutex;
  Strings longest_first;  // So that a secret inside another leaves nothing of the longer one.
};

Secrets& secrets() {
  static Secrets instance;
  return instance;
}

}  // namespace

void register_secret(std::string_view secret) {
  if (trim(secret).empty()) return;
  const std::lock_guard lock(secrets().mutex);
  Strings& known = secrets().longest_first;
  add_once(known, secret);
  // As it would stand in an SQL literal.
  add_once(known, replace_all(secret, "'", "''"));
  // And in JSON, or in a printed list or dict.
  const std::string escaped = replace_all(replace_all(secret, "\\", "\\\\"), "\n", "\\n");
  add_once(known, replace_all(escaped, "\"", "\\\""));
  add_once(known, replace_all(escaped, "'", "\\'"));
  add_once(known, escaped);
  std::sort(known.begin(), known.end(), [](const auto& a, const auto& b) { return a.size() > b.size(); });
}

void reset_secrets() {
  {
    const std::lock_guard lock(secrets().mutex);
    secrets().longest_first.clear();
  }
  for (const auto& [name, value] : environment_with_prefix(kSecretPrefix)) register_secret(value);
}

std::string mask_secrets(std::string text) {
  const std::lock_guard lock(secrets().mutex);
  for (const std::string& secret : secrets().longest_first) {
    if (contains(text, secret)) text = replace_all(text, secret, "*****");
  }
  return text;
}

}  // namespace plait

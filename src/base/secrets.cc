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

std::vector<std::string> secret_spellings(std::string_view secret) {
  const std::string escaped = replace_all(replace_all(secret, "\\", "\\\\"), "\n", "\\n");
  return {replace_all(escaped, "\"", "\\\""), replace_all(escaped, "'", "\\'"), escaped,
          replace_all(secret, "'", "''"), std::string(secret)};
}

void register_secret(std::string_view secret) {
  if (trim(secret).empty()) return;
  const std::lock_guard lock(secrets().mutex);
  Strings& known = secrets().longest_first;
  for (const std::string& spelling : secret_spellings(secret)) add_once(known, spelling);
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

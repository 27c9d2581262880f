#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plait {

inline constexpr std::string_view kSecretPrefix = "DBT_ENV_SECRET";

// As it would stand in JSON, in a printed list, in an SQL literal, and as it is.
std::vector<std::string> secret_spellings(std::string_view secret);

// Marks a password or token. The values of DBT_ENV_SECRET* variables are secret without this.
void register_secret(std::string_view secret);

// Forgets the registered secrets and reads the environment's anew. Called as each command starts.
void reset_secrets();

// Every message passes through this on its way to a terminal, log or artifact.
std::string mask_secrets(std::string text);

}  // namespace plait

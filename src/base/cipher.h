#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace plait {

struct Ciphertext {
  std::string bytes;
  std::string tag;
};

// Nothing, if the key is not of 16, 24 or 32 bytes.
std::optional<Ciphertext> encrypt_aes_gcm(std::string_view plain, std::string_view key, std::string_view iv,
                                          std::string_view authenticated);

}  // namespace plait

#include "base/cipher.h"

// The direct functions keep OpenSSL's providers out of the program.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/aes.h>
#include <openssl/modes.h>

#include <memory>

namespace plait {
namespace {

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

void encrypt_block(const unsigned char* in, unsigned char* out, const void* key) {
  AES_encrypt(in, out, static_cast<const AES_KEY*>(key));
}

}  // namespace

std::optional<Ciphertext> encrypt_aes_gcm(std::string_view plain, std::string_view key, std::string_view iv,
                                          std::string_view authenticated) {
  AES_KEY schedule;
  if (key.size() > 32 || AES_set_encrypt_key(bytes_of(key), static_cast<int>(key.size()) * 8, &schedule) != 0)
    return std::nullopt;
  const std::unique_ptr<GCM128_CONTEXT, decltype(&CRYPTO_gcm128_release)> state(
      CRYPTO_gcm128_new(&schedule, encrypt_block), CRYPTO_gcm128_release);
  Ciphertext result{std::string(plain.size(), '\0'), std::string(AES_BLOCK_SIZE, '\0')};
  CRYPTO_gcm128_setiv(state.get(), bytes_of(iv), iv.size());
  CRYPTO_gcm128_aad(state.get(), bytes_of(authenticated), authenticated.size());
  CRYPTO_gcm128_encrypt(state.get(), bytes_of(plain), reinterpret_cast<unsigned char*>(result.bytes.data()),
                        plain.size());
  CRYPTO_gcm128_tag(state.get(), reinterpret_cast<unsigned char*>(result.tag.data()), result.tag.size());
  return result;
}

}  // namespace plait

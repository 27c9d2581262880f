#include "base/hash.h"

// The direct functions skip OpenSSL's provider set-up, which costs more than hashing a whole project.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/sha.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <random>

namespace plait {
namespace {

template <size_t Size>
std::string to_hex(const std::array<unsigned char, Size>& bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out(Size * 2, '0');
  for (size_t i = 0; i < Size; ++i) {
    out[2 * i] = kDigits[bytes[i] >> 4];
    out[(2 * i) + 1] = kDigits[bytes[i] & 0xF];
  }
  return out;
}

template <typename State, size_t Size>
std::string digest(std::string_view bytes, auto start, auto update, auto finish) {
  State state;
  std::array<unsigned char, Size> sum{};
  start(&state);
  update(&state, bytes.data(), bytes.size());
  finish(sum.data(), &state);
  return to_hex(sum);
}

}  // namespace

std::string md5_hex(std::string_view bytes) {
  return digest<MD5_CTX, MD5_DIGEST_LENGTH>(bytes, MD5_Init, MD5_Update, MD5_Final);
}

std::string sha1_hex(std::string_view bytes) {
  return digest<SHA_CTX, SHA_DIGEST_LENGTH>(bytes, SHA1_Init, SHA1_Update, SHA1_Final);
}

std::string sha256_hex(std::string_view bytes) {
  return digest<SHA256_CTX, SHA256_DIGEST_LENGTH>(bytes, SHA256_Init, SHA256_Update, SHA256_Final);
}

uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string random_uuid() {
  std::random_device random;
  std::array<unsigned char, 16> bytes{};
  for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random());
  bytes[6] = (bytes[6] & 0x0F) | 0x40;  // Version 4.
  bytes[8] = (bytes[8] & 0x3F) | 0x80;
  std::string text = to_hex(bytes);
  for (const size_t dash : {20U, 16U, 12U, 8U}) text.insert(dash, "-");
  return text;
}

}  // namespace plait

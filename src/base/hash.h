#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace plait {

std::string md5_hex(std::string_view bytes);
std::string sha1_hex(std::string_view bytes);
std::string sha256_hex(std::string_view bytes);

// Fast, and the same in every process.
uint64_t hash_bytes(std::string_view bytes);

std::string random_uuid();

}  // namespace plait

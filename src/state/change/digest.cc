#include "state/change/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <atomic>
#include <charconv>

#include "base/hash.h"

namespace plait {
namespace {

constexpr size_t kHalfDigits = 16;
constexpr size_t kUsualBytes = 96;

void append_hex(std::string& out, uint64_t number, size_t digits) {
  while (digits-- > 0) out += "0123456789abcdef"[(number >> (4 * digits)) & 0xFU];
}

uint64_t read_hex(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, 16);
  return number;
}

}  // namespace

std::string Digest::text() const {
  std::string out;
  out.reserve((2 * kHalfDigits) + 2);
  append_hex(out, high, kHalfDigits);
  append_hex(out, low, kHalfDigits);
  if (marks != 0) append_hex(out, marks, 2);
  return out;
}

Digest Digest::from_text(std::string_view text) {
  if (text.size() < 2 * kHalfDigits) return Digest().with(kUnseen);
  return {read_hex(text.substr(0, kHalfDigits)), read_hex(text.substr(kHalfDigits, kHalfDigits)),
          static_cast<uint8_t>(read_hex(text.substr(2 * kHalfDigits)))};
}

void Hasher::add(uint64_t number) {
  if (bytes_.empty()) bytes_.reserve(kUsualBytes);
  bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void Hasher::add(std::string_view text) {
  add(text.size());
  bytes_ += text;
}

void Hasher::add(const Digest& digest) {
  add(digest.high);
  add(digest.low);
  mark(digest.marks);
}

Digest Hasher::finish() const { return digest_bytes(bytes_).with(marks_); }

Digest digest_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

Digest unique_digest() {
  static const std::string kProcess = random_uuid();
  static std::atomic<uint64_t> count = 0;
  return digest_of(kProcess, ++count);
}

}  // namespace plait

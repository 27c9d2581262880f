#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace plait {

// What equal digests do not vouch for. A digest has the marks of all that went into it.
enum Mark : uint8_t {
  kArbitrary = 1U << 0U,  // The engine may choose among several results, as it does among ties.
  kClock = 1U << 1U,      // It reads the clock, the session or a random source.
  kUnseen = 1U << 2U,     // It reads data, or runs code, that plait cannot see.
  kOwnRows = 1U << 3U,    // It reads the table being built,
  kWatermark = 1U << 4U,  // or does so only to leave out what is loaded.
};
inline constexpr uint8_t kNeverTheSame = kClock | kUnseen | kOwnRows;

struct Digest {
  uint64_t high = 0;
  uint64_t low = 0;
  uint8_t marks = 0;

  bool has(uint8_t any) const { return (marks & any) != 0; }
  Digest with(uint8_t more) const { return {high, low, static_cast<uint8_t>(marks | more)}; }
  Digest without(uint8_t some) const { return {high, low, static_cast<uint8_t>(marks & ~some)}; }
  Digest exchanging(Mark from, Mark to) const { return has(from) ? without(from).with(to) : *this; }
  bool operator==(const Digest&) const = default;

  std::string text() const;  // 32 hexadecimal digits, and two more for any marks.
  static Digest from_text(std::string_view text);
};

// A digest of a sequence. No two sequences of the same types give the same bytes.
class Hasher {
 public:
  void add(std::string_view text);
  void add(const Digest& digest);
  void add(uint64_t number);
  void mark(uint8_t marks) { marks_ |= marks; }
  Digest finish() const;

 private:
  std::string bytes_;
  uint8_t marks_ = 0;
};

Digest digest_bytes(std::string_view bytes);
Digest unique_digest();

template <typename... Parts>
Digest digest_of(const Parts&... parts) {
  Hasher hasher;
  (hasher.add(parts), ...);
  return hasher.finish();
}

}  // namespace plait

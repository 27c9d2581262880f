#include "base/clock.h"

#include <array>
#include <chrono>
#include <ctime>

namespace plait {

Instant now() {
  using std::chrono::microseconds;
  return std::chrono::duration_cast<microseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

std::string format_instant(Instant instant) {
  constexpr int64_t kPerSecond = 1'000'000;
  const int64_t fraction = ((instant % kPerSecond) + kPerSecond) % kPerSecond;
  const time_t seconds = (instant - fraction) / kPerSecond;
  tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  const size_t size = strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S.", &parts);
  return std::string(text.data(), size) + std::to_string(kPerSecond + fraction).substr(1) + "Z";
}

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace plait

#pragma once

#include <cstddef>

// What one operation may make, so that a slip in a template cannot exhaust memory or the stack.
namespace plait {

inline constexpr size_t kLongestText = size_t{1} << 30;  // Bytes.
inline constexpr size_t kMostItems = 10'000'000;
inline constexpr size_t kMostIntegerBits = 200'000;
inline constexpr int kDeepestNesting = 500;

// Each throws when `count` times `times` is past its limit.
void check_text_size(size_t count, size_t times = 1);
void check_item_count(size_t count, size_t times = 1);

// Held by each level of a walk through nested containers, which may contain themselves.
class NestingGuard {
 public:
  NestingGuard();
  NestingGuard(const NestingGuard&) = delete;
  NestingGuard& operator=(const NestingGuard&) = delete;
  ~NestingGuard() { --depth_; }

 private:
  int& depth_;
};

}  // namespace plait

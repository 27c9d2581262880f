#pragma once

#include <cstddef>
#include <cstdint>

// docs/jinja.md lists these.
namespace plait::jinja {

constexpr int kDeepestSyntax = 200;   // Of brackets and tags.
constexpr int kTallestTree = 1000;    // `a + b + c` grows the tree without nesting.
constexpr size_t kMostDigits = 4300;  // Python's own.
constexpr uint16_t kMostKeywords = 10'000;
constexpr uint32_t kDeepestCall = 500;
constexpr size_t kLongestRange = 100'000;  // The sandbox's own.
constexpr uint64_t kDefaultStepLimit = 50'000'000;
constexpr size_t kLongestOutput = size_t{256} << 20;

}  // namespace plait::jinja

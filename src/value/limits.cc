#include "value/limits.h"

#include "base/diagnostic.h"
#include "base/text.h"

namespace plait {
namespace {

thread_local int nesting_depth = 0;

bool exceeds(size_t count, size_t times, size_t limit) { return times != 0 && count > limit / times; }

}  // namespace

void check_text_size(size_t count, size_t times) {
  if (exceeds(count, times, kLongestText)) throw Error("the text would be longer than the limit of 1 GiB");
}

void check_item_count(size_t count, size_t times) {
  if (exceeds(count, times, kMostItems)) {
    throw Error(cat("the result would have more than the limit of ", kMostItems, " items"));
  }
}

NestingGuard::NestingGuard() : depth_(nesting_depth) {
  if (depth_ >= kDeepestNesting) {
    throw Error(
        cat("a value contains itself, or is nested deeper than the limit of ", kDeepestNesting, " levels"));
  }
  ++depth_;
}

}  // namespace plait

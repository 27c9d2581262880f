#pragma once

#include <mutex>
#include <shared_mutex>

#include "base/text.h"

namespace plait {

// Values by text, kept for the whole command and read by all threads.
template <typename T>
class SharedCache {
 public:
  // The entry stays where it is for the life of the cache.
  const T* find(std::string_view key) const {
    const std::shared_lock lock(mutex_);
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : &found->second;
  }

  // The first value given for a key is the one that stays.
  const T& add(std::string_view key, T value) {
    const std::unique_lock lock(mutex_);
    return entries_.try_emplace(std::string(key), std::move(value)).first->second;
  }

  template <typename Make>
  const T& get(std::string_view key, const Make& make) {
    const T* known = find(key);
    return known != nullptr ? *known : add(key, make());
  }

 private:
  mutable std::shared_mutex mutex_;
  StringMap<T> entries_;
};

}  // namespace plait

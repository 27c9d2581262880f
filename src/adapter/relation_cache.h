#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "base/text.h"
#include "value/value.h"

namespace plait {

// The relations of one schema: what the warehouse listed, under what this command has changed since.
// The two are apart so that a change needs no listing and is never lost to one that ends later.
// Names are as the engine compares them.
class CachedSchema {
 public:
  using Listing = std::vector<std::pair<std::string, Value>>;

  void fill_once(const std::function<Listing()>& list);

  Value find(std::string_view name) const;  // None when absent.
  Value find_in_another_case(std::string_view name) const;
  List all() const;

  // A relation, None for a dropped one, or nullopt for no change. Returns what it replaces.
  std::optional<Value> change(const std::string& name, std::optional<Value> entry);
  void clear();

 private:
  Value find_locked(std::string_view name) const;

  std::recursive_mutex filling_;
  bool filled_ = false;
  mutable std::mutex mutex_;
  StringMap<Value> listed_;
  StringMap<Value> changed_;
  StringMap<Strings> spellings_;  // By the name in lower case.
};

class RelationCache {
 public:
  CachedSchema& schema(std::string database, std::string name);
  void clear();

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, CachedSchema> schemas_;
};

}  // namespace plait

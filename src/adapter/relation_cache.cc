#include "adapter/relation_cache.h"

#include <algorithm>

namespace plait {

void CachedSchema::fill_once(const std::function<Listing()>& list) {
  const std::lock_guard filling(filling_);
  if (filled_) return;
  Listing listing = list();
  const std::lock_guard lock(mutex_);
  for (auto& [name, relation] : listing) {
    add_once(spellings_[to_lower(name)], name);
    listed_.emplace(std::move(name), std::move(relation));
  }
  filled_ = true;
}

Value CachedSchema::find_locked(std::string_view name) const {
  if (const auto change = changed_.find(name); change != changed_.end()) return change->second;
  const auto listed = listed_.find(name);
  return listed != listed_.end() ? listed->second : Value();
}

Value CachedSchema::find(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  return find_locked(name);
}

Value CachedSchema::find_in_another_case(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto spellings = spellings_.find(to_lower(name));
  // A name that this command builds or has dropped is meant as it is spelt.
  if (spellings == spellings_.end() || changed_.contains(name)) return {};
  for (const std::string& spelling : spellings->second) {
    if (Value relation = find_locked(spelling); spelling != name && !relation.is_none()) return relation;
  }
  return {};
}

List CachedSchema::all() const {
  const std::lock_guard lock(mutex_);
  Strings names;
  for (const auto& [lower, spellings] : spellings_)
    names.insert(names.end(), spellings.begin(), spellings.end());
  std::ranges::sort(names);
  List relations;
  for (const std::string& name : names) {
    if (Value relation = find_locked(name); !relation.is_none()) relations.push_back(std::move(relation));
  }
  return relations;
}

std::optional<Value> CachedSchema::change(const std::string& name, std::optional<Value> entry) {
  const std::lock_guard lock(mutex_);
  std::optional<Value> before;
  if (auto node = changed_.extract(name)) before = std::move(node.mapped());
  if (entry) changed_.emplace(name, std::move(*entry));
  add_once(spellings_[to_lower(name)], name);
  return before;
}

void CachedSchema::clear() {
  const std::lock_guard filling(filling_);
  const std::lock_guard lock(mutex_);
  filled_ = false;
  listed_.clear();
  changed_.clear();
  spellings_.clear();
}

void RelationCache::clear() {
  const std::lock_guard lock(mutex_);
  for (auto& [name, schema] : schemas_) schema.clear();
}

CachedSchema& RelationCache::schema(std::string database, std::string name) {
  const std::lock_guard lock(mutex_);
  return schemas_[{std::move(database), std::move(name)}];
}

}  // namespace plait

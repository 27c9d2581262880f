#include "jinja/syntax/name.h"

#include <array>
#include <mutex>
#include <unordered_map>

#include "jinja/library/filters.h"
#include "jinja/library/tests.h"
#include "jinja/python/members.h"

namespace plait::jinja {
namespace {

const Name& find_or_add(std::string_view text) {
  static std::mutex mutex;
  static auto* const names = new std::unordered_map<std::string_view, Name>();
  static const Value empty_dict = Value::dict().make_immortal();
  const std::lock_guard lock(mutex);
  if (const auto found = names->find(text); found != names->end()) return found->second;
  const Value value = Value::interned(text);
  const Name name{value, value.as_string(), find_filter(text), find_test(text),
                  get_member(empty_dict, text).has_value()};
  return names->emplace(name.text, name).first->second;
}

}  // namespace

const Name& intern_name(std::string_view text) {
  thread_local std::array<const Name*, 4096> recent{};
  const Name*& entry = recent[std::hash<std::string_view>()(text) % recent.size()];
  if (entry == nullptr || entry->text != text) entry = &find_or_add(text);
  return *entry;
}

}  // namespace plait::jinja

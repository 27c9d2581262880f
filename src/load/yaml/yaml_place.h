#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace plait {

// A path into a YAML file, cheap enough to carry everywhere. It becomes a line only for a message.
// The file and the keys must outlive it.
class YamlPlace {
 public:
  YamlPlace() = default;
  explicit YamlPlace(const SourceRef& file) : file_(&file) {}

  YamlPlace operator/(std::string_view key) const { return with({key, 0}); }
  YamlPlace operator/(size_t index) const { return with({{}, index}); }

  // Where no path leads, such as a config() call: messages point at `location` and name the keys.
  static YamlPlace at(const Location& location);

  Location location() const;
  std::string describe() const;  // "'columns[2].name'"

  [[noreturn]] void fail(std::string message) const;

 private:
  struct Step {
    std::string_view key;
    size_t index = 0;
  };
  static constexpr size_t kDeepest = 10;

  YamlPlace with(Step step) const;

  const SourceRef* file_ = nullptr;
  const Location* fixed_ = nullptr;
  std::array<Step, kDeepest> steps_;
  size_t depth_ = 0;
};

}  // namespace plait

#include "load/yaml/yaml_place.h"

#include "base/text.h"
#include "value/yaml.h"

namespace plait {

YamlPlace YamlPlace::at(const Location& location) {
  YamlPlace place;
  place.fixed_ = &location;
  return place;
}

YamlPlace YamlPlace::with(Step step) const {
  YamlPlace deeper = *this;
  if (depth_ < kDeepest) deeper.steps_[deeper.depth_++] = step;
  return deeper;
}

Location YamlPlace::location() const {
  if (fixed_ != nullptr) return *fixed_;
  if (file_ == nullptr) return {};
  List path;
  for (size_t i = 0; i < depth_; ++i) {
    path.push_back(steps_[i].key.empty() ? Value(steps_[i].index) : Value(steps_[i].key));
  }
  return locate_in_yaml(*file_, path);
}

std::string YamlPlace::describe() const {
  std::string text;
  for (size_t i = 0; i < depth_; ++i) {
    if (steps_[i].key.empty()) {
      append(text, "[", steps_[i].index, "]");
    } else {
      append(text, text.empty() ? "" : ".", steps_[i].key);
    }
  }
  return text.empty() ? "The top level" : cat("'", text, "'");
}

void YamlPlace::fail(std::string message) const {
  throw Error(ErrorKind::kParsing, std::move(message), location());
}

}  // namespace plait

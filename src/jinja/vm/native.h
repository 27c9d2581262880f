#pragma once

#include "jinja/vm/machine.h"

namespace plait::jinja {

// Works out the value of a native render from what it wrote.
class NativeResult final : public OutputWatcher {
 public:
  void wrote(const Instruction& instruction, const Value* value, size_t begin) override;
  Value finish(std::string_view text) const;

 private:
  size_t pieces_ = 0;
  std::optional<Value> first_;  // Unless it is text.
};

}  // namespace plait::jinja

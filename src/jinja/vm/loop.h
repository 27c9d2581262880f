#pragma once

#include "jinja/vm/iteration.h"

namespace plait::jinja {

// The state of a for loop, which the template sees as `loop`.
class Loop final : public WithMethods<Loop> {
 public:
  // `filter` is None, or a function that gives the item or an unset value.
  Loop(const Value& iterable, Value filter)
      : iterable_(iterable), cursor_(iterable), filter_(std::move(filter)) {}

  void make_recursive(int64_t depth, Value body);
  bool advance();
  const Value& current() const { return current_; }

  // Jinja runs a loop's `else` unless some pass ran to its end.
  bool completed_a_pass = false;

  static std::span<const Method<Loop>> methods();
  std::string_view type_name() const override { return "LoopContext"; }
  std::string repr() const override;
  bool truthy() const override { return true; }
  std::optional<Value> attribute(std::string_view name) override;
  std::optional<size_t> length() const override { return static_cast<size_t>(total()); }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override;

 private:
  bool pull(Value& item) const;
  const Value* peek() const;
  int64_t total() const;
  Value cycle(const Args& args) const;
  Value changed(const Args& args);

  Value iterable_;
  mutable Cursor cursor_;
  Value filter_;
  mutable List ahead_;  // Pulled early; those from `taken_` on are still to come.
  mutable size_t taken_ = 0;
  mutable std::optional<int64_t> total_;
  int64_t index_ = -1;
  Value current_;
  Value previous_;
  Value last_seen_;
  int64_t depth_ = 0;
  Value recursive_body_;
};

}  // namespace plait::jinja

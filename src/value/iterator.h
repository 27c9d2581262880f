#pragma once

#include "value/object.h"

namespace plait {

// Gives its items once, each when it is asked for, and may have no end.
class Iterator final : public Object {
 public:
  using Source = std::function<std::optional<Value>()>;

  // `type_name` must outlive it.
  Iterator(std::string_view type_name, Source source) : type_name_(type_name), source_(std::move(source)) {}

  // Over any iterable. Where that is an iterator, this uses it up.
  static Source over(const Value& iterable);

  std::optional<Value> next();

  std::string_view type_name() const override { return type_name_; }
  std::optional<List> iterate() override;  // Throws past the limit on items.
  bool contains(const Value& needle) override;

 private:
  std::string_view type_name_;
  Source source_;
  size_t given_ = 0;
};

}  // namespace plait

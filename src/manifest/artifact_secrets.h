#pragma once

#include "base/text.h"
#include "value/value.h"

namespace plait {

// Hides in artifacts the secrets that reach templates by way of --vars: the value of a var named like a
// secret variable, and that of a secret variable that a var holds. A profile's password cannot reach
// templates, and is often a word, such as "postgres", that they hold for other reasons.
class ArtifactSecrets {
 public:
  // Also registers them, for messages.
  explicit ArtifactSecrets(const Value& vars);

  bool any() const { return !longest_first_.empty(); }
  std::string masked(std::string text) const;
  Value masked(const Value& data) const;
  // In the fields of a node that templates fill. Its names stay whole.
  void mask_node(const Value& fields) const;

 private:
  Strings longest_first_;
};

}  // namespace plait

#pragma once

#include "state/change/reads.h"

namespace plait {

// One node, as it would be built now.
class Subject {
 public:
  Subject(Walk& walk, const Question& question);  // Renders it.

  // Whether the record is of this very text and these very inputs, which needs no parsing.
  bool is_exactly(const Record& record);
  void describe();
  bool matches(const Record& record) const;  // After describe().

  const Node& node;
  Reads reads;
  Rendered rendered;
  Description description;
  bool writes_elsewhere = false;

 private:
  SignedQuery sign_code();
  SignedQuery sign_seed();
  Digest sign_increment();
  SignedQuery unseen(std::string cause);

  Walk& walk_;
  std::optional<Digest> overrides_;
  Digest session_;
  Digest seed_file_;
  bool increment_only_filters_ = false;
};

}  // namespace plait

#pragma once

#include <optional>

#include "manifest/node.h"

namespace plait {

// The artifacts of an earlier command, plait's or dbt's. Each is read when first asked for; one that is
// missing, or of a version that cannot be read, throws an Error.
class SavedState {
 public:
  explicit SavedState(std::string folder) : folder_(std::move(folder)) {}

  const Value& manifest();
  const Value& run_results();
  const Value& sources();

  // What the saved manifest has under the node's unique id, or None.
  const Value& earlier(const Node& node);

 private:
  std::string folder_;
  Value manifest_;
  Value run_results_;
  Value sources_;
};

}  // namespace plait

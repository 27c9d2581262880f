#pragma once

#include "base/text.h"
#include "value/value.h"

namespace plait {

// What one version of a node was made from, and a signature of what it holds. It names no physical table,
// so it means the same in every environment. Copies share their contents, which never change.
class Record {
 public:
  Record() = default;  // Of a table of which nothing is known, such as one that dbt built. It matches none.
  // Takes anything: what this recipe did not write gives an empty record.
  explicit Record(Value json);

  const Value& json() const { return json_; }  // To store. It holds no secret.
  bool empty() const { return json_.is_none(); }

  // 32 hexadecimal digits each.
  std::string fingerprint() const { return json_["fingerprint"].string_or(); }  // Of its code and inputs.
  std::string contents() const { return json_["contents"].string_or(); }        // Of what readers see.
  // Of its grants and persisted descriptions, which rebuild nothing but must reach the published relation.
  std::string presentation() const { return json_["presentation"].string_or(); }

 private:
  Value json_;
};

}  // namespace plait

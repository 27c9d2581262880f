#pragma once

#include "manifest/node.h"
#include "state/change/signature.h"

// What shapes a node's table besides its SQL.
namespace plait {

enum class Holding : uint8_t {
  kTable,    // It holds what its query gave when it was built.
  kView,     // Its query runs when it is read.
  kHistory,  // It holds what all its builds have left.
  kNothing,  // A test.
  kUnknown,  // Its materialization is not one that plait knows.
};

Holding holding_of(const Node& node);

Digest digest_value(const Value& value);
// Short digests by name: each config that can change what is built, and the contract.
Value digest_settings(const Node& node);
Digest digest_presentation(const Node& node);

// Under a contract, the table has the declared order and types.
void apply_contract(const Node& node, Signature& signature);

}  // namespace plait

#pragma once

#include <vector>

#include "state/change/digest.h"

namespace plait {

struct SignedColumn {
  std::string name;  // Empty where the engine makes one up.
  Digest digest;
  bool several = false;  // It stands for any number of columns, of any names.

  bool answers_to_any_name() const { return several || name.empty(); }
};
using SignedColumns = std::vector<SignedColumn>;

// What a relation holds, without its data. Where two have the same `rows`, their rows can be paired so that
// columns with the same digest have the same type and values.
struct Signature {
  Digest rows;
  SignedColumns columns;

  // One of which any part changes with `digest`.
  static Signature opaque(Digest digest) { return {digest, {{.digest = digest, .several = true}}}; }

  Digest whole() const;
  bool has_fixed_places() const;
};

Digest digest_columns(const SignedColumns& columns);

}  // namespace plait

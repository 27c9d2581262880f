#include "state/change/signature.h"

#include <algorithm>

namespace plait {

Digest digest_columns(const SignedColumns& columns) {
  Hasher hasher;
  for (const SignedColumn& column : columns) {
    hasher.add(column.name);
    hasher.add(column.digest);
  }
  return hasher.finish();
}

Digest Signature::whole() const { return digest_of(rows, digest_columns(columns)); }

bool Signature::has_fixed_places() const { return std::ranges::none_of(columns, &SignedColumn::several); }

}  // namespace plait

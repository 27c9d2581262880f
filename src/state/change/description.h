#pragma once

#include "state/change/detector.h"
#include "state/change/settings.h"

namespace plait {

// A record, taken apart. Records of another recipe match nothing, so raise this whenever a digest of the
// same node would otherwise come to mean something else.
inline constexpr int kRecipe = 1;

struct Description {
  Holding holding = Holding::kTable;
  Digest fingerprint;  // Marked, if no later build can be shown to give the same.
  Digest text;         // Of all that was rendered, to the byte. With `reads`, it spares parsing.
  Digest code;
  std::optional<Digest> increment;
  Digest presentation;
  Value settings;  // Digests by name.
  Value reads;     // Likewise, of each table, file and function as a whole.
  Signature signature;
  std::string sql;

  Record to_record(const Digest& build) const;
};

// The same version, as found by a later walk.
Record refreshed(const Record& record, const Description& now);

// `after`, if the engine makes the arbitrary choices that it made for `before`. Empty where that would spare
// its readers nothing.
Record with_same_choices(const Record& before, const Record& after);

Digest digest_in(const Record& record, std::string_view key);
Holding holding_in(const Record& record);
Signature defined_in(const Record& record);  // That of its query.
Signature seen_in(const Record& record);     // That of what its readers find.

ColumnChanges compare_columns(const Record& before, const Record& after);

}  // namespace plait

#pragma once

#include "adapter/session.h"
#include "manifest/manifest.h"

// How two relations differ. The engine does the work, and only counts and samples come back.
namespace plait {

struct ComparedColumn {
  std::string name;
  std::string type;
  bool is_number = false;
};

struct ComparedRelation {
  std::string sql;  // What can follow FROM.
  std::vector<ComparedColumn> columns;
};

struct TypeChange {
  std::string column;
  std::string left;
  std::string right;
};

struct RowSample {
  std::string kind;  // "added", "removed" or "changed"
  Value key;         // These are dicts by column. A changed row has only the columns that differ.
  Value left;
  Value right;
};

struct Comparison {
  Strings added_columns;
  Strings removed_columns;
  std::vector<TypeChange> changed_types;
  bool reordered = false;

  Strings key;           // Without one, whole rows are counted, and none is "changed".
  Strings rejected_key;  // One that was declared, but does not tell the rows apart.
  int64_t left_rows = 0;
  int64_t right_rows = 0;
  int64_t added_rows = 0;
  int64_t removed_rows = 0;
  int64_t changed_rows = 0;
  std::vector<std::pair<std::string, int64_t>> changed_values;  // By column.
  std::vector<RowSample> samples;

  bool differs() const;
};

// The sets of columns that the project says are unique in the node's relation, the likeliest first.
std::vector<Strings> declared_keys(const Manifest& manifest, const Node& node);

// Rows are compared in the columns that both have, by the first of `keys` that both have.
Comparison compare_relations(Session& session, const ComparedRelation& left, const ComparedRelation& right,
                             const std::vector<Strings>& keys, int64_t most_samples);

}  // namespace plait

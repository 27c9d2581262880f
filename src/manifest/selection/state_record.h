#pragma once

#include "manifest/manifest.h"
#include "manifest/project.h"

// What plait adds to its manifest.json so that state:modified sees more than dbt's fields show: a hash of
// each var, and of each seed however large. It is JSON text in metadata.env, where dbt's schema
// allows any string, so that it travels with a manifest that is copied alone:
//   {"version": 1, "vars": {PACKAGE: {NAME: HASH}}, "seeds": {UNIQUE_ID: HASH}}
namespace plait {

inline constexpr std::string_view kStateRecordKey = "plait_state";

Value make_state_record(const Configuration& configuration, const Manifest& manifest);

// None for a manifest that dbt wrote.
Value read_state_record(const Value& saved_manifest);

}  // namespace plait

#pragma once

#include "manifest/node.h"

// Compares two versions of a node, each in the shape of manifest.json.
namespace plait {

// Equal as JSON: a date equals its text, and a tuple a list. A null field equals a missing one.
bool same_data(const Value& a, const Value& b);

bool same_body(const Value& node, const Value& old);
bool same_config(ResourceType type, const Value& node, const Value& old);
bool same_persisted_descriptions(const Value& node, const Value& old);
// `as_written` compares a source's database and schema before rendering.
bool same_relation(ResourceType type, const Value& node, const Value& old, bool as_written);
bool same_contract(const Value& node, const Value& old);
// The fields that only `state:modified` as a whole compares.
bool same_other_fields(ResourceType type, const Value& node, const Value& old);

}  // namespace plait

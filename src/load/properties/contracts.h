#pragma once

#include "load/nodes/draft.h"

namespace plait {

// Gives a model its constraints, the dependencies of its foreign keys and its contract's checksum.
// Its columns and config must be set.
void apply_constraints(Loading& loading, Node& model, const Value& constraints, const YamlPlace& place);

// `Name(a=1, b='x')`: dbt's checksums are taken over such text.
std::string dataclass_repr(
    std::string_view class_name, const Value& record,
    const std::function<std::string(std::string_view, const Value&)>& field_repr = nullptr);

}  // namespace plait

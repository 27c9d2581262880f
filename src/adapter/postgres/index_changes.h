#pragma once

#include "adapter/relation.h"

namespace plait {

// relation.get_materialized_view_config_change_collection(): the indexes to drop and to create, or None.
Value index_changes(Relation& relation, const Args& args);

}  // namespace plait

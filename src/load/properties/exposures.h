#pragma once

#include "load/properties/property_file.h"

// The two kinds of node that have an owner.
namespace plait {

Draft make_exposure(Loading& loading, const Entry& entry);
Draft make_group(Loading& loading, const Entry& entry);

}  // namespace plait

#pragma once

#include "state/change/subject.h"

namespace plait {

// Fills in the cause and reason of a node that is to be built, against the version in use.
void explain_build(const Subject& subject, const Record& current, Decision& decision);

}  // namespace plait

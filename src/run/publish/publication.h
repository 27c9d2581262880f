#pragma once

#include "run/publish/site.h"

namespace plait {

// Makes the database show each environment's current publication, and stores the state, in one transaction.
// All of `environment` must fit; a view of another that no longer does is left for its next apply.
// `finish`, if given, runs in that transaction once all is in place. After an Error `site.state` is as
// before.
void publish(Site& site, std::string_view environment, const std::function<void()>& finish = nullptr);

}  // namespace plait

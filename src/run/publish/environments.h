#pragma once

#include "run/publish/site.h"

// What `rollback` and `env` do. Each that writes needs a Site for writing that has been through adopt().
namespace plait {

struct Rollback {
  int64_t from = 0;
  Publication to;
  Strings restored;  // Relations, as SQL.
  Strings removed;
  Strings set_aside;     // Those among the others whose newest rows a rebuild might not bring back.
  Strings unrestorable;  // They stay as they are.
};

// Refuses if there is no way back.
Rollback plan_rollback(const Site& site, std::string_view environment, bool keeps_snapshots);
void roll_back(Site& site, std::string_view environment, const Rollback& rollback);

struct EnvironmentSummary {
  std::string name;
  int64_t publication = 0;
  Instant time = 0;
  size_t relations = 0;
  size_t shared = 0;  // With production.
  size_t earlier = 0;
};

std::vector<EnvironmentSummary> list_environments(const State& state);
void drop_environment(Site& site, const std::string& name);

// What plait published for a model that the project no longer has.
struct Leftover {
  Place place;
  std::string kept_because;  // Empty if `env clean` drops it.
};

std::vector<Leftover> find_leftovers(const Site& site);
// Drops those and the spare versions. Gives the number of hidden tables that went.
size_t clean_environments(Site& site, const std::vector<Leftover>& leftovers);

}  // namespace plait

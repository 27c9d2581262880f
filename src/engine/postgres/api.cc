#include "engine/postgres/api.h"

#include "base/environment.h"

namespace plait::pq {

const Api& api() {
  static const Api loaded{SharedLibrary(environment_variable("PLAIT_LIBPQ_LIBRARY").value_or("libpq.so.5"),
                                        "Install PostgreSQL's client library, such as Debian's libpq5.")};
  return loaded;
}

}  // namespace plait::pq

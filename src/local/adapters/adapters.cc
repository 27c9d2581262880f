#include "local/adapters/adapters.h"

#include "adapter/warehouse.h"
#include "local/store/words.h"

namespace plait::local {

LeftOut reporter_for(Warehouse& warehouse) {
  struct Reported {
    std::mutex mutex;
    StringSet statements;
  };
  return [&warehouse, reported = std::make_shared<Reported>()](std::string_view statement) {
    const std::lock_guard lock(reported->mutex);
    if (reported->statements.emplace(statement).second)
      warehouse.listener().inform(cat("Not run locally: ", abridged(statement)));
  };
}

void with_connection(Session& session, std::string_view purpose,
                     const std::function<void(LocalConnection&)>& work) {
  session.send(cat("-- ", purpose), false, [&](Connection& connection) {
    work(dynamic_cast<LocalConnection&>(connection));
    return ResultSet{.status = "OK"};
  });
}

}  // namespace plait::local

#include "sql/emit/code_rules.h"

// A target's interval may drop microseconds, and not tell days from hours. One that has just been made as a
// difference of timestamps still has its exact length in `origin`.
namespace plait::sql {

// @measured(interval, microseconds)
Sql measured(Emitter& /*emitter*/, const Call& call) {
  Sql value = call.arguments[0];
  value.origin = std::make_shared<Fragments>(1, call.arguments[1]);
  return value;
}

// @measure(interval): its microseconds. A second argument stands in where it was not measured.
Sql measure(Emitter& emitter, const Call& call) {
  if (const auto& origin = call.arguments[0].origin) return origin->front();
  return call.arguments.size() > 1 ? call.arguments[1]
                                   : emitter.refuse(call.node, "This part of an interval",
                                                    "the target keeps no days apart from hours");
}

}  // namespace plait::sql

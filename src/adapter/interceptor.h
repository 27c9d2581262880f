#pragma once

#include "adapter/session.h"

namespace plait {

// Stands between a session and the warehouse, to answer from elsewhere or to refuse.
class Interceptor {
 public:
  virtual ~Interceptor() = default;

  // A method of `adapter`. Without an answer, the adapter's own runs.
  virtual std::optional<Value> call(std::string_view /*method*/, const Args& /*args*/) {
    return std::nullopt;
  }
  // `send` gets the warehouse's answer.
  virtual Executed execute(std::string_view sql, const ExecuteOptions& options,
                           const std::function<Executed()>& send) = 0;
  // Any statement at all is about to reach the warehouse. May throw.
  virtual void before_sending() {}
};

}  // namespace plait

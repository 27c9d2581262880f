#pragma once

#include <map>
#include <mutex>

#include "context/services.h"
#include "state/change/digest.h"

namespace plait {

// The project's and packages' macros that run in the place of built-in ones while a node is built.
class Overrides {
 public:
  explicit Overrides(Services& services) : services_(services) {}

  std::optional<Digest> of(const Node& node);  // With the vars and environment variables that they name.
  Digest all_macros();                         // Likewise, for all that are not built in.

 private:
  std::optional<Digest> follow(std::string_view materialization);
  void add_macro(const MacroNode& macro, Hasher& hasher) const;

  Services& services_;
  std::mutex mutex_;
  std::map<std::string, std::optional<Digest>, std::less<>> by_materialization_;
  std::optional<Digest> all_;
};

}  // namespace plait

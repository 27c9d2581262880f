#pragma once

#include "context/services.h"

namespace plait {

// Remembers which relations hold rows that a rebuild would not bring back. A record is a small JSON file
// in the project's .plait folder, which `clean` leaves alone; each warehouse has its own.
class History {
 public:
  explicit History(const Services& services);

  // What `note` stored for the node's relation before this command began, or None.
  Value find(const Node& node) const;

  // After a successful build: keeps a record of an incremental model or a snapshot, with `facts` added to
  // it, and forgets any other.
  void note(const Node& node, const Value& facts = {}) const;

 private:
  std::string file_name_of(const Node& node) const;

  const Services& services_;
  std::string folder_;
  std::string warehouse_;
  StringSet files_;
};

// Equal for two nodes exactly when the warehouse takes their relations for one.
std::string relation_key(const Adapter& adapter, const Node& node);

}  // namespace plait

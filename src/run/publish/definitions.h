#pragma once

#include <mutex>

#include "context/services.h"
#include "state/change/record.h"
#include "state/change/signature.h"

namespace plait {

// Digests of the code behind a node, its ancestors' included. Unlike a record's, they do not move with data.
class Definitions {
 public:
  explicit Definitions(const Services& services);

  void note(const Node& node, Record record);

  // Moves with any change of code above it.
  std::string code_of(const Node& node);
  // Moves only with the SQLMesh code that its own rows and columns come from. It costs a parse of that code.
  std::string definition_of(const Node& node);

  static bool have_same_code(const Record& a, const Record& b);

 private:
  class Parents;

  Digest code(const Node& node);
  const Signature& signature(const Node& node);

  const Services& services_;
  std::recursive_mutex mutex_;
  std::vector<Record> records_;
  std::vector<std::optional<Digest>> codes_;
  std::vector<std::optional<Signature>> signatures_;
};

}  // namespace plait

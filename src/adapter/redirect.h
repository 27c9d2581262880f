#pragma once

#include <string>

#include "value/value.h"

namespace plait {

// Sends what a session asks of some relations to others that stand in for them.
class Redirect {
 public:
  virtual ~Redirect() = default;

  // What the engine gets in place of `sql`. May use the session, and may throw.
  virtual std::string statement(std::string_view sql) = 0;
  // A Relation's stand-in. Anything else comes back as it is.
  virtual Value relation(const Value& relation) = 0;
  // What to keep of a node's rendered code, which may hold the names of stand-ins.
  virtual std::string code(std::string rendered) { return rendered; }
  // A dict of further names for the node's templates, or None.
  virtual Value names() { return {}; }
};

}  // namespace plait

#include "state/change/record.h"

namespace plait {

Record::Record(Value json) {
  if (json["recipe"] == Value(0)) json_ = std::move(json);
}

}  // namespace plait

#pragma once

#include <bitset>

#include "intervals/grain.h"

namespace plait {

// A schedule of five fields, or one such as @daily.
class Cron {
 public:
  // `zone` is a name such as Europe/Paris; empty for UTC. Throws an Error that says what is wrong.
  explicit Cron(std::string_view text, std::string_view zone = {});

  Instant latest(Instant instant) const;  // The last tick that is not after it.
  // The longest grain that fits between any two ticks, if one does.
  std::optional<Grain> grain() const;

 private:
  using Field = std::bitset<64>;

  std::optional<Instant> latest_wall(Instant wall) const;
  bool has_day(Instant wall) const;

  Field minutes_, hours_, days_, months_, weekdays_;
  bool either_day_ = false;  // Both kinds of day are restricted, so one match is enough.
  std::string zone_;
};

}  // namespace plait

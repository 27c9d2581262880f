#pragma once

#include <memory>

#include "sql/plan/plan.h"

// A piece of the target's SQL, and what is known of it.
namespace plait::sql {

// How well a fragment holds together without parentheses.
enum class Binding : uint8_t { kAtom, kArithmetic, kLoose };

enum class Constant : uint8_t { kNone, kString, kWord, kInteger, kFraction, kBoolean, kNull };

enum Holds : uint8_t {
  kHoldsColumn = 1U << 0U,
  kHoldsAggregate = 1U << 1U,
  kHoldsWindow = 1U << 2U,
  kHoldsSubquery = 1U << 3U,
  kHoldsRandom = 1U << 4U,
  kHoldsSetCall = 1U << 5U,
  kHoldsFailure = 1U << 6U,  // It raises an error of plait's making.
  kHoldsRefusal = 1U << 7U,  // That has been reported, and the text means nothing.
};

struct Parts;

struct Sql {
  std::string text;
  Type type;  // In the source dialect.
  Type held;  // What the target takes the text's type to be.
  Binding binding = Binding::kAtom;
  uint8_t holds = 0;
  Constant constant = Constant::kNone;
  std::string value;           // Of a constant, without quotes or escapes.
  bool has_own_scale = false;  // A rule has fixed its scale, though its arguments' may vary.
  bool is_junction = false;    // An AND or an OR.
  bool was_exact = false;      // A float that was converted from an exact number.
  Key name = 0;                // Of a named argument.
  NodeId lambda = kNoNode;     // Its text is made only when a rule calls it.
  std::shared_ptr<const Parts> parts;

  std::shared_ptr<const std::vector<Sql>> origin;  // What a rule made it from, where the target loses that.

  bool has(unsigned any) const { return (holds & any) != 0; }
  bool is_refused() const { return has(kHoldsRefusal); }
  bool is_string_literal() const { return constant == Constant::kString; }
  bool is_number_literal() const { return constant == Constant::kInteger || constant == Constant::kFraction; }
  std::string within(Binding loosest) const { return binding <= loosest ? text : cat('(', text, ')'); }
};

using Fragments = std::vector<Sql>;

// What a constructor was given, so that it can be written again with another type. It holds while `text`
// does.
struct Parts {
  std::string text;
  Fragments values;
};

}  // namespace plait::sql

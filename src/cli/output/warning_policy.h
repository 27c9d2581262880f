#pragma once

#include "base/text.h"
#include "value/value.h"

namespace plait {

// dbt's event code for the warning of that name.
std::string_view warning_code(std::string_view name);
bool is_deprecation(std::string_view name);

// What --warn-error and --warn-error-options make of each warning.
class WarningPolicy {
 public:
  enum class Action : uint8_t { kSilence, kWarn, kError };

  // Throws a usage Error for options that make no sense.
  WarningPolicy(bool warn_error, const Value& options);

  Action action_for(std::string_view name) const;

 private:
  Strings error_;
  Strings warn_;
  Strings silence_;
  bool all_are_errors_;
};

}  // namespace plait

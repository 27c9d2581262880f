#pragma once

#include "base/clock.h"
#include "cli/options/arguments.h"
#include "manifest/project.h"

namespace plait {

// Every flag of one command: from the command line, or else the environment, or else dbt_project.yml, or
// else ~/.dbt/user_settings.yml, or else its default. A mistake throws a usage Error.
class Flags {
 public:
  // `project_flags` is `flags:` of dbt_project.yml, or None.
  Flags(const Arguments& arguments, const Value& project_flags);

  const Value& operator[](std::string_view name) const { return values_[name]; }
  bool on(std::string_view name) const { return values_[name].truthy(); }
  bool off(std::string_view name) const { return values_[name] == Value(false); }  // Not just absent.
  std::string text(std::string_view name) const { return values_[name].string_or(); }
  Strings words(std::string_view name) const { return values_[name].strings(); }
  std::optional<Instant> time(std::string_view name) const;

  void set(std::string_view name, Value value) { values_.set(name, std::move(value)); }

  LoadOptions load_options() const;

 private:
  void check_combinations() const;

  Dict values_;
};

}  // namespace plait

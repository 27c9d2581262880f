#pragma once

#include <span>

#include "base/text.h"

// The whole command line as data. Parsing, defaults, help and completion all read it.
namespace plait {

class CommandCall;

enum class FlagType : uint8_t {
  kToggle,  // --name and --no-name
  kSwitch,  // --name
  kText,
  kInteger,
  kTime,
  kYaml,  // A dictionary.
  kWords,
  kArgument,  // Given without a flag.
};

enum FlagTrait : uint8_t {
  kEnvironment = 1U << 0U,  // Read from DBT_ENGINE_NAME, or else DBT_NAME.
  kProject = 1U << 1U,      // Read from `flags:` in dbt_project.yml.
  kNoEffect = 1U << 2U,     // dbt has it, and there is nothing in plait for it to change.
  kRefused = 1U << 3U,      // plait lacks what it turns on; `help` says what to do instead.
};

struct FlagSpec {
  std::string_view id;  // Its name in run_results.json, and after a "/" what sets it apart from a namesake.
  FlagType type;
  unsigned traits = 0;
  std::string_view fallback;  // As it would be typed.
  std::string_view help;
  std::string_view aliases;  // Words, like the next.
  std::string_view choices;

  std::string_view name() const { return id.substr(0, id.find('/')); }
  bool has(FlagTrait trait) const { return (traits & trait) != 0; }
  bool takes_value() const { return type > FlagType::kSwitch; }
  std::string spelling() const;  // "--full-refresh"
  Strings spellings() const;     // With aliases and the --no- form.
};

struct CommandSpec {
  std::string_view name;           // "source freshness"
  bool (*run)(CommandCall& call);  // Returns whether all went well. Null for a refused command.
  std::string_view help;
  std::string_view flags;  // The ids of its own flags, as words.
  std::string_view alias;

  std::vector<const FlagSpec*> own_flags() const;
  std::vector<const FlagSpec*> all_flags() const;
};

std::span<const CommandSpec> commands();
const CommandSpec* find_command(std::string_view name);

// Those that every command has, before or after its name.
std::vector<const FlagSpec*> global_flags();

Strings words_of(std::string_view text);

}  // namespace plait

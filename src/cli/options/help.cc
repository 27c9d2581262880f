#include "cli/options/help.h"

#include <utility>

#include "base/version.h"

namespace plait {
namespace {

void append_row(std::string& out, const std::string& term, std::string_view meaning, size_t column) {
  constexpr size_t kWidth = 100;
  std::string line = "  " + term;
  const auto end_line = [&] { append(out, std::exchange(line, ""), "\n"); };
  if (line.size() >= column) end_line();
  for (const std::string& word : words_of(meaning)) {
    if (line.size() + word.size() >= kWidth) end_line();
    if (line.size() < column) line.resize(column, ' ');
    append(line, " ", word);
  }
  end_line();
}

std::string term_of(const FlagSpec& flag) {
  if (flag.type == FlagType::kArgument) return to_upper(flag.name());
  std::string term = flag.type == FlagType::kToggle ? "--[no-]" + flag.spelling().substr(2) : flag.spelling();
  if (!flag.aliases.empty() && !flag.aliases.starts_with("--"))
    term = cat(flag.aliases.substr(0, 2), ", ", term);
  switch (flag.type) {
    case FlagType::kText:
      return term + " TEXT";
    case FlagType::kInteger:
      return term + " N";
    case FlagType::kTime:
      return term + " TIME";
    case FlagType::kYaml:
      return term + " YAML";
    case FlagType::kWords:
      return term + " WORD...";
    default:
      return term;
  }
}

void append_flags(std::string& out, std::string_view title, const std::vector<const FlagSpec*>& flags) {
  constexpr size_t kColumn = 31;
  append(out, "\n", title, ":\n");
  for (const FlagSpec* flag : flags) {
    if (flag->has(kNoEffect) || flag->has(kRefused)) continue;
    std::string meaning(flag->help);
    if (!flag->choices.empty()) append(meaning, " [", join(words_of(flag->choices), ", "), "]");
    if (!includes({"", "false", "{}"}, flag->fallback)) append(meaning, " Default: ", flag->fallback, ".");
    append_row(out, term_of(*flag), meaning, kColumn);
  }
}

}  // namespace

std::string help_text(const CommandSpec* command) {
  constexpr size_t kColumn = 19;
  std::string out;
  if (command != nullptr) {
    append(out, "Usage: plait ", command->name, " [OPTIONS]");
    for (const FlagSpec* flag : command->own_flags()) {
      if (flag->type == FlagType::kArgument) append(out, " [", term_of(*flag), "]");
    }
    append(out, "\n\n", command->help, "\n");
    append_flags(out, "Options", command->own_flags());
    append_flags(out, "Options of every command", global_flags());
    return out;
  }
  out = "Usage: plait COMMAND [OPTIONS]\n\nRuns a dbt project.\n\nCommands:\n";
  for (const CommandSpec& each : commands()) {
    if (each.run == nullptr) continue;
    const bool short_alias = !each.alias.empty() && each.alias.size() < each.name.size();
    append_row(out, short_alias ? cat(each.name, ", ", each.alias) : std::string(each.name), each.help,
               kColumn);
  }
  return out +
         "\n'plait COMMAND --help' lists a command's options, and 'plait --version' prints the version.\n";
}

// Orchestrators look for dbt's version after "installed:".
std::string version_text() {
  return cat("plait ", kVersion, "\nBehaves as dbt Core:\n  - installed: ", kDbtVersion, "\n");
}

}  // namespace plait

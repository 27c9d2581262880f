#include <algorithm>

#include "cli/command_call.h"
#include "cli/commands/commands.h"

namespace plait {
namespace {

// Each shell hands the line up to the cursor to `plait completion --line`, and offers files if that is
// silent.
constexpr std::pair<std::string_view, std::string_view> kScripts[] = {
    {"bash",
     R"(_plait() { mapfile -t COMPREPLY < <("$1" completion --line "${COMP_LINE:0:COMP_POINT}" 2>/dev/null); }
complete -o default -F _plait plait)"},
    {"zsh",
     R"zsh(_plait() { compadd -- ${(f)"$($words[1] completion --line "${words[1,CURRENT]}" 2>/dev/null)"} || _files; }
compdef _plait plait)zsh"},
    {"fish", R"(complete -c plait -a '(plait completion --line (commandline -cp) 2>/dev/null)')"},
};

Strings command_words(const std::string& group) {
  Strings words;
  if (group.empty()) words.emplace_back("ls");
  for (const CommandSpec& command : commands()) {
    if (command.run == nullptr || !command.name.starts_with(group)) continue;
    add_once(words, words_of(command.name.substr(group.size())).front());
  }
  return words;
}

Strings names_in_project(CommandCall& call, const FlagSpec& flag) {
  SilentMessages silence;
  Strings names;
  try {
    const std::unique_ptr<Snapshot> snapshot = load_snapshot(call.load_options(), silence);
    if (flag.name() == "selector") {
      for (const auto& entry : snapshot->manifest.selectors.entries()) names.push_back(entry.key.str());
      return names;
    }
    for (const Node& node : snapshot->manifest.nodes) {
      if (node.is_refable()) names.push_back(node.name);
    }
  } catch (const Error&) {
    return {};
  }
  return names;
}

// What may follow `typed`, which starts with the program's name.
Strings candidates(CommandCall& call, const Strings& typed, bool wants_flag) {
  const CommandSpec* command = nullptr;
  std::vector<const FlagSpec*> flags = global_flags();
  const FlagSpec* open = nullptr;  // The flag that the next word is a value of.
  std::string group;
  for (const std::string& word : std::span(typed).subspan(1)) {
    if (word.starts_with('-')) {
      const auto found = std::ranges::find_if(
          flags, [&](const FlagSpec* flag) { return includes(flag->spellings(), word); });
      open = found != flags.end() && (*found)->takes_value() ? *found : nullptr;
    } else if (open != nullptr) {
      if (open->type != FlagType::kWords) open = nullptr;
    } else if (command == nullptr) {
      command = find_command(group + word);
      group += word + " ";
      if (command != nullptr) flags = command->all_flags();
    }
  }
  Strings words;
  if (wants_flag) {
    for (const FlagSpec* flag : flags) {
      if (flag->has(kNoEffect) || flag->has(kRefused)) continue;
      for (std::string& spelling : flag->spellings()) words.push_back(std::move(spelling));
    }
    return words;
  }
  if (open == nullptr) return command == nullptr ? command_words(group) : words;
  const bool takes_names = includes({"select", "exclude", "models", "selector"}, open->name());
  return takes_names ? names_in_project(call, *open) : words_of(open->choices);
}

}  // namespace

bool print_completion(CommandCall& call) {
  const auto print = [&](std::string_view text) {
    call.log().emit({"PrintEvent", "Z052", Level::kInfo, EventKind::Role::kResult}, std::string(text));
  };
  const std::string line = call.flags().text("line");
  if (line.empty()) {
    const auto* script = std::ranges::find(kScripts, call.flags().text("shell"),
                                           &std::pair<std::string_view, std::string_view>::first);
    if (script == std::end(kScripts)) refuse_usage("Name the shell: bash, zsh or fish.");
    print(script->second);
    return true;
  }
  const size_t last = line.rfind(' ') + 1;
  const Strings typed = words_of(line.substr(0, last));
  if (typed.empty()) return true;
  const size_t name_start = std::min(line.find_first_not_of("+@", last), line.size());
  for (const std::string& word : candidates(call, typed, line[last] == '-')) {
    if (word.starts_with(line.substr(name_start))) print(line.substr(last, name_start - last) + word);
  }
  return true;
}

}  // namespace plait

#include "cli/options/arguments.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "value/number.h"
#include "value/temporal.h"
#include "value/yaml.h"

namespace plait {
namespace {

[[noreturn]] void refuse_value(std::string_view origin, std::string_view text, std::string_view wanted) {
  refuse_usage(cat("Invalid value for ", origin, ": '", text, "' is not ", wanted));
}

Value convert_truth(std::string_view text, std::string_view origin) {
  const std::string word = to_lower(trim(text));
  if (includes({"true", "t", "yes", "y", "on", "1"}, word)) return true;
  if (includes({"false", "f", "no", "n", "off", "0"}, word)) return false;
  refuse_value(origin, text, "true or false.");
}

std::string convert_choice(const FlagSpec& flag, std::string_view text, std::string_view origin) {
  if (flag.choices.empty()) return std::string(text);
  const Strings choices = words_of(flag.choices);
  std::string word = to_lower(text);
  if (includes(choices, word)) return word;
  refuse_value(origin, text, cat("one of ", join(choices, ", "), ".", did_you_mean(word, choices)));
}

Value convert_dictionary(std::string_view text, std::string_view origin) {
  Value parsed;
  try {
    parsed = parse_yaml(text);
  } catch (const Error& error) {
    refuse_value(origin, text, cat("valid YAML. ", error.what()));
  }
  if (!parsed.is_dict()) refuse_value(origin, text, "a YAML dictionary, such as '{key: value}'.");
  return parsed;
}

class Parser {
 public:
  explicit Parser(const Strings& words) : words_(words), flags_(global_flags()) {}

  Arguments parse() {
    result_.line = cat("plait ", join(words_, " "));
    bool flags_ended = false;
    while (next_ < words_.size()) {
      const std::string& word = words_[next_++];
      if (flags_ended || !is_flag(word)) {
        read_word(word);
      } else if (word == "--") {
        flags_ended = true;
      } else {
        read_flag(word);
      }
    }
    if (result_.command == nullptr && !group_.empty() && !result_.help)
      refuse_command(std::string(trim(group_)));
    return std::move(result_);
  }

 private:
  static bool is_flag(std::string_view word) { return word.size() > 1 && word.starts_with('-'); }

  [[noreturn]] static void refuse_command(const std::string& name) {
    Strings names{"ls"};
    std::string hint;
    for (const CommandSpec& command : commands()) {
      if (command.run == nullptr) continue;
      names.emplace_back(command.name);
      if (command.name.starts_with(name + " ")) hint = cat(" Did you mean '", command.name, "'?");
    }
    refuse_usage(cat("No such command '", name, "'.", hint.empty() ? did_you_mean(name, names) : hint));
  }

  void read_command(const std::string& word) {
    const std::string name = group_ + word;
    result_.command = find_command(name);
    if (result_.command == nullptr) {
      group_ = name + " ";
      const auto is_member = [&](const CommandSpec& command) { return command.name.starts_with(group_); };
      if (std::ranges::none_of(commands(), is_member)) refuse_command(name);
      return;
    }
    if (result_.command->run == nullptr)
      refuse_usage(cat("'", name, "' is not supported. ", result_.command->help));
    result_.which = word;
    flags_ = result_.command->all_flags();
  }

  void read_word(const std::string& word) {
    if (result_.command == nullptr && word == "help") {
      result_.help = true;
      return;
    }
    if (result_.command == nullptr) return read_command(word);
    for (const FlagSpec* flag : flags_) {
      if (flag->type != FlagType::kArgument || result_.given.contains(flag->name())) continue;
      return result_.given.set(flag->name(), convert_flag(*flag, word, to_upper(flag->name())));
    }
    const bool selects = contains(result_.command->flags, "select");
    refuse_usage(
        cat("Unexpected argument '", word, "'.", selects ? cat(" Did you mean '--select ", word, "'?") : ""));
  }

  const FlagSpec& find_flag(const std::string& spelling) const {
    Strings known;
    for (const FlagSpec* flag : flags_) {
      const Strings spellings = flag->spellings();
      if (includes(spellings, spelling)) return *flag;
      if (flag->type == FlagType::kSwitch && spelling == "--no" + flag->spelling().substr(1)) return *flag;
      known.insert(known.end(), spellings.begin(), spellings.end());
    }
    Strings owners;
    for (const CommandSpec& command : commands()) {
      for (const FlagSpec* flag : command.own_flags()) {
        if (includes(flag->spellings(), spelling)) add_once(owners, command.name);
      }
    }
    refuse_usage(cat("No such option '", spelling, "'.",
                     owners.empty()
                         ? did_you_mean(spelling, known)
                         : cat(" It goes after one of these commands: ", join(owners, ", "), ".")));
  }

  void read_flag(const std::string& word) {
    if (word == "--help" || word == "-h") {
      result_.help = true;
      return;
    }
    if (word == "--version" || word == "-V" || word == "-v") {
      result_.version = true;
      return;
    }
    const bool is_long = word.starts_with("--");
    const size_t end = is_long ? std::min(word.find('='), word.size()) : 2;
    const std::string spelling = word.substr(0, end);
    const FlagSpec& flag = find_flag(spelling);
    const bool has_more = end < word.size();
    if (flag.takes_value()) {
      if (!has_more && next_ == words_.size()) refuse_usage(cat("Option '", spelling, "' needs a value."));
      return read_value(flag, spelling, has_more ? word.substr(is_long ? end + 1 : end) : words_[next_++]);
    }
    if (has_more && is_long) refuse_usage(cat("Option '", spelling, "' takes no value."));
    result_.given.set(flag.name(), !spelling.starts_with("--no-"));
    if (has_more) read_flag("-" + word.substr(end));
  }

  void read_value(const FlagSpec& flag, const std::string& spelling, std::string text) {
    if (flag.type != FlagType::kWords)
      return result_.given.set(flag.name(), convert_flag(flag, text, spelling));
    while (next_ < words_.size() && !is_flag(words_[next_])) append(text, " ", words_[next_++]);
    List all = convert_flag(flag, text, spelling).as_list();
    const std::span<const Value> earlier = result_.given[flag.name()].items();
    all.insert(all.begin(), earlier.begin(), earlier.end());
    result_.given.set(flag.name(), Value::list(std::move(all)));
  }

  const Strings& words_;
  size_t next_ = 0;
  std::string group_;  // "source ", until the next word.
  std::vector<const FlagSpec*> flags_;
  Arguments result_;
};

}  // namespace

void refuse_usage(std::string message) { throw Error(ErrorKind::kUsage, std::move(message)); }

Value convert_flag(const FlagSpec& flag, std::string_view text, std::string_view origin) {
  switch (flag.type) {
    case FlagType::kToggle:
    case FlagType::kSwitch:
      return convert_truth(text, origin);
    case FlagType::kInteger:
      if (const std::optional<Value> number = parse_integer(trim(text)); number && number->is_int())
        return *number;
      refuse_value(origin, text, "a whole number.");
    case FlagType::kTime:
      if (parse_datetime(text)) return text;
      refuse_value(origin, text, "a time, such as 2024-01-31 or '2024-01-31 10:00:00'.");
    case FlagType::kYaml:
      return convert_dictionary(text, origin);
    case FlagType::kWords: {
      // An empty --select, as from an unset shell variable, selects nothing rather than everything.
      Strings words = trim(text).empty() ? Strings{""} : words_of(text);
      for (std::string& word : words) word = convert_choice(flag, word, origin);
      return words;
    }
    default:
      return convert_choice(flag, text, origin);
  }
}

Arguments parse_arguments(const Strings& words) { return Parser(words).parse(); }

}  // namespace plait

#include "sql/emit/rules.h"

#include <algorithm>

#include "base/embedded.h"

// Finds the rules in a file. Each is read when its function is first called.
namespace plait::sql {
namespace {

constexpr Key kTableKey = "[table]"_w;

std::string_view embedded_rules(std::string_view file) {
  const std::string path = cat("dialects/", file, ".txt");
  const auto found = std::ranges::find(embedded_files(), path, &EmbeddedFile::path);
  return found != embedded_files().end() ? found->text : "";
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t at = text.find_first_not_of(" \n"); at < text.size(); at = text.find_first_not_of(" \n", at)) {
    const size_t end = std::min(text.find_first_of(" \n", at), text.size());
    words.push_back(text.substr(at, end - at));
    at = end;
  }
  return words;
}

}  // namespace

const Rules* Rules::find(std::string_view file) {
  static std::mutex mutex;
  static auto& all = *new StringMap<std::unique_ptr<Rules>>;
  const std::scoped_lock lock(mutex);
  if (const auto found = all.find(file); found != all.end()) return found->second.get();
  std::unique_ptr<Rules>& rules = all[std::string(file)];
  if (embedded_rules(file).empty()) return nullptr;
  rules = std::make_unique<Rules>();
  rules->read_file(file);
  return rules.get();
}

void Rules::read_file(std::string_view file) {
  Key section = 0;
  for (std::string_view text = embedded_rules(file); !text.empty();) {
    size_t end = text.find('\n');
    while (end < text.size() - 1 && text[end + 1] == ' ') end = text.find('\n', end + 1);
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with('[')) {
      section = key_of(line);
    } else if (!line.empty() && !line.starts_with("--")) {
      read_line(section, line);
    }
  }
}

void Rules::read_line(Key section, std::string_view line) {
  switch (section) {
    case "[include]"_w: {
      // What is true of an included dialect is not thereby true of this one.
      const std::unordered_set<Key> traits = traits_;
      read_file(line);
      if (!traits.empty()) traits_ = traits;
      return;
    }
    case "[types]"_w: {
      const size_t sign = line.find('=');
      std::string_view spelling = trim(line.substr(sign + 1));
      const bool is_loose = spelling.ends_with(" loose");
      if (is_loose) spelling = spelling.substr(0, spelling.rfind(' '));
      for (const std::string_view kind : words_of(line.substr(0, sign)))
        types_.push_back({parse_type_pattern(kind), spelling, is_loose});
      return;
    }
    case "[words]"_w:
      return read_words(line);
    case "[traits]"_w:
      for (const std::string_view word : words_of(line)) traits_.insert(key_of(word));
      return;
    case "[checked]"_w:
      return;
    default:
      return index(line, section == kTableKey);
  }
}

void Rules::read_words(std::string_view line) {
  const size_t sign = line.find_first_of("=:");
  const std::string_view head = trim(line.substr(0, sign));
  line[sign] == ':' ? void(sets_.insert(key_of(head))) : void(words_.try_emplace(key_of(head), head));
  for (const std::string_view word : words_of(line.substr(sign + 1))) {
    if (line[sign] == ':') sets_.insert(mix_keys(key_of(head), key_of(word)));
    words_.try_emplace(key_of(word), line[sign] == ':' ? word : head);
  }
}

void Rules::index(std::string_view line, bool as_table) {
  const size_t open = line.find('(');
  for (const std::string_view name : words_of(line.substr(0, open))) {
    Entry& entry = entries_[as_table ? mix_keys(key_of(name), kTableKey) : key_of(name)];
    entry.lines.push_back(line.substr(open));
  }
}

const std::vector<Rule>* Rules::rules(Key name, bool as_table) const {
  const auto found = entries_.find(as_table ? mix_keys(name, kTableKey) : name);
  if (found == entries_.end()) return nullptr;
  const Entry& entry = found->second;
  std::call_once(entry.read, [&] {
    for (const std::string_view line : entry.lines) entry.rules.push_back(parse_rule(line, *this));
  });
  return &entry.rules;
}

std::string_view Rules::plain_word(std::string_view spelling) const {
  const auto found = words_.find(key_of(spelling));
  return found != words_.end() ? found->second : spelling;
}

}  // namespace plait::sql
